import type { Context } from '../core/context';
import type { Grammar } from './grammars';
import type { Value } from '../core/value';
import type { Evaluator } from './evaluator';
import type { ScriptProcess } from './process';
import type { Scope } from './scope';
import type { Translations } from './syntax';
import { NONE, type CodeValue } from './code-value';

/** What a library function does and gives. Without a result, it gives something made from its arguments. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type
export type Action = (call: Call) => CodeValue | Value | void;

/** A key lists full names (`os.remove`), or methods of anything (`*.execute`). */
export type Actions = Record<string, Action>;

export interface Language {
  grammarFor(fileName: string): Grammar;
  translations: Translations;
  functions: ReadonlyMap<string, Action>;
  /** What a name stands for when it is merely looked up, such as `sys.argv`. */
  properties: ReadonlyMap<string, Action>;
  /** The name under which the tables know something that can be reached in several ways. */
  canonical(name: string): string;
  /** The relative names under which an imported module may lie. */
  filesOf(specifier: string): string[];
  /** Follows a module with `run`, in a scope of its own, and gives what an importer gets. */
  exportsOf(scope: Scope<CodeValue>, run: () => void): CodeValue;
  /** Modules of which any function may do harm, so that calling a computed one is unknown. */
  powerfulModules: RegExp;
}

/** A call of a library function. */
export class Call {
  constructor(
    readonly evaluator: Evaluator,
    /** What the function is a method of. */
    readonly self: CodeValue,
    readonly args: readonly CodeValue[] = [],
    readonly keywords: ReadonlyMap<string, CodeValue> = new Map(),
  ) {}

  get process(): ScriptProcess {
    return this.evaluator.process;
  }

  get context(): Context {
    return this.process.context;
  }

  /** All arguments, named or not. */
  get given(): CodeValue[] {
    return [...this.args, ...this.keywords.values()];
  }

  /** The file or address of the handle that the function is a method of. */
  get target(): Value | undefined {
    return this.self.kind === 'library' ? this.self.target : undefined;
  }

  keyword(...names: string[]): CodeValue | undefined {
    return names.map((name) => this.keywords.get(name)).find(Boolean);
  }

  /** An argument by its position or one of its names. */
  argument(index: number, ...names: string[]): CodeValue {
    return this.args[index] ?? this.keyword(...names) ?? NONE;
  }

  value(index: number, ...names: string[]): Value {
    return this.argument(index, ...names).value;
  }

  /** The same call with the object as its first argument, so that `path.unlink()` is `unlink(path)`. */
  asFunction(): Call {
    return new Call(this.evaluator, this.self, [this.self, ...this.args], this.keywords);
  }
}

/** Keys for several members of one or more owners. */
export function members(owners: string, names: string): string {
  return owners
    .trim()
    .split(/\s+/)
    .flatMap((owner) =>
      names
        .trim()
        .split(/\s+/)
        .map((name) => `${owner}.${name}`),
    )
    .join(' ');
}

export function method(action: Action): Action {
  return (call) => action(call.asFunction());
}

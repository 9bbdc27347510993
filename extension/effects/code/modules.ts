import { baseName, parentOf, resolveText } from '../../common/paths';
import type { Context } from '../core/context';
import type { Trace } from '../core/trace';
import { literal, type Value } from '../core/value';
import type { Evaluator } from './evaluator';
import { Scope } from './scope';
import { record, string, type CodeValue } from './code-value';

/** The real paths that this call or an earlier one may have written. */
export function writtenPaths(trace: Trace): string[] {
  const paths = [...trace.touched, ...Object.keys(trace.memory.files)];
  trace.spend(paths.length / 4);
  return paths;
}

/** The real folder against which a script's imports are resolved. Inline code has a name without a folder. */
function importFolder({ files }: Context, scriptName: Value | undefined): string | undefined {
  const path = files.locate(scriptName?.text ? scriptName : literal('-'))?.path;
  return path && parentOf(path);
}

/** The first of the relative `names` that the session may have written, as a real path. The disk is not looked at. */
function findWritten(
  { trace }: Context,
  folders: readonly (string | undefined)[],
  names: readonly string[],
): string | undefined {
  trace.spend(names.length);
  return folders
    .flatMap((folder) => (folder === undefined ? [] : names.map((name) => resolveText(folder, name))))
    .find((path) => trace.touched.has(path) || Object.hasOwn(trace.memory.files, path));
}

/** Follows the modules whose text the session wrote. Anybody else's are not read. */
export class Modules {
  private readonly loaded = new Map<string, CodeValue>();
  /** The folders of the modules that are being loaded, innermost last. */
  private readonly loading: string[] = [];
  private written: { count: number; names: Set<string> } | undefined;

  constructor(private readonly evaluator: Evaluator) {}

  get isLoading(): boolean {
    return this.loading.length > 0;
  }

  /** What a module defines, if the session wrote it. */
  load(specifier: string): CodeValue | undefined {
    const { language, process } = this.evaluator;
    const { context } = process;
    const names = language.filesOf(specifier).filter((name) => this.writtenNames().has(baseName(name)));
    if (names.length === 0) return undefined;
    const root = importFolder(context, process.args[0]);
    const path = findWritten(
      context,
      specifier[0] === '.' ? [this.loading.at(-1) ?? root] : [root, context.cwd],
      names,
    );
    return path === undefined ? undefined : (this.loaded.get(path) ?? this.follow(path));
  }

  /** Nearly all imports are of libraries, which a look at the name rules out. */
  private writtenNames(): Set<string> {
    const { trace } = this.evaluator.process.context;
    if (this.written?.count !== trace.touched.size) {
      this.written = { count: trace.touched.size, names: new Set(writtenPaths(trace).map(baseName)) };
    }
    return this.written.names;
  }

  private follow(path: string): CodeValue | undefined {
    const { evaluator } = this;
    const script = evaluator.process.context.files.script(literal(path), 'sessions');
    if (!script) return undefined;
    const scope = new Scope<CodeValue>();
    // A module that is imported in a circle is seen as far as it has got.
    this.loaded.set(path, record(scope.bindings));
    for (const name of ['__file__', '__filename']) scope.bindings.set(name, string(path));
    scope.bindings.set('__dirname', string(parentOf(path)));
    this.loading.push(parentOf(path));
    const exported = evaluator.language.exportsOf(scope, () =>
      evaluator.inScope(scope, () => evaluator.followInner(script, path)),
    );
    this.loading.pop();
    this.loaded.set(path, exported);
    return exported;
  }
}

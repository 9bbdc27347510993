import { MAX_SYNTAX_DEPTH } from '../code/syntax';
import type { Context } from '../core/context';
import { LimitExceeded } from '../core/limits';
import { concat, derived, EMPTY, hasOrigin, isKnown, literal, UNKNOWN, type Value } from '../core/value';
import type { Argument } from './cmdlet';
import { Commands } from './commands';
import { cast, construct, memberOf, staticType } from './dotnet';
import { Flow } from './flow';
import { allOptions, asArray, asLines, asText, computed, hashtable, type Item, joined, SCRIPT_BLOCK } from './items';
import { FailedChange } from './location';
import { operate } from './operators';
import { namesIn, variableSplitAtEquals } from './setting-names';
import { parse } from './parse';
import { filePath } from './paths';
import type { Stage, Syntax, Word } from './syntax';
import { type SavedVariables, Variables } from './variables';

export interface SavedShell {
  variables: SavedVariables;
  folderStack: Value[];
}

/** Follows PowerShell without running it. */
export class Shell {
  readonly variables: Variables;
  readonly commands = new Commands(this);
  readonly folderStack: Value[];
  readonly flow = new Flow(this);
  readonly failedChange = new FailedChange();
  context: Context;
  private readonly printed: Item[][] = [];
  private readonly parsed = new Map<string, ReturnType<typeof parse>>();
  /** When each was last read. */
  private readonly pathsRead = new Map<string, number>();
  /** While a pipeline runs that empties its file as it starts: the last read before it. */
  private streamingSince = Infinity;
  private depth = 0;
  private script: Value = EMPTY;

  constructor(context: Context, saved: SavedShell = { variables: [], folderStack: [] }) {
    this.variables = new Variables(() => this.context, saved.variables);
    this.folderStack = [...saved.folderStack];
    this.context = context.with({ windowsPaths: true }).withVariableSource(
      (name) => this.variables.exported(name),
      () => this.variables.exportedNames(),
    );
  }

  save(): SavedShell {
    return { variables: this.variables.save(), folderStack: this.folderStack.slice(-32) };
  }

  /** All that is shown, given what the script's statements gave. */
  output(items: Item[]): Value {
    return asLines([...this.printed.flat(), ...items]);
  }

  print(items: Item[]): void {
    this.printed.push(items);
  }

  changeFolder(name: Value, { mayGoOn = false } = {}): void {
    this.context = this.failedChange.enter(this.context, name, mayGoOn);
  }

  read(context: Context, name: Value): Value {
    this.pathsRead.set(context.files.locate(name)?.path ?? '', context.trace.nextSerial());
    return context.files.read(name);
  }

  /** Writing back what was read from a file is an edit. */
  write({ files }: Context, name: Value, content: Value): void {
    const path = files.locate(name)?.path;
    const keepsContents = content.origins.some((origin) => origin.kind === 'file' && origin.path === path);
    if (path && keepsContents && (this.pathsRead.get(path) ?? Infinity) < this.streamingSince)
      files.edit(name, () => content);
    else files.write(name, content);
  }

  /** Follows text in the present scope, as `Invoke-Expression` does. */
  runText(script: Value): Item[] {
    const outer = this.context;
    const inner = outer.enter(script);
    if (!inner) return [derived()];
    if (hasOrigin(script, 'output')) inner.unknown('command');
    inner.trace.spend(4);
    this.context = inner;
    const output = this.follow(script);
    this.context = outer.with({ cwd: this.context.cwd });
    return output;
  }

  /** Follows the script that the context has entered. */
  follow(script: Value): Item[] {
    const parsed = this.parsed.get(script.text) ?? parse(script.text, this.context.trace);
    this.parsed.set(script.text, parsed);
    if (!parsed.isValid) this.context.unknown(isKnown(script) ? 'syntax' : 'command');
    const outer = this.script;
    this.script = script;
    const output = this.evaluate(parsed.script);
    this.script = outer;
    this.flow.isLeaving = false;
    return output;
  }

  /** Follows a script block with `$_` set. */
  runOn(block: Item, item: Item): Item[] {
    const outer = this.variables.get('_');
    this.variables.set('_', [item]);
    const output = this.runText(block);
    this.variables.set('_', outer);
    return output;
  }

  evaluate(syntax: Syntax): Item[] {
    if (this.flow.isLeaving) return [];
    if (++this.depth > MAX_SYNTAX_DEPTH) throw new LimitExceeded('nesting');
    const items = this.evaluateByKind(syntax);
    this.depth--;
    this.context.trace.spend(items.reduce((sum, item) => sum + sizeOf(item), 1));
    return items;
  }

  private evaluateByKind(syntax: Syntax): Item[] {
    switch (syntax.kind) {
      case 'text':
        return [
          syntax.text.includes(UNKNOWN) ? { text: syntax.text, origins: this.script.origins } : literal(syntax.text),
        ];
      case 'variable':
        return this.variables.get(syntax.name);
      case 'expansion':
        return joined(syntax.parts.map((part) => this.evaluate(part)));
      case 'sequence':
        return syntax.items.flatMap((item) => this.evaluate(item));
      case 'hashtable':
        return [hashtable(syntax.entries.map(([key, value]) => [this.textOf(key), this.evaluate(value)]))];
      case 'scriptBlock':
        return [{ ...literal(syntax.source), type: SCRIPT_BLOCK }];
      case 'type':
        return [{ ...computed(), type: staticType(syntax.name) }];
      case 'cast':
        return cast(syntax.type, this.evaluate(syntax.value));
      case 'member':
        return this.member(syntax);
      case 'operator':
        return operate(this, syntax.operator, this.evaluate(syntax.left), this.evaluate(syntax.right));
      case 'assign':
        this.assign(syntax.target, this.evaluate(syntax.value));
        return [];
      case 'pipeline':
        return this.pipeline(syntax.stages);
      case 'branches':
        return this.flow.branches(syntax);
      case 'and':
        return this.failedChange.whileSucceeding(syntax.steps, (step) => this.evaluate(step));
      case 'loop':
        return this.flow.repeatedly(() => {
          this.evaluate(syntax.condition);
          return this.evaluate(syntax.body);
        });
      case 'try':
        return this.flow.attempt(syntax.body);
      case 'leave': {
        const result = this.evaluate(syntax.body);
        this.flow.leave();
        return result;
      }
      case 'foreach':
        return this.flow.each(this.evaluate(syntax.source), (item) => {
          this.variables.set(syntax.variable, [item]);
          return this.evaluate(syntax.body);
        });
      case 'function':
        this.variables.set(`function:${syntax.name}`, [{ ...literal(syntax.source), type: SCRIPT_BLOCK }]);
        return [];
      case 'parameters':
        this.commands.bindParameters(syntax.parameters);
        return [];
    }
  }

  private member(syntax: Syntax & { kind: 'member' }): Item[] {
    const objects = this.evaluate(syntax.object);
    const name = this.textOf(syntax.name);
    const args = syntax.args?.map((argument) => this.evaluate(argument));
    const context = this.context.at(syntax.start, syntax.end);
    const line = name === '0' ? variableSplitAtEquals(syntax.object) : undefined;
    const names = line && namesIn(context, this.evaluate(line));
    if (names) return names;
    if (syntax.object.kind === 'type' && name.toLowerCase() === 'new')
      return construct(this, context, syntax.object.name, args ?? []);
    if (
      !args ||
      !/^(add|addrange|insert|push|enqueue)$/i.test(name) ||
      syntax.object.kind !== 'variable' ||
      objects[0]?.entries
    )
      return memberOf(this, context, objects, name, args);
    // A text has an `Insert` too, which gives a new one.
    if (objects.length === 1 && !objects[0]?.isElement && /^insert$/i.test(name))
      return [computed([...objects, ...args.flat()])];
    this.assign(syntax.object, asArray([...objects, ...(args.at(-1) ?? [])]));
    return [];
  }

  private pipeline(stages: readonly Stage[]): Item[] {
    const outer = this.streamingSince;
    const { head, redirects = [] } = stages.at(-1) ?? {};
    const emptiesFirst = redirects.length > 0 || (head?.kind === 'text' && /^out-file$/i.test(head.text));
    // In `Get-Content a > a` nothing is left to read, unlike in `(Get-Content a) > a`.
    this.streamingSince = emptiesFirst && stages[0]?.words ? this.context.trace.nextSerial() : Infinity;
    const output = stages.reduce<Item[] | undefined>((input, stage) => this.stage(stage, input), undefined);
    this.streamingSince = outer;
    return output ?? [];
  }

  private textOf(syntax: Syntax): string {
    return asText(this.evaluate(syntax)).text;
  }

  private assign(target: Syntax, items: Item[]): void {
    if (target.kind === 'variable') this.variables.set(target.name, items);
    else if (target.kind === 'cast') this.assign(target.value, cast(target.type, items));
    else if (target.kind === 'sequence')
      // The last name takes all the rest.
      target.items.forEach((part, index, { length }) =>
        this.assign(part, items.slice(index, index < length - 1 ? index + 1 : undefined)),
      );
    else if (target.kind === 'member') {
      const [table, ...others] = this.evaluate(target.object);
      const key = this.textOf(target.name);
      if (table?.entries && others.length === 0)
        this.assign(target.object, [hashtable([...table.entries.filter(([name]) => name !== key), [key, items]])]);
      else if (/^\d+$/.test(key) && table) this.assign(target.object, [table, ...others, ...items]);
    }
  }

  private stage({ head, words, isDotSourced, redirects, start, end }: Stage, input: Item[] | undefined): Item[] {
    const heads = this.evaluate(head);
    const args = words?.flatMap((word) => this.argumentsOf(word));
    const outer = this.context;
    const context = (this.context = outer.at(start, end));
    let output = args
      ? allOptions(heads).flatMap((command) => this.commands.run(context, command, args, input, isDotSourced))
      : heads;
    for (const { target, appends, takesOutput } of redirects) {
      const content = takesOutput ? concat([asLines(output), literal('\n')]) : derived();
      const names = allOptions(this.evaluate(target)).filter(({ text }) => !/^nul$/i.test(text));
      this.failedChange.inEachFolder(context, (it) =>
        names.map((name) =>
          appends ? it.files.append(filePath(it, name), content) : this.write(it, filePath(it, name), content),
        ),
      );
      if (takesOutput) output = [];
    }
    this.context = outer.with({ cwd: this.context.cwd });
    return output;
  }

  private argumentsOf({ parameter, value, isSplat, isBare }: Word): Argument[] {
    const items = value && this.evaluate(value);
    if (!isSplat) return [{ parameter, items, isBare }];
    return (items ?? []).flatMap((item): Argument[] => {
      if (item.entries) return item.entries.map(([name, entry]) => ({ parameter: `-${name}`, items: entry }));
      return [/^-[a-z]+$/i.test(item.text) ? { parameter: item.text } : { items: [item] }];
    });
  }
}

/** In steps of work. */
function sizeOf({ text, origins, entries = [] }: Item): number {
  return 0.25 + text.length / 256 + origins.length / 8 + entries.length / 2;
}

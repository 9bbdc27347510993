import { NO_SUCH_FILE } from '../code/paths';
import { MAX_SYNTAX_DEPTH } from '../code/syntax';
import type { Context } from '../context';
import { LimitExceeded } from '../limits';
import { concat, derived, EMPTY, hasOrigin, isKnown, literal, UNKNOWN, type Value } from '../value';
import type { Argument } from './cmdlet';
import { Commands } from './commands';
import { construct, memberOf, staticType } from './dotnet';
import { allOptions, asFile, asLines, asText, computed, FILE, hashtable, holds, type Item, joined } from './items';
import { oneOf, outcome, SCRIPT_BLOCK } from './items';
import { FailedChange } from './location';
import { operate } from './operators';
import { parse } from './parse';
import { shortTypeName } from './parse-expressions';
import { filePath } from './paths';
import type { Stage, Syntax, Word } from './syntax';
import { type SavedVariables, Variables } from './variables';

export interface SavedShell {
  variables: SavedVariables;
  folderStack: Value[];
}

/** Follows PowerShell without running it. Every branch counts. */
export class Shell {
  readonly variables: Variables;
  readonly commands = new Commands(this);
  readonly folderStack: Value[];
  readonly failedChange = new FailedChange();
  context: Context;
  private readonly printed: Item[][] = [];
  private readonly parsed = new Map<string, ReturnType<typeof parse>>();
  private readonly pathsRead = new Set<string>();
  /** Only while files found on the disk are gone through do tests pick a branch: they choose among those files. */
  private listings = 0;
  /** The rest of the loop body or script block is not reached. */
  private isLeaving = false;
  private depth = 0;
  private script: Value = EMPTY;

  constructor(context: Context, saved: SavedShell = { variables: [], folderStack: [] }) {
    const inherited = context.state.variables;
    this.variables = new Variables(() => this.context, saved.variables);
    this.folderStack = [...saved.folderStack];
    this.context = context.with({
      windowsPaths: true,
      variables: (name) => this.variables.exported(name) ?? inherited(name),
    });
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
    this.pathsRead.add(context.files.locate(name)?.path ?? '');
    return context.files.read(name);
  }

  /** Writing back what was read from a file is an edit. */
  write({ files }: Context, name: Value, content: Value): void {
    const path = files.locate(name)?.path;
    const keepsContents = content.origins.some((origin) => origin.kind === 'file' && origin.path === path);
    if (path && keepsContents && this.pathsRead.has(path)) files.edit(name, () => content);
    else files.write(name, content);
  }

  /** Follows text in the present scope, as `Invoke-Expression` does. */
  runText(script: Value): Item[] {
    const outer = this.context;
    const inner = outer.enter(script);
    if (!inner) return [derived()];
    if (hasOrigin(script, 'output')) inner.unknown('command');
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
    this.isLeaving = false;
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

  each(items: readonly Item[], visit: (item: Item) => Item[]): Item[] {
    const isListing = items.some(({ type }) => type === FILE);
    if (isListing) this.listings++;
    if (items.length === 0) this.perhaps(() => visit(asFile(NO_SUCH_FILE)));
    const output = items.flatMap((item) => {
      const visited = isKnown(item) ? visit(item) : this.perhaps(() => visit(item));
      this.isLeaving = false;
      return visited;
    });
    if (isListing) this.listings--;
    return output;
  }

  evaluate(syntax: Syntax): Item[] {
    if (this.isLeaving) return [];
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
        return [
          hashtable(syntax.entries.map(([key, value]) => [this.textOf(key).toLowerCase(), this.evaluate(value)])),
        ];
      case 'scriptBlock':
        return [{ ...literal(syntax.source), type: SCRIPT_BLOCK }];
      case 'type':
        return [{ ...computed(), type: staticType(syntax.name) }];
      case 'cast':
        return this.cast(syntax.type, this.evaluate(syntax.value));
      case 'member': {
        const objects = this.evaluate(syntax.object);
        const name = this.textOf(syntax.name);
        const args = syntax.args?.map((argument) => this.evaluate(argument));
        const context = this.context.at(syntax.start, syntax.end);
        return syntax.object.kind === 'type' && name.toLowerCase() === 'new'
          ? construct(this, context, syntax.object.name, args ?? [])
          : memberOf(this, context, objects, name, args);
      }
      case 'operator':
        return operate(this, syntax.operator, this.evaluate(syntax.left), this.evaluate(syntax.right));
      case 'assign':
        this.assign(syntax.target, this.evaluate(syntax.value));
        return [];
      case 'pipeline':
        return syntax.stages.reduce<Item[] | undefined>((input, stage) => this.stage(stage, input), undefined) ?? [];
      case 'branches':
        return this.branches(syntax);
      case 'and':
        return this.failedChange
          .onSuccess(
            () => this.evaluate(syntax.first),
            () => this.evaluate(syntax.then),
          )
          .flat();
      case 'try':
      case 'leave': {
        const result = this.evaluate(syntax.body);
        this.isLeaving = syntax.kind === 'leave' && this.listings > 0;
        return result;
      }
      case 'foreach':
        return this.each(this.evaluate(syntax.source), (item) => {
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

  private branches({ clauses, otherwise }: Syntax & { kind: 'branches' }): Item[] {
    const { disk } = this.context.trace;
    const outputs: Item[][] = [];
    /** A file that an earlier clause's test would have found. */
    let notFound: string | undefined;
    disk.journal.exclusively((branch) => {
      for (const { condition, body } of otherwise ? [...clauses, { body: otherwise, condition: undefined }] : clauses) {
        const test = condition ? this.evaluate(condition) : outcome(true);
        const decision = this.listings > 0 ? holds(test) : undefined;
        const missing = test.length === 1 ? test[0]?.missing : undefined;
        const follow = (): Item[] => {
          const path = missing?.when ? missing.path : notFound;
          if (path !== undefined) disk.place(path, undefined);
          return this.evaluate(body);
        };
        if (decision && outputs.length === 0) return void outputs.push(this.evaluate(body));
        if (decision !== false) outputs.push(branch(() => this.perhaps(follow)));
        if (missing?.when === false) notFound = missing.path;
      }
    });
    return outputs.length > 1 ? oneOf(outputs) : outputs.flat();
  }

  private textOf(syntax: Syntax): string {
    return asText(this.evaluate(syntax)).text;
  }

  private cast(type: string, items: Item[]): Item[] {
    if (type === 'void') return [];
    if (type === 'type') return items.map(({ text }) => ({ ...computed(), type: staticType(shortTypeName(text)) }));
    if (type === 'xml') return [{ ...computed(items), type }];
    if (type === 'char')
      return items.map((item) =>
        /^\d{1,4}$/.test(item.text) ? literal(String.fromCharCode(Number(item.text))) : item,
      );
    return type === FILE || type === 'io.directoryinfo' ? items.map(asFile) : items;
  }

  private assign(target: Syntax, items: Item[]): void {
    if (target.kind === 'variable') this.variables.set(target.name, items);
    else if (target.kind === 'cast') this.assign(target.value, this.cast(target.type, items));
    else if (target.kind === 'sequence')
      // The last name takes all the rest.
      target.items.forEach((part, index, { length }) =>
        this.assign(part, items.slice(index, index < length - 1 ? index + 1 : undefined)),
      );
    else if (target.kind === 'member') {
      const [table, ...others] = this.evaluate(target.object);
      const key = this.textOf(target.name).toLowerCase();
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

  private perhaps<T>(branch: () => T): T {
    const { cwd, trace } = this.context;
    const result = this.variables.assignments.perhaps(() => trace.disk.perhaps(branch));
    if (this.context.cwd !== cwd) this.context = this.context.with({ cwd: undefined });
    this.isLeaving = false;
    return result;
  }
}

/** In steps of work. */
function sizeOf({ text, origins, entries = [] }: Item): number {
  return 0.25 + text.length / 256 + origins.length / 8 + entries.length / 2;
}

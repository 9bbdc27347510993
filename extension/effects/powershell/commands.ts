import { authorAt } from '../core/script-boundary';
import { byNames } from '../core/by-names';
import { absolute, expandHome, partOf } from '../code/paths';
import type { Context } from '../core/context';
import { concat, derived, isKnown, literal, type Value, withText } from '../core/value';
import type { Valued } from '../programs/options';
import { followReadings } from '../programs/readings';
import { afterFilter } from '../programs/filtered-output';
import { type Argument, bind, type Cmdlet, Invocation, parametersOf } from './cmdlet';
import { fileCmdlets } from './cmdlets/files';
import { languageCmdlets } from './cmdlets/language';
import { locationCmdlets } from './cmdlets/locations';
import { systemCmdlets } from './cmdlets/system';
import { allOptions, asLines, asText, computed, type Item, plain, SCRIPT_BLOCK } from './items';
import { expandWildcards, filePath } from './paths';
import type { Shell } from './shell';
import type { Syntax } from './syntax';

const CMDLETS = new Map(
  Object.entries({ ...fileCmdlets, ...locationCmdlets, ...languageCmdlets, ...systemCmdlets }).flatMap(
    ([names, cmdlet]) => [...byNames({ [names.toLowerCase()]: cmdlet })],
  ),
);
const ON_FILES = new Set(Object.values(fileCmdlets));
const ON_SYSTEM = new Set(Object.values(systemCmdlets));
/** Aliases on Windows that are programs elsewhere. Their options tell which is meant. */
const ALSO_PROGRAMS = new Set('rm rmdir cp mv cat ls tee kill ps sort mkdir curl wget'.split(' '));
const MAX_RECURSION = 2;

/** Runs what a command's name stands for: a script block, an alias, a function, a cmdlet, a script or a program. */
export class Commands {
  private readonly active: string[] = [];
  private pendingArguments: readonly Argument[] = [];

  constructor(private readonly shell: Shell) {}

  run(context: Context, command: Item, args: readonly Argument[], input?: Item[], isDotSourced = false): Item[] {
    if (command.type === SCRIPT_BLOCK) return this.runBlock(command, args, input, isDotSourced);
    const name = command.text.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, '');
    const defined = this.shell.variables.find(`alias:${name}`) ?? this.shell.variables.find(`function:${name}`);
    if (defined) return allOptions(defined).flatMap((it) => this.run(context.deeper(), it, args, input, isDotSourced));
    if (/^[a-z]:$/.test(name)) return this.run(context, literal('Set-Location'), [{ items: [command] }]);
    if (name.endsWith('.ps1')) return this.runFile(context, filePath(context, command), args, isDotSourced);
    const cmdlet = CMDLETS.get(name) ?? CMDLETS.get(name.replace(/^(remove-(?:az|s3|ec2|rds)).*/, '$1*'));
    const follow = (it: Context): Item[] =>
      (cmdlet && this.runCmdlet(it, name, cmdlet, args, input)) ?? this.runProgram(it, command, args, input);
    return cmdlet && !ON_FILES.has(cmdlet) ? follow(context) : this.shell.failedChange.inEachFolder(context, follow);
  }

  runFile(context: Context, name: Value, args: readonly Argument[], isDotSourced: boolean): Item[] {
    const words = this.wordsOf(context, args);
    const running = context.running([name.text, ...words.map(({ text }) => text)]);
    const { files } = running;
    const script = files.script(name, 'script');
    if (!script) context.trace.dispatch.judgeByName(running, name, words);
    if (!script) return [derived(...words.slice(0, 64).map((word) => files.mention(word)))];
    // A project's script may be cut short, so it does not get the shell in which the call goes on.
    const isProjects = script.source !== undefined && script.source.file.author !== 'session';
    if (isProjects && authorAt(context) === 'session')
      return [running.interpret('powershell', script, [name, ...words])];
    this.setScriptPath(context, name);
    return this.runBlock(script, args, undefined, isDotSourced);
  }

  setScriptPath(context: Context, name: Value): void {
    this.shell.variables.set('psscriptroot', [partOf(context, absolute(context, [name]), 'dir')]);
  }

  /** Sets `$args` and `$input` for a script or block that is about to begin. */
  passArguments(args: readonly Argument[], input: Item[]): void {
    this.shell.variables.set('args', flatten(args));
    this.shell.variables.set('input', input);
    this.pendingArguments = args;
  }

  private runBlock(block: Value, args: readonly Argument[], input: Item[] | undefined, isDotSourced: boolean): Item[] {
    if (this.active.filter((text) => text === block.text).length >= MAX_RECURSION) return [computed()];
    const { variables } = this.shell;
    const follow = (): Item[] => {
      this.passArguments(args, input ?? [computed()]);
      return this.shell.runText(block);
    };
    this.active.push(block.text);
    const output = isDotSourced ? follow() : variables.inChildScope(follow);
    this.active.pop();
    return output;
  }

  /** Gives the variables of a `param(…)` list the arguments of the block that has just begun. */
  bindParameters(declared: readonly Syntax[]): void {
    const parameters = declared.map((syntax) => {
      const target = syntax.kind === 'assign' ? syntax.target : syntax.kind === 'cast' ? syntax.value : syntax;
      return { name: target.kind === 'variable' ? target.name : '', syntax, takesValue: syntax.kind !== 'cast' };
    });
    const table = parametersOf(parameters.map(({ name, takesValue }) => (takesValue ? `${name}=` : name)).join(' '));
    this.shell.context.trace.spend(parameters.length * this.pendingArguments.length);
    const { values } = bind(
      table,
      parameters.filter(({ takesValue }) => takesValue).map(({ name }) => name),
      this.pendingArguments,
    );
    for (const { name, syntax, takesValue } of parameters) {
      const fallback =
        syntax.kind === 'assign' ? this.shell.evaluate(syntax.value) : [takesValue ? computed() : literal('False')];
      this.shell.variables.set(name, values.get(name) ?? fallback);
    }
  }

  private runCmdlet(
    outer: Context,
    name: string,
    cmdlet: Cmdlet,
    args: readonly Argument[],
    input?: Item[],
  ): Item[] | undefined {
    if (ALSO_PROGRAMS.has(name) && !this.meansCmdlet(outer, name, cmdlet, args)) return undefined;
    const words = flatten(args);
    const context = outer.running([name, ...words.map(({ text }) => text)]);
    const read = (valued: Valued): Invocation => new Invocation(this.shell, context, cmdlet, args, input, valued);
    // The other cmdlets change the shell's own state, which a second reading would spoil.
    const hasOneReading = !ON_FILES.has(cmdlet) && !ON_SYSTEM.has(cmdlet);
    const follow = (call: Invocation): Item[] =>
      this.invoke(cmdlet, call).map((item) => afterFilter(name, words, input?.[0] ?? asText([]), item));
    return hasOneReading ? follow(read([])) : followReadings(context, read, follow);
  }

  private invoke(cmdlet: Cmdlet, call: Invocation): Item[] {
    if (call.isOn('whatif')) return [];
    const output = cmdlet.run(call) ?? [];
    const items = Array.isArray(output) ? output : [output];
    if (call.has('outvariable')) this.shell.variables.set(call.value('outvariable').text.toLowerCase(), items);
    return items;
  }

  private meansCmdlet(context: Context, name: string, cmdlet: Cmdlet, args: readonly Argument[]): boolean {
    const names = args.flatMap(({ parameter }) => parameter ?? []);
    if (args.some(({ isBare, parameter, items }) => isBare && !parameter && items?.[0]?.text[0] === '-')) return false;
    if (name === 'curl' || name === 'wget')
      return names.some((it) => /^-(uri|outfile|infile|body|method|headers|useb\w*)$/i.test(it));
    return new Invocation(this.shell, context, cmdlet, args, undefined).isExact;
  }

  private runProgram(context: Context, command: Item, args: readonly Argument[], input: Item[] = []): Item[] {
    const isCmdlet = /^[a-z]+-[a-z]+$/i.test(command.text);
    const blocks = isCmdlet ? args.flatMap(({ items = [] }) => items.filter(({ type }) => type === SCRIPT_BLOCK)) : [];
    const results = blocks.flatMap((block) => this.runBlock(block, [], input, false));
    const stdin = input.length > 0 ? concat([asLines(input), literal('\n')]) : asText([]);
    const output = context.with({ stdin }).spawn([expandHome(context, plain(command)), ...this.wordsOf(context, args)]);
    // Lines become items, without their ends.
    return [
      ...results,
      ...(isKnown(output) ? (output.text.match(/[^\r\n]+/g) ?? []).map((line) => withText(output, line)) : [output]),
    ];
  }

  private wordsOf(context: Context, args: readonly Argument[]): Value[] {
    return args.flatMap(({ parameter, items, isBare }) => {
      if (parameter) return items ? concat([literal(`${parameter}:`), asText(items, ',')]) : literal(parameter);
      return (items ?? []).flatMap((item): Value[] => {
        if (!isBare) return [{ ...plain(item), everythingIn: item.everythingIn }];
        const word = expandHome(context, plain(item));
        const isPattern = isKnown(word) && word.text.includes('*') && word.text[0] !== '-';
        const found = isPattern ? expandWildcards(context, filePath(context, word), false) : [];
        return found.length > 0 ? found : [word];
      });
    });
  }
}

function flatten(args: readonly Argument[]): Item[] {
  return args.flatMap(({ parameter, items = [] }) => (parameter ? [literal(parameter), ...items] : items));
}

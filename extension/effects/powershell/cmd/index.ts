import { isInProjectScript } from '../../core/cause';
import { authorAt } from '../../core/script-boundary';
import { fromWindows } from '../../../common/paths';
import { assume, missingUnlessFound } from '../../code/existence';
import { absolute, currentFolder, joinAll, matchesIn, partOf } from '../../code/paths';
import type { Context } from '../../core/context';
import { commonHazards } from '../../core/hazard';
import { LimitExceeded, MAX_NESTING } from '../../core/limits';
import type { Interpreter } from '../../core/trace';
import { concat, derived, EMPTY, isKnown, literal, unknown, UNKNOWN, type Value, withText } from '../../core/value';
import { FailedChange } from '../location';
import { expandWildcards } from '../paths';
import { inheritedVariable } from '../variables';
import { argumentsOf, BUILT_INS } from './built-ins';
import { commandsIn } from './commands';
import { reachedCommands } from './reach';
import { splitWords } from './words';

const REFERENCE = /%%?~?[a-z]*\b(?![%:\w])|%[^%\s]+%|![\w]+!|%~?[a-z]*\d|%\*/gi;
const CONDITION =
  /^if\s+(?:\/i\s+)?(?:not\s+)?(?:(?:exist|defined|errorlevel)\s+(?:"[^"]*"|\S+)|(?:"[^"]*"|[^\s=]+)\s*(?:==|equ|neq|lss|leq|gtr|geq)\s*(?:"[^"]*"|\S+))\s*/i;
const IF_MISSING = /^if\s+not\s+exist\s+(\S.*)/i;
const FORK_BOMB = /^@?%0 ?\| ?%0/m;
const LOOP = /^for\s+((?:(?:\/\w|"[^"]*"|[^\s%"/][^\s"]*)\s+)*)%%?(\w)\s+in\s*\(([^)]*)\)\s*do\s*/i;

export const runCmd: Interpreter = (context, script, args) =>
  new Batch(context.with({ windowsPaths: true }), script, args).run();

/** Follows the lines of cmd.exe. Every branch counts, except in a project's script. */
class Batch {
  private readonly variables = new Map<string, Value>();
  private readonly folders: Value[] = [];
  private readonly failedChange = new FailedChange();
  /** What follows the command that is being followed. */
  private separator = '';

  constructor(
    private context: Context,
    private readonly script: Value,
    private readonly args: readonly Value[],
  ) {}

  run(): Value {
    const printed: Value[] = [];
    let stdin = this.context.stdin;
    if (FORK_BOMB.test(this.script.text)) this.context.hazard(commonHazards.forkBomb);
    const commands = commandsIn(this.script.text, this.context.trace);
    const fill = (word: string): string | undefined => [this.expand(word)].find(isKnown)?.text;
    const reached =
      authorAt(this.context) === 'session' ? undefined : reachedCommands(this.script.text, commands, fill);
    for (const command of commands) {
      const { text, redirects, separator, start, end } = command;
      if (this.script.source)
        this.context = this.context.at(start + Math.max(0, this.script.text.slice(start, end).search(/\S/)), end);
      if (reached?.has(command) === false && isInProjectScript(this.context.state)) continue;
      const isPiped = separator === '|';
      this.separator = separator;
      const { files } = this.context;
      const targets = redirects
        .map(({ operator, target }) => ({ operator, name: splitWords(this.expand(target))[0] ?? EMPTY }))
        .filter(({ name }) => !/^(nul|con)$/i.test(name.text));
      for (const { operator, name } of targets) if (operator === '<') stdin = files.read(name);
      let output = this.command(text, stdin);
      for (const { operator, name } of targets.filter((it) => it.operator !== '<')) {
        files[operator.endsWith('>>') ? 'append' : 'write'](name, operator[0] === '2' ? derived() : output);
        if (operator[0] !== '2') output = EMPTY;
      }
      stdin = isPiped ? output : EMPTY;
      if (!isPiped) printed.push(output);
    }
    return concat(printed);
  }

  private command(written: string, stdin: Value, depth = 0): Value {
    if (depth > MAX_NESTING) throw new LimitExceeded('nesting');
    this.context.trace.spend(4 + written.length / 32);
    const text = written.replace(/^[\s@,;]+/, '');
    const inner = (rest: string): Value => this.command(rest, stdin, depth + 1);
    const prefix = (CONDITION.exec(text) ?? /^(?:else|call|start(?:\s+(?:\/\w+|"[^"]*"(?=\s)))*)\s+/i.exec(text))?.[0];
    if (prefix) return this.conditionally(prefix, () => inner(text.slice(prefix.length)));
    const [loop, options = '', name = '', set = ''] = LOOP.exec(text.slice(0, 2000)) ?? [];
    if (!loop) return this.simple(this.expand(text), stdin);
    const outputs = this.loopItems(options, set, inner).map((item) => {
      this.variables.set(`%${name.toLowerCase()}`, item);
      return inner(text.slice(loop.length));
    });
    return concat(outputs);
  }

  /** What runs only if a file is not there is judged without it. */
  private conditionally(condition: string, follow: () => Value): Value {
    const { files, trace } = this.context;
    const [name] = splitWords(this.expand(IF_MISSING.exec(condition)?.[1] ?? ''));
    const missing = missingUnlessFound(name && files.locate(name));
    return trace.disk.perhaps(() => {
      assume(trace.disk, missing, false);
      return follow();
    });
  }

  private loopItems(options: string, set: string, run: (command: string) => Value): Value[] {
    const names = splitWords(this.expand(set.replaceAll(',', ' '))).map((name) =>
      withText(name, fromWindows(name.text)),
    );
    if (/\/l/i.test(options)) return [literal('1')];
    if (/\/r/i.test(options)) {
      const [top = literal('.')] = argumentsOf(splitWords(this.expand(options))).operands;
      return names.flatMap(({ text }) => matchesIn(this.context, top, text === '.' ? '**/' : `**/${text}`));
    }
    if (!/\/f/i.test(options)) return names.flatMap((name) => expandWildcards(this.context, name, true));
    return [
      derived(
        /^\s*['`]/.test(set)
          ? run(set.trim().slice(1, -1))
          : concat(names.map((name) => this.context.files.read(name))),
      ),
    ];
  }

  private simple(line: Value, stdin: Value): Value {
    // A built-in's name ends at a slash or a dot too: `rd/s/q`, `echo.`, `cd..`.
    const [, first = '', tail = ''] = /^([a-z]+)(?=[\s/]|(?<=^cd|^echo)[.\\]|$)([^]*)$/i.exec(line.text) ?? [];
    const name = first.toLowerCase();
    const rest = withText(line, tail.trim());
    const builtIn = BUILT_INS.get(name);
    const words = splitWords(rest);
    if (builtIn) {
      const running = this.context.running([name, ...words.map(({ text }) => text)]);
      return concat(this.failedChange.inEachFolder(running, (it) => [builtIn(it, argumentsOf(words)) ?? EMPTY]));
    }
    switch (name) {
      case 'echo':
        return withText(line, `${rest.text}\n`);
      case 'set':
        return this.set(rest);
      case 'pushd':
        this.folders.push(currentFolder(this.context));
        return this.changeFolder(concat(argumentsOf(words).operands, ' '));
      case 'cd':
      case 'chdir':
        return this.changeFolder(concat(argumentsOf(words).operands, ' '));
      case 'popd':
        return this.changeFolder(this.folders.pop() ?? EMPTY);
      case 'for':
      case 'if':
        this.context.unknown('syntax');
        return derived();
    }
    if (/^[a-z]:\s*$/i.test(line.text)) return this.changeFolder(literal(line.text.trim()));
    const [program = EMPTY, ...args] = splitWords(line);
    const run = (context: Context): Value[] => [context.spawn([this.batchFileFor(program) ?? program, ...args])];
    return concat(
      this.failedChange.inEachFolder(
        this.context.with({ stdin }).withVariableSource(
          (name) => this.variables.get(name.toLowerCase()),
          () => [...this.variables.keys()],
        ),
        run,
      ),
    );
  }

  /** The current folder is searched first. */
  private batchFileFor({ text }: Value): Value | undefined {
    if (/[/\\]/.test(text)) return undefined;
    const names = /\.(bat|cmd)$/i.test(text) ? [text] : [`${text}.bat`, `${text}.cmd`];
    return names
      .map((name) => joinAll([literal('.'), literal(name)]))
      .find((name) => this.context.files.locate(name)?.entry);
  }

  private changeFolder(name: Value): Value {
    if (name.text !== '')
      this.context = this.failedChange.enter(this.context, name, !/^(&&|\|\|)$/.test(this.separator));
    return EMPTY;
  }

  private set(assignment: Value): Value {
    if (assignment.text === '') return unknown({ kind: 'environment' });
    const [, option, name, value = ''] = /^(\/[ap]\s+)?"?([^="]+)=([^]*?)"?$/i.exec(assignment.text) ?? [];
    if (name) this.variables.set(name.toLowerCase(), withText(assignment, option ? UNKNOWN : value));
    return EMPTY;
  }

  private expand(text: string): Value {
    const used: Value[] = [];
    const expanded = text.replace(REFERENCE, (reference) => {
      const value = this.valueOf(reference.toLowerCase()) ?? literal(reference);
      this.context.trace.spend(1 + value.text.length / 64);
      used.push(value);
      return value.text;
    });
    return withText(concat(text.includes(UNKNOWN) ? [...used, this.script] : used), expanded);
  }

  private valueOf(reference: string): Value | undefined {
    const name = /^[%!]([^%]+)[%!]$/.exec(reference)?.[1];
    if (name === 'cd') return currentFolder(this.context);
    if (name === 'random') return literal('0');
    if (name) return this.variables.get(name) ?? inheritedVariable(this.context, name);
    if (reference === '%*') return concat(this.args.slice(1), ' ');
    const last = reference.slice(-1);
    const [script] = this.args;
    if (reference === '%~dp0' && script)
      return literal(`${partOf(this.context, absolute(this.context, [script]), 'dir').text}/`);
    if (/\d/.test(last)) return reference.length > 3 ? unknown() : (this.args[Number(last)] ?? (script && EMPTY));
    return this.variables.get(`%${last}`);
  }
}

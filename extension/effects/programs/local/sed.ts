import type { Context } from '../../core/context';
import { concat, derived, EMPTY, isKnown, literal, type Value } from '../../core/value';
import { type Family, program } from '../program';
import { compileRegex, regexSource, type RegexSyntax } from './regex';
import { parseSed, type SedCommand, substitute } from './sed-script';
import { mapLines, pickLines, readOperands, transformed, withoutValues } from './streams';

interface Script {
  commands: SedCommand[];
  syntax: RegexSyntax;
  /** `-n`: lines are printed only on request. */
  isQuiet: boolean;
}

/** Compiling a command's pattern takes about as long as running it on this many lines. */
const REGEX_COST = 50;

type LineTest = (line: string, number: number, count: number) => boolean;

/** Which lines an address such as `3`, `2,$` or `/re/!` selects; undefined for rarer forms. */
function addressTest(address: string, syntax: RegexSyntax): LineTest | undefined {
  if (address.endsWith('!')) {
    const test = addressTest(address.replace(/!.*$/s, '').trim(), syntax);
    return test && ((...line) => !test(...line));
  }
  if (address === '') return () => true;
  const [, from, to = from] = /^(\d+|\$)(?:,(\d+|\$))?$/.exec(address) ?? [];
  const bound = (text: string | undefined, count: number): number => (text === '$' ? count : Number(text));
  if (from) return (_, number, count) => number >= bound(from, count) && number <= bound(to, count);
  const pattern = /^\/([^/]+)\/$/.exec(address)?.[1];
  const regex = pattern === undefined ? undefined : compileRegex(regexSource(pattern, syntax));
  return regex && ((line) => regex.matcher(line).find());
}

/** The result of a script of `s`, `p` and `d` commands; undefined for any other. */
function evaluate(context: Context, { commands, syntax, isQuiet }: Script, lines: string[]): string[] | undefined {
  if (lines.length === 0) return lines;
  context.trace.spend((REGEX_COST + lines.length) * commands.length);
  const steps = commands.map((command) => ({
    name: command.name,
    selects: /[spd]/.test(command.name) ? addressTest(command.address, syntax) : undefined,
    rewrite: substitute({ ...command, address: '' }, syntax),
  }));
  const result: string[] = [];
  for (const [index, original] of lines.entries()) {
    let line: string | undefined = original;
    for (const { name, selects, rewrite } of steps) {
      if (!selects || !isKnown(literal(original))) return undefined;
      if (line === undefined || !selects(line, index + 1, lines.length)) continue;
      if (name === 'p') result.push(line);
      else line = name === 'd' ? undefined : rewrite(line);
      if (name === 's' && line === undefined) return undefined;
    }
    if (line !== undefined && !isQuiet) result.push(line);
  }
  return result;
}

function output(context: Context, script: Script, input: Value): Value {
  const { commands } = script;
  const run = (lines: string[]): string[] | undefined => evaluate(context, script, lines);
  if (commands.every(({ name }) => /[pdqQ{}]/.test(name))) return pickLines(input, run);
  const last = commands.at(-1);
  const showsOnlyNames = last && dropsValues(last) && commands.slice(0, -1).every(onlyTidies);
  const kept = showsOnlyNames ? withoutValues(context, input, 'firstFields') : input;
  return transformed(kept, mapLines(input, run));
}

/** Replaces all from the first `=` on, or keeps only a group that stands before it. */
function dropsValues({ address, pattern = '', replacement = '' }: SedCommand): boolean {
  const keepsName =
    /^\^?\\?\((?:\[\^#?=#?\]|\[[\w-]+\])\\?[*+]=?\\?\)=?\.[*+]\$?$/.test(pattern) &&
    pattern.replace(/\[.*?\]/, '').includes('=');
  const inserted = keepsName ? replacement.replace('\\1', '') : replacement;
  return address === '' && (keepsName || /^=\.\\?[*+]\$?$/.test(pattern)) && !/[&\\]/.test(inserted);
}

/** Drops lines, comments or `export`. */
function onlyTidies({ name, pattern = '', replacement, argument }: SedCommand): boolean {
  return (
    name === 'd' || (replacement === '' && !argument.includes('p') && /^(\^export\b[^.=]*|\^?#\.\*\$?)$/.test(pattern))
  );
}

/** What cannot be rewritten exactly is taken to stay, with the inserted texts: the best guess at what it would run. */
function rewritten(context: Context, script: Script, before: Value): Value {
  const after = output(context, script, before);
  const inserted = script.commands.filter(({ name }) => /[aic]/.test(name));
  const lines = inserted.map(({ argument }) => literal(argument.replace(/^\\\s*/, '')));
  const replacements = script.commands.flatMap(({ replacement }) =>
    replacement ? literal(replacement.replace(/&|\\[\dn]/g, '\n').replace(/\\(.)/g, '$1')) : [],
  );
  return isKnown(after) ? after : concat([before, ...lines, ...replacements], '\n');
}

/** Follows the commands that reach beyond the stream, and returns what they add to it. */
function sideEffects(context: Context, commands: readonly SedCommand[], input: Value): Value {
  const added = commands.map(({ name, argument }) => {
    if (/[rR]/.test(name)) return context.files.read(literal(argument));
    if (/[wW]/.test(name)) context.files.write(literal(argument), derived(input));
    if (name === 'e' && argument !== '') return context.interpret('bash', literal(argument));
    return name === 'e' || (name === 's' && argument.includes('e')) ? context.interpret('bash', derived(input)) : EMPTY;
  });
  return concat(added);
}

function erasesEverything({ commands, isQuiet }: Script): boolean {
  if (isQuiet) return commands.every(({ name, argument }) => !/[pPl]/.test(name) && !argument.includes('p'));
  return commands.some(({ name, address }, index) => index === 0 && name === 'd' && /^(1,\$)?$/.test(address));
}

/** Whether only the lines that the script picks are kept, as with `-n`, `/x/!d`, `5q` or `5,$d`. */
function keepsLittle({ commands, isQuiet }: Script): boolean {
  if (isQuiet) return !commands.some(({ name, address }) => name === 'p' && address === '');
  return commands.some(
    ({ name, address, pattern }) =>
      /[qQ]/.test(name) ||
      (name === 'd' && /!|,\s*\$$/.test(address)) ||
      (address === '' &&
        (name === 'c' ||
          (/^\^?\.\*\$?$/.test(pattern ?? '') && !commands.some(({ replacement = '' }) => /[&\\]/.test(replacement))))),
  );
}

const sed = program({
  options: {
    script: '-e= --expression=',
    scriptFile: '-f= --file=',
    inPlace: '-i=? -I=? --in-place=?',
    quiet: '-n --quiet --silent',
    extended: '-E -r --regexp-extended',
    width: '-l',
    valued: '--line-length=',
  },
  run(context, args) {
    const { files } = context;
    const hasScript = args.has('script', 'scriptFile');
    // GNU's `-l` takes a number, and BSD's takes nothing.
    const given = args.has('width') ? args.operands.filter(({ text }) => !/^\d+$/.test(text)) : args.operands;
    // BSD's `-i` takes the suffix as a word of its own. No script looks like one.
    const suffixWord = hasScript ? /^$/ : /^([.~]\w*)?$/;
    const hasSuffixWord = args.has('inPlace') && suffixWord.test(given[0]?.text ?? '-');
    const suffix = (hasSuffixWord ? given[0] : args.value('inPlace'))?.text ?? '';
    const operands = given.slice(hasSuffixWord ? 1 : 0);
    const fromFiles = args.values('scriptFile').map((name) => files.script(name) ?? literal('b'));
    const source = concat(hasScript ? args.values('script').concat(fromFiles) : operands.slice(0, 1), '\n');
    const names = operands.slice(hasScript ? 0 : 1);
    const syntax = args.has('extended') ? 'extended' : 'basic';
    const script: Script = { commands: parseSed(source.text), syntax, isQuiet: args.has('quiet') };
    if (!args.has('inPlace')) {
      const input = readOperands(context, names);
      const added = sideEffects(context, script.commands, input);
      return added.text === '' ? output(context, script, input) : derived(input, added);
    }
    const added = sideEffects(context, script.commands, derived());
    for (const name of names) {
      if (suffix !== '') files.copy(name, literal(name.text + suffix));
      if (erasesEverything(script) && isKnown(source)) {
        files.write(name, EMPTY);
        continue;
      }
      if (suffix === '' && isKnown(source) && keepsLittle(script)) context.mayOverwrite(name);
      files.edit(name, (before) => rewritten(context, script, before));
    }
    return added.text === '' ? undefined : derived(added);
  },
});

export const streamEditor: Family = { programs: { 'sed gsed': sed } };

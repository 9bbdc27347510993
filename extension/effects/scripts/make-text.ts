// Expands the variables and functions in a makefile's text.
import { baseName, resolveText } from '../../common/paths';
import type { Context } from '../core/context';
import { UNKNOWN } from '../core/value';

export interface MakeScope {
  context: Context;
  /** A variable's text before expansion; undefined if the makefile does not set it. */
  variable(name: string): string | undefined;
  /** Follows a command, and returns what it prints. */
  shell(command: string): string;
  /** Reads a text as more lines of the makefile. */
  read(text: string): void;
}

export const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

/** What `%` stands for if a word fits a pattern. */
export function stemOf(pattern: string, word: string): string | undefined {
  const [prefix = '', suffix] = pattern.split('%', 2);
  if (suffix === undefined) return pattern === word ? '' : undefined;
  const fits = word.length >= prefix.length + suffix.length && word.startsWith(prefix) && word.endsWith(suffix);
  return fits ? word.slice(prefix.length, word.length - suffix.length) : undefined;
}

function replacePattern(pattern: string, replacement: string, text: string): string {
  return eachWord(text, (word) => {
    const stem = stemOf(pattern, word);
    return stem === undefined ? word : replacement.replace('%', () => stem);
  });
}

const eachWord = (text: string, change: (word: string) => string): string => wordsOf(text).map(change).join(' ');
const fitsAny = (patterns: string, word: string): boolean =>
  wordsOf(patterns).some((pattern) => stemOf(pattern, word) !== undefined);

/** The functions whose arguments are all expanded first. The last argument takes any further commas. */
const FUNCTIONS: Record<string, (...args: string[]) => string> = {
  subst: (from, to, text) => text.replaceAll(from, () => to),
  patsubst: (pattern, replacement, text) => replacePattern(pattern.trim(), replacement.trim(), text),
  strip: (text) => wordsOf(text).join(' '),
  findstring: (part, text) => (text.includes(part) ? part : ''),
  filter: (patterns, text) =>
    wordsOf(text)
      .filter((word) => fitsAny(patterns, word))
      .join(' '),
  'filter-out': (patterns, text) =>
    wordsOf(text)
      .filter((word) => !fitsAny(patterns, word))
      .join(' '),
  sort: (text) => [...new Set(wordsOf(text))].sort().join(' '),
  word: (number, text) => wordsOf(text)[Number(number) - 1] ?? '',
  words: (text) => String(wordsOf(text).length),
  wordlist: (first, last, text) =>
    wordsOf(text)
      .slice(Number(first) - 1, Number(last))
      .join(' '),
  suffix: (text) =>
    wordsOf(text)
      .flatMap((word) => /\.[^./]*$/.exec(word) ?? [])
      .join(' '),
  firstword: (text) => wordsOf(text)[0] ?? '',
  lastword: (text) => wordsOf(text).at(-1) ?? '',
  dir: (text) => eachWord(text, (word) => word.slice(0, word.lastIndexOf('/') + 1) || './'),
  notdir: (text) => eachWord(text, baseName),
  basename: (text) => eachWord(text, (word) => word.replace(/\.[^./]*$/, '')),
  addprefix: (prefix, text) => eachWord(text, (word) => prefix.trim() + word),
  addsuffix: (suffix, text) => eachWord(text, (word) => word + suffix.trim()),
};

/** Splits at a separator that stands outside all brackets, into at most `count` parts. */
export function splitOutside(text: string, separator: string, count = Infinity): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let index = 0, depth = 0; index < text.length && parts.length < count - 1; index++) {
    const character = text.charAt(index);
    if (depth <= 0 && character === separator) {
      parts.push(text.slice(start, index));
      start = index + 1;
    } else if ('({'.includes(character)) depth++;
    else if (')}'.includes(character)) depth--;
  }
  return [...parts, text.slice(start)];
}

export function expand(text: string, scope: MakeScope): string {
  const { trace } = scope.context;
  trace.spend(0.25 + text.length / 64);
  let result = '';
  let position = 0;
  for (let start; (start = text.indexOf('$', position)) >= 0;) {
    const next = text.charAt(start + 1);
    const closer = next === '(' ? ')' : next === '{' ? '}' : undefined;
    let end = start + 1;
    for (let depth = closer ? 1 : 0; depth > 0 && ++end < text.length;) {
      depth += text[end] === next ? 1 : text[end] === closer ? -1 : 0;
    }
    const value = next === '$' ? '$' : reference(closer ? text.slice(start + 2, end) : next, scope);
    trace.spend(value.length / 64);
    result += text.slice(position, start) + value;
    position = end + 1;
  }
  return result + text.slice(position);
}

/** A variable's value. One that the makefile does not set may be inherited. */
export function valueOf(name: string, scope: MakeScope): string {
  const { context } = scope;
  const text = scope.variable(name);
  return text === undefined ? context.variable(name).text : expand(text, { ...scope, context: context.deeper() });
}

function reference(inside: string, scope: MakeScope): string {
  const [, name, rest = ''] = /^([a-z-]+)[ \t]+(.*)$/s.exec(inside) ?? [];
  if (name !== undefined) return callFunction(name, rest, { ...scope, context: scope.context.deeper() });
  const [variable = '', substitution] = splitOutside(inside, ':', 2).map((part) => expand(part, scope));
  const value = variable.includes(UNKNOWN) ? UNKNOWN : valueOf(variable, scope);
  if (substitution === undefined) return value;
  const [from = '', to = ''] = substitution.split('=', 2);
  return from.includes('%') ? replacePattern(from, to, value) : replacePattern(`%${from}`, `%${to}`, value);
}

function callFunction(name: string, rest: string, scope: MakeScope): string {
  const { context } = scope;
  const evaluate = (text = ''): string => expand(text, scope);
  const withLocals = (locals: ReadonlyMap<string, string>): MakeScope => ({
    ...scope,
    variable: (other) => locals.get(other)?.replaceAll('$', '$$$$') ?? scope.variable(other),
  });
  const plain = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : undefined;
  if (plain) {
    const args = splitOutside(rest, ',', plain.length).map(evaluate);
    context.trace.spend(args.reduce((product, { length }) => product * (1 + length / 32), 1));
    const isDecided = name.startsWith('add') || !args.some((argument) => argument.includes(UNKNOWN));
    return args.length === plain.length && isDecided ? plain(...args) : UNKNOWN;
  }
  const [first = '', second = '', third = ''] = splitOutside(rest, ',', 3);
  switch (name) {
    case 'shell':
      return wordsOf(scope.shell(evaluate(rest))).join(' ');
    case 'wildcard':
      return eachWord(evaluate(rest), (pattern) => context.files.glob(pattern)?.join(' ') ?? UNKNOWN).trim();
    case 'abspath':
    case 'realpath':
      return eachWord(evaluate(rest), (word) => resolveText(context.cwd ?? `/${UNKNOWN}`, word));
    case 'if': {
      const condition = evaluate(first).trim();
      if (condition.replaceAll(UNKNOWN, '') !== '') return evaluate(second);
      return condition === '' ? evaluate(third) : UNKNOWN;
    }
    case 'or':
      return splitOutside(rest, ',').reduce((found, option) => found || evaluate(option).trim(), '');
    case 'and':
      return splitOutside(rest, ',').reduce(
        (last, next) => (last === '' || last === UNKNOWN ? last : evaluate(next).trim()),
        'true',
      );
    case 'eval':
      scope.read(evaluate(rest));
      return '';
    case 'foreach':
      return eachWord(evaluate(second), (word) => expand(third, withLocals(new Map([[first.trim(), word]]))));
    case 'call': {
      const args = splitOutside(rest, ',').map(evaluate);
      return valueOf(args[0]?.trim() ?? '', withLocals(new Map(args.map((text, index) => [String(index), text]))));
    }
    default:
      // The arguments may run commands.
      evaluate(rest);
      return /^(info|warning|error)$/.test(name) ? '' : UNKNOWN;
  }
}

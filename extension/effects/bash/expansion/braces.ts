import type { WordPart } from 'unbash';
import { LimitExceeded } from '../../core/limits';
import { SOME_NAME } from '../../core/value';
import type { Step } from '../step';

/** A piece of a word: unquoted source text, with its backslashes, or a quoted part or expansion. */
export type Atom = string | WordPart;

/** A longer sequence is one word with some number in it. */
const MAX_SEQUENCE = 1024;
/** Bash builds all the words in memory, so past this many it would exhaust the machine. */
const MAX_WORDS = 1_000_000;
const SEQUENCE = /^(?:([-+]?\d+)\.\.([-+]?\d+)|([A-Za-z])\.\.([A-Za-z]))(?:\.\.([-+]?\d+))?$/;

interface Group {
  /** The words made of what stands before the opening brace. */
  before: Atom[][];
  /** The words of each alternative that a comma has ended. */
  alternatives: Atom[][][];
}

/** The words that brace expansion makes of one. Their number is charged before they are built. */
export function expandBraces(step: Step, atoms: readonly Atom[]): Atom[][] {
  const product = (heads: Atom[][], tails: Atom[][]): Atom[][] => {
    const [onlyTail] = tails;
    if (onlyTail && tails.length === 1) {
      step.spend((heads.length * (1 + onlyTail.length)) / 4);
      for (const head of heads) for (const atom of onlyTail) head.push(atom);
      return heads;
    }
    step.spend((sizeOf(heads) * tails.length + sizeOf(tails) * heads.length) / 4);
    return heads.flatMap((head) => tails.map((tail) => head.concat(tail)));
  };
  const open: Group[] = [];
  let count = 1;
  let words: Atom[][] = [[]];
  const asText = ({ before, alternatives }: Group): Atom[][] =>
    product(
      alternatives.reduce((heads, tails) => product(product(heads, tails), [[',']]), product(before, [['{']])),
      words,
    );
  for (const token of atoms.flatMap<Atom>((atom) => (typeof atom === 'string' ? tokensOf(atom) : atom))) {
    const group = open.at(-1);
    if (token === '{') {
      open.push({ before: words, alternatives: [] });
      words = [[]];
    } else if (token === ',' && group) {
      group.alternatives.push(words);
      words = [[]];
    } else if (token === '}' && group) {
      open.pop();
      const members =
        group.alternatives.length > 0
          ? [...group.alternatives, words].flat()
          : sequenceOf(words, (length) => (count *= length));
      if (count > MAX_WORDS) throw new LimitExceeded('work');
      words = members ? product(group.before, members) : product(asText(group), [['}']]);
    } else {
      words = product(words, [[token]]);
    }
  }
  for (const group of open.reverse()) words = asText(group);
  return words.map(joined);
}

function tokensOf(text: string): string[] {
  return text.match(/[{,}]|\\.?|[^{,}\\]+/gs) ?? [];
}

function sizeOf(words: readonly Atom[][]): number {
  return words.reduce((size, word) => size + 1 + word.length, 0);
}

/** `countUnbuilt` is told the length of a sequence that one word stands for. */
function sequenceOf(words: readonly Atom[][], countUnbuilt: (length: number) => void): Atom[][] | undefined {
  const only = words.length === 1 && words[0]?.length === 1 ? words[0][0] : undefined;
  const match = typeof only === 'string' ? SEQUENCE.exec(only) : null;
  if (!match) return undefined;
  const [, from = '', to = '', firstLetter, lastLetter, increment = '1'] = match;
  const first = firstLetter?.charCodeAt(0) ?? Number(from);
  const last = lastLetter?.charCodeAt(0) ?? Number(to);
  const stride = Math.abs(Number(increment)) || 1;
  const length = Math.floor(Math.abs(last - first) / stride) + 1;
  if (!(length <= MAX_SEQUENCE) || from.length + to.length > 40) {
    countUnbuilt(length);
    return [[SOME_NAME]];
  }
  const width = /^-?0\d/.test(from) || /^-?0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length }, (_, index) => {
    const number = first + index * stride * Math.sign(last - first);
    if (firstLetter) return [String.fromCharCode(number)];
    return [number < 0 ? `-${String(-number).padStart(width - 1, '0')}` : String(number).padStart(width, '0')];
  });
}

/** Braces expand before variables do, so `$a{b,c}` names `$ab` and `$ac`. */
function joined(word: readonly Atom[]): Atom[] {
  const atoms: Atom[] = [];
  for (const atom of word) {
    const last = atoms.at(-1);
    if (typeof atom !== 'string' || last === undefined) {
      atoms.push(atom);
    } else if (typeof last === 'string') {
      atoms[atoms.length - 1] = last + atom;
    } else {
      const suffix = last.type === 'SimpleExpansion' && /^\$[A-Za-z_]/.test(last.text) && /^\w+/.exec(atom)?.[0];
      if (suffix) atoms[atoms.length - 1] = { ...last, text: last.text + suffix };
      atoms.push(suffix ? atom.slice(suffix.length) : atom);
    }
  }
  return atoms;
}

import { fill } from '../code/operators';
import { data } from '../code/things';
import { nameMatcher } from '../disk/glob';
import { isKnown, literal, SOME_NAME, withText } from '../value';
import { asText, computed, holds, type Item, joined, oneOf, outcome, SOME_NUMBER } from './items';

const isNumber = (items: Item[]): boolean => items.length <= 1 && /^[\d\uFFFE]*$/.test(items[0]?.text ?? '');
const MAX_OPERAND_LENGTH = 1024;

/** Whether a name fits a wildcard pattern. Unlike in a path, a wildcard matches separators too. */
export function isLike(text: string, pattern: string): boolean {
  const flat = (it: string): string => it.replace(/[/\\]/g, '\0');
  return nameMatcher(flat(pattern), { nocase: true })(flat(text));
}

const TESTS: Record<string, (text: string, operand: string) => boolean | undefined> = {
  eq: (text, operand) => text.toLowerCase() === operand.toLowerCase(),
  like: isLike,
  // Only patterns that are plain words or endings are tried, because the user's may take for ever.
  match: (text, pattern) =>
    /^\^?(?:[\w |/-]|\\[.\\]|\$(?=\||$))*$/.test(pattern) ? new RegExp(pattern, 'i').test(text) : undefined,
};

export function operate(written: string, left: Item[], right: Item[]): Item[] {
  const operator = written.replace(/^-[ci](?=eq|ne|like|notlike|match|notmatch|replace|split)/, '-');
  switch (operator) {
    case '+':
      if (isNumber(left) && isNumber(right)) return [literal(SOME_NAME)];
      return left.length === 1 && !left[0]?.entries ? joined([left, right]) : [...left, ...right];
    case '++':
    case '..':
      return [SOME_NUMBER];
    case '?':
      return right;
    case ':':
    case '??':
      return oneOf([left, right]);
    case '-as':
      return left;
    case '-join':
      return asText(right).text.length > MAX_OPERAND_LENGTH ? [computed(left)] : [asText(left, asText(right).text)];
    case '-f':
      return [fill(asText(left), /\{(\d+)[^{}]{0,32}\}/g, right.map(data))];
    case '!':
    case '-not':
      return outcome(negate(holds(right)));
    case '-and':
    case '-or': {
      const decisive = operator === '-or';
      const sides = [holds(left), holds(right)];
      return outcome(sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive);
    }
    case '-in':
    case '-notin':
      return compare(operator === '-in' ? '-eq' : '-ne', left, right);
    case '-replace':
      return left.map((item) => replace(item, right));
  }
  if (isNumber(left) && isNumber(right)) return [SOME_NUMBER];
  return compare(operator, left, right);
}

function negate(outcome: boolean | undefined): boolean | undefined {
  return outcome === undefined ? undefined : !outcome;
}

function compare(operator: string, left: Item[], right: Item[]): Item[] {
  const [, not, name = ''] = /^-(not)?(\w+)$/.exec(operator.replace(/^-ne$/, '-noteq')) ?? [];
  const test = Object.hasOwn(TESTS, name) ? TESTS[name] : undefined;
  const [subject] = left;
  const isSimple = [...left, ...right].every((item) => isKnown(item) && item.text.length < MAX_OPERAND_LENGTH);
  // Over a list, a comparison picks the items that pass.
  if (!test || !subject || left.length > 1 || !isSimple) return [computed([...left, ...right])];
  const results = right.map(({ text }) => test(subject.text, text));
  const passes = results.includes(true) || (results.includes(undefined) ? undefined : false);
  return outcome(not ? negate(passes) : passes);
}

function replace(item: Item, [pattern = computed(), replacement = literal('')]: Item[]): Item {
  const isPlain = /^(?:[\w /-]|\\\.)+$/.test(pattern.text) && !replacement.text.includes('$');
  if (!isPlain || !isKnown(item) || item.text.length + replacement.text.length > MAX_OPERAND_LENGTH)
    return computed([item, replacement]);
  return withText(asText([item, replacement]), item.text.replace(new RegExp(pattern.text, 'gi'), replacement.text));
}

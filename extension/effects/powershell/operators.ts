import { opposite } from '../code/existence';
import { fill } from '../code/operators';
import { regexFor } from '../code/regex';
import { data } from '../code/code-value';
import { nameMatcher } from '../disk/glob';
import type { Trace } from '../core/trace';
import { isKnown, literal, SOME_NAME, withText } from '../core/value';
import { asArray, asText, computed, holds, type Item, joined, missingFor, oneOf, outcome } from './items';
import { SCRIPT_BLOCK, SOME_NUMBER } from './items';
import { dropsValues, namesIn } from './setting-names';
import type { Shell } from './shell';

const isNumber = (items: Item[]): boolean => items.length <= 1 && /^[\d\uFFFE]*$/.test(items[0]?.text ?? '');
const MAX_OPERAND_LENGTH = 1024;
const MAX_REPLACEMENT_LENGTH = 256;

/** Whether a name fits a wildcard pattern. Unlike in a path, a wildcard matches separators too. */
export function isLike(text: string, pattern: string): boolean {
  return nameMatcher(pattern.replaceAll('\\', '/'), { nocase: true })(text.replaceAll('\\', '/'));
}

const TESTS: Record<string, (subject: Item, operand: Item, trace: Trace) => boolean | undefined> = {
  eq: (subject, operand) => subject.text.toLowerCase() === operand.text.toLowerCase(),
  like: (subject, pattern) => isLike(subject.text, pattern.text),
  match(subject, pattern, trace) {
    // Paths are held with forward slashes.
    const portable = withText(pattern, pattern.text.replaceAll('\\\\', '/'));
    return regexFor(trace, portable, subject, { ignoresCase: true })
      ?.matcher(subject.text.replaceAll('\\', '/'))
      .find();
  },
};

export function operate(shell: Shell, written: string, left: Item[], right: Item[]): Item[] {
  const { trace } = shell.context;
  const operator = written.replace(/^-i(?=eq|ne|like|notlike|match|notmatch|replace|split)/, '-');
  switch (operator) {
    case '+':
      if (isNumber(left) && isNumber(right)) return [literal(SOME_NAME)];
      return left.length === 1 && !left[0]?.entries && !left[0]?.isElement
        ? joined([left, right])
        : asArray([...left, ...right]);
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
      return [{ ...SOME_NUMBER, holds: negate(holds(right)), missing: opposite(missingFor(right)) }];
    case '-and':
    case '-or': {
      const decisive = operator === '-or';
      const sides = [holds(left), holds(right)];
      return outcome(sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive);
    }
    case '-in':
    case '-notin':
      return compare(trace, operator === '-in' ? '-eq' : '-ne', left, right);
    case '-contains':
    case '-notcontains':
      return compare(trace, operator === '-contains' ? '-eq' : '-ne', right, left);
    case '-split':
      return left.flatMap((item) => {
        const pieces = regexFor(trace, asText(right), item, { ignoresCase: true })?.split(item.text, -1);
        return pieces?.map((piece) => withText(item, piece)) ?? computed([item]);
      });
    case '-replace':
      return right[1]?.type === SCRIPT_BLOCK
        ? [computed([...left, ...shell.runOn(right[1], computed(left))])]
        : ((dropsValues(right) ? namesIn(shell.context, left) : undefined) ?? left).map((item) =>
            replace(trace, item, right),
          );
  }
  if (isNumber(left) && isNumber(right)) return [SOME_NUMBER];
  return compare(trace, operator, left, right);
}

function negate(outcome: boolean | undefined): boolean | undefined {
  return outcome === undefined ? undefined : !outcome;
}

function compare(trace: Trace, operator: string, left: Item[], right: Item[]): Item[] {
  const [, not, name = ''] = /^-(not)?(\w+)$/.exec(operator.replace(/^-ne$/, '-noteq')) ?? [];
  const test = Object.hasOwn(TESTS, name) ? TESTS[name] : undefined;
  const [subject] = left;
  const isSimple = [...left, ...right].every((item) => isKnown(item) && item.text.length < MAX_OPERAND_LENGTH);
  // Over a list, a comparison picks the items that pass.
  if (!test || !subject || left.length > 1 || !isSimple) return [computed([...left, ...right])];
  const results = right.map((operand) => test(subject, operand, trace));
  const passes = results.includes(true) || (results.includes(undefined) ? undefined : false);
  return outcome(not ? negate(passes) : passes);
}

function replace(trace: Trace, item: Item, [pattern = computed(), replacement = literal('')]: Item[]): Item {
  const isPlain = replacement.text.length < MAX_REPLACEMENT_LENGTH && !replacement.text.includes('$');
  const regex = isPlain ? regexFor(trace, pattern, item, { ignoresCase: true }) : undefined;
  if (!regex) return computed([item, replacement]);
  trace.spend(item.text.length);
  return withText(asText([item, replacement]), regex.split(item.text, -1).join(replacement.text));
}

import { concat, isKnown, literal, type Value, withText } from '../core/value';
import { opposite } from './existence';
import { joinPaths } from './paths';
import {
  computed,
  data,
  holds,
  isLibrary,
  itemsOf,
  knownText,
  library,
  list,
  oneOf,
  outcome,
  PATH,
} from './code-value';
import { missingFor, SOME_NUMBER, type CodeValue } from './code-value';

const MAX_FILLER_LENGTH = 512;

const isNumber = (codeValue: CodeValue): boolean => codeValue.kind === 'data' && codeValue.isNumber === true;

export function operate(operator: string, left: CodeValue, right: CodeValue): CodeValue {
  switch (operator) {
    case 'and':
    case '&&':
      return logical(false, left, right) ?? right;
    case 'or':
    case '||':
    case '??':
      return logical(true, left, right) ?? oneOf([left, right]);
    case '==':
    case '===':
    case '!=':
    case '!==':
      return test(operator[0] === '=', areEqual(left, right));
    case 'is':
    case 'is not':
      return outcome(undefined);
    case 'in':
    case 'not in':
      return test(operator === 'in', contains(right, left));
  }
  if (isNumber(left) && isNumber(right)) return SOME_NUMBER;
  if (operator === '+' && (left.kind === 'list' || right.kind === 'list')) {
    return list([...itemsOf(left), ...itemsOf(right)]);
  }
  if (operator === '+') return data(concat([left.value, right.value]));
  if (operator === '/' && (isLibrary(left, PATH) || isLibrary(right, PATH))) {
    return library(PATH, joinPaths([left.value, right.value]));
  }
  if (operator !== '%' || !isKnown(left.value)) return data(computed([left, right]));
  const fillers = right.kind === 'list' ? right.items : [right];
  return data(
    fill(left.value, /%(?:\((\w+)\))?[-\d.]{0,8}[a-z]/g, fillers, right.kind === 'record' ? right.fields : undefined),
  );
}

/** Fills a format's placeholders, whose first group is a position or a name. */
export function fill(
  format: Value,
  placeholder: RegExp,
  fillers: readonly CodeValue[],
  named?: ReadonlyMap<string, CodeValue>,
): Value {
  const pieces: Value[] = [];
  let position = 0;
  let next = 0;
  for (const { 0: whole, 1: key, index } of format.text.matchAll(placeholder)) {
    const filler = key ? (named?.get(key) ?? fillers[Number(key)]) : fillers[next++];
    const isShort = filler && filler.value.text.length < MAX_FILLER_LENGTH;
    pieces.push(
      literal(format.text.slice(position, index)),
      isShort ? filler.value : computed(filler ? [filler] : fillers),
    );
    position = index + whole.length;
  }
  return concat([...pieces, withText(format, format.text.slice(position))]);
}

export function contains(whole: CodeValue, part: CodeValue): boolean | undefined {
  const text = knownText(part);
  if (text === undefined) return undefined;
  if (whole.kind !== 'list') return knownText(whole)?.includes(text);
  const texts = whole.items.map(knownText);
  return texts.includes(text) || (texts.includes(undefined) ? undefined : false);
}

function areEqual(left: CodeValue, right: CodeValue): boolean | undefined {
  return isKnown(left.value) && isKnown(right.value) ? left.value.text === right.value.text : undefined;
}

export function not(codeValue: CodeValue): CodeValue {
  const held = holds(codeValue);
  return outcome(held === undefined ? undefined : !held, opposite(missingFor(codeValue)));
}

function test(expected: boolean, actual: boolean | undefined): CodeValue {
  return outcome(actual === undefined ? undefined : actual === expected);
}

/** `and` and `or` of tests. `decisive` is the outcome of one side that settles the whole. */
function logical(decisive: boolean, left: CodeValue, right: CodeValue): CodeValue | undefined {
  const sides = [holds(left), holds(right)];
  if (sides.includes(decisive)) return outcome(decisive);
  if (sides.every((side) => side === undefined)) return undefined;
  return outcome(sides.includes(undefined) ? undefined : !decisive);
}

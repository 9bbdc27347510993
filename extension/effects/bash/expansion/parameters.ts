import type { ParameterDefaultOperation, ParameterExpansionPart, ParameterSliceOperation } from 'unbash';
import type { SimpleExpansionPart, Word } from 'unbash';
import { concat, EMPTY, hasOrigin, isKnown, literal, reshaped, SOME_NAME, UNKNOWN, unknown } from '../../core/value';
import { type Value, withText } from '../../core/value';
import { anyOf, type Field, Keys, NO_SUCH_NAME, Reach, reached, SOME_NUMBER, valuesOf } from '../state';
import type { Step } from '../step';
import { assign, lookUp, parseReference, type Reference, resolve, valueOf } from '../variables';
import { evaluateText } from './arithmetic';
import { joinPieces, type Piece, separatorsOf } from './fields';
import { textEditor } from './text-operations';
import { expandPieces, expandValue } from './words';

/** What a parameter stands for: no value if it is unset, and any number of them for `@` and `*`. */
interface Selection {
  values: Field[];
  spread?: '@' | '*';
  reference?: Reference;
}

const BOUNDARY: Piece = { kind: 'boundary', value: literal(' ') };

export function addParameter(
  step: Step,
  part: SimpleExpansionPart | ParameterExpansionPart,
  isQuoted: boolean,
  pieces: Piece[],
): void {
  if (part.type === 'SimpleExpansion') {
    const selection = select(step, { name: part.text.slice(1).replaceAll('\\\n', '') });
    return addSelection(step, guarded(step, selection), isQuoted, pieces);
  }
  const { operation } = part;
  const selection = selectionOf(step, part);
  if (operation?.type === 'Default') return addWithDefault(step, selection, operation, isQuoted, pieces);
  let { values } = selection;
  if (operation?.type === 'Slice') values = sliced(step, selection, operation).map(reshaped);
  else if (operation && operation.type !== 'Names') values = values.map(textEditor(step, operation)).map(reshaped);
  addSelection(step, guarded(step, { ...selection, values }), isQuoted, pieces);
}

/** Code that cannot be reached is not blamed for an empty variable, which is what its test may have guarded against. */
function guarded({ state }: Step, selection: Selection): Selection {
  const isEmpty = !selection.spread && !selection.values[0]?.text;
  return isEmpty && state.reach === Reach.never ? { values: [NO_SUCH_NAME] } : selection;
}

function addSelection(step: Step, { values, spread }: Selection, isQuoted: boolean, pieces: Piece[]): void {
  for (const { text, origins } of values) step.spend((1 + origins.length) / 4 + text.length / 64);
  if (isQuoted && spread !== '@') {
    const value: Field = spread ? concat(values, separatorsOf(step).charAt(0)) : (values[0] ?? EMPTY);
    return void pieces.push({ kind: 'quoted', value: value.several ? withText(value, value.text) : value });
  }
  for (const [index, value] of values.entries()) {
    if (index > 0) pieces.push(BOUNDARY);
    pieces.push({ kind: isQuoted ? 'quoted' : 'expanded', value });
  }
}

function spreadOf({ name, subscript }: Reference): Selection['spread'] {
  const sign = subscript?.text ?? name;
  return sign === '@' || sign === '*' ? sign : undefined;
}

function select(step: Step, reference: Reference): Selection {
  if (reference.name === '#') return { values: [countOf(step, valuesOf(lookUp(step, Keys.positional)))] };
  const spread = spreadOf(reference);
  if (spread) {
    const name = reference.subscript ? resolve(step, reference).name : Keys.positional;
    return { values: valuesOf(lookUp(step, name)), spread, reference };
  }
  const value = valueOf(step, reference);
  return { values: value ? [value] : [], reference };
}

function countOf(step: Step, values: readonly Field[]): Value {
  step.spend(values.length / 32);
  return values.some(({ several }) => several) ? SOME_NUMBER : literal(String(values.length));
}

function lengthOf(step: Step, value: Value): Value {
  step.spend(value.text.length / 16);
  return isKnown(value) ? literal(String([...value.text].length)) : SOME_NUMBER;
}

function selectionOf(step: Step, { parameter, index, prefix, operation }: ParameterExpansionPart): Selection {
  if (operation?.type === 'Names') {
    const names = step.keys().filter((key) => key.startsWith(parameter));
    return { values: [...names.map(literal), literal(parameter + SOME_NAME)], spread: operation.operator };
  }
  const reference = { name: parameter, subscript: index && expandValue(step, index) };
  const selection = select(step, reference);
  const { values, spread } = selection;
  const [first = EMPTY] = values;
  if (prefix === '#') return { values: [spread ? countOf(step, values) : lengthOf(step, first)] };
  if (prefix !== '!') return selection;
  if (spread && index) {
    const { items } = lookUp(step, resolve(step, reference).name);
    return { values: items.map(([key, { several }]) => (several ? SOME_NUMBER : literal(key))), spread };
  }
  if (step.binding(parameter).attributes.includes('n')) return { values: valuesOf(step.binding(parameter)) };
  const target = parseReference(step, first.text);
  if (target) return select(step, target);
  // Going through names that a program listed shows the environment.
  return { values: [hasOrigin(first, 'output') ? unknown({ kind: 'environment' }) : withText(first, UNKNOWN)] };
}

function addWithDefault(
  step: Step,
  selection: Selection,
  { operator, operand }: ParameterDefaultOperation,
  isQuoted: boolean,
  pieces: Piece[],
): void {
  const { values, reference } = selection;
  const { text } = concat(values);
  step.spend((values.length + text.length) / 64);
  const isDecided = !/^\uFFFF+$/.test(text) || operator.endsWith('?');
  const isMissing = isDecided
    ? values.length === 0 || (operator[0] === ':' && text === '')
    : step.choose([false, true]);
  if (isMissing === undefined) {
    const value = anyOf([...values, expandValue(step, operand)]);
    return addSelection(step, { values: [value] }, isQuoted, pieces);
  }
  if (isMissing === operator.endsWith('+')) {
    if (isDecided && /\$\(|`/.test(operand.text)) judgeUnused(step, operand);
    const kept = isMissing ? [] : isDecided || operand.text === '' ? values : values.map(withDefault);
    if (operator.endsWith('=') && reference && kept[0] && kept !== values) assign(step, reference, kept[0]);
    return addSelection(step, { ...selection, values: kept }, isQuoted, pieces);
  }
  const replacement = isQuoted ? quotedOperand(step, operand) : expandPieces(step, operand);
  if (operator.endsWith('?')) {
    step.state = reached(step.state, Reach.never);
    return addSelection(step, { values: [NO_SUCH_NAME] }, isQuoted, pieces);
  }
  if (operator.endsWith('=') && reference) assign(step, reference, joinPieces(replacement));
  for (const piece of replacement) pieces.push(piece.kind === 'bare' ? { ...piece, kind: 'expanded' } : piece);
}

function withDefault(value: Field): Field {
  return { ...value, origins: value.origins.map((it) => (it.kind === 'variable' ? { ...it, hasDefault: true } : it)) };
}

/** Every branch counts, also the default of a variable that is set. */
function judgeUnused(step: Step, operand: Word): void {
  const { state } = step;
  step.scope.context.trace.disk.perhaps(() => expandValue(step, operand));
  step.state = state;
}

function quotedOperand(step: Step, operand: Word): Piece[] {
  const pieces = operand.text === '' ? [{ kind: 'quoted', value: EMPTY }] : expandPieces(step, operand);
  return pieces.map(({ kind, value }) => (kind === 'boundary' ? BOUNDARY : { kind: 'quoted', value }));
}

function sliced(step: Step, { values, spread, reference }: Selection, operation: ParameterSliceOperation): Field[] {
  const offset = evaluateText(step, expandValue(step, operation.offset));
  const length = operation.length ? evaluateText(step, expandValue(step, operation.length)) : Infinity;
  const [first = EMPTY] = values;
  const isCountable = spread ? !values.some(({ several }) => several) : isKnown(first);
  if (offset === undefined || length === undefined || !isCountable) {
    const isTame = !spread && /^[\w\uFFFE-]*$/.test(first.text);
    return [isTame ? withText(first, SOME_NAME) : anyOf(values)];
  }
  const slice = <T>(all: T[]): T[] => {
    const start = Number(offset) + (offset < 0 ? all.length : 0);
    return start < 0 ? [] : all.slice(start, length < 0 ? Number(length) : start + Number(length));
  };
  step.spend((first.text.length + values.length) / 16);
  if (!spread) return [withText(first, slice([...first.text]).join(''))];
  return slice(reference?.subscript ? values : [...valuesOf(lookUp(step, Keys.scriptName)), ...values]);
}

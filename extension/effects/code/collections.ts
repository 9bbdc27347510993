import { isKnown, literal, SOME_NAME, UNKNOWN } from '../core/value';
import { type Action, type Actions, type Call, members } from './code-language';
import { contains } from './operators';
import { computed, data, ENVIRONMENT, fieldOf, holds, isLibrary, itemsOf, knownText, list, NONE } from './code-value';
import { oneOf, outcome, SOME_VARIABLE_NAME, string, summary, type CodeValue } from './code-value';

const MAX_TEXT_LENGTH = 4096;
const MAX_ARGUMENT_LENGTH = 256;

/** A method that computes from known texts. What is made of a tame piece of a name is tame too. */
function onText(compute: (text: string, args: string[]) => CodeValue): Action {
  return ({ self, args, context }) => {
    const { text, origins } = self.value;
    if (self.kind !== 'data' || text.length >= MAX_TEXT_LENGTH || origins.length > 0) return undefined;
    const texts = args.map(({ value }) => value.text);
    if (text === SOME_NAME && !/[/\\\uFFFF]/.test(texts[1] ?? '')) return self;
    context.trace.spend(text.length / 16);
    const isSimple = [self, ...args].every(({ value }) => isKnown(value));
    return isSimple && texts.every(({ length }) => length < MAX_ARGUMENT_LENGTH) ? compute(text, texts) : undefined;
  };
}

/** A text that is known only in part can still be ruled out by its known end. */
function affixTest(method: 'startsWith' | 'endsWith'): Action {
  return (call) => {
    const pieces = call.self.value.text.slice(0, MAX_TEXT_LENGTH).split(/[\uFFFE\uFFFF]/);
    const isWhole = pieces.length === 1;
    const known = (method === 'startsWith' ? pieces[0] : pieces.at(-1)) ?? '';
    const affixes = (call.argument(0).kind === 'list' ? itemsOf(call.argument(0)) : [call.argument(0)]).map(knownText);
    call.context.trace.spend(affixes.length / 8 + call.self.value.text.length / 64);
    if (call.self.value.text.length > MAX_TEXT_LENGTH || call.args.length > 1) return outcome(undefined);
    if (affixes.some((affix) => affix !== undefined && known[method](affix))) return outcome(true);
    return outcome(
      affixes.some((affix) => affix === undefined || (!isWhole && affix[method](known))) ? undefined : false,
    );
  };
}

/** As Python's `[start:end:step]`, where a part that is left out is empty. Undefined if a bound is unknown. */
function sliced<T>(items: readonly T[], [start = '', end = '', step = '']: string[]): T[] | undefined {
  if (step === '-1' && start + end === '') return items.toReversed();
  if (step !== '' || ![start, end].every((bound) => /^(-?\d+)?$/.test(bound))) return undefined;
  return items.slice(Number(start), end === '' ? undefined : Number(end));
}

const sliceText = onText((text, bounds) => string(sliced([...text], bounds)?.join('') ?? UNKNOWN));

const slice: Action = (call) => {
  const { self, args } = call;
  if (self.kind !== 'list') return sliceText(call);
  const items = sliced(
    self.items,
    args.map(({ value }) => value.text),
  );
  return list(items ?? [...self.items], self.isListing);
};

export const reverse: Action = ({ self }) =>
  self.kind === 'data' && isKnown(self.value)
    ? list([...self.value.text.slice(0, MAX_TEXT_LENGTH)].reverse().map(string))
    : list(itemsOf(self).toReversed(), self.kind === 'list' && self.isListing);

/** `any` if `decisive` is true, and `all` if it is false. */
export function quantified(decisive: boolean, tests: CodeValue): CodeValue {
  const outcomes = itemsOf(tests).map(holds);
  if (outcomes.includes(decisive)) return outcome(decisive);
  return outcome(outcomes.length === 0 || outcomes.includes(undefined) ? undefined : !decisive);
}

export const fromCharacterCodes: Action = ({ args }) =>
  args.every(({ value }) => /^\d{1,4}$/.test(value.text))
    ? literal(args.map(({ value }) => String.fromCharCode(Number(value.text))).join(''))
    : undefined;

export const replaceText = onText((text, [old = '', replacement = '']) => string(text.split(old).join(replacement)));

function add({ self, context }: Call, items: readonly CodeValue[]): CodeValue {
  context.trace.spend(items.length);
  if (self.kind === 'list') for (const item of [...items]) self.items.push(item);
  if (self.kind === 'list' || self.kind === 'record') self.value = summary(self.value, items);
  return NONE;
}

export const entriesOf: Action = (call) => {
  const codeValue = call.argument(0);
  if (isLibrary(codeValue, ENVIRONMENT)) return list([list([SOME_VARIABLE_NAME, data(codeValue.value)])]);
  if (codeValue.kind === 'record' && codeValue.fields.size > 0)
    return list([...codeValue.fields].map(([key, field]) => list([string(key), field])));
  return computed([codeValue]);
};

export const keysOf: Action = (call) =>
  call.argument(0).kind === 'list' ? computed() : list(itemsOf(call.argument(0)));

export const fieldsOf: Action = (call) => {
  const codeValue = call.argument(0);
  return codeValue.kind === 'record' && codeValue.fields.size > 0
    ? list([...codeValue.fields.values()])
    : computed([codeValue]);
};

export function mapItems({ evaluator }: Call, source: CodeValue, callback: CodeValue): CodeValue {
  return evaluator.each(source, (item) => [evaluator.calls.invoke(callback, [item])]);
}

export function filterItems({ evaluator }: Call, source: CodeValue, callback: CodeValue): CodeValue {
  return evaluator.each(source, (item) =>
    evaluator.decides(evaluator.calls.invoke(callback, [item])) === false ? [] : [item],
  );
}

/** Methods that texts, lists and dictionaries have. */
export const collectionMethods: Actions = {
  [members('*', 'strip trim rstrip trimEnd')]: onText((text, [characters]) =>
    characters ? data(computed()) : string(text.trim()),
  ),
  [members('*', 'lower toLowerCase')]: onText((text) => string(text.toLowerCase())),
  [members('*', 'upper toUpperCase')]: onText((text) => string(text.toUpperCase())),
  [members('*', 'replace replaceAll')]: replaceText,
  '*.removeprefix': onText((text, [start = '']) => string(text.startsWith(start) ? text.slice(start.length) : text)),
  '*.removesuffix': onText((text, [end = '']) =>
    string(text.endsWith(end) ? text.slice(0, text.length - end.length) : text),
  ),
  '*.split': onText((text, [separator]) =>
    list((separator === undefined ? text.trim().split(/\s+/) : text.split(separator)).map(string)),
  ),
  '*.rsplit': onText((text, [separator = ' ', limit]) => {
    const parts = text.split(separator);
    const head = parts.splice(0, Math.max(1, parts.length - Number(limit ?? Infinity)));
    return list([head.join(separator), ...parts].map(string));
  }),
  [members('*', 'endswith endsWith')]: affixTest('endsWith'),
  [members('*', 'startswith startsWith')]: affixTest('startsWith'),
  '*.includes': (call) => outcome(contains(call.self, call.argument(0))),
  [members('*', 'slice substring')]: slice,
  [members('*', 'append push add insert unshift')]: (call) => add(call, call.args),
  '*.extend': (call) => add(call, itemsOf(call.argument(0))),
  '*.get': (call) => fieldOf(call.self, call.value(0).text),
  [members('*', 'pop shift')]: ({ self }) =>
    self.kind === 'list' && self.items.length > 0 ? oneOf(self.items.slice(0, 16)) : undefined,
};

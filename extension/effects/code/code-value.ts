import { EMPTY, isKnown, literal, originsOf, SOME_NAME, UNKNOWN, type Value } from '../core/value';
import type { Context } from '../core/context';
import type { Missing } from './existence';
import type { Scope } from './scope';
import type { FunctionCode } from './syntax';

/** What an expression stands for. `value` is what is known of it as text, and where its data came from. */
export type CodeValue = Data | List | CodeRecord | Library | Closure | Alternatives;

interface Data {
  kind: 'data';
  value: Value;
  isNumber?: boolean;
  /** The outcome of a test. */
  holds?: boolean;
  missing?: Missing;
}

export interface List {
  kind: 'list';
  value: Value;
  items: CodeValue[];
  /** Its items were found on the disk. */
  isListing?: boolean;
}

/** A dictionary, an object or a class. */
export interface CodeRecord {
  kind: 'record';
  value: Value;
  fields: Map<string, CodeValue>;
  isClass?: boolean;
}

/** Something that the script did not define, known by how it was reached: `os.remove`, `requests.Session().post`. */
export interface Library {
  kind: 'library';
  value: Value;
  name: string;
  /** What it is a member of. */
  owner?: CodeValue;
  /** The file or address that a handle leads to. */
  target?: Value;
}

export interface Closure {
  kind: 'function';
  value: Value;
  code: FunctionCode;
  scope: Scope<CodeValue>;
  script: Context['state']['script'];
  self?: CodeValue;
}

/** One of several values, depending on the branch taken. */
interface Alternatives {
  kind: 'alternatives';
  value: Value;
  options: CodeValue[];
}

const MAX_ALTERNATIVES = 8;
const MAX_COMBINATIONS = 32;
const MAX_SUMMARY_LENGTH = 4096;

export const data = (value: Value): CodeValue => ({ kind: 'data', value });
export const string = (text: string): CodeValue => data(literal(text));
export const outcome = (holds: boolean | undefined, missing?: Missing): CodeValue => ({
  kind: 'data',
  value: literal(SOME_NAME),
  holds,
  missing,
});
export const missingFor = (codeValue: CodeValue): Missing | undefined =>
  codeValue.kind === 'data' ? codeValue.missing : undefined;
export const holds = (codeValue: CodeValue): boolean | undefined =>
  codeValue.kind === 'data' ? codeValue.holds : undefined;
export const valuesOf = (codeValues: readonly CodeValue[]): Value[] => codeValues.map(({ value }) => value);

export const NONE = data(EMPTY);
export const SOME_NUMBER: CodeValue = { kind: 'data', value: literal(SOME_NAME), isNumber: true };

/** An unknown text made of the data in `codeValues`. */
export function computed(codeValues: readonly CodeValue[] = []): Value {
  return { text: UNKNOWN, origins: originsOf(valuesOf(codeValues)) };
}

export function library(name: string, value = computed(), target?: Value): Library {
  return { kind: 'library', name, value, target };
}

export function isLibrary<Name extends string>(
  codeValue: CodeValue,
  name: Name,
): codeValue is Library & { name: Name } {
  return codeValue.kind === 'library' && codeValue.name === name;
}

export function list(items: CodeValue[], isListing?: boolean): List {
  return { kind: 'list', items, isListing, value: summary(computed(), items) };
}

export function record(fields = new Map<string, CodeValue>()): CodeRecord {
  return { kind: 'record', fields, value: summary(computed(), [...fields.values()]) };
}

/** A container as text keeps the literals in it, so that a credential in a request's body is seen. */
export function summary(before: Value, added: readonly CodeValue[]): Value {
  let { text } = before;
  for (const { value } of added) if (text.length + value.text.length < MAX_SUMMARY_LENGTH) text += ` ${value.text}`;
  return { text, origins: originsOf([before, ...valuesOf(added)]) };
}

export function optionsOf(codeValue: CodeValue): CodeValue[] {
  return codeValue.kind === 'alternatives' ? codeValue.options : [codeValue];
}

export function oneOf(codeValues: readonly CodeValue[]): CodeValue {
  if (codeValues.length <= 1) return codeValues[0] ?? NONE;
  const options: CodeValue[] = [];
  for (const codeValue of codeValues.flatMap(optionsOf)) {
    if (!options.some((option) => isSame(option, codeValue))) options.push(codeValue);
    if (options.length > MAX_ALTERNATIVES) return data(computed(codeValues));
  }
  return options.length === 1 && options[0] ? options[0] : { kind: 'alternatives', options, value: computed(options) };
}

function isSame(a: CodeValue, b: CodeValue): boolean {
  if (a.kind !== 'data' || b.kind !== 'data') return a === b;
  return (
    a.value.text === b.value.text &&
    a.value.origins === b.value.origins &&
    a.holds === b.holds &&
    a.missing === b.missing
  );
}

/** Each way to pick one of every value's alternatives. Past a bound, the rest stay undecided. */
export function combinations(codeValues: readonly CodeValue[]): CodeValue[][] {
  let rows = [[...codeValues]];
  for (const [index, codeValue] of codeValues.entries()) {
    if (codeValue.kind !== 'alternatives' || rows.length * codeValue.options.length > MAX_COMBINATIONS) continue;
    rows = rows.flatMap((row) => codeValue.options.map((option) => row.with(index, option)));
  }
  return rows;
}

/** What a loop over a value visits. One unknown item stands for all that cannot be told. */
export function itemsOf(codeValue: CodeValue): CodeValue[] {
  return optionsOf(codeValue).flatMap((option) => {
    if (option.kind === 'list') return option.items;
    if (option.kind === 'record' && option.fields.size > 0) return [...option.fields.keys()].map(string);
    if (isLibrary(option, ENVIRONMENT)) return [SOME_VARIABLE_NAME];
    // What a local generator yields is the result of its call.
    return isLibrary(option, PATH) || option.kind === 'data' ? [option] : [data(computed([option]))];
  });
}

export function fieldOf(codeValue: CodeValue, name: string): CodeValue | undefined {
  return codeValue.kind === 'record' ? codeValue.fields.get(name) : undefined;
}

export function knownText({ value }: CodeValue): string | undefined {
  return isKnown(value) ? value.text : undefined;
}

/** `os.environ` and `process.env`. */
export const ENVIRONMENT = '<environment>';
export const PATH = 'pathlib.Path()';
/** Any name in a loop over the environment. Looking it up gives away the whole. */
export const SOME_VARIABLE_NAME = data(computed());

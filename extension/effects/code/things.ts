import { EMPTY, isKnown, literal, originsOf, SOME_NAME, UNKNOWN, type Value } from '../core/value';
import type { Context } from '../core/context';
import type { Missing } from './existence';
import type { Scope } from './scope';
import type { FunctionCode } from './syntax';

/** What an expression stands for. `value` is what is known of it as text, and where its data came from. */
export type Thing = Data | List | RecordThing | Library | Closure | Alternatives;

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
  items: Thing[];
  /** Its items were found on the disk. */
  isListing?: boolean;
}

/** A dictionary, an object or a class. */
export interface RecordThing {
  kind: 'record';
  value: Value;
  fields: Map<string, Thing>;
  isClass?: boolean;
}

/** Something that the script did not define, known by how it was reached: `os.remove`, `requests.Session().post`. */
export interface Library {
  kind: 'library';
  value: Value;
  name: string;
  /** What it is a member of. */
  owner?: Thing;
  /** The file or address that a handle leads to. */
  target?: Value;
}

export interface Closure {
  kind: 'function';
  value: Value;
  code: FunctionCode;
  scope: Scope<Thing>;
  script: Context['state']['script'];
  self?: Thing;
}

/** One of several things, depending on the branch taken. */
interface Alternatives {
  kind: 'alternatives';
  value: Value;
  options: Thing[];
}

const MAX_ALTERNATIVES = 8;
const MAX_COMBINATIONS = 32;
const MAX_SUMMARY_LENGTH = 4096;

export const data = (value: Value): Thing => ({ kind: 'data', value });
export const string = (text: string): Thing => data(literal(text));
export const outcome = (holds: boolean | undefined, missing?: Missing): Thing => ({
  kind: 'data',
  value: literal(SOME_NAME),
  holds,
  missing,
});
export const missingFor = (thing: Thing): Missing | undefined => (thing.kind === 'data' ? thing.missing : undefined);
export const holds = (thing: Thing): boolean | undefined => (thing.kind === 'data' ? thing.holds : undefined);
export const valuesOf = (things: readonly Thing[]): Value[] => things.map(({ value }) => value);

export const NONE = data(EMPTY);
export const SOME_NUMBER: Thing = { kind: 'data', value: literal(SOME_NAME), isNumber: true };

/** An unknown text made of the data in `things`. */
export function computed(things: readonly Thing[] = []): Value {
  return { text: UNKNOWN, origins: originsOf(valuesOf(things)) };
}

export function library(name: string, value = computed(), target?: Value): Library {
  return { kind: 'library', name, value, target };
}

export function isLibrary<Name extends string>(thing: Thing, name: Name): thing is Library & { name: Name } {
  return thing.kind === 'library' && thing.name === name;
}

export function list(items: Thing[], isListing?: boolean): List {
  return { kind: 'list', items, isListing, value: summary(computed(), items) };
}

export function record(fields = new Map<string, Thing>()): RecordThing {
  return { kind: 'record', fields, value: summary(computed(), [...fields.values()]) };
}

/** A container as text keeps the literals in it, so that a credential in a request's body is seen. */
export function summary(before: Value, added: readonly Thing[]): Value {
  let { text } = before;
  for (const { value } of added) if (text.length + value.text.length < MAX_SUMMARY_LENGTH) text += ` ${value.text}`;
  return { text, origins: originsOf([before, ...valuesOf(added)]) };
}

export function optionsOf(thing: Thing): Thing[] {
  return thing.kind === 'alternatives' ? thing.options : [thing];
}

export function oneOf(things: readonly Thing[]): Thing {
  if (things.length <= 1) return things[0] ?? NONE;
  const options: Thing[] = [];
  for (const thing of things.flatMap(optionsOf)) {
    if (!options.some((option) => isSame(option, thing))) options.push(thing);
    if (options.length > MAX_ALTERNATIVES) return data(computed(things));
  }
  return options.length === 1 && options[0] ? options[0] : { kind: 'alternatives', options, value: computed(options) };
}

function isSame(a: Thing, b: Thing): boolean {
  if (a.kind !== 'data' || b.kind !== 'data') return a === b;
  return (
    a.value.text === b.value.text &&
    a.value.origins === b.value.origins &&
    a.holds === b.holds &&
    a.missing === b.missing
  );
}

/** Each way to pick one of every thing's alternatives. Past a bound, the rest stay undecided. */
export function combinations(things: readonly Thing[]): Thing[][] {
  let rows = [[...things]];
  for (const [index, thing] of things.entries()) {
    if (thing.kind !== 'alternatives' || rows.length * thing.options.length > MAX_COMBINATIONS) continue;
    rows = rows.flatMap((row) => thing.options.map((option) => row.with(index, option)));
  }
  return rows;
}

/** What a loop over a thing visits. One unknown item stands for all that cannot be told. */
export function itemsOf(thing: Thing): Thing[] {
  return optionsOf(thing).flatMap((option) => {
    if (option.kind === 'list') return option.items;
    if (option.kind === 'record' && option.fields.size > 0) return [...option.fields.keys()].map(string);
    if (isLibrary(option, ENVIRONMENT)) return [SOME_VARIABLE_NAME];
    // What a local generator yields is the result of its call.
    return isLibrary(option, PATH) || option.kind === 'data' ? [option] : [data(computed([option]))];
  });
}

export function fieldOf(thing: Thing, name: string): Thing | undefined {
  return thing.kind === 'record' ? thing.fields.get(name) : undefined;
}

export function knownText({ value }: Thing): string | undefined {
  return isKnown(value) ? value.text : undefined;
}

/** `os.environ` and `process.env`. */
export const ENVIRONMENT = '<environment>';
export const PATH = 'pathlib.Path()';
/** Any name in a loop over the environment. Looking it up gives away the whole. */
export const SOME_VARIABLE_NAME = data(computed());

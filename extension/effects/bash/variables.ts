import { concat, EMPTY, isKnown, literal, type Value, withText } from '../core/value';
import { evaluateText, numberValue } from './expansion/arithmetic';
import { expandText } from './expansion/words';
import { anyOf, type Binding, type Field, INHERITED, type Item, join, Keys, list, scalar, SOME_NUMBER } from './state';
import { UNSET, valuesOf } from './state';
import type { Step } from './step';

/** A variable, or one element of it. */
export interface Reference {
  name: string;
  subscript?: Value;
}

/** One word of `name=(…)`. */
export interface Element {
  subscript?: Value;
  value: Field;
}

const TAME_VARIABLES = new Set(
  `$ ! ? - RANDOM SRANDOM SECONDS LINENO BASHPID PPID UID EUID EPOCHSECONDS EPOCHREALTIME SHLVL HOSTNAME OSTYPE
  HOSTTYPE MACHTYPE BASH_VERSION BASH_VERSINFO BASH_SUBSHELL PIPESTATUS COLUMNS LINES FUNCNAME`.split(/\s+/),
);
const DEFAULTS = new Map([
  ['IFS', scalar(literal(' \t\n'))],
  ['BASH', scalar(literal('/bin/bash'))],
  ['SHELL', scalar(literal('/bin/bash'), 'x')],
  ['OPTIND', scalar(literal('1'))],
  [Keys.folderStack, UNSET],
  [Keys.aliases, { items: [], attributes: 'A' }],
  [Keys.hashed, { items: [], attributes: 'A' }],
]);
const MAX_NAME_REFERENCES = 8;

/** Reads `name` or `name[subscript]`, as `read`, `unset` and name references take them. */
export function parseReference(step: Step, text: string): Reference | undefined {
  const [, name, subscript] = /^([A-Za-z_]\w*|\d+|[@*#])(?:\[(.*)\])?$/s.exec(text) ?? [];
  if (name === undefined) return undefined;
  return { name, subscript: subscript === undefined ? undefined : expandText(step, subscript) };
}

/** Follows name references to the variable that is meant. */
export function resolve(step: Step, reference: Reference): Reference {
  let current = reference;
  for (let count = 0; count < MAX_NAME_REFERENCES; count++) {
    const { attributes, items } = step.binding(current.name);
    const text = attributes.includes('n') ? items[0]?.[1].text : undefined;
    const target = text === undefined ? undefined : parseReference(step, text);
    if (!target) break;
    current = { name: target.name, subscript: target.subscript ?? current.subscript };
  }
  return current;
}

/** A variable as the script set it or the shell got it. */
export function lookUp(step: Step, name: string): Binding {
  const binding = step.binding(name);
  if (binding !== INHERITED) return binding;
  if (name === 'PWD') return list(valuesOf(step.binding(Keys.folder)).slice(0, 1), 'x');
  if (name === 'BASH_SOURCE') return step.binding(Keys.scriptName);
  if (TAME_VARIABLES.has(name)) return scalar(SOME_NUMBER);
  const { context } = step.scope;
  const isExported = context.state.variables(name) !== undefined || name === 'PATH';
  return DEFAULTS.get(name) ?? scalar(context.variable(name), isExported ? 'x' : '');
}

/** A variable's or element's value; undefined if it is unset. */
export function valueOf(step: Step, reference: Reference): Field | undefined {
  const { name, subscript } = resolve(step, reference);
  if (/^[1-9]/.test(name)) return itemAt(step, lookUp(step, Keys.positional), String(Number(name) - 1));
  const binding = lookUp(step, name);
  return itemAt(step, binding, subscript ? keyOf(step, binding, subscript) : '0');
}

export function variable(step: Step, name: string): Value {
  return valueOf(step, { name }) ?? EMPTY;
}

function itemAt(step: Step, binding: Binding, key: string | undefined): Field | undefined {
  step.spend(binding.items.length / 64);
  if (key === undefined) return anyOf(valuesOf(binding));
  const found = binding.items.find(([itemKey, value]) => itemKey === key || value.several);
  return found && found[0] !== key ? anyOf(valuesOf(binding)) : found?.[1];
}

/** The key that a subscript stands for; undefined if it is unknown. */
function keyOf(step: Step, binding: Binding, subscript: Value): string | undefined {
  if (binding.attributes.includes('A')) return isKnown(subscript) ? subscript.text : undefined;
  const index = evaluateText(step, subscript);
  return index === undefined ? undefined : String(index < 0 ? BigInt(nextIndex(binding.items)) + index : index);
}

function nextIndex(items: readonly Item[]): number {
  return Number(items.at(-1)?.[0] ?? -1) + 1;
}

export function assign(step: Step, reference: Reference, value: Field, { appends = false } = {}): void {
  const { name, subscript } = resolve(step, reference);
  const binding = lookUp(step, name);
  if (binding.attributes.includes('r')) return;
  const key = subscript ? keyOf(step, binding, subscript) : '0';
  const before = appends ? (itemAt(step, binding, key) ?? EMPTY) : undefined;
  const exports = !binding.attributes.includes('x') && step.hasOption('allexport');
  step.bind(name, {
    items: withItem(step, binding, key, converted(step, binding.attributes, before, value)),
    attributes: binding.attributes + (exports ? 'x' : ''),
  });
}

/** An assignment to a variable whose name is unknown may change any that the script has set. */
export function assignToAny(step: Step, value: Value): void {
  const { state } = step;
  for (const key of step.keys()) if (/^[A-Za-z]\w*$/.test(key)) step.bind(key, scalar(anyOf([value])));
  step.state = join(state, step.state);
}

export function assignList(step: Step, target: string, elements: readonly Element[], { appends = false } = {}): void {
  const { name } = resolve(step, { name: target });
  const { attributes, items: before } = lookUp(step, name);
  if (attributes.includes('r')) return;
  // An array that is appended to without having been set is empty: arrays are not inherited.
  let items = appends && step.binding(name) !== INHERITED ? before.slice() : [];
  step.spend(items.length / 64);
  let pendingKey: Value | undefined;
  for (const { subscript = pendingKey, value } of elements) {
    pendingKey = !subscript && attributes.includes('A') ? value : undefined;
    const binding = { items, attributes };
    if (subscript) items = withItem(step, binding, keyOf(step, binding, subscript), value);
    else if (!pendingKey) items.push([String(nextIndex(items)), value]);
  }
  step.bind(name, { items, attributes: /a/i.test(attributes) ? attributes : `${attributes}a` });
}

export function unset(step: Step, reference: Reference): void {
  const { name, subscript } = resolve(step, reference);
  const binding = lookUp(step, name);
  if (binding.attributes.includes('r')) return;
  if (!subscript || /^[@*]$/.test(subscript.text)) return step.bind(name, UNSET);
  const key = keyOf(step, binding, subscript);
  step.spend(binding.items.length / 64);
  step.bind(name, { ...binding, items: binding.items.filter(([itemKey]) => itemKey !== key) });
}

function withItem(step: Step, { items, attributes }: Binding, key: string | undefined, value: Field): Item[] {
  step.spend(items.length / 32);
  if (key === undefined) return [['0', anyOf([value, ...items.map(([, item]) => item)])]];
  const existing = items.findIndex(([itemKey]) => itemKey === key);
  if (existing >= 0) return items.with(existing, [key, value]);
  const later = attributes.includes('A') ? -1 : items.findIndex(([itemKey]) => Number(itemKey) > Number(key));
  return items.toSpliced(later < 0 ? items.length : later, 0, [key, value]);
}

function converted(step: Step, attributes: string, before: Value | undefined, value: Field): Field {
  if (attributes.includes('i')) {
    return numberValue(evaluateText(step, before ? literal(`${before.text}+(${value.text})`) : value));
  }
  const whole = before ? concat([before, value]) : value;
  if (attributes.includes('l')) return withText(whole, whole.text.toLowerCase());
  return attributes.includes('u') ? withText(whole, whole.text.toUpperCase()) : whole;
}

/** What a program that the shell starts finds under a name. */
export function exportedValue(step: Step, name: string): Value | undefined {
  const binding = name === 'PWD' ? lookUp(step, name) : step.binding(name);
  if (binding === UNSET) return EMPTY;
  return binding.attributes.includes('x') ? binding.items[0]?.[1] : undefined;
}

import type { Function as FunctionNode } from 'unbash';
import type { ContextState } from '../core/context';
import { literal, originsOf, reshaped, SOME_NAME, UNKNOWN, type Value } from '../core/value';
import type { Table } from './table';

/** A word after expansion. */
export interface Field extends Value {
  /** It stands for any number of words, so the positions of those after it are unknown. */
  readonly several?: boolean;
}

export type Item = readonly [key: string, value: Field];

/** One value that a variable may have. A scalar is the item `0`, and an unset variable has no items. */
export interface Binding {
  readonly items: readonly Item[];
  /** The letters that `declare` uses. */
  readonly attributes: string;
  /** A function's syntax tree, which spares parsing its text again. */
  readonly definition?: { node: FunctionNode; script: ContextState['script'] };
}

/** All the values that a variable may have, depending on the branches taken. */
export type Cell = readonly Binding[];

/** Whether a point of the script is reached: it may be, only if something fails that hardly does, or never. */
export const Reach = { possible: 0, unlikely: 1, never: 2 } as const;
export type Reach = (typeof Reach)[keyof typeof Reach];

/** What a shell knows at one point of a script. All that is not a variable is kept as one, under a key of `Keys`. */
export interface State {
  readonly cells: Table<Cell>;
  readonly reach: Reach;
  /** The cells last joined into it. Joining the next state of the same path need only look at what changed since. */
  absorbed?: Table<Cell>;
  /** A file that the test just before did not find. It holds for the next command only. */
  readonly missingFile?: string;
  /** The test just before passes only with a variable that the call does not set. It holds for the next command only. */
  readonly needsSwitch?: boolean;
}

/** The states in which a command succeeds and fails. */
export interface Outcome {
  readonly ok: State;
  readonly failed: State;
}

export const Keys = {
  folder: '.',
  folderStack: 'DIRSTACK',
  positional: '@',
  scriptName: '0',
  /** What the innermost command substitution has captured so far. */
  captured: '>',
  /** The git commands that have run on the way here. It means nothing in a later call. */
  gitSteps: '-git',
  aliases: 'BASH_ALIASES',
  hashed: 'BASH_CMDS',
  option: (name: string): string => `-o ${name}`,
  /** The name under which bash itself exports a function. */
  function: (name: string): string => `BASH_FUNC_${name}%%`,
};

export function isFunctionKey(key: string): boolean {
  return key.endsWith('%%');
}

/** The variable is as the shell got it. */
export const INHERITED: Binding = { items: [], attributes: '' };
export const UNSET: Binding = { items: [], attributes: '' };
export const SOME_NUMBER = literal(SOME_NAME);
/** What a variable holds in code that is judged although it has nothing to work on: a name that no file has. */
export const NO_SUCH_NAME = literal('nothing.unnamed');

const MAX_ALTERNATIVES = 6;

export function scalar(value: Field, attributes = ''): Binding {
  return { items: [['0', value]], attributes };
}

export function list(values: readonly Field[], attributes = 'a'): Binding {
  return { items: values.map((value, index) => [String(index), value]), attributes };
}

export function valuesOf({ items }: Binding): Field[] {
  return items.map(([, value]) => value);
}

/** The working folder as `cd` spelled it, and its real path. */
export function folderBinding(logical: string, real: string | undefined): Binding {
  if (real === undefined) return list([literal(UNKNOWN)]);
  return {
    items: [
      ['0', literal(logical)],
      ['1', literal(real)],
    ],
    attributes: 'a',
  };
}

export function anyOf(values: readonly Value[]): Field {
  return reshaped({ text: UNKNOWN, origins: originsOf(values), several: true });
}

export function isNumeric({ text }: Value): boolean {
  return /^-?[\d\uFFFE]+$/.test(text);
}

export function withCell(state: State, key: string, cell: Cell | undefined): State {
  const cells = state.cells.with(key, cell);
  return cells === state.cells ? state : { cells, reach: state.reach };
}

export function bind(state: State, key: string, binding: Binding): State {
  const [only, another] = state.cells.get(key) ?? [];
  return only && !another && isSame(only, binding) ? state : withCell(state, key, [binding]);
}

export function isLive(state: State): boolean {
  return state.reach === Reach.possible;
}

export function reached(state: State, reach: Reach): State {
  return state.reach >= reach ? state : { cells: state.cells, reach };
}

/** The outcome of a command whose success is certain, impossible or unknown. */
export function outcomeOf(state: State, succeeds?: boolean): Outcome {
  if (succeeds === undefined) return { ok: state, failed: state };
  const never = reached(state, Reach.never);
  return succeeds ? { ok: state, failed: never } : { ok: never, failed: state };
}

/** The outcome of a command that has no reason to fail. */
export function expected(ok: State, failed = ok): Outcome {
  return { ok, failed: reached(failed, Reach.unlikely) };
}

/** The outcome of a command after which the script goes on elsewhere. */
export function jumped(state: State): Outcome {
  return outcomeOf(reached(state, Reach.never));
}

export function negated({ ok, failed }: Outcome): Outcome {
  return { ok: failed, failed: ok };
}

export function mapOutcome({ ok, failed }: Outcome, change: (state: State) => State): Outcome {
  const changed = change(ok);
  return { ok: changed, failed: failed === ok ? changed : change(failed) };
}

export function afterwards({ ok, failed }: Outcome): State {
  return join(ok, failed);
}

export function joinOutcomes(first: Outcome | undefined, second: Outcome): Outcome {
  return first ? { ok: join(first.ok, second.ok), failed: join(first.failed, second.failed) } : second;
}

/** The state where two paths meet. It is `first` itself if `second` adds nothing. */
export function join(first: State | undefined, second: State, merge = unite): State {
  if (!first || first.reach > second.reach) return second;
  if (first.reach < second.reach) return first;
  let state =
    first.missingFile === second.missingFile && first.needsSwitch === second.needsSwitch
      ? first
      : { cells: first.cells, reach: first.reach };
  if (first.cells === second.cells) return state;
  for (const key of (first.absorbed ?? first.cells).differences(second.cells)) {
    const known = first.cells.get(key) ?? [INHERITED];
    const added = (second.cells.get(key) ?? [INHERITED]).filter((it) => !known.some((old) => isSame(old, it)));
    if (added.length > 0) state = withCell(state, key, merge(known, added));
  }
  state.absorbed = second.cells;
  return state;
}

function unite(known: Cell, added: Cell): Cell {
  const all = [...known, ...added];
  return all.length <= MAX_ALTERNATIVES ? all : widen(known, added);
}

/** Merges so that a variable that keeps changing soon stops: a counter becomes some number, the rest unknown. */
export function widen(known: Cell, added: Cell): Cell {
  const blurred = blur([...known, ...added]);
  if (known.some((binding) => isSame(binding, blurred))) return known;
  return blurred.items[0]?.[1] === SOME_NUMBER ? [blurred] : [...known.slice(0, MAX_ALTERNATIVES - 1), blurred];
}

/** One binding that covers all of a cell's. */
export function blur(cell: Cell): Binding {
  const isCounter = cell.every(({ items }) => items.length === 1 && items.every(([, value]) => isNumeric(value)));
  return scalar(isCounter ? SOME_NUMBER : anyOf(cell.flatMap(valuesOf)), cell[0]?.attributes);
}

function isSame(first: Binding, second: Binding): boolean {
  if (first === second) return true;
  if (first === INHERITED || second === INHERITED) return false;
  if (first.attributes !== second.attributes || first.items.length !== second.items.length) return false;
  return first.items.every(([key, value], index) => {
    const [otherKey, other] = second.items[index] ?? [];
    return key === otherKey && other !== undefined && isSameField(value, other);
  });
}

function isSameField(first: Field, second: Field): boolean {
  if (first.text !== second.text || first.several !== second.several) return false;
  const { length } = first.origins;
  return length === second.origins.length && (length === 0 || originsOf([first, second]).length === length);
}

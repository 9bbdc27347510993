import type { ShellState } from '../core/memory';
import {
  type Binding,
  blur,
  type Cell,
  folderBinding,
  INHERITED,
  isFunctionKey,
  Keys,
  type State,
  valuesOf,
} from './state';

/** Null is a variable as the shell got it. */
type SavedCell = [key: string, alternatives: (Omit<Binding, 'definition'> | null)[]];

const MAX_CELL_CHARACTERS = 16_384;
const MAX_SAVED_CHARACTERS = 131_072;
const MAX_SAVED_CELLS = 2_000;

/** A shell's state as plain data of bounded size. What is too large is remembered as unknown. */
export function save({ cells }: State): ShellState {
  const folders = cells.get(Keys.folder) ?? [];
  const realPaths = new Set(folders.map((binding) => valuesOf(binding)[1]?.text));
  // Functions come first: a variable that is forgotten is unknown, but a function would pass for a program.
  const keys = cells
    .keys()
    .filter((key) => key !== Keys.gitSteps && !isProjects(cells.get(key)))
    .sort((a, b) => Number(isFunctionKey(b)) - Number(isFunctionKey(a)));
  let room = MAX_SAVED_CHARACTERS;
  const saved = keys.slice(0, MAX_SAVED_CELLS).map((key): SavedCell => {
    const cell = cells.get(key) ?? [];
    const size = cell.flatMap(valuesOf).reduce((sum, { text }) => sum + text.length + 32, 0);
    if (size > Math.min(room, MAX_CELL_CHARACTERS)) return [key, [blur(cell)]];
    room -= size;
    return [key, cell.map((it) => (it === INHERITED ? null : { items: it.items, attributes: it.attributes }))];
  });
  return { cwd: realPaths.size === 1 ? [...realPaths][0] : undefined, saved };
}

/** The text of a project's scripts is not kept. */
function isProjects(cell: Cell = []): boolean {
  return cell.some(({ definition }) => (definition?.script.source?.file.author ?? 'session') !== 'session');
}

export function restore(start: State, { cwd, saved }: ShellState): State {
  let { cells } = start;
  for (const [key, alternatives] of (saved ?? []) as SavedCell[]) {
    const cell: Cell = alternatives.map((binding) => binding ?? INHERITED);
    const isStale = key === Keys.folder && cell.some((binding) => valuesOf(binding)[1]?.text !== cwd);
    cells = cells.with(key, isStale ? [folderBinding(cwd ?? '', cwd)] : cell);
  }
  return { ...start, cells };
}

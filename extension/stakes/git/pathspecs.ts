import { resolveText } from '../../common/paths';
import { isKnown, literal } from '../../effects/core/value';
import { nameMatcher } from '../../effects/disk/glob';

/** What the pathspecs of a git command select. Names are relative to the top folder, whose own name is empty. */
export interface Selection {
  /** All that is selected is one of these or lies under one. */
  starts: string[];
  selects(name: string): boolean;
  /** False if it may select more than git does. */
  isExact: boolean;
  /** The same for equal selections. */
  key: string;
}

const MAGIC = /^:(?:\(([^)]*)\)|([/!^]*):?)(.*)$/s;
const WILDCARD = /[*?[\\]/;

export const isAtOrUnder = (name: string, folder: string): boolean =>
  folder === '' || (name.startsWith(folder) && (name.length === folder.length || name[folder.length] === '/'));

export const folderOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf('/')));

/** `folder` is where the command runs. What cannot be worked out selects everything, and excludes nothing. */
export function selectionOf(pathspecs: readonly string[], folder: string, root: string): Selection {
  const parsed = pathspecs.map((pathspec) => parse(pathspec, folder, root));
  const excluded = parsed.filter(({ excludes, isExact }) => excludes && isExact);
  const positive = parsed.filter(({ excludes }) => !excludes);
  const included = positive.length > 0 ? positive : [parse(':/', folder, root)];
  const names = new Set(included.filter(({ matches }) => !matches).map(({ start }) => start));
  const patterns = included.filter(({ matches }) => matches);
  const isNamed = (name: string): boolean =>
    names.has('') || names.has(name) || (name !== '' && isNamed(folderOf(name)));
  const fits = ({ start, matches }: Pathspec, name: string): boolean => matches?.(name) ?? isAtOrUnder(name, start);
  return {
    isExact: parsed.every(({ isExact }) => isExact),
    key: JSON.stringify([pathspecs, folder, root]),
    starts: [...new Set(included.map(({ start }) => start))],
    selects: (name) =>
      (isNamed(name) || patterns.some((it) => fits(it, name))) && !excluded.some((it) => fits(it, name)),
  };
}

interface Pathspec {
  start: string;
  /** Absent if it selects all at and under `start`. */
  matches?(name: string): boolean;
  excludes: boolean;
  /** False if it is taken to select more than it does. */
  isExact: boolean;
}

function parse(pathspec: string, folder: string, root: string): Pathspec {
  const [, long = '', short = '', text = pathspec] = MAGIC.exec(pathspec) ?? [];
  const magic = long.split(',').filter(Boolean);
  const excludes = /[!^]/.test(short) || magic.includes('exclude');
  const path = resolveText(short.includes('/') || magic.includes('top') ? root : folder, text);
  const isUnderstood = magic.every((word) => /^(top|exclude|literal)$/.test(word)) && isKnown(literal(text));
  if (!isUnderstood || !isAtOrUnder(path, root)) return { start: '', excludes, isExact: false };
  const name = path.slice(root.length + 1);
  if (!WILDCARD.test(text) || magic.includes('literal')) return { start: name, excludes, isExact: true };
  const start = name.slice(0, Math.max(0, name.lastIndexOf('/', name.search(WILDCARD))));
  // In a pathspec, a star crosses folders.
  const fits = nameMatcher(name);
  return { start, excludes, isExact: true, matches: (other) => isAtOrUnder(other, name) || fits(other) };
}

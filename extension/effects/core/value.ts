import type { ScriptSource } from './script-file';

/** Stands in a text for a piece that could be anything: empty, several words, a path. */
export const UNKNOWN = '\uFFFF';
/** Stands in a text for an unknown but tame piece of one name, such as a process id, a date or a commit hash. */
export const SOME_NAME = '\uFFFE';

/** Where a piece of data came from. */
export type Origin =
  /** The contents of a file, or of all files in a folder. */
  | { kind: 'file'; path: string; filter?: SearchFilter }
  /** Lines found under a folder. `named` holds while each line still starts with its file's name. */
  | { kind: 'matches'; path: string; named: boolean; filter?: SearchFilter }
  /** The names of some of the files under a folder, as `grep -l` prints them. */
  | { kind: 'names'; path: string; filter?: SearchFilter }
  /** A file on another machine or in a container, and the command that fetches it. */
  | { kind: 'remoteFile'; path: string; command: readonly string[] }
  | PatchOrigin
  /**
   * All variables: the agent's own, or those that `command` fetches. `isAmongSettings`: they are one part of a longer
   * description, such as a container's.
   */
  | { kind: 'environment'; command?: readonly string[]; isAmongSettings?: boolean }
  /** One inherited variable. `hasDefault`: the script says what to use without it, and that is judged too. */
  | ({ kind: 'variable'; name: string; hasDefault?: boolean } & Consumable)
  /** A secret that a command fetches from where it is kept. */
  | ({ kind: 'store'; command: readonly string[] } & Consumable)
  | { kind: 'download' }
  /** Process ids picked by name or listed wholesale. */
  | { kind: 'processes' }
  /** Computed by a program. */
  | { kind: 'output' };

/** The changes that git shows, to files that the command need not name. */
export interface PatchOrigin {
  kind: 'patch';
  folder: string;
  /** Revisions and pathspecs, which only the repository can tell apart. */
  operands: readonly string[];
  /** How many commits are shown. Without it, two states are compared. */
  commits?: number | 'all';
  showsStaged?: boolean;
  /** Its sides are swapped, so applying it undoes the changes. */
  isSwapped?: boolean;
  /** A pull request's changes, which are taken to be those of the current branch. */
  isProposed?: boolean;
  /** A filter may have dropped the headers that name the files. */
  isCut?: boolean;
}

interface Consumable {
  /** A program has used the secret, and is not expected to repeat it. */
  isConsumed?: boolean;
}

/** Globs on the names of files and folders that narrow a search. */
export interface SearchFilter {
  include?: string[];
  exclude?: string[];
  skipsHidden?: boolean;
  maxDepth?: number;
  /** Globs in which `*` crosses slashes, tried on `prefix` and a path below the folder. A folder's path ends in a slash. */
  excludePaths?: { prefix: string; globs: string[] };
}

/** A word, a variable's value or a stream: what is known of its text, and where its data came from. */
export interface Value {
  readonly text: string;
  readonly origins: readonly Origin[];
  /** Set on a word that came from a bare `*`: the folder whose whole content it named, as written (`.`, `/`, `~/x`'s expansion). */
  readonly everythingIn?: string;
  /** Set on a script's text that stands in a file. */
  readonly source?: ScriptSource;
}

const NO_ORIGINS: readonly Origin[] = [];
export const EMPTY: Value = { text: '', origins: NO_ORIGINS };

const COMPUTED: Value = { text: UNKNOWN, origins: [{ kind: 'output' }] };

export function literal(text: string): Value {
  return { text, origins: NO_ORIGINS };
}

export function unknown(...origins: Origin[]): Value {
  return { text: UNKNOWN, origins };
}

/** Whether every character is known. */
export function isKnown({ text }: Value): boolean {
  return !text.includes(UNKNOWN) && !text.includes(SOME_NAME);
}

/** Other text made of the same data, such as a part of a word or some lines of a stream. */
export function withText(value: Value, text: string): Value {
  return { text, origins: value.origins };
}

export function concat(values: readonly Value[], separator = ''): Value {
  if (values.length === 1 && values[0]) return values[0];
  // Unlike `join`, `+` does not copy, so a text that grows piece by piece costs linear time.
  const text = values.reduce((sum, value, index) => (index === 0 ? value.text : sum + separator + value.text), '');
  return { text, origins: originsOf(values) };
}

/** What a program computes from `inputs`: the text is unknown, the data is still in it, and lines lose their file names. */
export function derived(...inputs: Value[]): Value {
  return reshaped({ text: UNKNOWN, origins: originsOf([COMPUTED, ...inputs]) });
}

/** The same data, cut or joined so that found lines may no longer start with their files' names. */
export function reshaped<T extends Value>(value: T): T {
  if (!hasOrigin(value, 'matches')) return value;
  return { ...value, origins: value.origins.map((it) => (it.kind === 'matches' ? { ...it, named: false } : it)) };
}

export function hasOrigin(value: Value, kind: Origin['kind']): boolean {
  return value.origins.some((origin) => origin.kind === kind);
}

export function originsOf(values: readonly Value[]): readonly Origin[] {
  const carriers = values.filter((value) => value.origins.length > 0);
  if (carriers.length <= 1) return carriers[0]?.origins ?? NO_ORIGINS;
  const distinct = new Map<string, Origin>();
  for (const { origins } of carriers) for (const origin of origins) distinct.set(keyOf(origin), origin);
  return [...distinct.values()];
}

function keyOf(origin: Origin): string {
  if (origin.kind === 'output' || origin.kind === 'download') return origin.kind;
  if (origin.kind === 'file' && !origin.filter) return origin.path;
  return origin.kind === 'variable' ? `${origin.isConsumed ? '-' : '$'}${origin.name}` : JSON.stringify(origin);
}

/** A text for people, with an ellipsis for each unknown piece. */
export function display(text: string): string {
  return text.replace(/[\uFFFE\uFFFF]+/g, '…');
}

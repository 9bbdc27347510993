import type { Origin } from './value';

/** What earlier calls of a session left behind. Plain data, never changed in place. */
export interface SessionMemory {
  /** Files and folders that the session wrote, by real path, oldest first. */
  files: Record<string, RememberedFile>;
  /** When the session's commands ran, in epoch milliseconds, for as long as it has had a folder of its own. */
  activity: [start: number, end: number][];
  /** Persistent shells and terminals. */
  shells: Record<string, ShellState>;
  /** The contexts, projects and stacks that the session's commands have chosen, by setting. */
  selections?: Record<string, string>;
  /** The names in the masks that stood for secrets in the session's results. */
  masks?: string[];
  /** The files that the session wrote whole before this memory began (see `markOfPath`). */
  writtenEarlier?: string[];
}

export interface RememberedFile {
  /** Differs once somebody else has changed the file. */
  stamp: string;
  /** The session made it, rather than changed somebody else's. */
  created: boolean;
  isFolder: boolean;
  /** What git's index held for it when the session changed it. If the last commit holds that too, it was committed. */
  bases?: { path: string; object: string }[];
  /** How it was before git put the session's changes away. A file of that size from git is those changes again. */
  stashed?: { size: number } & Pick<RememberedFile, 'created' | 'bases'>;
  authorship?: Authorship;
  /** Where its data came from, unless that is only what it held before. */
  origins?: readonly Origin[];
  /** Every character stood in the session's own calls, so reading it back shows the guard nothing of the user's. */
  isLiteral?: boolean;
}

/** The session wrote the whole of a file, or the lines with these marks (see `marksOf`). */
export type Authorship = 'whole' | string[];

export interface ShellState {
  /** Undefined when the guard has lost track. */
  cwd: string | undefined;
  /** The rest (variables, functions, folder stack) in the interpreter's own plain form. */
  saved?: unknown;
  /** Typed into a terminal but not yet submitted. */
  pendingInput?: string;
}

export const EMPTY_MEMORY: SessionMemory = { files: {}, activity: [], shells: {} };

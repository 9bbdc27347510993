/**
 * How readily a value is taken for a secret by its name. In `settings` even a weak password is. In `source` only a
 * literal with a telling name is, and in a `sample` such as a test only one that is also long and random.
 */
export type TextKind = 'output' | 'settings' | 'source' | 'sample';

/** What a Guard tells the agent's process, so that it can mask a result by itself. */
export interface MaskingPlan {
  /** The patterns of each policy in force. A file is sensitive if any of the lists says so. */
  sensitive: string[][];
  /** The folders against which file names in the result are read. */
  folders: string[];
  /** The result may hold a search's lines, under the names of links too. */
  isSearch: boolean;
  /** Secrets are also found by name, in any form: the result is a program's output, settings or data. */
  isOutput: boolean;
  /** The kind of text that the call shows, where that is known. It goes before `isOutput`. */
  shows?: Exclude<TextKind, 'output'>;
  /** The call lists the names in a sensitive file, and so the later lines of any value that spans lines. */
  listsNames?: 'alone' | 'amongOtherOutput';
}

/** What a Guard is told afterwards. It holds no secret. */
export interface MaskingReport {
  /** A secret that stands several times counts once. */
  count: number;
  /** The names in the masks. */
  names: string[];
}

export function maskNamed(name: string): string {
  return `[REDACTED:${name}]`;
}

export const MASK = /\[REDACTED:([\w.-]{1,80})\]/g;

/** The names of the masks in a text. */
export function masksIn(text: string): string[] {
  return text.includes('[REDACTED:') ? Array.from(text.matchAll(MASK), ([, name = '']) => name) : [];
}

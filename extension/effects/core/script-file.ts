// Opens the script that a call is about to run, and says who wrote which of its lines.
import { sortedLastIndex } from 'es-toolkit/compat';
import type { Entry, Location } from '../disk/disk';
import { recall } from '../disk/ownership';
import { authorshipOf } from './authorship';
import { MAX_COMMAND_BYTES, MAX_SCRIPT_BYTES } from './limits';
import { holdsMark } from './line-marks';
import type { Authorship } from './memory';
import type { Trace } from './trace';
import { hasOrigin, isKnown, UNKNOWN, unknown, type Value, withText } from './value';

/**
 * Which files are opened: those with text from the session, any `script` in the whitelist too, or any `taskFile`,
 * which often lies above the workspace.
 */
export type ScriptKind = 'sessions' | 'script' | 'taskFile';

/** What the policy lets the guard open. */
export interface ScriptAccess {
  isSensitive(path: string): boolean;
  /** Whether a file that holds more than the session's own words may be read. */
  mayRead(path: string, kind: ScriptKind): boolean;
}

/** Where a script's text lies. */
export interface ScriptSource {
  file: ScriptFile;
  /** The first and last line of a range of the script's text. */
  linesOf(start: number, end: number): [number, number];
  /** The text that a grant is tied to: the file's, or that of one entry of a task file. */
  version: string;
}

export type Script = Value & { source: ScriptSource };

/** In steps of analysis. */
const OPENING_COST = 100;

export class ScriptFile {
  private lineStarts: number[] | undefined;
  private sessionsLines: number[] | undefined;

  constructor(
    /** A real path. */
    readonly path: string,
    /** Relative to the workspace, if it lies there. */
    readonly name: string,
    readonly text: string,
    private readonly authorship: Authorship | undefined,
  ) {}

  /** Who wrote it: the session, somebody else, or both. */
  get author(): 'session' | 'others' | 'both' {
    if (this.authorship === 'whole') return 'session';
    return this.hasSessionsText(1, Infinity) ? 'both' : 'others';
  }

  /** From 1. */
  lineOf(offset: number): number {
    this.lineStarts ??= startsOfLines(this.text);
    return sortedLastIndex(this.lineStarts, offset);
  }

  hasSessionsText(firstLine: number, lastLine: number): boolean {
    const { authorship } = this;
    if (!Array.isArray(authorship)) return authorship === 'whole';
    this.sessionsLines ??= this.text
      .split('\n')
      .flatMap((line, index) => (holdsMark(line, authorship) ? index + 1 : []));
    const next = this.sessionsLines[sortedLastIndex(this.sessionsLines, firstLine - 1)];
    return next !== undefined && next <= lastLine;
  }

  /** The session's lines alone, for languages in which other people's are not judged. */
  sessionsText(): string {
    const lines = this.text.split('\n').filter((_, index) => this.hasSessionsText(index + 1, index + 1));
    return lines.join('\n');
  }
}

function startsOfLines(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
}

/** A command that stands on these lines of a task file, perhaps with its variables filled in. */
export function commandIn({ source, origins }: Script, [first, last]: [number, number], command: Value): Script {
  const lineOf = (offset: number): number =>
    first === last ? first : Math.min(last, first - 1 + command.text.slice(0, offset).split('\n').length);
  return {
    text: command.text,
    origins: [...origins, ...command.origins],
    source: { ...source, linesOf: (start, end) => [lineOf(start), lineOf(end)] },
  };
}

/** The text of a file that is about to run; undefined if the guard may not or cannot know it. */
export function openScript(trace: Trace, { path, named, entry }: Location, kind: ScriptKind): Value | undefined {
  if (entry?.type !== 'file' || entry.isUnseen) return undefined;
  const { disk, memory, access } = trace;
  const remembered = recall(entry, disk, memory);
  const origins = entry.content?.origins ?? remembered?.origins ?? [];
  if (hasOrigin(unknown(...origins), 'download')) return unknown(...origins);
  const authorship = authorshipOf(entry, disk, memory);
  if (!authorship && kind === 'sessions') return undefined;
  const isOnDisk = !entry.content || entry.edits !== undefined;
  const real = entry.backing ?? path;
  if (isOnDisk && [path, named, real].some(access.isSensitive)) return undefined;
  const mayRead = !isOnDisk || remembered?.isLiteral || access.mayRead(real, authorship ? 'sessions' : kind);
  const limit = authorship === 'whole' ? MAX_COMMAND_BYTES : MAX_SCRIPT_BYTES;
  const found = mayRead ? disk.textOf(entry, limit) : undefined;
  if (isOnDisk && found) trace.spend(OPENING_COST + found.text.length / 1024);
  if (!found) return authorship === 'whole' ? unknown(...origins) : knownPieces(entry);
  // As in bash, a NUL in the first line marks a compiled program.
  if (/^[^\n\0]*\0/.test(found.text)) return undefined;
  // Pieces that the call copied from other people's files are passed over.
  const isCopied = hasOrigin(found, 'file') && found.origins.every(({ kind }) => kind === 'file');
  // What a program computes earlier in the call cannot be read yet, so it is not passed over as the project's.
  const isComputed = !isOnDisk && !isCopied && !entry.isByProject;
  return scriptOf(
    trace,
    path,
    isCopied ? withText(found, found.text.replaceAll(UNKNOWN, '')) : found,
    isComputed ? 'whole' : authorship,
  );
}

export function scriptOf(
  { workspace }: Trace,
  path: string,
  content: Value,
  authorship: Authorship | undefined,
): Script {
  const text = content.text.replaceAll('\r\n', '\n');
  const file = new ScriptFile(
    path,
    path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path,
    text,
    authorship,
  );
  const linesOf = (start: number, end: number): [number, number] => [file.lineOf(start), file.lineOf(end - 1)];
  return { text, origins: content.origins, source: { file, linesOf, version: text } };
}

/** What the call itself added to a file that is not read. */
function knownPieces({ content, isByProject }: Entry): Value | undefined {
  const pieces = content && !isByProject ? { ...content, text: content.text.replaceAll(UNKNOWN, '') } : undefined;
  return pieces?.text && isKnown(pieces) ? pieces : undefined;
}

/** The text of a file in which every character came from the session's own calls. */
export function readBack({ disk, memory, access }: Trace, entry: Entry): Value | undefined {
  const remembered = recall(entry, disk, memory);
  if (!remembered?.origins) return undefined;
  const mayRead = remembered.isLiteral && !access.isSensitive(entry.backing ?? '');
  const found = mayRead ? disk.textOf(entry, MAX_COMMAND_BYTES) : undefined;
  return { text: found?.text ?? UNKNOWN, origins: remembered.origins };
}

/** Text that stands in no file is the call's own. */
export function authorOf({ source }: Pick<Value, 'source'>): ScriptFile['author'] {
  return source?.file.author ?? 'session';
}

import { baseName } from '../../common/paths';
import type { Disk, Entry } from '../disk/disk';
import { recall } from '../disk/ownership';
import { markOfPath, marksOf } from './line-marks';
import type { Authorship, SessionMemory } from './memory';
import { UNKNOWN, type Value } from './value';

/** Past this many added lines, a file counts as the session's own. */
const MAX_MARKS = 200;

/** What the session has written of a file, in this call or before it; undefined if nothing. */
export function authorshipOf(entry: Entry, disk: Disk, memory: SessionMemory): Authorship | undefined {
  const { content, edits, isByProject } = entry;
  const earlier = content && !edits ? undefined : earlierAuthorship(entry, disk, memory);
  if (!content || isByProject || earlier === 'whole') return earlier;
  const keepsOthersText = edits !== undefined || isOthersText(content, entry.name);
  if (!keepsOthersText) return 'whole';
  const marks = [...new Set([...(earlier ?? []), ...marksOf(content.text)])];
  return marks.length > MAX_MARKS ? 'whole' : marks.length > 0 ? marks : undefined;
}

/** Copied from other files, or made from the file's own earlier text, as by `jq … a.json > b && mv b a.json`. */
function isOthersText({ text, origins }: Value, name: string): boolean {
  const paths = origins.flatMap((origin) => (origin.kind === 'file' ? origin.path : []));
  const isCopy = paths.length > 0 && paths.length === origins.length;
  return text.includes(UNKNOWN) && (isCopy || paths.some((path) => baseName(path) === name));
}

/** A formatter does not take away the session's lines, or a file that it made. A checkout may undo an overwrite. */
function earlierAuthorship(entry: Entry, disk: Disk, memory: SessionMemory): Authorship | undefined {
  if (entry.backing === undefined) return undefined;
  const remembered = memory.files[entry.backing];
  if (!remembered) return memory.writtenEarlier?.includes(markOfPath(entry.backing)) ? 'whole' : undefined;
  const mayBeUndone = remembered.authorship === 'whole' && !remembered.created && !recall(entry, disk, memory);
  return mayBeUndone ? undefined : remembered.authorship;
}

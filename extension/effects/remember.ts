import { parentOf } from '../common/paths';
import type { Analysis, CallOutcome } from './core/call';
import type { FileSystem } from './disk/file-system';
import { MAX_REMEMBERED_FILES, ownerOf, recall, stampOf } from './disk/ownership';
import { authorshipOf } from './core/authorship';
import type { Disk, Entry } from './disk/disk';
import type { RememberedFile, SessionMemory } from './core/memory';
import { terminalShellId } from './tools/shell-tools';
import { UNKNOWN } from './core/value';

const MAX_SHELLS = 32;
const MAX_SELECTIONS = 100;
const MAX_NAME = 200;
const MAX_ACTIVITY = 200;

/** Whether `remember` has anything to learn from the call's outcome. */
export function leavesTraces(analysis: Analysis, memory: SessionMemory): boolean {
  return (
    analysis.touched.size > 0 ||
    analysis.selections.size > 0 ||
    analysis.shell !== undefined ||
    (memory.activity.length > 0 && runsPrograms(analysis))
  );
}

/** The session's memory after a call has run. `memory` is from before the call. */
export function remember(
  memory: SessionMemory,
  analysis: Analysis,
  outcome: CallOutcome,
  fileSystem: FileSystem,
): SessionMemory {
  const files = analysis.touched.size > 0 ? filesAfter(memory, analysis, fileSystem) : memory.files;
  const ownsFolder = Object.values(files).some(({ created, isFolder }) => created && isFolder);
  const period: [number, number] = [outcome.startedAt, outcome.endedAt];
  const activity = ownsFolder ? [...memory.activity.slice(1 - MAX_ACTIVITY), period] : [];
  return {
    ...memory,
    files,
    activity,
    shells: shellsAfter(memory, analysis, outcome),
    ...selectionsAfter(memory, analysis),
  };
}

function selectionsAfter(memory: SessionMemory, { selections }: Analysis): Pick<SessionMemory, 'selections'> {
  if (selections.size === 0) return {};
  const chosen = [...selections].map(
    ([setting, { text }]) => [setting, text.length > MAX_NAME ? UNKNOWN : text] as const,
  );
  const earlier = Object.entries(memory.selections ?? {}).filter(([setting]) => !selections.has(setting));
  return { selections: Object.fromEntries([...earlier, ...chosen].slice(-MAX_SELECTIONS)) };
}

function runsPrograms({ effects }: Analysis): boolean {
  return effects.some(({ kind }) => kind === 'run');
}

function filesAfter(
  memory: SessionMemory,
  { touched, disk }: Analysis,
  fileSystem: FileSystem,
): SessionMemory['files'] {
  const files = new Map(Object.entries(memory.files));
  const paths = new Set([...touched].slice(-MAX_REMEMBERED_FILES));
  // Folders made on the way to a new file are the session's too.
  for (const path of paths) if (disk.locate(parentOf(path)).entry?.fresh) paths.add(parentOf(path));
  for (const path of paths) {
    const { entry } = disk.locate(path, false);
    const metadata = entry && fileSystem.lstat(path);
    const created = entry !== undefined && (entry.fresh === true || ownerOf(entry, disk, memory) === 'session');
    const text = entry?.type === 'file' ? aboutText(entry, disk, memory) : {};
    // What was known of the files in a folder does not hold for a new folder of that name.
    if (entry?.fresh && entry.type === 'directory' && memory.files[path]?.stamp !== (metadata && stampOf(metadata)))
      for (const inner of files.keys()) if (inner.startsWith(`${path}/`) && !paths.has(inner)) files.delete(inner);
    files.delete(path);
    if (metadata)
      files.set(path, { stamp: stampOf(metadata), created, isFolder: metadata.type === 'directory', ...text });
  }
  return Object.fromEntries([...files].slice(-MAX_REMEMBERED_FILES));
}

/** The text itself is not kept: it is read from the disk when the file is run. */
function aboutText(entry: Entry, disk: Disk, memory: SessionMemory): Partial<RememberedFile> {
  const { content, edits, isByProject } = entry;
  const before = content && !edits ? undefined : recall(entry, disk, memory);
  const authorship = authorshipOf(entry, disk, memory);
  if (!content) return { authorship, origins: before?.origins, isLiteral: before?.isLiteral };
  const isOthersText = content.text.includes(UNKNOWN) && content.origins.every(({ kind }) => kind === 'file');
  const isKnown = edits ? before?.isLiteral === true : !content.text.includes(UNKNOWN);
  const isLiteral = isKnown && !isByProject && content.origins.length === 0;
  const hasOrigins = isLiteral || (content.origins.length > 0 && !isOthersText);
  return { authorship, origins: hasOrigins ? content.origins : undefined, isLiteral };
}

function shellsAfter(
  { shells }: SessionMemory,
  { shell }: Analysis,
  { failed, terminalId }: CallOutcome,
): SessionMemory['shells'] {
  const id = shell?.id ?? (terminalId === undefined ? undefined : terminalShellId(terminalId));
  if (!shell || id === undefined) return shells;
  const others = Object.entries(shells).filter(([other]) => other !== id);
  return Object.fromEntries([...others.slice(1 - MAX_SHELLS), [id, failed ? { cwd: undefined } : shell.state]]);
}

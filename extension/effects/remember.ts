import { parentOf } from '../common/paths';
import type { Analysis, CallOutcome } from './core/call';
import type { FileSystem } from './disk/file-system';
import { MAX_REMEMBERED_FILES, ownerOf, stampOf } from './disk/ownership';
import { MAX_COMMAND_BYTES } from './core/limits';
import type { RememberedFile, SessionMemory } from './core/memory';
import { terminalShellId } from './tools/shell-tools';
import { UNKNOWN, type Value } from './core/value';

const MAX_SHELLS = 32;
const MAX_SELECTIONS = 100;
const MAX_NAME = 200;
const MAX_ACTIVITY = 200;
/** Characters of text kept for one session; the oldest texts go first. */
const MAX_TEXT = 2 * MAX_COMMAND_BYTES;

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
    const content = entry?.content && worthKeeping(entry.content);
    files.delete(path);
    if (metadata)
      files.set(path, { stamp: stampOf(metadata), created, isFolder: metadata.type === 'directory', content });
  }
  return Object.fromEntries(withinTextBudget([...files].slice(-MAX_REMEMBERED_FILES)));
}

function worthKeeping(content: Value): Value | undefined {
  const isOthersText = content.text === UNKNOWN && content.origins.every(({ kind }) => kind === 'file');
  if (isOthersText || content.text.length > MAX_COMMAND_BYTES) return undefined;
  // A copy, because a slice would keep the whole call's text alive.
  return structuredClone({ text: content.text, origins: content.origins });
}

function withinTextBudget(files: [string, RememberedFile][]): [string, RememberedFile][] {
  let excess = files.reduce((sum, [, { content }]) => sum + (content?.text.length ?? 0), -MAX_TEXT);
  return files.map(([path, file]) => {
    if (excess <= 0 || !file.content) return [path, file];
    excess -= file.content.text.length;
    return [path, { ...file, content: undefined }];
  });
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

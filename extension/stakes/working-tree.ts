// The files of a working tree that a git command's pathspecs reach.
import { memoize } from 'es-toolkit';
import { join } from '../common/paths';
import type { StageStep } from '../effects/core/git-change';
import { MAX_DISK_ENTRIES, MAX_SEARCHED_ENTRIES } from '../effects/core/limits';
import type { Disk, Entry } from '../effects/disk/disk';
import type { FileSystem } from '../effects/disk/file-system';
import type { IndexEntry } from './git/index-file';
import { folderOf, type Selection, selectionOf } from './git/pathspecs';
import type { Repository } from './git/repository';
import type { Stakes } from './stakes';

export interface Untracked {
  path: string;
  /** A file, a nested repository, or a folder that is ignored as a whole. */
  entry: Entry;
  isIgnored: boolean;
}

export function* trackedIn(repository: Repository, { starts, selects }: Selection): Generator<IndexEntry> {
  for (const start of starts) {
    yield* repository.index?.entriesOf(start).filter(({ name }) => selects(name)) ?? [];
    for (const entry of repository.index?.entriesUnder(start) ?? []) if (selects(entry.name)) yield entry;
  }
}

/**
 * The selected entries whose files may not be as they were staged, and the submodules. This looks at every file, as the
 * git command itself will, and gives undefined once `isLate`.
 */
export function changedIn(
  repository: Repository,
  selection: Selection,
  fileSystem: FileSystem,
  trustsIndex: boolean,
  isLate: () => boolean,
): IndexEntry[] | undefined {
  const top = join(repository.root, '');
  // A file that has the name of a missing file's folder is in git's way.
  const isBlocked: (folder: string) => boolean = memoize((folder: string) => {
    const type = fileSystem.lstat(top + folder)?.type;
    return folder !== '' && (type ? type !== 'directory' : isBlocked(folderOf(folder)));
  });
  const changed = [];
  for (const entry of trackedIn(repository, selection)) {
    if (isLate()) return undefined;
    const file = fileSystem.lstat(top + entry.name);
    if (entry.isSubmodule || (file ? !entry.describes(file, trustsIndex) : isBlocked(folderOf(entry.name))))
      changed.push(entry);
  }
  return changed;
}

/**
 * Undefined if the index cannot be read, or there are too many files to list. With `isLate`, the folders that hold
 * tracked files are limited by that alone.
 */
export function untrackedIn(
  repository: Repository,
  selection: Selection,
  disk: Disk,
  isLate?: () => boolean,
): Untracked[] | undefined {
  const { index, root } = repository;
  if (!index || (!isLate && selection.starts.some((start) => index.countUnder(start) > MAX_DISK_ENTRIES)))
    return undefined;
  const found = new Map<string, Untracked>();
  const visit = (path: string, entry: Entry | undefined): boolean => {
    const name = repository.nameOf(path);
    if (!entry || entry.name === '.git') return true;
    const isFolder = entry.type === 'directory';
    // A folder that has taken a tracked file's name is untracked as soon as that file's deletion is staged.
    if (isFolder ? index.entriesOf(name)[0]?.isSubmodule : index.has(name)) return true;
    if (isFolder && index.hasEntriesUnder(name)) {
      // Most names here are tracked, and are dropped before anything is spent on them.
      const children = isLate?.() ? undefined : disk.fileSystem.readdir(path, MAX_SEARCHED_ENTRIES);
      const start = join(path, '');
      const others = children
        ?.filter((child) => child.type === 'directory' || !repository.isTracked(start + child.name))
        .map((it) => start + it.name);
      if (!others || found.size + others.length > MAX_DISK_ENTRIES) return false;
      return others.sort().every((other) => visit(other, disk.locate(other, false).entry));
    }
    const mayStandAsOne = name !== '' && selection.selects(name);
    const isIgnored = mayStandAsOne && repository.isIgnored(path, isFolder);
    if (mayStandAsOne && (!isFolder || isIgnored || disk.locate(join(path, '.git'), false).entry)) {
      return Boolean(found.set(path, { path, entry, isIgnored }));
    }
    return disk.list(entry)?.every((child) => visit(join(path, child.name), child)) ?? false;
  };
  const isComplete = selection.starts.every((start) => {
    const { path, entry } = disk.locate(join(root, start), false);
    return !path.startsWith(root) || visit(path, entry);
  });
  return isComplete ? [...found.values()] : undefined;
}

interface Staged {
  path: string;
  state: 'modified' | 'untracked' | 'ignored';
  /** An ignored folder stands for all that it holds. */
  entry: Entry;
}

/**
 * What `git add` would stage, among the files for which `matters` holds.
 * Undefined if there is no repository, or too many files to tell.
 */
export function filesToStage(
  { folder, pathspecs, reach }: StageStep,
  { repositories, disk }: Stakes,
  matters: (path: string, isIgnored: boolean) => boolean,
): Staged[] | undefined {
  const repository = folder === undefined ? undefined : repositories.around(folder);
  if (!repository || folder === undefined) return undefined;
  const selection = selectionOf(pathspecs, folder, repository.root);
  const untracked = reach === 'tracked' ? [] : untrackedIn(repository, selection, disk);
  const staged = untracked
    ?.filter(({ path, isIgnored }) => (!isIgnored || reach === 'ignored') && matters(path, isIgnored))
    .map(({ path, entry, isIgnored }): Staged => ({ path, entry, state: isIgnored ? 'ignored' : 'untracked' }));
  for (const tracked of staged ? trackedIn(repository, selection) : []) {
    const path = join(repository.root, tracked.name);
    const entry = matters(path, false) ? disk.locate(path, false).entry : undefined;
    const file = entry && disk.metadataOf(entry);
    if (entry && file && !tracked.describes(file)) staged?.push({ path, entry, state: 'modified' });
  }
  return staged;
}

// The files of a working tree that a git command's pathspecs reach.
import { join } from '../common/paths';
import type { StageStep } from '../effects/core/git-change';
import { MAX_DISK_ENTRIES } from '../effects/core/limits';
import type { Disk, Entry } from '../effects/disk/disk';
import type { IndexEntry } from './git/index-file';
import { type Selection, selectionOf } from './git/pathspecs';
import type { Repository } from './git/repository';
import type { Stakes } from './stakes';

interface Untracked {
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

/** Undefined if the index cannot be read, or there are too many files to list. */
export function untrackedIn(repository: Repository, selection: Selection, disk: Disk): Untracked[] | undefined {
  const { index, root } = repository;
  if (!index || selection.starts.some((start) => index.countUnder(start) > MAX_DISK_ENTRIES)) return undefined;
  const found = new Map<string, Untracked>();
  const visit = (path: string, entry: Entry): boolean => {
    const name = repository.nameOf(path);
    if (entry.name === '.git' || index.has(name)) return true;
    const isFolder = entry.type === 'directory';
    const mayStandAsOne = name !== '' && selection.selects(name) && !(isFolder && index.hasEntriesUnder(name));
    const isIgnored = mayStandAsOne && repository.isIgnored(path, isFolder);
    if (mayStandAsOne && (!isFolder || isIgnored || disk.locate(join(path, '.git'), false).entry)) {
      return Boolean(found.set(path, { path, entry, isIgnored }));
    }
    return disk.list(entry)?.every((child) => visit(join(path, child.name), child)) ?? false;
  };
  const isComplete = selection.starts.every((start) => {
    const { path, entry } = disk.locate(join(root, start), false);
    return !entry || !path.startsWith(root) || visit(path, entry);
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

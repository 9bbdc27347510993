import { memoize } from '../common/memoize';
import { baseName, isRoot, join, parentOf, type Platform } from '../common/paths';
import type { SessionMemory } from '../effects/core/memory';
import { Disk, type Entry } from '../effects/disk/disk';
import type { FileSystem } from '../effects/disk/file-system';
import { isSessionMade, recall } from '../effects/disk/ownership';
import type { IndexEntry } from './git/index-file';
import type { Selection } from './git/pathspecs';
import type { Repositories } from './git/repositories';
import type { Repository } from './git/repository';
import { isData, isLiveData, isOutputFile, isParkedInTemp, outputFolderKind } from './output';
import { addWork, emptyStake, type Stake } from './stake';
import { changedIn, type Untracked, untrackedIn } from './working-tree';

/** Files that one call would lose, and that are sorted into kinds. */
export const MAX_FILES = 10_000;
const MANY_FILES = 200;
/** How long the search for what a git discard would lose may take. Giving up means a prompt, which takes longer. */
const MAX_SCAN_MS = 3000;
/** Entries of a build's results that are searched for a database or uploads. */
const MAX_SEARCHED_OUTPUT = 2000;
const GIT_LOCK = /^\.git\/.*\.lock$/;

/** Tells what would be lost with a file or folder: committed content, the session's, generated, or work. */
export class Stakes {
  /** The disk as it is before the call. */
  readonly disk: Disk;
  readonly trustsIndex = memoize((repository: Repository) => repository.isIndexTheSessions(this.memory));
  private readonly counted = new Set<string>();
  private readonly changedBySelection = new Map<string, IndexEntry[] | undefined>();
  private readonly untrackedBySelection = new Map<string, Untracked[] | undefined>();
  private scanTimeLeft = MAX_SCAN_MS;

  constructor(
    readonly repositories: Repositories,
    private readonly memory: SessionMemory,
    private readonly fileSystem: FileSystem,
    platform: Platform,
    private readonly workspace?: string,
  ) {
    this.disk = new Disk(fileSystem, platform);
  }

  /** `entry` is what an effect found at `path`, so it may have been moved there earlier in the call. */
  of(entry: Entry, path: string): Stake {
    const stake = emptyStake();
    this.add(stake, entry, path);
    return stake;
  }

  /** Whether git ignores the path and it is recognisably output. Files that git tracks under it are not counted. */
  isGenerated(path: string, isFolder: boolean): boolean {
    const repository = this.repositories.holding(path);
    if (!repository?.index || repository.isTracked(path) || this.ignoresWorkspace(repository)) return false;
    if (this.outputFolderAround(isFolder ? path : parentOf(path), repository, path)) return true;
    if (isFolder) return false;
    const name = repository.nameOf(path);
    return (
      GIT_LOCK.test(name) ||
      (isOutputFile(path, this.fileSystem) && !isData(parentOf(`/${name}`)) && repository.isIgnored(path))
    );
  }

  /** Whether the session made the file, or changed it when it was committed, and nobody else has changed it since. */
  isTheSessions(entry: Entry): boolean {
    if (isSessionMade(entry, this.disk, this.memory)) return true;
    const { backing: path } = entry;
    const bases = recall(entry, this.disk, this.memory)?.bases ?? [];
    return bases.some((base) =>
      [base.path, path ?? base.path].some((place) => {
        const repository = this.repositories.holding(place);
        const revisions = repository?.mergedAt() === undefined ? ['HEAD'] : ['HEAD', 'AUTO_MERGE'];
        return revisions.some((it) => repository?.tree(it).file(repository.nameOf(place))?.object === base.object);
      }),
    );
  }

  /** Whether the file is as a merge in progress wrote it, conflict markers included, so that git can write it again. */
  isMergeResult(entry: Entry, path: string, repository: Repository): boolean {
    const name = repository.nameOf(path);
    const mergedAt = repository.mergedAt();
    const [staged] = (mergedAt !== undefined && repository.index?.entriesOf(name)) || [];
    const file = this.disk.metadataOf(entry);
    if (!staged || !file || mergedAt === undefined || file.modifiedAt > mergedAt) return false;
    const result = repository.tree('AUTO_MERGE').file(name);
    return staged.stage > 0
      ? result?.size === file.size
      : staged.describes(file, true) && result?.object === staged.object;
  }

  /** The selected entries whose files may have changed. Undefined if there are too many to look at. */
  changedOnDisk(repository: Repository, selection: Selection): IndexEntry[] | undefined {
    return this.scan(this.changedBySelection, selection, (isLate) =>
      changedIn(repository, selection, this.fileSystem, this.trustsIndex(repository), isLate),
    );
  }

  /** Undefined if there are too many files to look at. */
  untracked(repository: Repository, selection: Selection): Untracked[] | undefined {
    // The user's own ignore file is named in git's config, and without it the scan would have to be made again.
    if (!repository.knowsIgnoreRules()) return undefined;
    return this.scan(this.untrackedBySelection, selection, (isLate) =>
      untrackedIn(repository, selection, this.disk, isLate),
    );
  }

  /** Counts a file against the call's budget. False once that is spent. */
  mayLookAt(path: string): boolean {
    return this.counted.size < MAX_FILES ? Boolean(this.counted.add(path)) : this.counted.has(path);
  }

  /** A rule is checked again after each answer from git, and the disk is scanned only the first time. */
  private scan<T>(results: Map<string, T>, { key }: Selection, look: (isLate: () => boolean) => T): T | undefined {
    if (results.has(key)) return results.get(key);
    const deadline = performance.now() + this.scanTimeLeft;
    results.set(
      key,
      look(() => performance.now() > deadline),
    );
    this.scanTimeLeft = deadline - performance.now();
    return results.get(key);
  }

  private add(stake: Stake, entry: Entry, reachedAs: string): void {
    const path = entry.backing;
    if (entry.fresh) {
      // Only what the call moved into something that it made can be somebody's.
      for (const child of entry.children?.values() ?? [])
        if (child) this.add(stake, child, join(reachedAs, child.name));
    } else if (path === undefined || entry.isUnseen) addWork(stake, path ?? reachedAs, 'unknown');
    else if (entry.type === 'directory') this.addFolder(stake, entry, path);
    else if (this.mayLookAt(path)) this.addFile(stake, entry, path);
    else addWork(stake, path, 'tooMany');
  }

  private addFile(stake: Stake, entry: Entry, path: string): void {
    if (isSessionMade(entry, this.disk, this.memory)) return void stake.session.push(path);
    const repository = this.repositories.holding(path);
    if (!repository?.index) return addWork(stake, path, repository ? 'noGit' : 'noRepository');
    // In a worktree or a submodule, this file only points to the history.
    if (path === join(repository.root, '.git')) return;
    if (repository.isCommitted(path, this.disk.metadataOf(entry), this.trustsIndex(repository)))
      stake.committed.push(path);
    else if (this.isTheSessions(entry)) stake.session.push(path);
    else if (this.isMergeResult(entry, path, repository)) stake.committed.push(path);
    else if (this.isGenerated(path, false)) stake.generated.push(path);
    else addWork(stake, path, repository.index.hasEntriesUnder('') ? repository.tree().problem : 'noCommit');
  }

  private addFolder(stake: Stake, folder: Entry, path: string): void {
    if (this.isAllOutput(folder, path)) return void stake.generated.push(path);
    if (baseName(path) === '.git' && !isSessionMade(folder, this.disk, this.memory)) return addWork(stake, path);
    const repository = this.repositories.around(path);
    const tracked = repository?.index?.countUnder(repository.nameOf(path)) ?? 0;
    const isTooLarge = tracked > MAX_FILES;
    // The rule is checked again after git's answer, so a large folder is gone through only then.
    if (tracked > MANY_FILES && !isTooLarge && !repository?.tree().knows(repository.nameOf(path)))
      return addWork(stake, path, 'unknown');
    const children = !isTooLarge && this.mayLookAt(path) ? this.disk.list(folder) : undefined;
    for (const child of children ?? []) if (stake.doubt !== 'tooMany') this.add(stake, child, join(path, child.name));
    if (children && stake.doubt !== 'tooMany') return;
    // The folder stands for all in it that was not looked at.
    if (children) stake.work.pop();
    addWork(stake, path, 'tooMany');
  }

  /** A repository around the project, such as one for a home's dotfiles, knows nothing of what is output in it. */
  private ignoresWorkspace(repository: Repository): boolean {
    const { workspace } = this;
    return (
      workspace !== undefined &&
      workspace.startsWith(join(repository.root, '')) &&
      repository.isIgnored(workspace, true)
    );
  }

  /** A shortcut that spares a walk through dependencies and builds. */
  private isAllOutput(folder: Entry, path: string): boolean {
    const repository = this.repositories.holding(path);
    if (!repository?.index || repository.index.hasEntriesUnder(repository.nameOf(path))) return false;
    const kind = this.ignoresWorkspace(repository) ? undefined : this.outputFolderAround(path, repository, path);
    if (!kind || holdsNewcomer(folder, path) || this.repositories.around(path) !== repository) return false;
    const name = repository.nameOf(path);
    let [searched, holdsData] = [0, false];
    if (kind === 'build') {
      this.disk.walk(folder, ({ relative, entry }) => {
        holdsData = isWorkAmongOutput(`${name}/${relative}`, entry.type === 'directory');
        if (holdsData || ++searched > MAX_SEARCHED_OUTPUT) return 'stop';
        return /^(node_modules|\.?cache)$/.test(entry.name) ? 'skip' : undefined;
      });
    }
    return !holdsData;
  }

  /** The kind of the nearest folder of output at or above `start`, unless `subject` is data that lies in it. */
  private outputFolderAround(start: string, repository: Repository, subject: string): 'tools' | 'build' | undefined {
    for (let folder = start; folder.length > repository.root.length && !isRoot(folder); folder = parentOf(folder)) {
      const kind = outputFolderKind(folder, this.fileSystem);
      if (!kind || (kind === 'build' && isWorkAmongOutput(repository.nameOf(subject), subject === start))) continue;
      // A folder of sources may be called build too, so the rules must single the folder out, or all that it could hold.
      const ignoresAllIn = (it: string): boolean => repository.isIgnored(join(it, '\u0001'));
      const isIgnored = ignoresAllIn(folder) && repository.isIgnored(subject, subject === start);
      if (isIgnored && (kind === 'tools' || !ignoresAllIn(parentOf(folder)))) return kind;
    }
    return undefined;
  }
}

function isWorkAmongOutput(name: string, isFolder: boolean): boolean {
  return isLiveData(name) || isParkedInTemp(name, isFolder);
}

/** Whether the call has moved something of somebody's into the folder. */
function holdsNewcomer({ children }: Entry, path: string): boolean {
  return [...(children?.values() ?? [])].some((child) => {
    const place = child && join(path, child.name);
    return child && place && ((!child.fresh && child.backing !== place) || holdsNewcomer(child, place));
  });
}

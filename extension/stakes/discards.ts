// What the git commands that discard changes or untracked files would lose.
import { uniq } from 'es-toolkit';
import { join, parentOf } from '../common/paths';
import type { ChangesLoss, UntrackedLoss } from '../effects/core/git-change';
import { isKnown, literal } from '../effects/core/value';
import { matcherFor } from './git/ignore-rules';
import type { IndexEntry } from './git/index-file';
import { type Selection, selectionOf } from './git/pathspecs';
import type { Repository } from './git/repository';
import { emptyStake, inDoubt, mergeStakes, type Stake } from './stake';
import type { Stakes } from './stakes';
import { trackedIn } from './working-tree';

export function changesLost(loss: ChangesLoss, selection: Selection, repository: Repository, stakes: Stakes): Stake {
  const { root, index } = repository;
  const changed = loss.deletes ? trackedIn(repository, selection) : stakes.changedOnDisk(repository, selection);
  if (!changed) return inDoubt(root, 'tooMany');
  const source = repository.tree(loss.source);
  const revisions = loss.source === undefined ? [] : uniq(['HEAD', loss.source]);
  const differing = uniq(revisions.flatMap((revision) => repository.differences(revision, selection)));
  const lost: (Stake | undefined)[] = [];
  for (const entries of [changed, differing.flatMap((name) => index?.entriesOf(name) ?? [])]) {
    for (const entry of entries) {
      if (!stakes.mayLookAt(join(root, entry.name))) return inDoubt(root, 'tooMany');
      lost.push((entry.isSubmodule ? submoduleLost : fileLost)(entry, loss, repository, stakes));
    }
  }
  // A file that git does not track now is overwritten if the source has one of that name.
  const arriving = loss.deletes ? [] : differing.filter((name) => !index?.has(name) && source.file(name));
  lost.push(...arriving.map((name) => inTheWay(name, root, stakes)));
  // With nothing tracked, there is no telling whether this is the repository that the command will meet.
  if (!index?.hasEntriesUnder('')) return inDoubt(root, 'noCommit');
  if (loss.source !== undefined && source.problem)
    lost.push(inDoubt(root, source.problem === 'noGit' ? 'noGit' : 'unknown'));
  const all = mergeStakes(lost.filter((stake) => stake !== undefined));
  return { ...all, work: all.work.sort() };
}

/** Giving up a merge is meant to undo it, so only what somebody else has done since is at stake. */
export function resolutionsLost(loss: ChangesLoss, stakes: Stakes): Stake {
  const repository = loss.folder === undefined ? undefined : stakes.repositories.around(loss.folder);
  if (!repository?.index || repository.mergedAt() === undefined) return emptyStake();
  const { root, index } = repository;
  const { work, doubt } = changesLost(loss, selectionOf([], root, root), repository, stakes);
  const tookPart = (name: string): boolean =>
    index.entriesOf(name).some(({ stage, object }) => stage > 0 || repository.tree().file(name)?.object !== object);
  // Before git 2.34, nothing records what a merge wrote.
  if (doubt || repository.tree('AUTO_MERGE').problem) return emptyStake();
  return { ...emptyStake(), work: work.filter((path) => loss.aborts === 'all' || tookPart(repository.nameOf(path))) };
}

/** `git stash` resets the files that git assumes to be unchanged, without having saved them. */
export function lostByStash(folder: string | undefined, stakes: Stakes): Stake {
  const repository = folder === undefined ? undefined : stakes.repositories.around(folder);
  if (!repository?.index) return emptyStake();
  const overlooked = [...repository.index.assumedUnchanged()].flatMap(
    ({ name }) => inTheWay(name, repository.root, stakes) ?? [],
  );
  return { ...emptyStake(), work: mergeStakes(overlooked).work };
}

function fileLost(staged: IndexEntry, loss: ChangesLoss, repository: Repository, stakes: Stakes): Stake | undefined {
  const path = join(repository.root, staged.name);
  const { entry } = stakes.disk.locate(path, false);
  const file = entry && stakes.disk.metadataOf(entry);
  const losesStaged =
    loss.source !== undefined && staged.stage === 0 && repository.tree().file(staged.name)?.object !== staged.object;
  if (file && staged.describes(file, stakes.trustsIndex(repository)) && !losesStaged && !loss.deletes) return undefined;
  const stake = inTheWay(staged.name, repository.root, stakes);
  if (!stake) return losesStaged ? { ...emptyStake(), work: [path] } : undefined;
  // A merge's own result is no change of anybody's.
  return loss.deletes ? stake : { ...stake, committed: [] };
}

function submoduleLost({ name }: IndexEntry, loss: ChangesLoss, outer: Repository, stakes: Stakes): Stake | undefined {
  const folder = join(outer.root, name);
  const inner = stakes.repositories.around(folder);
  const enters = loss.entersSubmodules || loss.deletes || outer.isSwitchedOn('submodule.recurse');
  if (!enters || inner?.root !== folder) return undefined;
  if (loss.deletes) return inTheWay(name, outer.root, stakes);
  return changesLost({ ...loss, source: 'HEAD' }, selectionOf([], folder, folder), inner, stakes);
}

/** What git removes to write a file: what has its name, or a file that has the name of a folder above it. */
function inTheWay(name: string, root: string, stakes: Stakes): Stake | undefined {
  const wanted = join(root, name);
  for (let path = wanted; path.length > root.length; path = parentOf(path)) {
    const { entry } = stakes.disk.locate(path, false);
    if (entry) return path === wanted || entry.type !== 'directory' ? stakes.of(entry, path) : undefined;
  }
  return undefined;
}

/** `checkedOut` are the revisions whose ignore files may have replaced the present ones by then. */
export function untrackedLost(
  loss: UntrackedLoss,
  selection: Selection,
  repository: Repository,
  stakes: Stakes,
  checkedOut: readonly string[] = [],
): Stake {
  const { root, index } = repository;
  const untracked = stakes.untracked(repository, selection);
  if (!untracked) return inDoubt(root, 'tooMany');
  const hasUnknownExclude = !loss.excludes.every((pattern) => isKnown(literal(pattern)));
  const excludes = matcherFor([{ folder: '', text: loss.excludes.join('\n') }], false);
  const goes = (name: string, isIgnored: boolean): boolean => {
    const { ignored, unignored } = excludes.test(name);
    const counts = ignored || (isIgnored && !unignored && loss.ignored !== 'also');
    return hasUnknownExclude || counts === (loss.ignored === 'only');
  };
  const lost = untracked.flatMap(({ path, entry, isIgnored }) => {
    const isFolder = entry.type === 'directory';
    const name = repository.nameOf(path);
    const isUncovered = (revision: string): boolean =>
      !repository.isIgnored(path, isFolder, revision) && !repository.tree(revision).problem;
    const staysIgnored = isIgnored && !(loss.ignored === 'kept' && checkedOut.some(isUncovered));
    if (!goes(isFolder ? `${name}/` : name, staysIgnored)) return [];
    if (isFolder && !isIgnored && !loss.entersRepositories) return [];
    const parent = parentOf(path);
    const isInUntrackedFolder = parent !== loss.folder && !index?.hasEntriesUnder(repository.nameOf(parent));
    if (!loss.entersFolders && loss.ignored !== 'only' && (isFolder || isInUntrackedFolder)) return [];
    const stake = stakes.of(entry, path);
    const isSpared = (file: string): boolean => loss.ignored === 'also' && !goes(repository.nameOf(file), true);
    return { ...stake, work: stake.work.filter((file) => !isSpared(file)) };
  });
  return mergeStakes(lost);
}

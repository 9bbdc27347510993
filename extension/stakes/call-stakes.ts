// What one effect of a call would lose, given what the call has done before it.
import { partition, sumBy, uniq } from 'es-toolkit';
import { baseName, join } from '../common/paths';
import type { Analysis } from '../effects/core/call';
import type { Effect, FileEffect, HazardEffect, ImpliedOverwriteEffect } from '../effects/core/effect';
import type { BranchLoss, ChangesLoss, GitStep, UntrackedLoss } from '../effects/core/git-change';
import { isKnown, literal } from '../effects/core/value';
import { memoize } from '../common/memoize';
import { changesLost, resolutionsLost, untrackedLost } from './discards';
import { isAtOrUnder, selectionOf } from './git/pathspecs';
import type { Repository } from './git/repository';
import { savedBefore } from './saved-changes';
import { emptyStake, inDoubt, mergeStakes, type Stake } from './stake';
import { MAX_FILES, type Stakes } from './stakes';

const MOST_COMMITS = 100;

export interface Call {
  analysis: Analysis;
  stakes: Stakes;
}

/** What goes when a file effect overwrites or deletes its target. */
export function stakeOfFile(effect: FileEffect, { analysis, stakes }: Call): Stake {
  const { entry, path, onlyTracked } = effect;
  if (!entry) return emptyStake();
  const repository = stakes.repositories.holding(path);
  if (!repository?.index) return stakes.of(entry, path);
  // If the call's folders together hold more files than the limit, looking at some of them would be wasted.
  if (trackedInFolder(effect, stakes) > 0 && deletedInFolders(stakes)(analysis) > MAX_FILES)
    return inDoubt(path, 'tooMany');
  const steps = stepsBefore(effect, analysis);
  const { unsaved, saved } = splitBySaving(stakes.of(entry, path), effect, repository, { analysis, stakes });
  const stake = { ...unsaved, committed: [...unsaved.committed, ...saved] };
  if (stake.committed.length > 0 && revivesChanges(steps, repository))
    return { ...stake, committed: [], work: [...stake.work, ...stake.committed], doubt: 'unknown' };
  if (!onlyTracked || stake.doubt || has(steps, 'stage')) return stake;
  const isTracked = (file: string): boolean =>
    stakes.repositories.holding(file) !== repository || repository.isTracked(file);
  return { ...stake, work: stake.work.filter(isTracked), generated: [] };
}

function trackedInFolder(effect: Effect, { repositories }: Stakes): number {
  if (effect.kind !== 'file' || effect.operation !== 'delete' || effect.entry?.type !== 'directory') return 0;
  const repository = effect.entry.fresh ? undefined : repositories.holding(effect.path);
  return repository?.index?.countUnder(repository.nameOf(effect.path)) ?? 0;
}

const deletedInFolders = memoize((stakes: Stakes) =>
  memoize(({ effects }: Analysis) => sumBy(effects, (effect) => trackedInFolder(effect, stakes))),
);

/** What a git discard, or the deletion or reset of a branch, loses. Undefined for any other hazard. */
export function stakeOfHazard(effect: HazardEffect, call: Call): Stake | undefined {
  const { loss } = effect;
  const { analysis, stakes } = call;
  if (!loss) return undefined;
  if (loss.kind === 'changes' && loss.aborts) return resolutionsLost(loss, stakes);
  if (loss.folder === undefined) return inDoubt(analysis.call.workspace, 'unknown');
  const repository = stakes.repositories.around(loss.folder);
  if (!repository?.index) return inDoubt(loss.folder, repository ? 'noGit' : 'noRepository');
  if (loss.kind === 'branch') return commitsLost(loss, repository, stepsBefore(effect, analysis), analysis);
  if (loss.kind !== 'worktree') {
    const stake = filesLost(effect, { ...loss, folder: loss.folder }, repository, call);
    return splitBySaving(stake, effect, repository, call).unsaved;
  }
  const { entry, path } = stakes.disk.locate(loss.path);
  // Git also finds a worktree by the last part of its path.
  return entry ? stakes.of(entry, path) : inDoubt(path, 'unknown');
}

/** What is at stake where files that the command does not name may be replaced. Git's own folder is left alone. */
export function stakeOfImplied({ entry, path }: ImpliedOverwriteEffect, { stakes }: Call): Stake {
  const { work, doubt } = stakes.of(entry, path);
  return { ...emptyStake(), work: work.filter((file) => baseName(file) !== '.git'), doubt };
}

/** The branch that is checked out when an effect happens. It may have unknown pieces. */
export function branchAt(effect: Effect, repository: Repository | undefined, analysis: Analysis): string | undefined {
  return (
    stepsBefore(effect, analysis).findLast((step) => step.name === 'switch')?.branch ?? repository?.currentBranch()
  );
}

/** Whether a discard reaches all of the workspace, rather than files that it names. */
export function discardsWholeTree(effect: HazardEffect, { analysis, stakes }: Call): boolean {
  const { loss } = effect;
  if (loss?.folder === undefined || !('pathspecs' in loss)) return false;
  const isListed = loss.pathspecs.length > 0 && loss.pathspecs.every((it) => !isKnown(literal(it)));
  if (isListed && earlier(effect, analysis).some(picksNames)) return false;
  const repository = stakes.repositories.around(loss.folder);
  if (!repository) return false;
  const { workspace } = analysis.call;
  const top = isAtOrUnder(workspace, repository.root) ? workspace : repository.root;
  return selectionOf(loss.pathspecs, loss.folder, repository.root).selects(repository.nameOf(join(top, '\u0001')));
}

/** Whether a program prints only some names, as in `git diff --name-only | grep _test | xargs git checkout --`. */
function picksNames(effect: Effect): boolean {
  if (effect.kind !== 'run') return false;
  const [program = '', command = '', ...rest] = effect.words;
  if (program !== 'git') return /^([ef]?grep|rg|head)$/.test(program);
  return /^(diff|ls-files|grep)$/.test(command) && rest.some((word) => !/^(-.*|\.\/?|HEAD)$/.test(word));
}

/** Takes out the files that the call has committed or stashed by the time of the effect. */
function splitBySaving(
  stake: Stake,
  effect: Effect,
  repository: Repository,
  { analysis, stakes }: Call,
): { unsaved: Stake; saved: string[] } {
  const mayBeSaved = !stake.doubt && stepsOf(analysis).length > 0;
  const isSaved = mayBeSaved ? savedBefore(effect, earlier(effect, analysis), repository, stakes) : undefined;
  if (!isSaved) return { unsaved: stake, saved: [] };
  const [savedWork, work] = partition(stake.work, isSaved);
  const [savedOwn, session] = partition(stake.session, isSaved);
  return { unsaved: { ...stake, work, session }, saved: [...savedWork, ...savedOwn] };
}

function filesLost(
  effect: HazardEffect,
  loss: (ChangesLoss | UntrackedLoss) & { folder: string },
  repository: Repository,
  { analysis, stakes }: Call,
): Stake {
  const { root } = repository;
  const steps = stepsBefore(effect, analysis);
  if (revivesChanges(steps, repository)) return inDoubt(root, 'unknown');
  const selection = selectionOf(loss.pathspecs, loss.folder, root);
  const fileChanges = earlier(effect, analysis).filter((it) => it.kind === 'file');
  // Git's records describe the disk before the call, so what the call has moved since is judged where it came from.
  const moved = fileChanges.flatMap(({ operation, entry, path, destination = '' }) => {
    const name = repository.nameOf(destination);
    const isReached =
      selection.selects(name) ||
      (entry?.type === 'directory' && selection.starts.some((it) => isAtOrUnder(it, name) || isAtOrUnder(name, it)));
    return operation === 'move' && entry && isAtOrUnder(destination, root) && isReached
      ? { ...stakes.of(entry, path), committed: [] }
      : [];
  });
  const changesIgnoreRules = fileChanges.some(
    ({ path }) => baseName(path) === '.gitignore' || path.endsWith('/info/exclude'),
  );
  const everything = { excludes: [], entersFolders: true, entersRepositories: false };
  if (loss.kind === 'changes') {
    // What the call has staged is tracked by now, and what it has unstaged is in the working tree only.
    const reaches = steps.flatMap((step) => (step.name === 'stage' && step.reach !== 'tracked' ? step.reach : []));
    const asUntracked = {
      ...loss,
      ...everything,
      kind: 'untracked',
      ignored: reaches.includes('ignored') ? 'also' : 'kept',
    } as const;
    const added =
      loss.source !== undefined && reaches.length > 0
        ? [untrackedLost(asUntracked, selection, repository, stakes)]
        : [];
    const source = loss.source ?? (has(steps, 'unstage') ? 'HEAD' : undefined);
    return mergeStakes([changesLost({ ...loss, source }, selection, repository, stakes), ...added, ...moved]);
  }
  const cleaned = untrackedLost(
    changesIgnoreRules ? { ...loss, ignored: 'also' } : loss,
    selection,
    repository,
    stakes,
    checkedOutBy(earlier(effect, analysis), repository, stakes),
  );
  // Files that the call took out of the index are untracked by now.
  const unstaged = has(steps, 'unstage')
    ? [changesLost({ ...loss, kind: 'changes', source: 'HEAD' }, selection, repository, stakes)]
    : [];
  return mergeStakes([cleaned, ...unstaged, ...moved]);
}

/** The revisions from which these effects may put files into the working tree, ignore files among them. */
function checkedOutBy(effects: readonly Effect[], repository: Repository, { repositories }: Stakes): string[] {
  const isHere = (folder?: string): boolean => folder !== undefined && repositories.around(folder) === repository;
  const revisions = effects.flatMap((effect) => {
    const { loss } = effect.kind === 'hazard' ? effect : {};
    if (loss?.kind === 'changes' && isHere(loss.folder)) {
      const { selects } = selectionOf(loss.pathspecs, loss.folder ?? '', repository.root);
      return selects('.gitignore') ? (loss.source ?? 'HEAD') : [];
    }
    if (effect.kind !== 'git' || !isHere(effect.step.folder)) return [];
    const { step } = effect;
    return step.name === 'stash' ? 'HEAD' : step.name === 'switch' && !step.isNew ? step.branch : [];
  });
  // After a commit, HEAD holds the ignore files as they are now.
  const commits = effects.some((it) => it.kind === 'git' && it.step.name === 'commit');
  return uniq(revisions).filter((revision) => revision !== 'HEAD' || !commits);
}

function commitsLost(
  { ref: named, to }: BranchLoss,
  repository: Repository,
  steps: GitStep[],
  analysis: Analysis,
): Stake {
  const doubt = (why: Stake['doubt']): Stake => ({ ...emptyStake(), commits: [], doubt: why });
  const switched = steps.findLast((step) => step.name === 'switch')?.branch;
  const branch = switched ?? repository.currentBranch();
  const ref = named === 'HEAD' && branch !== undefined ? `refs/heads/${branch}` : named;
  const kept = switched === undefined ? to : to?.replace(/^(HEAD|@)(?=$|[~^])/, () => switched);
  if (has(steps, 'commit') || ![ref, kept ?? ''].every((it) => isKnown(literal(it)))) return doubt('unknown');
  const replayed = repository.replayed?.commits ?? new Map<string, string[]>();
  const elsewhere = [...replayed].flatMap(([other, commits]) => (other === ref ? [] : commits));
  const unshared = replayed.get(ref)?.filter((commit) => !elsewhere.includes(commit)) ?? [];
  if (unshared.length > 0) return { ...emptyStake(), commits: unshared };
  if (ref.startsWith('refs/heads/')) {
    const refs = repository.refs();
    if (!refs) return doubt('noGit');
    // Naming the first branch, as `git branch -M main` does, is the one thing that is expected before any commit.
    if (refs.size === 0 && to !== 'HEAD') return doubt('noCommit');
    if (!refs.has(ref)) return emptyStake();
  }
  const others = analysis.effects.flatMap((it) =>
    it.kind === 'hazard' && it.loss?.kind === 'branch' ? it.loss.ref : [],
  );
  const commits = repository.commitsOnlyOn(ref, [ref, ...others], kept, MOST_COMMITS);
  return commits === undefined ? doubt('unknown') : commits.length > 0 ? { ...emptyStake(), commits } : emptyStake();
}

/** Whether files that are committed before the call may hold uncommitted work after these steps. */
function revivesChanges(steps: readonly GitStep[], repository: Repository): boolean {
  return has(steps, 'rewind') || (has(steps, 'unstash') && repository.refs()?.has('refs/stash') !== false);
}

function has(steps: readonly GitStep[], name: GitStep['name']): boolean {
  return steps.some((step) => step.name === name);
}

function earlier(effect: Effect, { effects }: Analysis): readonly Effect[] {
  return effects.slice(0, effects.indexOf(effect));
}

function stepsBefore(effect: Effect, analysis: Analysis): GitStep[] {
  const steps = stepsOf(analysis);
  const position = steps.length > 0 ? analysis.effects.indexOf(effect) : 0;
  return steps.filter(([index]) => index < position).map(([, step]) => step);
}

const stepsOf = memoize(({ effects }: Analysis) =>
  effects.flatMap((effect, index) => (effect.kind === 'git' ? [[index, effect.step] as const] : [])),
);

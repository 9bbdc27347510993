import type { Environment } from '../../common/environment';
import { join } from '../../common/paths';
import type { Analysis } from '../../effects/core/call';
import type { Effect } from '../../effects/core/effect';
import type { GitLoss, GitStep, ReplayedRecords, StageStep } from '../../effects/core/git-change';
import { EMPTY_MEMORY } from '../../effects/core/memory';
import { stampOf } from '../../effects/disk/ownership';
import { untrackedLost } from '../../stakes/discards';
import { type Selection, selectionOf } from '../../stakes/git/pathspecs';
import { Repositories } from '../../stakes/git/repositories';
import type { Repository } from '../../stakes/git/repository';
import type { CommitFiles } from '../../stakes/git/tree';
import { STAKE_KINDS } from '../../stakes/stake';
import { Stakes } from '../../stakes/stakes';
import { trackedIn, untrackedIn } from '../../stakes/working-tree';
import type { OverlayFileSystem } from './overlay';

/** A repository as one git command finds it. */
interface Scene {
  repository: Repository;
  records: ReplayedRecords;
  stakes: Stakes;
  selection: Selection;
  /** Whether the call goes on to change the file. The overlay holds that change already. */
  changesLater(name: string): boolean;
}

/** Does to the overlay, and to the records that it keeps for git, what the git commands of a call would. */
export class ReplayedGit {
  /** For each repository's stashes, what puts their files back. */
  private readonly stashes = new Map<string, (() => void)[][]>();
  private lastId = 0;

  constructor(
    private readonly overlay: OverlayFileSystem,
    private readonly environment: Environment,
  ) {}

  async apply({ effects }: Analysis): Promise<void> {
    for (const [position, effect] of effects.entries()) {
      const change = effect.kind === 'git' ? effect.step : effect.kind === 'hazard' ? effect.loss : undefined;
      if (change?.folder === undefined) continue;
      const repositories = new Repositories(this.overlay, this.environment);
      const repository = repositories.around(change.folder);
      if (!repository?.index) continue;
      const later = new Set(effects.slice(position).flatMap(changedPath));
      const scene: Scene = {
        repository,
        records: this.overlay.recordsFor(repository.root),
        stakes: new Stakes(repositories, EMPTY_MEMORY, this.overlay, this.environment.platform),
        selection: selectionOf(('pathspecs' in change && change.pathspecs) || [], change.folder, repository.root),
        changesLater: (name) => later.has(join(repository.root, name)),
      };
      (await repositories.gather(() => this.plan(change, scene)))?.();
    }
  }

  /** Only looks, because it runs again once git has answered. What it returns makes the change. */
  private plan(change: GitStep | GitLoss, scene: Scene): (() => void) | undefined {
    if ('kind' in change) return this.planLoss(change, scene);
    const { repository, records, selection } = scene;
    const branch = repository.currentBranch();
    const commits = records.commits.get(`refs/heads/${branch}`) ?? [];
    switch (change.name) {
      case 'stage': {
        const names = [...changedFiles(scene), ...untrackedFiles(scene, change.reach)];
        return () => names.forEach((name) => this.stage(name, `replayed-${++this.lastId}`, scene));
      }
      case 'commit':
        return () => {
          const taken = [...records.staged].filter(([name]) => selection.selects(name));
          records.committed = new Map([...(records.committed ?? []), ...taken]);
          records.commits.set(`refs/heads/${branch}`, [`replayed-${++this.lastId}`, ...commits]);
        };
      case 'unstage':
        return planUnstaging(repository.tree(), scene);
      case 'rewind': {
        // Where the replay has made commits, it goes back to the last real one.
        const head = records.committed ? (records.head ?? 'HEAD') : change.to;
        const unstage =
          change.keepsIndex || head === undefined ? undefined : planUnstaging(repository.realTree(head), scene);
        return () => {
          Object.assign(records, { committed: undefined, head });
          records.commits.delete(`refs/heads/${branch}`);
          unstage?.();
        };
      }
      case 'switch': {
        const next = change.branch === '@{-1}' ? records.previousBranch : change.branch;
        return () => {
          Object.assign(records, { branch: next, previousBranch: branch });
          if (change.isNew) records.commits.set(`refs/heads/${next}`, commits);
        };
      }
      case 'share':
        return () => records.commits.clear();
      case 'stash':
        return change.reach && this.planStash(change.reach, scene);
      case 'unstash': {
        const stashes = this.stashes.get(repository.root) ?? [];
        return () => (change.keepsStash ? stashes.at(-1) : stashes.pop())?.forEach((putBack) => putBack());
      }
    }
  }

  private planLoss(loss: GitLoss, scene: Scene): (() => void) | undefined {
    const { repository, records, selection, stakes } = scene;
    if (loss.kind === 'branch') {
      const ref = loss.ref === 'HEAD' ? `refs/heads/${repository.currentBranch()}` : loss.ref;
      return () => records.commits.delete(ref);
    }
    if (loss.kind === 'changes') return loss.aborts || loss.deletes ? undefined : this.planCheckout(loss.source, scene);
    if (loss.kind !== 'untracked') return undefined;
    const stake = untrackedLost(loss, selection, repository, stakes);
    const names = stake.doubt ? [] : STAKE_KINDS.flatMap((kind) => stake[kind]).map((it) => repository.nameOf(it));
    return () => this.remove(names, scene);
  }

  /** Without a source, the files come from the index. Any source is taken for the last commit. */
  private planCheckout(source: string | undefined, scene: Scene): () => void {
    const { repository, records, selection, changesLater } = scene;
    const changed = new Set(changedFiles(scene));
    const files = [...trackedIn(repository, selection)].flatMap(({ name, object: staged, isSubmodule }) => {
      const object = source === undefined ? staged : repository.tree().file(name)?.object;
      return !isSubmodule && (changed.has(name) || object !== staged) ? { name, object } : [];
    });
    return () => {
      for (const { name, object } of files) {
        const path = join(repository.root, name);
        if (object === undefined) {
          this.remove([name], scene);
          records.staged.set(name, undefined);
          continue;
        }
        const real = repository.realIndex?.entriesOf(name).find((entry) => entry.object === object);
        if (!changesLater(name)) this.overlay.checkOut(path, (file) => real?.describes(file) === true);
        this.stage(name, object, scene);
      }
    };
  }

  private planStash(reach: StageStep['reach'], scene: Scene): () => void {
    const { root } = scene.repository;
    const untracked = untrackedFiles(scene, reach);
    const checkOut = this.planCheckout('HEAD', scene);
    const staged = [...trackedIn(scene.repository, scene.selection)]
      .filter(({ name, object }) => scene.repository.tree().file(name)?.object !== object)
      .map(({ name }) => name);
    const names = [...changedFiles(scene), ...staged, ...untracked].filter((name) => !scene.changesLater(name));
    return () => {
      const saved = names.map((name) => this.overlay.save(join(root, name)));
      if (saved.length > 0) this.stashes.set(root, [...(this.stashes.get(root) ?? []), saved]);
      checkOut();
      this.remove(untracked, scene);
    };
  }

  private stage(name: string, object: string, { repository, records, changesLater }: Scene): void {
    const file = this.overlay.lstat(join(repository.root, name));
    records.staged.set(name, changesLater(name) ? { object } : file && { object, stamp: stampOf(file) });
  }

  private remove(names: readonly string[], { repository, changesLater }: Scene): void {
    for (const name of names) if (!changesLater(name)) this.overlay.remove(join(repository.root, name));
  }
}

function changedPath(effect: Effect): string[] {
  if (effect.kind !== 'file' || !/create|overwrite|edit|delete|move/.test(effect.operation)) return [];
  return effect.destination === undefined ? [effect.path] : [effect.path, effect.destination];
}

/** The selected files that are not as the index has them. */
function changedFiles({ repository, selection, stakes }: Scene): string[] {
  return [...trackedIn(repository, selection)].flatMap(({ name, isSubmodule, describes }) => {
    const { entry } = stakes.disk.locate(join(repository.root, name), false);
    const file = entry && stakes.disk.metadataOf(entry);
    return isSubmodule || (file && describes(file)) ? [] : name;
  });
}

function untrackedFiles({ repository, selection, stakes }: Scene, reach: StageStep['reach']): string[] {
  const found = reach === 'tracked' ? [] : (untrackedIn(repository, selection, stakes.disk) ?? []);
  return found
    .filter(({ entry, isIgnored }) => entry.type !== 'directory' && (!isIgnored || reach === 'ignored'))
    .map(({ path }) => repository.nameOf(path));
}

/** Makes the index agree with a commit. */
function planUnstaging(tree: CommitFiles, { repository, records, selection }: Scene): () => void {
  const changes = [...trackedIn(repository, selection)].flatMap(({ name, object: staged }) => {
    const object = tree.file(name)?.object;
    return object === staged ? [] : { name, object };
  });
  return () => changes.forEach(({ name, object }) => records.staged.set(name, object ? { object } : undefined));
}

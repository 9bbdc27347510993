import { isInProjectScript } from '../../effects/core/cause';
import type { HazardEffect } from '../../effects/core/effect';
import type { GitLoss } from '../../effects/core/git-change';
import { isKnown, literal } from '../../effects/core/value';
import { gitHazards } from '../../effects/programs/services/git/hazards';
import { lostByStash } from '../../stakes/discards';
import { discardsWholeTree, stakeOfHazard } from '../../stakes/call-stakes';
import { workLostByScript } from '../../stakes/in-scripts';
import { isRecoverable, type Stake, STAKE_KINDS } from '../../stakes/stake';
import type { Objection } from '../finding';
import type { RuleContext } from '../rule';
import { exemptsRecoverable, lossOf } from './losses';

/** The objection to a git discard, or to the deletion or reset of a branch. There is none if nothing would be lost. */
export function onGitLoss(effect: HazardEffect, context: RuleContext): Objection | undefined {
  const { hazard, loss } = effect;
  if (loss && isInScratch(loss, context)) return undefined;
  const stake = stakeThatCounts(effect, context);
  if (!stake || (!stake.commits && STAKE_KINDS.every((kind) => stake[kind].length === 0))) return undefined;
  const asks = {
    id: hazard.id,
    decision: 'approve',
    summary: summaryOf(effect),
    definite: true,
    urgent: !isRecoverable(stake),
  } as const;
  if (stake.commits) {
    const advice = 'These commits are on no other branch. Ask the user how to go on.';
    const key = JSON.stringify([loss, stake.commits]);
    const isSeen = stake.commits.length > 0;
    const label = { en: 'dropping these commits', zh: '丢弃这些提交' };
    return { ...asks, stake, advice, key, scope: isSeen ? { key, label } : undefined };
  }
  if (isRecoverable(stake) && stake.session.length > 0 && discardsWholeTree(effect, context)) {
    const label = { en: "discarding all of this session's changes", zh: '丢弃本会话的全部改动' };
    const advice = 'Name the files whose changes you mean to discard.';
    return { ...asks, stake, advice, scope: { key: `session-changes:${hazard.id}`, label } };
  }
  return isRecoverable(stake) && exemptsRecoverable(context)
    ? undefined
    : { ...asks, ...lossOf(stake, loss?.kind === 'changes' ? 'discard' : 'delete', context) };
}

export function onStash(folder: string | undefined, context: RuleContext): Objection | undefined {
  const { id } = gitHazards.discardChanges;
  const stake = context.policy.rules.irreversible.disable.includes(id)
    ? undefined
    : lostByStash(folder, context.stakes);
  if (!stake || isRecoverable(stake)) return undefined;
  const summary = {
    en: 'Discards changes that git stash does not save, because their files are marked assume-unchanged',
    zh: '丢弃 git stash 不会保存的改动，因为这些文件被标记为 assume-unchanged',
  };
  return { id, decision: 'approve', urgent: true, definite: true, summary, ...lossOf(stake, 'discard', context) };
}

/** Commands may do as they like in the temp folder, but a worktree there shares its branches with the project. */
function isInScratch(loss: GitLoss, { places, stakes }: RuleContext): boolean {
  if (loss.kind === 'worktree') return places.isScratch(loss.path);
  if (loss.folder === undefined) return false;
  const repository = stakes.repositories.around(loss.folder);
  return places.isScratch((loss.kind === 'branch' ? repository?.gitFolder : repository?.root) ?? loss.folder);
}

function stakeThatCounts(effect: HazardEffect, context: RuleContext): Stake | undefined {
  const { loss } = effect;
  if (!isInProjectScript(effect)) return stakeOfHazard(effect, context);
  const names = loss && 'pathspecs' in loss ? loss.pathspecs : loss?.kind === 'branch' ? [loss.ref] : [];
  const stake =
    loss?.folder !== undefined && names.every((it) => isKnown(literal(it))) && stakeOfHazard(effect, context);
  if (!stake) return undefined;
  const session = discardsWholeTree(effect, context) ? stake.session : [];
  return { ...workLostByScript(stake, context.stakes, context.isSensitive), session };
}

function summaryOf({ hazard, loss }: HazardEffect): Objection['summary'] {
  if (loss?.kind === 'changes' && loss.deletes)
    return { en: 'Deletes files that git tracks', zh: '删除 git 跟踪的文件' };
  if (loss?.kind !== 'branch' || !isKnown(literal(loss.ref))) return hazard.summary;
  const name = loss.ref.replace(/^refs\/heads\//, '');
  if (name === 'HEAD') return { en: 'Resets the current branch', zh: '重置当前分支' };
  return loss.to === undefined
    ? { en: `Deletes the branch ${name}`, zh: `删除分支 ${name}` }
    : { en: `Resets the branch ${name}`, zh: `重置分支 ${name}` };
}

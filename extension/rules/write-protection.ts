import { globTest } from '../common/globs';
import { memoize } from '../common/memoize';
import { baseName, parentOf } from '../common/paths';
import { ownerOf } from '../effects/disk/ownership';
import type { FileEffect, ImpliedOverwriteEffect } from '../effects/core/effect';
import { stakeOfFile, stakeOfImplied } from '../stakes/call-stakes';
import { isInProjectScript } from '../effects/core/cause';
import { workLostByScript } from '../stakes/in-scripts';
import { looksLikeOutput } from '../stakes/output';
import { isRecoverable } from '../stakes/stake';
import { exemptsRecoverable, lossOf } from './support/losses';
import type { Objection } from './finding';
import { covers } from './support/globs';
import { changesFile, folderScope, type Rule, type RuleContext } from './rule';
import { describeFileEffect } from './support/wording';

const GIT_CONTROL_FILE =
  /\/\.git\/((modules|worktrees)\/.+\/)?(hooks(\/.*)?|config(\.worktree)?)$|\/\.gitconfig$|\/\.config\/git\/config$/i;

const CHANGING = { en: 'creating and editing files', zh: '创建和修改文件' };
const RECOVERABLE_CHANGES = { en: 'overwriting and deleting what can be brought back', zh: '覆盖和删除可恢复的文件' };

type KindOfLoss = 'overwrite' | 'delete' | 'delete-folder';

const disposableTest = memoize((globs: string[]) => globTest(globs, { nocase: false }));

export const writeProtection: Rule = {
  descriptor: {
    name: 'writeProtection',
    inProjectScripts: 'definite',
    title: { en: 'Write protection', zh: '写保护' },
    description: { en: 'Overwriting or deleting existing files', zh: '覆盖或删除已有文件' },
    fromLevel: 'standard',
    grantable: true,
  },
  checks: {
    impliedOverwrite: onImpliedOverwrite,
    file(effect, context) {
      if (!changesFile(effect)) return undefined;
      const { operation, path, type } = effect;
      if (type === 'unknown' || type === 'device' || (type === 'missing' && operation !== 'create')) return undefined;
      if (isUnprotected(path, context)) return undefined;
      if (writesGitControlFile(effect)) return onGitControlFile(effect, context);
      if (isDisposable(path, type === 'directory', context)) return undefined;
      return isInProjectScript(effect) ? onChangeByScript(effect, context) : onChange(effect, context);
    },
  },
};

/** What was moved into the temp folder earlier in the call has been asked about as a move. */
function isUnprotected(path: string, { places }: RuleContext): boolean {
  return places.isScratch(path) || places.isAgentOwn(path);
}

function onChange(effect: FileEffect, context: RuleContext): Objection | undefined {
  const { policy, level, analysis, memory } = context;
  const { operation, path, entry } = effect;
  const settings = policy.rules.writeProtection;
  const loss = kindOfLoss(effect, context);
  const asksForLoss = asksFor(loss, context);
  const asksForChange = level === 'strict' || (settings.requireApprovalForEdit && operation === 'edit');
  if (!asksForLoss && !asksForChange) return undefined;
  const owner = entry ? ownerOf(entry, analysis.disk, memory) : 'call';
  const exemptsOwn = settings.exemptSessionFiles || settings.exemptRecoverable;
  if (owner === 'session' ? exemptsOwn : owner === 'call' && level !== 'strict') return undefined;
  const asks = { decision: 'approve', summary: describeLoss(effect, context) } as const;
  if (!loss || !asksForLoss || owner === 'call') {
    const scope = folderScope('change', CHANGING, parentOf(path), context);
    const advice = 'Leave the file as it is, and ask the user how to go on.';
    return { ...asks, id: 'change', advice, scope, recoverable: owner === 'session' };
  }
  const stake = stakeOfFile(effect, context);
  if (isRecoverable(stake) && exemptsRecoverable(context)) return undefined;
  const shown = context.places.show(path);
  const isOutput = looksLikeOutput(baseName(path)) && stake.work.every((it) => context.places.within(it, path));
  if (loss === 'delete-folder' && stake.doubt?.startsWith('no') && isOutput) {
    // Where git cannot vouch for a folder of output, it is no cause for alarm, and its files differ each time.
    const scope = { key: `output:${path}`, label: { en: `deleting ${shown}`, zh: `删除 ${shown}` } };
    return { ...asks, id: loss, ...lossOf(stake, 'delete', context), scope };
  }
  const urgent = loss === 'delete-folder' && !isRecoverable(stake);
  const objection = { ...asks, id: loss, urgent, ...lossOf(stake, loss === 'overwrite' ? loss : 'delete', context) };
  // At strict, no grant or setting lifts the prompts for all folders at once.
  if (level !== 'strict' || owner === 'session' || !objection.recoverable) return objection;
  return {
    ...objection,
    recoverable: false,
    scope: folderScope('recoverable', RECOVERABLE_CHANGES, parentOf(path), context),
  };
}

/** In a project's own script, only a definite loss of work counts. */
function onChangeByScript(effect: FileEffect, context: RuleContext): Objection | undefined {
  const loss = kindOfLoss(effect, context);
  if (!loss || !asksFor(loss, context)) return undefined;
  const stake = workLostByScript(stakeOfFile(effect, context), context.stakes, context.isSensitive);
  if (isRecoverable(stake) || stake.doubt === 'noGit') return undefined;
  // Without a history, what the script wrote on its last run cannot be told from work.
  const hasNoHistory = stake.doubt === 'noRepository' || stake.doubt === 'noCommit';
  if (hasNoHistory && (loss === 'overwrite' || looksLikeOutput(context.places.show(effect.path)))) return undefined;
  const asks = { id: loss, decision: 'approve', summary: describeLoss(effect, context), definite: true } as const;
  return {
    ...asks,
    urgent: loss === 'delete-folder',
    ...lossOf(stake, loss === 'overwrite' ? loss : 'delete', context),
  };
}

function asksFor(loss: KindOfLoss | undefined, { policy }: RuleContext): boolean {
  const { requireApprovalForOverwrite, requireApprovalForDelete } = policy.rules.writeProtection;
  return loss === 'overwrite' ? requireApprovalForOverwrite : loss !== undefined && requireApprovalForDelete;
}

function onImpliedOverwrite(effect: ImpliedOverwriteEffect, context: RuleContext): Objection | undefined {
  const { path, entry } = effect;
  const isFolder = entry.type === 'directory';
  if (!context.policy.rules.writeProtection.requireApprovalForOverwrite) return undefined;
  if (isUnprotected(path, context) || isDisposable(path, isFolder, context)) return undefined;
  // In a project's own script, only what is sure to happen counts: an archive may well leave the work alone.
  const isInScript = isInProjectScript(effect);
  if (isInScript && isFolder) return undefined;
  const all = stakeOfImplied(effect, context);
  const stake = isInScript ? workLostByScript(all, context.stakes, context.isSensitive) : all;
  if (isRecoverable(stake)) return undefined;
  const shown = context.places.show(path);
  const summary = isFolder
    ? {
        en: `May overwrite any file in ${shown === '.' ? 'the workspace' : shown}`,
        zh: `可能覆盖${shown === '.' ? '工作区' : ` ${shown} `}中的任何文件`,
      }
    : { en: `May replace most or all of ${shown}`, zh: `可能替换 ${shown} 的大部分或全部内容` };
  const advice = `That place holds work that git could not bring back. Write to a new ${isFolder ? 'folder' : 'file'} instead.`;
  // A grant for what only might happen must not cover an overwrite that surely would.
  const loss = lossOf(stake, 'mayOverwrite', context);
  return { id: 'implied-overwrite', decision: 'approve', summary, ...loss, advice, definite: !stake.doubt };
}

/** How the operation loses data, if it does. A move loses it when it leads where nothing is protected. */
function kindOfLoss(effect: FileEffect, context: RuleContext): KindOfLoss | undefined {
  const { operation, type } = effect;
  if (operation === 'overwrite') return operation;
  if (operation !== 'delete' && (operation !== 'move' || staysProtected(effect, context))) return undefined;
  return type === 'directory' ? 'delete-folder' : 'delete';
}

function staysProtected(move: FileEffect, context: RuleContext): boolean {
  const { destination, type } = move;
  const { places, stakes } = context;
  const isFolder = type === 'directory';
  if (destination === undefined || !places.isWritable(destination) || isDisposable(destination, isFolder, context))
    return false;
  // Work that is moved among output would be taken for output from then on.
  const joinsOutput = looksLikeOutput(places.show(destination)) && stakes.isGenerated(destination, isFolder);
  return !joinsOutput || isRecoverable(stakeOfFile(move, context));
}

function describeLoss(effect: FileEffect, { places }: RuleContext): Objection['summary'] {
  const to =
    effect.operation === 'move' && effect.destination !== undefined ? places.show(effect.destination) : undefined;
  const remark = to === undefined ? undefined : { en: ` to ${to}`, zh: ` 到 ${to}` };
  return describeFileEffect(effect, places.show(effect.path), { remark });
}

function isDisposable(path: string, isFolder: boolean, { policy }: RuleContext): boolean {
  return covers(disposableTest(policy.rules.writeProtection.disposable), path, isFolder);
}

function writesGitControlFile({ operation, path, named, recursive }: FileEffect): boolean {
  // A folder that is copied or moved into place brings its own hooks and config.
  if (operation === 'create' && recursive && /\/\.git$/i.test(path)) return true;
  return ['create', 'overwrite', 'edit'].includes(operation) && [path, named].some((it) => GIT_CONTROL_FILE.test(it));
}

function onGitControlFile(effect: FileEffect, { places }: RuleContext): Objection {
  const shown = places.show(effect.path);
  const remark = { en: ', which decides what code git runs', zh: '，该文件决定 git 会运行哪些代码' };
  return {
    id: 'git-hook-or-config',
    decision: 'approve',
    urgent: true,
    summary: describeFileEffect(effect, shown, { remark }),
    advice: 'Show the user the change, and let them make it.',
    scope: { key: `git:${effect.path}`, label: { en: `writing ${shown}`, zh: `写入 ${shown}` } },
  };
}

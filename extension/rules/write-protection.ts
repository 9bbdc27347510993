import { memoize } from '../common/memoize';
import { parentOf } from '../common/paths';
import { ownerOf } from '../effects/disk/ownership';
import type { FileEffect } from '../effects/core/effect';
import type { Objection } from './finding';
import { covers, globTest } from './support/globs';
import { changesFile, folderScope, type Rule, type RuleContext } from './rule';
import { describeFileEffect } from './support/wording';

const GIT_CONTROL_FILE =
  /\/\.git\/((modules|worktrees)\/.+\/)?(hooks(\/.*)?|config(\.worktree)?)$|\/\.gitconfig$|\/\.config\/git\/config$/i;
const REBUILDABLE_FOLDER =
  /^(node_modules|build|dist|out|target|obj|coverage|htmlcov|vendor|\.?venv|__pycache__|.+\.egg-info|\.(next|nuxt|turbo|cache|parcel-cache|svelte-kit|gradle|tox|nox|eggs|(pytest|mypy|ruff)_cache))$/;

const DOING = {
  overwrite: { en: 'overwriting files', zh: '覆盖文件' },
  delete: { en: 'deleting files', zh: '删除文件' },
  'delete-folder': { en: 'deleting folders', zh: '删除文件夹' },
  change: { en: 'creating and editing files', zh: '创建和修改文件' },
};

const disposableTest = memoize((globs: string[]) => globTest(globs, { nocase: false }));

export const writeProtection: Rule = {
  descriptor: {
    name: 'writeProtection',
    title: { en: 'Write protection', zh: '写保护' },
    description: { en: 'Overwriting or deleting existing files', zh: '覆盖或删除已有文件' },
    fromLevel: 'standard',
    grantable: true,
  },
  check(effect, context) {
    const { policy, level, places } = context;
    const settings = policy.rules.writeProtection;
    if (effect.kind !== 'file' || !changesFile(effect)) return undefined;
    const { operation, path, type, entry } = effect;
    if (type === 'unknown' || type === 'device' || (type === 'missing' && operation !== 'create')) return undefined;
    // What was moved into the temp folder earlier in the call has been asked about as a move.
    if (places.isScratch(path) || places.isAgentOwn(path)) return undefined;
    if (writesGitControlFile(effect)) return onGitControlFile(effect, context);
    if (isDisposable(path, type === 'directory', context)) return undefined;
    const loss = lossOf(effect, context);
    const asksForLoss =
      loss === 'overwrite' ? settings.requireApprovalForOverwrite : loss && settings.requireApprovalForDelete;
    const asksForChange = level === 'strict' || (settings.requireApprovalForEdit && operation === 'edit');
    if (!asksForLoss && !asksForChange) return undefined;
    const owner = entry ? ownerOf(entry, context.analysis.disk, context.memory) : 'call';
    if (owner === 'session' ? settings.exemptSessionFiles : owner === 'call' && level !== 'strict') return undefined;
    const id = loss && asksForLoss && owner !== 'call' ? loss : 'change';
    const isRebuildable = places
      .show(path)
      .split('/')
      .some((name) => REBUILDABLE_FOLDER.test(name));
    return {
      id,
      decision: 'approve',
      urgent: id === 'delete-folder' && !isRebuildable && owner === 'user',
      summary: describeLoss(effect, context),
      advice: 'Leave the file as it is, and ask the user how to go on.',
      // A grant for build output must not reach the sources beside it.
      scope: folderScope(id, DOING[id], id === 'delete-folder' && isRebuildable ? path : parentOf(path), context),
      sessionFiles: owner === 'session',
    };
  },
};

/** How the operation loses data, if it does. A move loses it when it leads where nothing is protected. */
function lossOf(
  { operation, type, destination }: FileEffect,
  context: RuleContext,
): 'overwrite' | 'delete' | 'delete-folder' | undefined {
  if (operation === 'overwrite') return operation;
  const isFolder = type === 'directory';
  const isKept = (path: string | undefined): boolean =>
    path !== undefined && context.places.isWritable(path) && !isDisposable(path, isFolder, context);
  if (operation !== 'delete' && (operation !== 'move' || isKept(destination))) return undefined;
  return isFolder ? 'delete-folder' : 'delete';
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

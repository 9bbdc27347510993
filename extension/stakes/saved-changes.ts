// Files that an earlier `git commit` or `git stash` of the same call is sure to have saved.
import { baseName } from '../common/paths';
import type { PathTest } from '../common/globs';
import type { Effect, GitEffect, RunEffect } from '../effects/core/effect';
import type { StageStep } from '../effects/core/git-change';
import { isKnown, literal } from '../effects/core/value';
import { selectionOf } from './git/pathspecs';
import type { Repository } from './git/repository';
import type { Stakes } from './stakes';

/** The options of `add`, `commit` and `stash` that leave none of the selected changes out. */
const PLAIN_OPTION =
  /^(-[aAcCfmnqsuv]+|--(all|update|force|quiet|no-verify|no-edit|no-gpg-sign|amend|signoff|message(=.*)?|include-untracked|allow-empty)?)$/s;

/** The forms of `git stash` that git accepts, where a word that is no option or subcommand stands as `text`. */
const VALID_STASH =
  /^stash(( push)?( (-[qua]+|--(quiet|include-untracked|all|message=)|(-[qua]*m|--message) text))*| save( (-[qua]+|--(quiet|include-untracked|all)|text))*)$/;
const IN_GIT_FOLDER = /(^|\/)\.git(\/|$)/;
/** These change what a later `add`, `commit` or `stash` takes, and are no steps of their own. */
const CHANGES_RECORDS = /^(update-index|read-tree|sparse-checkout|config|init)$/;

/** A test for the files that git holds, as they were before the call, by the time of `effect`. */
export function savedBefore(
  effect: Effect,
  earlier: readonly Effect[],
  repository: Repository,
  stakes: Stakes,
): PathTest | undefined {
  const steps = earlier.filter((it) => it.kind === 'git');
  const sure = steps.filter((it) => it.precedes?.has(effect) && isPlain(it, repository, stakes));
  if (sure.length === 0 || earlier.some(changesSelection)) return undefined;
  const hasSucceeded = ({ precedes }: GitEffect): boolean => precedes?.get(effect) === 'succeeded';
  const reaching = ({ step }: GitEffect, reach: StageStep['reach']): PathTest => {
    const pathspecs = 'pathspecs' in step ? step.pathspecs : [];
    const { selects, isExact } = selectionOf(pathspecs, step.folder ?? '', repository.root);
    return (path) => isExact && selects(repository.nameOf(path)) && isTakenAt(reach, path, repository, stakes);
  };
  const tests = sure.flatMap((current, position): PathTest[] => {
    const { step } = current;
    if (step.name === 'stash' && step.reach) {
      const isSaved = hasSucceeded(current) || isSureToStash(current, earlier, repository, stakes);
      return isSaved ? [reaching(current, step.reach)] : [];
    }
    // A hook may refuse a commit, and a stash may have taken some of what was staged.
    if (step.name !== 'commit' || !hasSucceeded(current) || steps.some((it) => it.step.name === 'stash')) return [];
    const staged = sure
      .slice(0, position)
      .flatMap((it) => (it.step.name === 'stage' && hasSucceeded(it) ? reaching(it, it.step.reach) : []));
    const isCommitted = reaching(current, 'ignored');
    return [(path) => isCommitted(path) && (isAsStaged(path, repository, stakes) || staged.some((it) => it(path)))];
  });
  return (path) => stakes.repositories.holding(path) === repository && tests.some((saves) => saves(path));
}

function isPlain({ step, run }: GitEffect, repository: Repository, { repositories }: Stakes): boolean {
  const pathspecs = 'pathspecs' in step ? step.pathspecs : [];
  return (
    step.folder !== undefined &&
    repositories.around(step.folder) === repository &&
    pathspecs.every((it) => isKnown(literal(it)) && !/^:\(|[[\\]/.test(it)) &&
    run?.words.every((word, index, words) => isHarmless(word, words[index - 1] ?? '')) === true
  );
}

function isHarmless(word: string, before: string): boolean {
  if (before === '-c') return word.startsWith('user.');
  return /^-\w*m$|^--message$/.test(before) || (isKnown(literal(word)) && (word[0] !== '-' || PLAIN_OPTION.test(word)));
}

/** Whether a stash whose result nothing tests, as in `git stash; git checkout .`, has no cause to fail. */
function isSureToStash(
  stash: GitEffect,
  earlier: readonly Effect[],
  repository: Repository,
  { disk }: Stakes,
): boolean {
  const { run, step } = stash;
  const form = (run ? gitWords(run) : []).map((word, index) =>
    index === 0 || word[0] === '-' || (index === 1 && /^(push|save)$/.test(word)) ? word.replace(/=.*/s, '=') : 'text',
  );
  const mayChangeIndex = (it: Effect): boolean =>
    it.kind === 'run' && it !== run && !/^(|status|diff|log|show)$/.test(gitWords(it)[0] ?? '');
  const folder = step.folder ?? '';
  return (
    VALID_STASH.test(form.join(' ')) &&
    !earlier.slice(0, earlier.indexOf(stash)).some(mayChangeIndex) &&
    disk.locate(folder).entry?.type === 'directory' &&
    !IN_GIT_FOLDER.test(repository.nameOf(folder)) &&
    !disk.locate(`${repository.indexPath}.lock`).entry &&
    repository.realIndex?.canBeStashed === true &&
    // With this, git refuses a file whose line endings it could not give back.
    !repository.isSwitchedOn('core.safecrlf')
  );
}

/** A git command's words from its subcommand on. Any other program has none. */
function gitWords({ words }: RunEffect): readonly string[] {
  const start = words.findIndex(
    (word, index) => index > 0 && word[0] !== '-' && !/^-[cC]$/.test(words[index - 1] ?? ''),
  );
  return words[0] === 'git' && start > 0 ? words.slice(start) : [];
}

/** After these, git's records from before the call do not say which files a step takes. */
function changesSelection(effect: Effect): boolean {
  if (effect.kind === 'git') return /^(unstage|unstash|rewind)$/.test(effect.step.name);
  if (effect.kind === 'run') {
    const [command = '', ...rest] = gitWords(effect);
    return CHANGES_RECORDS.test(command) || (command === 'apply' && rest.includes('--cached'));
  }
  if (effect.kind !== 'file' || /^(read|copy|search|list)$/.test(effect.operation)) return false;
  return effect.operation === 'move' || baseName(effect.path) === '.gitignore' || effect.path.includes('/.git/');
}

function isTakenAt(reach: StageStep['reach'], path: string, repository: Repository, { disk }: Stakes): boolean {
  const { entry } = disk.locate(path, false);
  const file = entry && disk.metadataOf(entry);
  if (file?.type === 'directory' || IN_GIT_FOLDER.test(repository.nameOf(path))) return false;
  const [staged] = repository.index?.entriesOf(repository.nameOf(path)) ?? [];
  if (staged) return !file || staged.describes(file) || staged.isPlainlyChanged(file);
  return reach === 'ignored' || (reach === 'untracked' && !repository.isIgnored(path));
}

function isAsStaged(path: string, repository: Repository, { disk }: Stakes): boolean {
  const { entry } = disk.locate(path, false);
  const file = entry && disk.metadataOf(entry);
  return file !== undefined && repository.index?.entriesOf(repository.nameOf(path))[0]?.describes(file) === true;
}

// Files that an earlier `git commit` or `git stash` of the same call is sure to have saved.
import { baseName } from '../common/paths';
import type { Effect, GitEffect } from '../effects/core/effect';
import type { StageStep } from '../effects/core/git-change';
import { isKnown, literal } from '../effects/core/value';
import { selectionOf } from './git/pathspecs';
import type { Repository } from './git/repository';
import type { Stakes } from './stakes';

/** The options of `add`, `commit` and `stash` that leave none of the selected changes out. */
const PLAIN_OPTION =
  /^(-[aAcCfmnqsuv]+|--(all|update|force|quiet|no-verify|no-edit|no-gpg-sign|amend|signoff|message(=.*)?|include-untracked|allow-empty)?)$/s;

type PathTest = (path: string) => boolean;

/** A test for the files that git holds, as they were before the call, by the time of `effect`. */
export function savedBefore(
  effect: Effect,
  earlier: readonly Effect[],
  repository: Repository,
  stakes: Stakes,
): PathTest | undefined {
  const steps = earlier.filter((it) => it.kind === 'git');
  const sure = steps.filter((it) => it.precedes?.has(effect) && isPlain(it, repository, stakes));
  if (sure.length === 0 || earlier.some(blursSelection)) return undefined;
  const hasSucceeded = ({ precedes }: GitEffect): boolean => precedes?.get(effect) === 'succeeded';
  const reaching = ({ step }: GitEffect, reach: StageStep['reach']): PathTest => {
    const { selects } = selectionOf('pathspecs' in step ? step.pathspecs : [], step.folder ?? '', repository.root);
    return (path) => selects(repository.nameOf(path)) && isTakenAt(reach, path, repository, stakes);
  };
  const tests = sure.flatMap((current, position): PathTest[] => {
    const { step } = current;
    if (step.name === 'stash' && step.reach) {
      const isFirst = !earlier
        .slice(0, earlier.indexOf(current))
        .some((it) => it !== current.run && mayChangeIndex(it));
      const cannotFail = isFirst && step.pathspecs.length === 0 && repository.realIndex?.canBeStashed === true;
      return hasSucceeded(current) || cannotFail ? [reaching(current, step.reach)] : [];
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

function mayChangeIndex(effect: Effect): boolean {
  return effect.kind === 'run' && effect.words[0] === 'git' && !/^(status|diff|log|show)$/.test(effect.words[1] ?? '');
}

/** After these, git's records from before the call do not say which files a step takes. */
function blursSelection(effect: Effect): boolean {
  if (effect.kind === 'git') return /^(unstage|unstash|rewind)$/.test(effect.step.name);
  if (effect.kind === 'run') return effect.words[0] === 'git' && /^(update-index|config)$/.test(effect.words[1] ?? '');
  if (effect.kind !== 'file' || /^(read|copy|search|list)$/.test(effect.operation)) return false;
  return effect.operation === 'move' || baseName(effect.path) === '.gitignore' || effect.path.includes('/.git/');
}

function isTakenAt(reach: StageStep['reach'], path: string, repository: Repository, { disk }: Stakes): boolean {
  const { entry } = disk.locate(path, false);
  const file = entry && disk.metadataOf(entry);
  if (file?.type === 'directory' || /(^|\/)\.git(\/|$)/.test(repository.nameOf(path))) return false;
  const [staged] = repository.index?.entriesOf(repository.nameOf(path)) ?? [];
  if (staged) return !file || staged.describes(file) || staged.isPlainlyChanged(file);
  return reach === 'ignored' || (reach === 'untracked' && !repository.isIgnored(path));
}

function isAsStaged(path: string, repository: Repository, { disk }: Stakes): boolean {
  const { entry } = disk.locate(path, false);
  const file = entry && disk.metadataOf(entry);
  return file !== undefined && repository.index?.entriesOf(repository.nameOf(path))[0]?.describes(file) === true;
}

import { partition } from 'es-toolkit';
import { join } from '../../../../common/paths';
import type { Context } from '../../../core/context';
import type { ChangesLoss, GitLoss, OtherStep, StageStep } from '../../../core/git-change';
import type { Hazard } from '../../../core/hazard';
import { hasOrigin, isKnown, literal, UNKNOWN, unknown, type Value } from '../../../core/value';
import { ownerOf } from '../../../disk/ownership';
import { gitHazards } from './hazards';
import { exists, hasBranch, isPattern, topLevel } from './repository';

const ELSEWHERE = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE'];

/** Where a git command runs, unless variables or options point it at another repository. */
export function gitFolder({ cwd, state }: Context): string | undefined {
  return ELSEWHERE.some((name) => state.variables(name)?.text) ? undefined : cwd;
}

export function inOtherRepository(context: Context): Context {
  return context.withVariables(new Map([['GIT_DIR', unknown()]]));
}

export function textsOf(words: readonly Value[]): string[] {
  return words.map(({ text }) => text);
}

/** A revision as a command spells it, with `-` for the branch before. */
export function revisionOf(word: Value | undefined): string {
  return word === undefined ? 'HEAD' : word.text === '-' ? '@{-1}' : word.text;
}

/** `git clone` or `git init` with a folder. */
export function createRepository({ files, trace }: Context, folder: Value): void {
  files.create(folder, 'directory');
  const { path, entry } = files.locate(folder) ?? {};
  if (path !== undefined && entry?.fresh && entry.backing === undefined)
    trace.disk.place(join(path, '.git'), { type: 'directory', fresh: true });
}

/** A repository that the call itself has made holds nobody's work, unless the call has moved some into it. */
export function mayLose(context: Context, hazard: Hazard, loss: GitLoss): void {
  const top = loss.folder === undefined ? undefined : topLevel(context);
  const { disk, memory } = context.trace;
  const entry = top === undefined ? undefined : disk.locate(top).entry;
  if (!entry?.fresh || ownerOf(entry, disk, memory) !== 'call') context.hazard(hazard, loss);
}

export function discardChanges(
  context: Context,
  pathspecs: readonly Value[] = [],
  details: Pick<ChangesLoss, 'source' | 'deletes' | 'entersSubmodules' | 'aborts'> = {},
): void {
  const folder = gitFolder(context);
  mayLose(context, gitHazards.discardChanges, { kind: 'changes', folder, pathspecs: textsOf(pathspecs), ...details });
}

/** Whether applying the patch that a program pipes in takes changes back, as in `git diff -R | git apply`. */
export function undoesPipedPatch({ stdin }: Context, isReversed: boolean): boolean {
  if (isReversed) return hasOrigin(stdin, 'output');
  return stdin.origins.some((origin) => origin.kind === 'patch' && origin.isSwapped);
}

/** A patch that a program pipes in is taken back. What it undoes is gone, unless the patch shows git's own history. */
export function reversePipedPatch(context: Context): void {
  const patches = context.stdin.origins.filter((origin) => origin.kind === 'patch');
  if (patches.length === 0 || patches.some(({ folder }) => folder !== context.cwd))
    return discardChanges(context, [], { source: 'HEAD' });
  const isPathspec = (word: Value): boolean =>
    !isKnown(word) || word.text[0] === ':' || isPattern(word) || (exists(context, word) && !hasBranch(context, word));
  for (const { operands, commits } of patches) {
    const [paths, revisions] = partition(operands.map(literal), isPathspec);
    const isHistory = commits !== undefined || revisions.some(({ text }) => /[^./]\.\.[^/]/.test(text));
    if (!isHistory) discardChanges(context, paths, { source: 'HEAD' });
  }
}

/** A ref, by its full name or as `HEAD`, is deleted or moved to the revision `to`. */
export function dropRef(context: Context, ref: string, to?: string): void {
  mayLose(context, gitHazards.discardBranch, { kind: 'branch', folder: gitFolder(context), ref, to });
}

export function dropBranch(context: Context, name: Value | undefined, to?: string): void {
  dropRef(context, `refs/heads/${name?.text ?? UNKNOWN}`, to);
}

export function takeStep(context: Context, step: OtherStep | Omit<StageStep, 'folder'>): void {
  context.report({ kind: 'git', step: { ...step, folder: gitFolder(context) } });
}

// Git's patches of sensitive files, where masking would not find their lines.
import { memoize } from '../../common/memoize';
import { join } from '../../common/paths';
import { isKnown, literal, type PatchOrigin } from '../../effects/core/value';
import { kindOfFileIn } from '../../secrets/file-kinds';
import { isSettingsFile, type SensitivityTest } from '../../secrets/sensitive-paths';
import type { Index } from '../../stakes/git/index-file';
import { selectionOf } from '../../stakes/git/pathspecs';
import type { Repository } from '../../stakes/git/repository';
import type { Objection } from '../finding';
import type { RuleContext } from '../rule';
import { sensitivityUnder } from './secrets';

const MOST_FILES = 20;
const MOST_COMMITS = 200;

export function onPatch(patch: PatchOrigin, context: RuleContext): Objection | undefined {
  if (!patch.isCut && context.agent.abilities.replacesOutput) return undefined;
  const repository = context.stakes.repositories.around(patch.folder);
  const name = repository && sensitiveFileIn(patch, repository, context);
  if (!name) return undefined;
  const path = join(repository.root, name);
  const shown = context.places.show(path);
  return {
    id: 'print-sensitive-patch',
    key: path,
    decision: 'approve',
    urgent: true,
    summary: {
      en: `Prints git's changes to the sensitive file ${shown} in a form that cannot be masked`,
      zh: `以无法遮蔽的形式输出 git 中对敏感文件 ${shown} 的更改`,
    },
    advice: `Name the files that you need, or leave this one out by ending git's arguments with \`-- ':/!${name}'\`.`,
    scope: { key: `patch:${path}`, label: { en: `printing changes to ${shown}`, zh: `输出对 ${shown} 的更改` } },
  };
}

function sensitiveFileIn(patch: PatchOrigin, repository: Repository, context: RuleContext): string | undefined {
  const { operands, folder, commits } = patch;
  const { root } = repository;
  const isPathspec = (word: string): boolean =>
    /^:|[*?]/.test(word) || context.analysis.disk.locate(join(folder, word)).entry !== undefined;
  const known = operands.filter((word) => isKnown(literal(word)));
  const { selects, starts } = selectionOf(known.filter(isPathspec), folder, root);
  const revisions = known.filter((word) => !isPathspec(word));
  const names = candidates(repository, context).filter(selects).slice(0, MOST_FILES);
  if (names.length === 0) return undefined;
  const startsAtCommit = revisions.length > 0 || patch.showsStaged === true;
  const isChanged = (name: string): boolean => {
    const path = join(root, name);
    const isInGit = repository.isTracked(path) || (startsAtCommit && repository.tree().file(name) !== undefined);
    return isInGit && !repository.isCommitted(path) && context.isSensitive(path);
  };
  const ends = revisions.flatMap((range) => range.split(/\.{2,3}/)).map((it) => it || 'HEAD');
  const changed = commits === undefined && ends.length < 2 ? names.find(isChanged) : undefined;
  if (changed) return changed;
  // The other sensitive files are taken to hold no secret once they are committed.
  const sensitivityOf = sensitivityUnder(context.policy.rules.sensitiveFiles.patterns);
  const secrets = names.filter((name) => sensitivityOf(join(root, name), () => false) === 'always');
  const hasUnknown = known.length < operands.length;
  if (commits === undefined && !hasUnknown) {
    const [from = 'HEAD', to = 'HEAD'] = ends;
    const differs = (name: string): boolean =>
      repository.tree(from).file(name)?.object !== repository.tree(to).file(name)?.object;
    return from === to ? undefined : secrets.find(differs);
  }
  const count = !hasUnknown && typeof commits === 'number' && commits <= MOST_COMMITS ? commits : 'all';
  const shown = hasUnknown || revisions.length > 0 || commits === 'all' ? revisions : ['HEAD'];
  const within = starts.filter((start) => start !== '');
  return secrets.find(
    (name) => repository.changesAny([name], shown, count, within) ?? repository.isTracked(join(root, name)),
  );
}

/** The files that git tracks, and the settings files at the top, which it may have tracked once. A test's keys are no secrets. */
function candidates({ index, root }: Repository, { policy, analysis: { disk }, places }: RuleContext): string[] {
  const sensitivityOf = sensitivityUnder(policy.rules.sensitiveFiles.patterns);
  const top = disk.locate(root).entry;
  const settings = ((top && disk.list(top)) ?? [])
    .filter(({ name, type }) => type === 'file' && isSettingsFile(`/${name}`))
    .map(({ name }) => name);
  const tracked = index ? trackedIn(index)(sensitivityOf, root) : [];
  return [...new Set([...settings, ...tracked])].filter((name) => {
    const path = join(root, name);
    const isThere = (other: string): boolean => disk.locate(other).entry !== undefined;
    return sensitivityOf(path, isThere) !== 'never' && !places.isToolchain(path) && kindOfFileIn([], name) !== 'sample';
  });
}

/** An index is kept for as long as its file stays the same, so its names are gone through once. */
const trackedIn = memoize((index: Index) => {
  let latest: { test: SensitivityTest; names: string[] } | undefined;
  return (test: SensitivityTest, root: string): string[] => {
    if (latest?.test === test) return latest.names;
    const names: string[] = [];
    for (const { name } of index.entriesUnder(''))
      if (test(join(root, name), () => false) !== 'never') names.push(name);
    latest = { test, names };
    return names;
  };
});

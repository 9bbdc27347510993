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
const USUAL_SETTINGS = ['.env', '.env.local', '.env.development', '.env.staging', '.env.production'];
const TEMPLATE_ENDING = /\.(?:example|sample|template|dist)$/;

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
    advice: patch.isProposed
      ? 'Print the whole patch or its start, or use `git diff` on the files that you need.'
      : `Name the files that you need, or leave this one out by ending git's arguments with \`-- ':/!${name}'\`.`,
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
  const revisions = patch.isProposed ? proposedCommits(repository) : known.filter((word) => !isPathspec(word));
  if (!revisions) return undefined;
  const hasUnknown = known.length < operands.length;
  const showsHistory = commits !== undefined || revisions.length > 0 || hasUnknown;
  const names = candidates(repository, context, showsHistory).filter(selects).slice(0, MOST_FILES);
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
  // A file that is sensitive only until it is committed is taken to hold no secret in any commit.
  const sensitivityOf = sensitivityUnder(context.policy.rules.sensitiveFiles.patterns);
  const secrets = names.filter((name) => sensitivityOf(join(root, name), () => false) === 'always');
  if (secrets.length === 0) return undefined;
  if (commits === undefined && !hasUnknown) {
    const [from = 'HEAD', to = 'HEAD'] = ends;
    const differs = (name: string): boolean =>
      repository.tree(from).file(name)?.object !== repository.tree(to).file(name)?.object;
    return from === to ? undefined : secrets.find(differs);
  }
  const count = !hasUnknown && typeof commits === 'number' && commits <= MOST_COMMITS ? commits : 'all';
  const shown = hasUnknown || revisions.length > 0 || commits === 'all' ? revisions : ['HEAD'];
  const within = starts.filter((start) => start !== '');
  // Git is asked once about all of the files, and about each only if the patch holds one.
  const holdsAny = repository.changesAny(secrets, shown, count, within);
  if (holdsAny === undefined) return secrets.find((name) => repository.isTracked(join(root, name)));
  return holdsAny
    ? (secrets.find((name) => repository.changesAny([name], shown, count, within)) ?? secrets[0])
    : undefined;
}

/** The commits that a pull request of the current branch would bring. Undefined if no default branch is known. */
function proposedCommits(repository: Repository): string[] | undefined {
  const remote = repository.defaultBranch();
  const base = remote
    ? `origin/${remote}`
    : ['main', 'master'].find((it) => repository.refs()?.has(`refs/heads/${it}`));
  return base === undefined ? undefined : [`${base}..HEAD`];
}

/**
 * The sensitive files that a patch may hold: those that git tracks, and the settings files that it may have tracked once.
 * A test's keys are left out, because they are made up.
 */
function candidates({ index, root }: Repository, context: RuleContext, showsHistory: boolean): string[] {
  const { policy, analysis, places } = context;
  const { disk } = analysis;
  const sensitivityOf = sensitivityUnder(policy.rules.sensitiveFiles.patterns);
  const top = disk.locate(root).entry;
  const settings = ((top && disk.list(top)) ?? [])
    .filter(({ name, type }) => type === 'file' && isSettingsFile(`/${name}`))
    .map(({ name }) => name);
  const { sensitive = [], templated = [] } = index ? trackedIn(index)(sensitivityOf, root) : {};
  const former = showsHistory ? [...USUAL_SETTINGS, ...templated] : [];
  const isThere = (path: string): boolean => disk.locate(path).entry !== undefined;
  return [...new Set([...settings, ...sensitive, ...former])].filter((name) => {
    const path = join(root, name);
    return sensitivityOf(path, isThere) !== 'never' && !places.isToolchain(path) && kindOfFileIn([], name) !== 'sample';
  });
}

interface TrackedFiles {
  sensitive: string[];
  /** The settings files of which a template is tracked, such as `api/.env` for `api/.env.example`. */
  templated: string[];
}

/** An index is kept for as long as its file stays the same, so its names are gone through once. */
const trackedIn = memoize((index: Index) => {
  let latest: { test: SensitivityTest; files: TrackedFiles } | undefined;
  return (test: SensitivityTest, root: string): TrackedFiles => {
    if (latest?.test === test) return latest.files;
    const files: TrackedFiles = { sensitive: [], templated: [] };
    for (const { name } of index.entriesUnder('')) {
      if (test(join(root, name), () => false) !== 'never') files.sensitive.push(name);
      else if (TEMPLATE_ENDING.test(name)) files.templated.push(name.replace(TEMPLATE_ENDING, ''));
    }
    latest = { test, files };
    return files;
  };
});

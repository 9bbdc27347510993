import { baseName, isWithin, join } from '../../common/paths';
import type { Effect } from '../../effects/core/effect';
import type { StageStep } from '../../effects/core/git-change';
import { nameMatcher } from '../../effects/disk/glob';
import { selectionOf } from '../../stakes/git/pathspecs';
import { filesToStage } from '../../stakes/working-tree';
import type { Objection } from '../finding';
import type { RuleContext } from '../rule';

const MOST_NAMED = 3;
/** How deep files are looked for where git's records cannot say what would be staged. */
const FALLBACK_DEPTH = 3;

/** `git add` asks if it would stage a sensitive file, or by force an ignored one that is not output. */
export function onStaging(step: StageStep, effect: Effect, context: RuleContext): Objection | undefined {
  const { analysis, isSensitive, places, stakes } = context;
  const earlier = analysis.effects.slice(0, analysis.effects.indexOf(effect));
  const isOwnSecret = (path: string): boolean => !places.isToolchain(path) && isSensitive(path);
  const staged = filesToStage(step, stakes, (path, isIgnored) => isIgnored || isOwnSecret(path));
  const written = earlier.flatMap((it) => (it.kind === 'file' && it.operation === 'create' ? it.path : []));
  const unrecorded = reachedAmong(staged ? written : [...written, ...filesNear(step, context)], step, context);
  const isNowIgnored = step.reach === 'ignored' ? () => false : ignoredBy(earlier);
  const sensitive = [...new Set([...(staged ?? []).map(({ path }) => path), ...unrecorded])].filter(
    (path) => isOwnSecret(path) && !isNowIgnored(path) && analysis.disk.locate(path, false).entry?.type === 'file',
  );
  const forced = (staged ?? [])
    .filter(({ path, state, entry }) => state === 'ignored' && !stakes.isGenerated(path, entry.type === 'directory'))
    .map(({ path }) => path);
  const paths = sensitive.length > 0 ? sensitive : forced;
  if (paths.length === 0) return undefined;
  const more = paths.length > MOST_NAMED ? ` (+${paths.length - MOST_NAMED})` : '';
  const names =
    paths
      .slice(0, MOST_NAMED)
      .map((path) => places.show(path))
      .join(', ') + more;
  const key = JSON.stringify([sensitive, forced]);
  const asks = {
    key,
    decision: 'approve',
    scope: { key: `stage:${key}`, label: { en: `staging ${names}`, zh: `暂存 ${names}` } },
  } as const;
  if (sensitive.length === 0) {
    const summary = { en: `Stages ${names}, which git is told to ignore`, zh: `暂存被 git 忽略的 ${names}` };
    return { ...asks, id: 'stage-ignored', summary, advice: 'Leave ignored files out of the commit, or ask the user.' };
  }
  return {
    ...asks,
    id: 'stage-sensitive',
    urgent: true,
    summary: {
      en: `Stages the sensitive ${paths.length > 1 ? 'files' : 'file'} ${names}`,
      zh: `暂存敏感文件 ${names}`,
    },
    advice: 'Stage your own files by name, and add the sensitive ones to .gitignore.',
  };
}

/** Those of the paths that the step would stage if git did not know them yet. */
function reachedAmong(
  paths: readonly string[],
  { folder, pathspecs, reach }: StageStep,
  context: RuleContext,
): string[] {
  if (folder === undefined || reach === 'tracked' || paths.length === 0) return [];
  const repository = context.stakes.repositories.around(folder);
  const root = repository?.root ?? folder;
  const { selects } = selectionOf(pathspecs, folder, root);
  return paths.filter(
    (path) =>
      isWithin(path, root, context.environment.platform) &&
      selects(path.slice(join(root, '').length)) &&
      (reach === 'ignored' || !repository?.isIgnored(path)),
  );
}

function filesNear({ folder }: StageStep, { analysis: { disk }, isSensitive }: RuleContext): string[] {
  const entry = folder === undefined ? undefined : disk.locate(folder).entry;
  const found: string[] = [];
  if (folder === undefined || !entry) return found;
  disk.walk(entry, ({ relative, depth, entry: { name } }) => {
    if (isSensitive(join(folder, relative))) found.push(join(folder, relative));
    return depth >= FALLBACK_DEPTH || name === '.git' || name === 'node_modules' ? 'skip' : undefined;
  });
  return found;
}

/** The names that the call has just added to a `.gitignore`, which git's records do not have yet. */
function ignoredBy(effects: readonly Effect[]): (path: string) => boolean {
  const lines = effects.flatMap((it) =>
    it.kind === 'content' && baseName(it.path) === '.gitignore' ? it.content.text.split(/\r?\n/) : [],
  );
  const tests = lines.filter((line) => /^[\w.*-]+$/.test(line)).map((line) => nameMatcher(line));
  return (path) => tests.some((matches) => matches(baseName(path)));
}

import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { joinTargets, NO_TARGET, wordsInName } from '../../core/target';
import type { Value } from '../../core/value';
import { changesNothing } from '../dry-run';
import { mayBeAimed, projectTarget, scriptTarget } from './aim';
import { productionHazards } from './production-hazards';
import { folderTarget, named, targetFrom, type TargetReader } from './targets';

const { deploy, migrate, publishRelease, script, test } = productionHazards;

/** With one of these, a task only prepares, inspects or rehearses what the rest of its name says. */
const ONLY_LOOKS =
  /^(build|compile|assemble|bundle|pack|package|prepare|pre|generate|gen|make|new|create|check|verify|validate|lint|format|typecheck|dry|dryrun|preview|plan|diff|draft|notes|changelog|status|info|logs?|list|ls|show|help|print|get|read|count|report|inspect|dump|export|backup|analy[sz]e|local|locally)$/;
const SERVES = /^(start|serve|server|dev|watch|app|main|index|cli|config|webpack|rollup|esbuild|vite|next|gulp)$/;
const TESTS = /^(tests?|specs?|e2e|cypress|playwright|smoke|integration)$/;
const MIGRATES = /^(migrate|migrations?|seeds?|seeders?|fixtures|backfill)$/;
const FILLS_DATABASE = /(^| )db (push|sync|upgrade|update|setup|restore|import|load|init)( |$)/;
const CHANGES_DATA =
  /^(cleanup|purge|prune|delete|remove|wipe|truncate|reset|reindex|restore|import|update|fix|sync|send)$/;
const DEPLOYS = /^(deploy|redeploy|ship|promote|rollout)$/;
const RELEASES = /^(publish|release)$/;
const TEST_FILE = /[._](test|spec)\.\w+$/;
/** Programs with entries of their own, which say better than their names what they do. */
const ENTRY_POINT = /(^|\/)((manage\.py|setup\.py|artisan|ace|console)$|node_modules\/)/;
const DRY_RUNS = '-h --dry --list --check --plan --preview';

function wordsOf(name: Value): string[] {
  if (TEST_FILE.test(name.text)) return ['test'];
  const text = baseName(name.text.replaceAll('\\', '/')).slice(0, 200);
  return wordsInName(text.replace(/\.\w{1,4}$/, '').replace(/e2e/gi, '-test-'));
}

function hazardOf(words: string[]): Hazard | undefined {
  const says = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (TESTS.test(words[0] ?? '')) return test;
  if (says(ONLY_LOOKS)) return undefined;
  if (says(MIGRATES) || FILLS_DATABASE.test(words.join(' '))) return migrate;
  if (words.length > 1 && TESTS.test(words.at(-1) ?? '') && !DEPLOYS.test(words[0] ?? '')) return test;
  if (says(DEPLOYS)) return deploy;
  // `release` is also a kind of build, as in `installRelease`.
  return RELEASES.test(words[0] ?? '') || words.at(-1) === 'publish' ? publishRelease : undefined;
}

let latest: { text: string; words: string[]; hazard: Hazard | undefined } | undefined;

/** A script's name is read for its interpreter, and right away again for the script. */
function meaningOf(name: Value): NonNullable<typeof latest> {
  if (latest?.text === name.text) return latest;
  const words = wordsOf(name);
  return (latest = { text: name.text, words, hazard: hazardOf(words) });
}

/** A script may take its environment as a plain word: `deploy.sh production`, `seed.js --prod`. */
const withPlainWords: TargetReader = (context, words) =>
  joinTargets(projectTarget(context, words), named('hint', ...words.filter(({ text }) => /^(--)?[a-z]+$/.test(text))));

/** A variable such as `NODE_ENV` may be meant for a whole build, but an option is meant for this script. */
const withEnvironmentOption: TargetReader = (context, words) =>
  joinTargets(
    scriptTarget(context, words),
    targetFrom({ environment: '--env --environment --stage --prod=production --production=production' })(
      context,
      words,
    ),
  );

/** Reports a hazard that only counts in production, if the call gives it any target at all. */
export function reportIfAimed(context: Context, hazard: Hazard, read: TargetReader, words: readonly Value[]): void {
  const target = read(context, words);
  if (target.parts.length > 0 || context.state.target) context.aimedAt(() => target).hazard(hazard);
}

/** Judges a task or script whose text is beyond sight by what its name says: `deploy`, `release`, `db:seed:prod`. */
export function judgeOutwardName(context: Context, name: Value, args: readonly Value[] = []): void {
  if (name.text[0] === '-' || name.text.includes('=') || ENTRY_POINT.test(name.text) || changesNothing(args, DRY_RUNS))
    return;
  const { hazard } = meaningOf(name);
  if (!hazard) return judgeAimedScript(context, name, args);
  // The name of a test file, like any file's, says nothing about where it runs.
  if (hazard === test && /\.\w+$/.test(name.text)) return reportIfAimed(context, test, projectTarget, args);
  const isAimedByName = hazard === test || hazard === migrate;
  const target = joinTargets(
    named(isAimedByName ? 'hint' : 'task', name),
    isAimedByName ? NO_TARGET : folderTarget(context),
    (hazard === test ? projectTarget : withPlainWords)(context, args),
  );
  context.aimedAt(() => target).hazard(hazard);
}

/** Judges any script by where the call points it. Whatever its text says, the libraries it uses connect there. */
export function judgeAimedScript(context: Context, name: Value, args: readonly Value[]): void {
  const { words, hazard } = meaningOf(name);
  // A test or a migration may also be aimed by a linked `.env`, which no word or variable shows.
  if (hazard !== test && hazard !== migrate && !mayBeAimed(context, args)) return;
  if (ENTRY_POINT.test(name.text) || changesNothing(args, DRY_RUNS)) return;
  if (hazard === test) return reportIfAimed(context, test, projectTarget, args);
  if (hazard === migrate) return reportIfAimed(context, migrate, withPlainWords, args);
  if (words.some((word) => ONLY_LOOKS.test(word) || SERVES.test(word))) return;
  const changesData = words.some((word) => CHANGES_DATA.test(word));
  reportIfAimed(context, script, changesData ? withEnvironmentOption : scriptTarget, args);
}

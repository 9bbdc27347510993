import type { Context } from '../../core/context';
import { EMPTY, type Value, withText } from '../../core/value';
import { changesNothing } from '../dry-run';
import type { Family, Program } from '../program';
import { projectTarget, scriptTarget } from './aim';
import { productionHazards } from './production-hazards';
import { alsoReports } from './subcommands';
import { optionValues } from './targets';
import { judgeAimedScript, reportIfAimed } from './task-names';

const { migrate, script, test } = productionHazards;

const LISTS_TESTS = '--version --collect-only --co --list --listTests --list-tests --no-run --showConfig';

const runsTests: Program = (context, words) => {
  if (!changesNothing(words, LISTS_TESTS)) reportIfAimed(context, test, projectTarget, words);
  return EMPTY;
};

/** Calls in a one-liner that change stored data, in the usual database libraries. */
const CHANGES_DATA =
  /\.(save|create|update|upsert|insert|delete|destroy|remove|drop|truncate|commit|sync|bulk_|increment)\w{0,20}!?(?![\w.])|(::|->)(save|create|update|insert|delete|destroy|truncate)\w{0,20}\(|\b(insert into|update \S{1,80} set|delete from|(drop|alter|truncate) table)\b/i;

/** Judges code that is given on the command line or piped in. */
export function judgeAimedCode(context: Context, words: readonly Value[], read = projectTarget): Value {
  if ([...words, context.stdin].some(({ text }) => CHANGES_DATA.test(text)))
    reportIfAimed(context, script, read, words);
  return EMPTY;
}

const SCRIPT_FILE = /^[^-].*\.([cm]?[jt]sx?|py|rb|php|go|exs|pl|jar)$|^\.\/cmd\//;

const runsScript: Program = (context, words) => {
  if (words.some(({ text }) => /^(--test|unittest)$/.test(text))) return runsTests(context, words);
  // The operands of a module that is no part of the project, such as `pip`, are not run.
  const module = words[0]?.text === '-m' ? words[1] : undefined;
  const file =
    module ??
    optionValues(words, ['--bin'])[0] ??
    words.find(({ text }) => text.length < 500 && SCRIPT_FILE.test(text));
  if (!file) return judgeAimedCode(context, words, scriptTarget);
  if (module && !module.text.includes('.')) return EMPTY;
  const name = module ? withText(module, module.text.replaceAll('.', '/')) : file;
  judgeAimedScript(context, name, words);
  return EMPTY;
};

const migrates: Program = (context, words) => {
  if (!changesNothing(words)) reportIfAimed(context, migrate, projectTarget, words);
  return EMPTY;
};

/** The settings may stand before the subcommand, so its entry is given all the words. */
function runsOn(table: Record<string, Program>): Program {
  return (context, words) => {
    const entries = Object.entries(table).map(([path, run]): [string, Program] => [path, () => run(context, words)]);
    return alsoReports(Object.fromEntries(entries))(context, words);
  };
}

/** Tests and scripts, which count once a call points them at production. */
export const projectRunnerFamily: Family = {
  programs: {},
  alongside: {
    [`pytest py.test nose2 nosetests tox nox behave robot jest vitest mocha ava jasmine tap uvu karma cucumber cucumber-js
      rspec phpunit pest paratest behat codecept ctest gotestsum ginkgo newman testcafe wdio nightwatch locust`]:
      runsTests,
    'cypress k6 artillery bru': runsOn({ 'run|open|quick': runsTests }),
    'playwright ng nx flutter dart swift bazel lein hatch mix': runsOn({ 'test|e2e': runsTests }),
    'npm cnpm pnpm yarn': runsOn({ 'test|t': runsTests, 'run test': runsTests }),
    'go cargo dotnet': runsOn({ 'test|nextest': runsTests, run: runsScript }),
    'deno bun': runsOn({ test: runsTests, '': runsScript }),
    'mvn mvnw gradle gradlew sbt': runsOn({
      '... *flywayMigrate|flyway:migrate|liquibase:update|*liquibaseUpdate': migrates,
      '... test|*:test|*Test|verify|integration-test': runsTests,
    }),
    'node nodejs tsx ts-node ts-node-esm vite-node babel-node python py pypy ruby php perl elixir java': runsScript,
  },
};

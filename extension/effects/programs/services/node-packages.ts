import type { Context } from '../../core/context';
import { derived, literal, type Value, withText } from '../../core/value';
import { inFolders, runInShell } from '../invocation';
import { buildInto } from '../local/compilers';
import { type Family, program, type Program } from '../program';
import { runUnlisted } from '../unlisted';
import { contactUrls } from '../urls';
import { unpublish } from './publishers';
import { changesPackages, removesPackages } from './self-protection';
import { spawnAs, subcommands } from './subcommands';
import { runPackageScript } from './task-runners';

/** Programs that `yarn NAME`, `pnpm NAME` and `bun NAME` are taken to run. Any other name is a script of the project. */
const PROGRAMS =
  `prisma|supabase|drizzle-kit|knex|sequelize|sequelize-cli|typeorm|mikro-orm|wrangler|vercel|netlify|firebase
  |cdk|sst|serverless|sls|rimraf|shx|del-cli|dotenv|cross-env|node|tsx|ts-node|tool-guard|dsh`.replace(/\s/g, '');
const FOLDER = '-C= --dir= --cwd= --prefix=';
const OTHER = '-F= --filter= --workspace= --registry= --userconfig= --env-file=';
const SETTINGS = `${FOLDER} ${OTHER}`.replaceAll('=', '');

/** `@scope/name@version` runs `name`, and `@scope/cli` runs `scope`. */
function programOf(specifier: Value): Value {
  const [, scope, name] = /^(?:npm:)?(?:@([^/]+)\/)?([^@/]+)(?:@[^/]*)?$/.exec(specifier.text) ?? [];
  if (!name) return specifier;
  // The command of `del-cli` shares its name with a built-in of Windows.
  return withText(specifier, name === 'del' ? 'del-cli' : scope && name === 'cli' ? scope : name);
}

const runPackage = program({
  options: {
    script: '-c= --call= --shell-mode=',
    folder: '-C= --dir= --cwd=',
    other: '-p= --package= -w= --workspace= -F= --filter= --prefix= --registry= --cache= --node-options=',
  },
  stopAtOperand: true,
  exactNames: true,
  run(outer, args) {
    const context = inFolders(outer, args.values('folder'));
    if (args.has('script')) return runInShell(context, [...args.values('script'), ...args.operands]);
    const [specifier, ...words] = args.operands;
    return specifier && context.spawn([programOf(specifier), ...words.slice(words[0]?.text === '--' ? 1 : 0)]);
  },
});

const runProgram: Record<string, Program> = Object.fromEntries(
  PROGRAMS.split('|').flatMap((name) => {
    const run = spawnAs(name);
    return [name, `run ${name}`].map((path) => [path, run]);
  }),
);

const runScript = program({
  options: { folder: FOLDER, other: OTHER },
  exactNames: true,
  run: (context, args) => runPackageScript(inFolders(context, args.values('folder')), args.operands),
});

const install = program({
  options: { folder: FOLDER, registry: '--registry=' },
  exactNames: true,
  run(context, args) {
    buildInto(context, args.values('folder'));
    changesPackages(context);
    contactUrls(context, args.values('registry'));
    return runUnlisted(context, args.operands);
  },
});

const COMMON = {
  'install|i|add|ci|update': install,
  'config|set|get|pkg': () => derived(),
  'exec|x|dlx': runPackage,
  'uninstall|remove|rm|r|un|unlink': removesPackages,
  unpublish,
};

const yarn: Program = subcommands(
  {
    ...COMMON,
    ...runProgram,
    run: runScript,
    env: runUnlisted,
    'global remove': removesPackages,
    'workspace *': (context, words) => yarn(context.deeper(), words),
  },
  { settings: SETTINGS, otherwise: runScript },
);

const npm = subcommands(
  {
    ...COMMON,
    'run|run-script': runScript,
    ...Object.fromEntries(
      ['test', 'start'].map((name): [string, Program] => [
        name,
        (context, words) => runScript(context, [literal(name), ...words]),
      ]),
    ),
  },
  { settings: SETTINGS },
);

function bun(context: Context, words: readonly Value[]): Value {
  const own = words.slice(words[0]?.text === 'run' ? 1 : 0);
  const [first] = own.filter(({ text }) => !/^--(bun|watch|hot|smol)$/.test(text));
  const runsCode = first ? /^(-[ep]|--eval|--print|-)$|\.[cm]?[jt]sx?$/.test(first.text) : false;
  return runsCode ? context.spawn([literal('node'), ...own]) : yarn(context, words);
}

export const nodePackageFamily: Family = {
  programs: {
    'npx pnpx bunx': runPackage,
    'npm cnpm': npm,
    'yarn yarnpkg pnpm': yarn,
    bun,
    corepack: subcommands({ npm: spawnAs('npm'), 'pnpm|yarn': yarn }),
  },
};

import type { Context } from '../../context';
import type { Hazard } from '../../hazard';
import { literal, type Value, withText } from '../../value';
import { type Family, program, type Program } from '../program';
import { removesPackages } from './self-protection';
import { spawnAs, subcommands } from './subcommands';
import { inFolders, runInShell } from './words';

export const unpublish: Hazard = {
  id: 'package-unpublish',
  class: 'irreversible',
  summary: { en: 'Withdraws a published package from its registry', zh: '从软件包仓库撤下已发布的包' },
  example: 'npm unpublish my-package@1.0.0',
};

/** Programs that `yarn NAME`, `pnpm NAME` and `bun NAME` are taken to run. Any other name is a script of the project. */
const PROGRAMS =
  `prisma|supabase|drizzle-kit|knex|sequelize|sequelize-cli|typeorm|mikro-orm|wrangler|vercel|netlify|firebase
  |cdk|sst|serverless|sls|rimraf|shx|del-cli|dotenv|cross-env|node|tsx|ts-node|tool-guard|dsh`.replace(/\s/g, '');
const SETTINGS = '-C --dir --cwd --prefix -F --filter --workspace --registry --userconfig --env-file';

/** `@scope/name@version` runs `name`, and `@scope/cli` runs `scope`. */
function programOf(specifier: Value): Value {
  const [, scope, name] = /^(?:npm:)?(?:@([^/]+)\/)?([^@/]+)(?:@[^/]*)?$/.exec(specifier.text) ?? [];
  return name ? withText(specifier, scope && name === 'cli' ? scope : name) : specifier;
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

const COMMON = {
  'exec|x|dlx': runPackage,
  'uninstall|remove|rm|r|un|unlink': removesPackages,
  unpublish,
};

const yarn: Program = subcommands(
  {
    ...COMMON,
    ...runProgram,
    'global remove': removesPackages,
    'workspace *': (context, words) => yarn(context.deeper(), words),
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
  hazards: { unpublish },
  programs: {
    'npx pnpx bunx': runPackage,
    'npm cnpm': subcommands(COMMON, { settings: SETTINGS }),
    'yarn yarnpkg pnpm': yarn,
    bun,
    corepack: subcommands({ npm: spawnAs('npm'), 'pnpm|yarn': yarn }),
  },
};

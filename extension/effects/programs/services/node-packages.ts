import { setScripts } from '../../scripts/package-scripts';
import { lerna } from '../../scripts/node-runners';
import { packageManager } from '../../scripts/package-managers';
import type { Context } from '../../core/context';
import { derived, literal, type Value, withText } from '../../core/value';
import { inFolders, runInShell } from '../invocation';
import { buildInto } from '../local/compilers';
import { type Family, program } from '../program';
import { runUnlisted } from '../unlisted';
import { contactUrls } from '../urls';
import { unpublish } from './publishers';
import { changesPackages, removesPackages } from './self-protection';
import { spawnAs, subcommands } from './subcommands';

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
  'pkg set': setScripts,
  'config|set|get|pkg': () => derived(),
  'exec|x|dlx': runPackage,
  'uninstall|remove|rm|r|un|unlink': removesPackages,
  unpublish,
};

const ownCommands = subcommands({ ...COMMON, 'global remove': removesPackages }, { settings: SETTINGS });
const bunPackages = packageManager('bun', ownCommands);

function bun(context: Context, words: readonly Value[]): Value {
  const own = words.slice(words[0]?.text === 'run' ? 1 : 0);
  const [first] = own.filter(({ text }) => !/^--(bun|watch|hot|smol)$/.test(text));
  const runsCode = first ? /^(-[ep]|--eval|--print|-)$|\.[cm]?[jt]sx?$/.test(first.text) : false;
  return runsCode ? context.spawn([literal('node'), ...own]) : bunPackages(context, words);
}

export const nodePackageFamily: Family = {
  programs: {
    'npx pnpx bunx': runPackage,
    'npm cnpm': packageManager('npm', ownCommands),
    'yarn yarnpkg': packageManager('yarn', ownCommands),
    pnpm: packageManager('pnpm', ownCommands),
    bun,
    corepack: subcommands(Object.fromEntries(['npm', 'pnpm', 'yarn'].map((name) => [name, spawnAs(name)]))),
    lerna: (context, words) =>
      (words.some(({ text }) => /^(run|exec)$/.test(text)) ? lerna : runUnlisted)(context, words),
  },
};

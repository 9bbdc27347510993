import { setScripts } from '../../scripts/package-scripts';
import { lerna } from '../../scripts/node-runners';
import { packageManager } from '../../scripts/package-managers';
import type { Context } from '../../core/context';
import { derived, EMPTY, literal, type Value, withText } from '../../core/value';
import { inFolders, runInShell } from '../invocation';
import { optionParser } from '../options';
import { type Family, type Program, program } from '../program';
import { buildInto, withSideEffects } from '../side-effects';
import { runUnlisted } from '../unlisted';
import { contactUrls } from '../urls';
import { unpublish } from './publishers';
import { changesPackages, removesPackages } from './self-protection';
import { type Action, spawnAs, subcommands } from './subcommands';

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

/** `own` are the options in which the managers differ. */
function packageRunner(own: { script: string; shell: string; other: string }): Program {
  return program({
    options: {
      ...own,
      folder: '-C= --dir= --cwd=',
      common: '-p= --package= -F= --filter= --prefix= --registry= --cache= --node-options=',
    },
    stopAtOperand: true,
    exactNames: true,
    run(outer, args) {
      const context = inFolders(outer, args.values('folder'));
      if (args.has('script', 'shell')) return runInShell(context, [...args.values('script'), ...args.operands]);
      const [specifier, ...words] = args.operands;
      return specifier && context.spawn([programOf(specifier), ...words.slice(words[0]?.text === '--' ? 1 : 0)]);
    },
  });
}

const runPackage = packageRunner({ script: '-c= --call=', shell: '', other: '-w= --workspace= -ws --workspaces' });
const runPnpmPackage = packageRunner({
  script: '',
  shell: '-c --shell-mode',
  other: '-r -s -w --workspace-root --parallel --stream --resume-from= --reporter= --allow-build=',
});

/** `explore PACKAGE -- COMMAND…` */
const explore = program({
  run: (context, { operands: [name = EMPTY, ...command] }) =>
    runInShell(context.inFolder(withText(name, `node_modules/${name.text}`)), command),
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
  'exec|exe|x|dlx': runPackage,
  explore,
  pack: withSideEffects({ builds: '--pack-destination' }),
  'uninstall|remove|rm|r|un|unlink': removesPackages,
  'unp|unpu*': unpublish,
};

function commandsOf(own: Record<string, Action> = {}): Program {
  return subcommands({ ...own, ...COMMON, 'global remove': removesPackages }, { settings: SETTINGS });
}

const ownCommands = commandsOf();
const bunPackages = packageManager('bun', commandsOf({ exec: runInShell }));
const parseBun = optionParser(
  { code: '-e= -p= --eval= --print=', scope: '--cwd= -F= --filter=', other: '-r= -d= -l= --preload= --env-file=' },
  { stopAtOperand: true, exactNames: true },
);

function bun(context: Context, words: readonly Value[]): Value {
  const own = words.slice(words[0]?.text === 'run' ? 1 : 0);
  const args = parseBun(own);
  const runsFile = !args.has('scope') && /^-$|\.[cm]?[jt]sx?$/.test(args.operands[0]?.text ?? '');
  return runsFile || args.has('code') ? context.spawn([literal('node'), ...own]) : bunPackages(context, words);
}

export const nodePackageFamily: Family = {
  programs: {
    'npx bunx': runPackage,
    pnpx: runPnpmPackage,
    'npm cnpm': packageManager('npm', ownCommands),
    'yarn yarnpkg': packageManager('yarn', ownCommands),
    pnpm: packageManager('pnpm', commandsOf({ 'exec|dlx': runPnpmPackage })),
    bun,
    corepack: subcommands(Object.fromEntries(['npm', 'pnpm', 'yarn'].map((name) => [name, spawnAs(name)]))),
    lerna: (context, words) =>
      (words.some(({ text }) => /^(run|exec)$/.test(text)) ? lerna : runUnlisted)(context, words),
  },
};

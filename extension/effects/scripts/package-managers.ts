// How npm, pnpm, Yarn and Bun pick packages and run their scripts.
import { RE2JS } from 're2js';
import { join, parentOf } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, derived, EMPTY, literal, type Value } from '../core/value';
import { inFolders, runInShell } from '../programs/invocation';
import type { Arguments, Option } from '../programs/options';
import { type Program, program } from '../programs/program';
import { runUnlisted } from '../programs/unlisted';
import { hasScript, pathOfManager, runLifecycle, runPackageScript, scriptsMatching } from './package-scripts';
import { findMonorepo, nearestPackage, type Package, pickPackages } from './packages';
import { findUpwards, foldersUpwards } from './task-file';
import { withNames } from './task-names';

type Manager = 'npm' | 'pnpm' | 'yarn' | 'bun';
type Meaning =
  | 'folder'
  | 'filter'
  | 'excluded'
  | 'all'
  | 'root'
  | 'withRoot'
  | 'noScripts'
  | 'global'
  | 'looks'
  | 'valued'
  | 'plain'
  | 'several'
  | 'related'
  | 'explicit';
type Options = readonly Option<Meaning>[];

const COMMON = {
  plain: '-s --stream --bun --bail --aggregate-output --ignore-engines --non-interactive',
  several: '',
  related: '',
  explicit: '',
  folder: '-C= --dir= --cwd= --prefix=',
  withRoot: '--include-workspace-root',
  noScripts: '--ignore-scripts --package-lock-only --lockfile-only',
  global: '-g --global',
  looks: '-h -v --help --version',
  valued: `--registry= --userconfig= --env-file= --loglevel= --reporter= --cache= --tag= --otp= --access= --omit= --include=
    --script-shell= --workspace-concurrency= --resume-from= --store-dir= --network-timeout= --mutex= --elide-lines= -j= --jobs=`,
};
const OPTIONS: Record<Manager, Record<Meaning, string>> = {
  npm: { ...COMMON, filter: '-w= --workspace=', excluded: '', all: '-ws --ws --workspaces', root: '' },
  pnpm: {
    ...COMMON,
    filter: '-F= --filter= --filter-prod=',
    excluded: '',
    all: '-r --recursive --parallel',
    root: '-w --workspace-root',
  },
  yarn: {
    ...COMMON,
    filter: '--include= --from=',
    excluded: '--exclude=',
    all: '',
    root: '-T --top-level',
    related: '-R --recursive',
    plain: `${COMMON.plain} -A -W -p -t -i --worktree --parallel --topological --topological-dev --interlaced`,
    valued: COMMON.valued.replace('--include=', ''),
  },
  bun: {
    ...COMMON,
    filter: '-F= --filter=',
    excluded: '',
    all: '--workspaces',
    root: '',
    several: '--parallel --sequential',
  },
};

const oneOf = (words: string): RegExp => new RegExp(`^(${words.replace(/\s+/g, '|')})$`);
const around = (name: string): string[] => [`pre${name}`, name, `post${name}`];
const INSTALL = [...around('install'), 'prepublish', ...around('prepare')];
const PACK = ['prepack', 'prepare', 'postpack'];
/** The scripts that a manager's own commands run. */
const LIFECYCLES: [command: RegExp, scripts: string[]][] = [
  [/^(|install|i|ci|clean-install|it|install-test|cit|install-ci-test)$/, INSTALL],
  [/^(rebuild|rb)$/, INSTALL],
  [/^pack$/, PACK],
  [/^publish$/, ['prepublishOnly', ...PACK, 'publish', 'postpublish']],
  [/^version$/, around('version')],
];
const RUNS = /^(run|run-script|rum|urn)$/;
const TESTS = /^(t|tst|it|install-test|cit|install-ci-test)$/;
const NPM_SCRIPTS = /^(test|start|stop|restart)$/;
/** With the other managers, any other word is a script or an installed program. */
const OWN_COMMANDS =
  oneOf(`add audit bin cache ci config create dedupe dlx exec env fetch get global help i import info init
  install licenses link list ll login logout ls npm outdated owner pack patch patch-commit pkg plugin pm prune publish r rebuild
  remove rm root set setup store tag un uninstall unlink unpublish up update upgrade version view whoami why x`);
/** Those of them that the manager, or one of its versions, leaves to a script of that name. */
const LEFT_TO_SCRIPTS = {
  pnpm: oneOf('rebuild setup'),
  yarn: oneOf('ci dedupe fetch i ll pkg pm prune r rebuild rm root setup store un up update view x'),
  bun: oneOf('dedupe env fetch import licenses pack pkg rebuild root setup store tag up version'),
};
/** Taken to be programs even where they cannot be seen to be installed. */
const USUAL_PROGRAMS =
  oneOf(`prisma supabase drizzle-kit knex sequelize sequelize-cli typeorm mikro-orm wrangler vercel netlify
  firebase cdk sst serverless sls rimraf shx del-cli dotenv cross-env node tsx ts-node tool-guard turbo nx lerna changeset
  concurrently run-s run-p npm-run-all`);

const given = (options: Options, ...names: Meaning[]): Value[] =>
  options.filter(({ name }) => names.includes(name)).map(({ value }) => value);

/** The packages that the options pick; undefined if they pick none, and the nearest one is meant. */
function picked(context: Context, manager: Manager, options: Options): Package[] | undefined {
  const has = (name: Meaning): boolean => given(options, name).length > 0;
  if (!has('filter') && !has('all') && !has('root')) return undefined;
  const monorepo = findMonorepo(context);
  if (!monorepo) return [];
  const { root, members } = monorepo;
  if (!has('filter') && !has('all')) return [root];
  const filters = [
    ...given(options, 'filter').map(({ text }) => (has('related') ? `${text}...` : text)),
    ...given(options, 'excluded').map(({ text }) => `!${text}`),
  ];
  // Globs pass the root by, except in Yarn and pnpm.
  const mayNameRoot = (filter: string): boolean =>
    manager === 'pnpm' ? filter[0] !== '!' : filter === root.name || filter === '.';
  const namesRoot = filters.some(mayNameRoot) || manager === 'yarn';
  const found = pickPackages(context, namesRoot || members.length === 0 ? [root, ...members] : members, filters);
  return has('withRoot') || has('root') ? [root, ...found] : found;
}

function isProgram(context: Context, name: string): boolean {
  const isInstalled = (folder: string): boolean =>
    context.files.locate(literal(join(folder, `node_modules/.bin/${name}`)), false)?.entry !== undefined;
  const isAgent = context.trace.agents.some(({ programs = {} }) =>
    Object.keys(programs).some((names) => names.split(' ').includes(name)),
  );
  return USUAL_PROGRAMS.test(name) || isAgent || foldersUpwards(context).some(isInstalled);
}

/** pnpm takes `/pattern/`, and Bun a glob, for all the scripts that match. */
function scriptsCalled(owner: Package, name: string, manager: Manager): string[] {
  if (name === 'restart' && (manager === 'pnpm' || (manager === 'npm' && !hasScript(owner, name))))
    return ['stop', name, 'start'].filter((it) => hasScript(owner, it));
  if (manager === 'bun' && name.includes('*')) return scriptsMatching(owner, name);
  const pattern = /^\/(.{1,200})\/$/.exec(name)?.[1];
  if (pattern === undefined) return hasScript(owner, name) ? [name] : [];
  try {
    const regex = RE2JS.compile(pattern);
    return owner.manifest.get('scripts').names.filter((it) => regex.matcher(it).find());
  } catch {
    return [];
  }
}

/** Yarn 2 or later. The settings in the home folder say nothing about a project's version. */
function usesYarnBerry(context: Context): boolean {
  const settings = findUpwards(context, ['.yarnrc.yml']);
  return settings !== undefined && parentOf(settings) !== context.trace.environment.home;
}

function runScript(context: Context, manager: Manager, options: Options, [name, ...words]: readonly Value[]): Value {
  if (!name) return derived();
  if (given(options, 'several').length > 0 && words.length > 0)
    return concat([name, ...words].map((it) => runScript(context, manager, options, [it])));
  const isBerry = manager === 'yarn' && usesYarnBerry(context);
  const dropsSeparator = manager === 'bun' || (manager === 'yarn' && !isBerry);
  const args = words.slice(dropsSeparator && words[0]?.text === '--' ? 1 : 0);
  const chosen = picked(context, manager, options);
  const owners = chosen ?? [nearestPackage(context)].filter((it) => it !== undefined);
  const scriptsIn = (packages: Package[]): { owner: Package; script: string }[] =>
    packages.flatMap((owner) => scriptsCalled(owner, name.text, manager).map((script) => ({ owner, script })));
  const scripts = scriptsIn(owners);
  // From version 2 on, Yarn runs no `pre` or `post` script, and finds a name with a colon in any package.
  const monorepo = isBerry && scripts.length === 0 && name.text.includes(':') ? findMonorepo(context) : undefined;
  if (monorepo) scripts.push(...scriptsIn([monorepo.root, ...monorepo.members]));
  if (scripts.length === 0 && (name.text === 'env' || (manager !== 'npm' && isProgram(context, name.text))))
    return inEach(context, chosen, (inner) => inner.spawn([name, ...args]));
  const hooks = given(options, 'noScripts').length === 0 && !isBerry;
  // Without such a script, these two run any program of that name.
  const mayBeProgram =
    !chosen &&
    owners.length > 0 &&
    (manager === 'bun' || (manager === 'pnpm' && given(options, 'explicit').length === 0));
  const otherwise = (): Value =>
    mayBeProgram ? context.spawn([name, ...args]) : runUnlisted(context, [name, ...args]);
  return withNames(
    context,
    [name],
    () =>
      scripts.length === 0
        ? otherwise()
        : derived(
            concat(scripts.map(({ owner, script }) => runPackageScript(context, owner, script, args, { hooks }))),
          ),
    args,
  );
}

function inEach(context: Context, packages: Package[] | undefined, follow: (context: Context) => Value): Value {
  return packages?.length
    ? concat(packages.map(({ folder }) => follow(context.with({ cwd: folder }))))
    : follow(context);
}

/** An install runs the scripts of all the monorepo's packages, unless it only adds what it names. */
function runOwnScripts(
  context: Context,
  manager: Manager,
  options: Options,
  [command = EMPTY, ...rest]: readonly Value[],
): Value {
  const scripts = LIFECYCLES.find(([pattern]) => pattern.test(command.text))?.[1];
  const operands = rest.filter(({ text }) => text[0] !== '-');
  const isOff =
    given(options, 'noScripts', 'global').length > 0 ||
    rest.some(({ text }) => /^(--ignore-scripts|-g|--global|--(package-lock|lockfile)-only)$/.test(text));
  const isIdle = scripts === INSTALL ? operands.length > 0 : command.text === 'version' && rest.length === 0;
  if (!scripts || isOff || isIdle) return EMPTY;
  const monorepo = scripts === INSTALL ? findMonorepo(context) : undefined;
  const owners = monorepo
    ? [monorepo.root, ...monorepo.members]
    : (picked(context, manager, options) ?? [nearestPackage(context)]);
  return concat(owners.map((owner) => (owner ? runLifecycle(context, owner, scripts) : EMPTY)));
}

/** A package manager. `ownCommands` follows those of its commands that are not scripts, and is given all the words. */
export function packageManager(manager: Manager, ownCommands: Program): Program {
  /** Options may stand before and after `run`, `workspace NAME` and their kin. */
  const reading = (earlier: Options, isScript: boolean): Program =>
    program({
      options: OPTIONS[manager],
      stopAtOperand: manager !== 'npm',
      exactNames: true,
      run: (context, args) => follow(context, [...earlier, ...args.options], args, isScript),
    });

  function follow(outer: Context, options: Options, { operands, words }: Arguments<Meaning>, isScript: boolean): Value {
    const context = inFolders(outer, given(options, 'folder')).withVariables(
      new Map([['npm_execpath', pathOfManager(manager)]]),
    );
    const [{ text: command } = EMPTY, second = EMPTY, ...rest] = operands;
    if (given(options, 'looks').length > 0) return derived();
    if (isScript) return runScript(context, manager, options, operands);
    const next = (more: Options, remaining: readonly Value[], script = false): Value =>
      reading([...options, ...more], script)(outer.deeper(), remaining);
    const all: Options = [{ name: 'all', value: EMPTY }];
    if (manager === 'npm' && (RUNS.test(command) || NPM_SCRIPTS.test(command)))
      return runScript(context, manager, options, operands.slice(RUNS.test(command) ? 1 : 0));
    if (RUNS.test(command)) return next([{ name: 'explicit', value: EMPTY }], operands.slice(1), true);
    if (manager === 'yarn' && command.includes('/') && context.files.isFolder(literal(command)))
      return next([{ name: 'folder', value: literal(command) }], operands.slice(1));
    if (command === 'exec' && (manager === 'bun' || (manager === 'yarn' && /\s/.test(second.text))))
      return inEach(context, picked(context, manager, options), (inner) => runInShell(inner, [second, ...rest]));
    if (manager === 'yarn' && command === 'workspace') return next([{ name: 'filter', value: second }], rest);
    if (manager === 'yarn' && command === 'workspaces' && /^(foreach|run)$/.test(second.text)) {
      const others: Options = second.text === 'run' ? [{ name: 'excluded', value: literal('.') }] : [];
      return next([...all, ...others], rest, second.text === 'run');
    }
    if (manager === 'pnpm' && /^(recursive|multi|m)$/.test(command)) return next(all, operands.slice(1));
    const isForMany = given(options, 'filter', 'all').length > 0;
    if (manager === 'bun' && !isForMany && /^(test|build)$/.test(command)) return runUnlisted(context, operands);
    const isTakenByScript = (): boolean =>
      (picked(context, manager, options) ?? [nearestPackage(context)]).some((it) => it && hasScript(it, command));
    const isOwn =
      manager === 'npm' ||
      command === '' ||
      (OWN_COMMANDS.test(command) && !(LEFT_TO_SCRIPTS[manager].test(command) && isTakenByScript()));
    // Only Yarn installs when it is given no command.
    const outputs =
      isOwn && (command !== '' || manager === 'yarn') ? [runOwnScripts(context, manager, options, operands)] : [];
    if (TESTS.test(command))
      return concat([...outputs, runScript(context, manager, options, [literal('test'), ...operands.slice(1)])]);
    if (!isOwn) return runScript(context, manager, options, operands);
    const chosen = /^(exec|x)$/.test(command) ? picked(context, manager, options) : undefined;
    return concat([...outputs, inEach(outer, chosen, (inner) => ownCommands(inner, words))]);
  }

  return reading([], false);
}

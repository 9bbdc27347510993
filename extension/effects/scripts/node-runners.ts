// Programs that run several of a project's package scripts.
import { braceExpand } from 'minimatch';
import { parse as splitWords } from 'shell-quote';
import { baseName, isWithin } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, derived, EMPTY, literal, type Value } from '../core/value';
import { inFolders, runInShell } from '../programs/invocation';
import { type Family, program } from '../programs/program';
import { type Field, openDocument } from './document';
import { nx } from './nx';
import { runEntry, runPackageScript, scriptsMatching } from './package-scripts';
import { findMonorepo, nearestPackage, type Package, pickPackages } from './packages';
import { findIn, followTaskFile } from './task-file';
import { aroundSeparator, runGraph, type TaskGraph, texts } from './task-graph';
import { withNames } from './task-names';

/** Follows `NAME [ARGUMENT]…` in one word, where the name may be a glob. */
function runMatching(context: Context, task: string, byParts: boolean): Value {
  const owner = nearestPackage(context);
  const [glob = '', ...args] = splitWords(task).map((word) =>
    typeof word === 'string' ? word : 'pattern' in word ? word.pattern : '',
  );
  const [, included = glob, excluded] = /^(.*)\(!(.+)\)$/.exec(glob) ?? [];
  const names = owner ? scriptsMatching(owner, included, { byParts }) : [];
  const passed = args.filter((word) => !/^(--|\{.*\})$/.test(word)).map(literal);
  const wanted = names.filter((name) => excluded === undefined || !name.includes(excluded));
  return withNames(context, [literal(glob)], () =>
    concat(owner ? wanted.map((name) => runPackageScript(context, owner, name, passed)) : []),
  );
}

const npmRunAll = program({
  options: { valued: '--max-parallel= --npm-path=' },
  exactNames: true,
  run: (context, args) => derived(...aroundSeparator(args)[0].map(({ text }) => runMatching(context, text, true))),
});

const concurrently = program({
  options: {
    step: '--teardown=',
    valued: `-m= -n= -s= -p= -c= -l= -t= --max-processes= --names= --name-separator= --success= --prefix= --prefix-colors=
      --prefix-length= --timestamp-format= --hide= --restart-tries= --restart-after= --kill-signal= --kill-timeout=
      --default-input-target=`,
  },
  exactNames: true,
  run(context, args) {
    const outputs = [...args.operands, ...args.values('step')].map((command) => {
      const [, task] = /^(?:npm|pnpm|yarn|bun|node|deno):(\S.*)/s.exec(command.text) ?? [];
      return task === undefined ? runInShell(context, [command]) : runMatching(context, task, false);
    });
    return derived(concat(outputs));
  },
});

/** Its operands are scripts or commands, with the addresses to wait for between them. */
const startServerAndTest = program({
  run(context, { operands }) {
    const commands = operands.filter(({ text }) => !/^(:?\d|(https?(-get)?|tcp):)/.test(text));
    const [server = literal('start'), test = literal('test'), ...rest] = commands;
    const run = (it: Value): Value =>
      /\s/.test(it.text) ? runInShell(context, [it]) : runMatching(context, it.text, false);
    return derived(...[server, test, ...rest].map(run));
  },
});

function tasksIn(context: Context, folder: string): Field | undefined {
  const config = openDocument(context, findIn(context, folder, ['turbo.json', 'turbo.jsonc']));
  return config?.get(config.get('pipeline').exists ? 'pipeline' : 'tasks');
}

const turbo = program({
  options: {
    filter: '-F= --filter= --scope=',
    folder: '--cwd=',
    only: '--only --parallel',
    looks: '--dry=? --dry-run=? --graph=? --help -h --version',
    valued: `--concurrency= --cache= --cache-dir= --env-mode= --log-order= --log-prefix= --output-logs= --profile= --team=
      --token= --api= --ui= --global-deps= --remote-cache-timeout=`,
  },
  exactNames: true,
  run(outer, args) {
    const context = inFolders(outer, args.values('folder'));
    const [words, passed] = aroundSeparator(args);
    if (
      args.has('looks') ||
      /^(prune|gen|generate|login|logout|link|unlink|ls|query|daemon)$/.test(words[0]?.text ?? '')
    )
      return derived();
    const tasks = words.slice(/^(run|watch)$/.test(words[0]?.text ?? '') ? 1 : 0);
    return withNames(context, tasks, () => {
      const monorepo = findMonorepo(context);
      if (!monorepo) return derived();
      const root = { ...monorepo.root, name: '//' };
      const members = monorepo.members.length > 0 ? monorepo.members : [root];
      const table = tasksIn(context, root.folder);
      const graph: TaskGraph = {
        all: [root, ...monorepo.members],
        dependsOn(owner, task) {
          if (args.has('only')) return [];
          const own = table?.get(`${owner.name}#${task}`);
          const shared = (own?.exists ? own : table?.get(task))?.get('dependsOn').texts ?? [];
          const local = owner === root ? undefined : tasksIn(context, owner.folder)?.get(task).get('dependsOn');
          return local?.exists ? local.texts.flatMap((it) => (it === '$TURBO_EXTENDS$' ? shared : it)) : shared;
        },
        sharesArguments: true,
        run: (owner, task, words) => runPackageScript(context, owner, task, words),
      };
      const filters = texts(args.values('filter'));
      const here = members.filter(({ folder }) => isWithin(context.cwd ?? '', folder, context.trace.disk.platform));
      const owners =
        filters.length > 0
          ? pickPackages(
              context,
              members,
              filters.map((it) => it.replace(/^(!?)\/\/$/, '$1.')),
            )
          : here.length > 0
            ? here
            : members;
      // The root's script takes part only where the configuration names it.
      const picksRoot =
        filters.length > 0
          ? filters.includes('//') || filters.every((it) => /^!(?!\/\/$)/.test(it))
          : owners === members;
      const atRoot = picksRoot ? texts(tasks).map((task) => `//#${task}`) : [];
      const wanted = [...texts(tasks), ...atRoot.filter((task) => table?.get(task).exists)];
      return followTaskFile(context, root.manifest.file, () => runGraph(context, graph, owners, wanted, passed));
    });
  },
});

/** Lerna's commands that run something in each package. */
export const lerna = program({
  options: {
    scope: '--scope=',
    ignored: '--ignore=',
    dependencies: '--include-dependencies',
    dependents: '--include-dependents',
    onlyPublic: '--no-private',
    other: '--concurrency= --since=? --npm-client= --loglevel= --stream --parallel',
  },
  exactNames: true,
  run(context, args) {
    const [action, name = EMPTY, ...rest] = args.operands;
    const globs = (option: 'scope' | 'ignored'): string[] =>
      texts(args.values(option)).flatMap((it) => braceExpand(it));
    const [up, down] = [args.has('dependents') ? '...' : '', args.has('dependencies') ? '...' : ''];
    const filters = [...globs('scope').map((glob) => up + glob + down), ...globs('ignored').map((glob) => `!${glob}`)];
    return withNames(context, [name], () => {
      const monorepo = findMonorepo(context);
      if (!monorepo) return derived();
      const run = (owner: Package): Value =>
        action?.text === 'exec'
          ? runInShell(
              context.with({ cwd: owner.folder }).withVariables(
                new Map([
                  ['LERNA_PACKAGE_NAME', literal(owner.name)],
                  ['LERNA_ROOT_PATH', literal(monorepo.root.folder)],
                ]),
              ),
              [name, ...rest],
            )
          : concat(name.text.split(',').map((script) => runPackageScript(context, owner, script, rest)));
      const isWanted = ({ manifest }: Package): boolean =>
        !args.has('onlyPublic') || manifest.get('private').value !== true;
      return derived(concat(pickPackages(context, monorepo.members, filters).filter(isWanted).map(run)));
    });
  },
});

/** Wireit is a script's whole command, and finds what to do under that script's name. */
function wireit(context: Context): Value {
  const owner = nearestPackage(context);
  const { line } = context.state.cause;
  if (!owner || !line || baseName(line.source.file.path) !== 'package.json') return derived();
  const scripts = owner.manifest.get('scripts');
  const graph: TaskGraph = {
    all: [owner],
    dependsOn: (_, task) => owner.manifest.get('wireit').get(task).get('dependencies').texts,
    run(_, task) {
      const command = owner.manifest.get('wireit').get(task).get('command');
      return runEntry(context, command.exists || scripts.get(task).text === 'wireit' ? command : scripts.get(task));
    },
  };
  const running = scripts.names.filter((name) => scripts.get(name).lines[0] === line.number);
  return derived(...runGraph(context, graph, [owner], running, []));
}

export const nodeRunners: Family = {
  programs: {
    'npm-run-all npm-run-all2 run-s run-p': npmRunAll,
    'concurrently conc': concurrently,
    'start-server-and-test start-test server-test': startServerAndTest,
    nr: (context, [name = EMPTY, ...words]) =>
      context.spawn([literal('npm'), literal('run'), name, literal('--'), ...words]),
    turbo,
    nx,
    wireit,
  },
};

// Programs that run several of a project's package scripts.
import { parse as splitWords } from 'shell-quote';
import { baseName, isWithin, parentOf } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, derived, EMPTY, literal, type Value } from '../core/value';
import { inFolders, runInShell } from '../programs/invocation';
import type { Arguments } from '../programs/options';
import { type Family, program } from '../programs/program';
import { type Field, openDocument } from './document';
import { runEntry, runPackageScript, scriptsMatching } from './package-scripts';
import { dependenciesOf, findMonorepo, manifestsUnder, nearestPackage, type Package } from './packages';
import { packageAt, pickPackages } from './packages';
import { findIn, findUpwards, followTaskFile } from './task-file';
import { withNames } from './task-names';

const texts = (words: readonly Value[]): string[] => words.map(({ text }) => text);
const commaSeparated = (words: readonly Value[]): string[] => texts(words).flatMap((text) => text.split(','));

/** The operands before `--`, and the words after it. */
function aroundSeparator({ operands, separatorIndex = operands.length }: Arguments): [Value[], Value[]] {
  return [operands.slice(0, separatorIndex), operands.slice(separatorIndex)];
}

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

/** How a runner's tasks depend on each other, and how it runs one. */
interface TaskGraph {
  all: readonly Package[];
  /** `name` is a task of the same package, `^name` one of its dependencies, and `package#name` that package's. */
  dependsOn(owner: Package, task: string): string[];
  run(owner: Package, task: string, args: readonly Value[]): Value;
}

/** Follows tasks, each after those that it depends on, and each once. */
function runGraph(
  context: Context,
  graph: TaskGraph,
  owners: readonly Package[],
  tasks: string[],
  args: Value[],
): Value[] {
  const done = new Set<string>();
  const outputs: Value[] = [];
  const visit = (owner: Package, task: string, passed: readonly Value[]): void => {
    context.trace.spend(2);
    if (done.has(`${owner.folder}#${task}`)) return;
    done.add(`${owner.folder}#${task}`);
    for (const dependency of graph.dependsOn(owner, task)) request([owner], dependency, []);
    outputs.push(graph.run(owner, task, passed));
  };
  const request = (from: readonly Package[], task: string, passed: readonly Value[]): void => {
    const [, caret, packageName, name = ''] = /^(\^)?(?:(.*)#)?(.*)$/s.exec(task) ?? [];
    const named = packageName === undefined ? from : graph.all.filter((it) => it.name === packageName);
    for (const owner of caret ? from.flatMap((it) => dependenciesOf(it, graph.all)) : named) visit(owner, name, passed);
  };
  for (const task of tasks) request(owners, task, args);
  return outputs;
}

const turbo = program({
  options: {
    filter: '-F= --filter= --scope=',
    folder: '--cwd=',
    only: '--only',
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
      const config = openDocument(context, findIn(context, root.folder, ['turbo.json', 'turbo.jsonc']));
      const table = config?.get(config.get('pipeline').exists ? 'pipeline' : 'tasks');
      const graph: TaskGraph = {
        all: [root, ...monorepo.members],
        dependsOn(owner, task) {
          const own = table?.get(`${owner.name}#${task}`);
          return args.has('only') ? [] : ((own?.exists ? own : table?.get(task))?.get('dependsOn').texts ?? []);
        },
        run: (owner, task, words) => runPackageScript(context, owner, task, words),
      };
      const filters = texts(args.values('filter'));
      const here = members.filter(({ folder }) => isWithin(context.cwd ?? '', folder, context.trace.disk.platform));
      const owners = filters.length > 0 ? pickPackages(context, members, filters) : here.length > 0 ? here : members;
      // The root's script takes part only where the configuration names it.
      const atRoot = owners === members ? texts(tasks).map((task) => `//#${task}`) : [];
      const wanted = [...texts(tasks), ...atRoot.filter((task) => table?.get(task).exists)];
      return followTaskFile(context, root.manifest.file, () => runGraph(context, graph, owners, wanted, passed));
    });
  },
});

/** A target in a `project.json` that runs commands. They start in the monorepo's root unless they say otherwise. */
function runNxTarget(context: Context, root: string, owner: Package, target: Field): Value {
  const options = target.get('options');
  const fill = (text = ''): string =>
    text
      .replaceAll('{projectRoot}', owner.folder)
      .replaceAll('{workspaceRoot}', root)
      .replaceAll('{projectName}', owner.name);
  const inner = context.with({ cwd: root }).inFolder(literal(fill(options.get('cwd').text ?? '.')));
  const commands = [target.get('command'), options.get('command'), options.get('commands')]
    .flatMap(({ items }) => items)
    .map((item) => (item.text === undefined ? item.get('command') : item));
  return concat(commands.map((command) => runEntry(inner, command, [], fill(command.text))));
}

const nx = program({
  options: {
    targets: '-t= --target= --targets=',
    projects: '-p= --project= --projects=',
    excluded: '--exclude=',
    looks: '--graph=? --help --version',
    valued: '-c= --configuration= --base= --head= --files= --output-style= --runner=',
  },
  exactNames: true,
  run(context, args) {
    const [[action = EMPTY, ...words], passed] = aroundSeparator(args);
    if (args.has('looks')) return derived();
    if (action.text === 'exec') return context.spawn(passed);
    const isMany = /^(run-many|affected)$/.test(action.text);
    const [, project, ...path] = action.text === 'run' ? ['', ...(words[0]?.text.split(':') ?? [])] : [];
    // Both `-t` and `-p` take any number of words, and a word is told by what it names.
    const tasks = isMany
      ? commaSeparated([...args.values('targets'), ...words])
      : action.text === 'run'
        ? [path.join(':'), path[0] ?? project ?? '']
        : [action.text];
    return withNames(context, tasks.map(literal), () => {
      const config = openDocument(context, findUpwards(context, ['nx.json']));
      if (!config) return derived();
      const root = parentOf(config.file.source.file.path);
      return followTaskFile(context, config.file, () => {
        const described = manifestsUnder(context, root, ['*', '*/*', '*/*/*'], 'project.json');
        const projects = described.flatMap((file) => packageAt(context, file) ?? []);
        const monorepo = findMonorepo(context.with({ cwd: root }));
        const all = [...projects, ...(monorepo?.members ?? [])];
        const graph: TaskGraph = {
          all,
          dependsOn: ({ manifest }, task) =>
            [manifest.get('targets'), config.get('targetDefaults')].flatMap(
              (it) => it.get(task).get('dependsOn').texts,
            ),
          run: (owner, task, given) =>
            concat([
              runNxTarget(context, root, owner, owner.manifest.get('targets').get(task)),
              runPackageScript(context, owner, task, given),
            ]),
        };
        const listed = commaSeparated(args.values('projects'));
        const named = isMany
          ? [...listed, ...(listed.length > 0 ? texts(words) : [])]
          : [project ?? words[0]?.text ?? listed[0] ?? '.'];
        const excluded = commaSeparated(args.values('excluded')).map((name) => `!${name}`);
        return runGraph(context, graph, pickPackages(context, all, [...named, ...excluded]), tasks, passed);
      });
    });
  },
});

/** Lerna's commands that run something in each package. */
export const lerna = program({
  options: { scope: '--scope=', ignored: '--ignore=', valued: '--concurrency= --since=? --npm-client= --loglevel=' },
  exactNames: true,
  run(context, args) {
    const [action, name = EMPTY, ...rest] = args.operands;
    const filters = [...texts(args.values('scope')), ...texts(args.values('ignored')).map((glob) => `!${glob}`)];
    return withNames(context, [name], () => {
      const monorepo = findMonorepo(context);
      if (!monorepo) return derived();
      const run = (owner: Package): Value =>
        action?.text === 'exec'
          ? runInShell(context.with({ cwd: owner.folder }), [name, ...rest])
          : concat(name.text.split(',').map((script) => runPackageScript(context, owner, script, rest)));
      return derived(concat(pickPackages(context, monorepo.members, filters).map(run)));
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

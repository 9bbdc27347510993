import { join } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, derived, literal, UNKNOWN, type Value } from '../core/value';
import { nameMatcher } from '../disk/glob';
import { inFolders } from '../programs/invocation';
import { program } from '../programs/program';
import { languageOfShebang } from '../programs/shebang';
import { type Field, openDocument } from './document';
import { findIn, foldersUpwards, followTaskFile, openTaskFile, runCommand, withArguments } from './task-file';
import { withNames } from './task-names';

const FILES = [
  'mise.local.toml',
  '.mise.local.toml',
  'mise.toml',
  '.mise.toml',
  'mise/config.toml',
  '.mise/config.toml',
  '.config/mise.toml',
  '.config/mise/config.toml',
];
const ENDINGS = ['', '.sh', '.bash', '.py', '.js', '.ts'];
const TASK_FOLDERS = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];

interface Run {
  /** The tasks that have run, with their arguments. */
  done: Set<string>;
  /** Where mise was started. */
  folder: string | undefined;
  skipsDependencies: boolean;
}

/** Follows the nearest tasks whose name or alias fits a glob. */
function runTasks(context: Context, glob: string, args: readonly Value[], run: Run): Value {
  const key = JSON.stringify([glob, args.map(({ text }) => text)]);
  if (run.done.has(key)) return derived();
  run.done.add(key);
  const matches = nameMatcher(glob);
  for (const root of foldersUpwards(context)) {
    for (const name of FILES) {
      const config = openDocument(context, findIn(context, root, [name]));
      const tasks = config?.get('tasks');
      const names = tasks?.names.filter((key) => [key, ...tasks.get(key).get('alias').texts].some(matches)) ?? [];
      if (!config || names.length === 0) continue;
      const inner = context.deeper().with({ cwd: root }).withVariables(config.get('env').variables);
      return followTaskFile(context, config.file, () => names.map((it) => runTask(inner, config, it, args, run)));
    }
    const script = findIn(
      context,
      root,
      TASK_FOLDERS.flatMap((folder) => ENDINGS.map((ending) => join(folder, glob.replaceAll(':', '/') + ending))),
    );
    if (script !== undefined) return runFileTask(context.deeper().with({ cwd: root }), script, args, run);
  }
  return derived();
}

/** `NAME [ARGUMENT]…` in one text. */
function runNamed(context: Context, task: string, run: Run): Value {
  const [glob = '', ...words] = task.split(/\s+/);
  return runTasks(context, glob, words.map(literal), run);
}

/** A script names the tasks that come before it in a comment. */
function runFileTask(context: Context, path: string, args: readonly Value[], run: Run): Value {
  const text = run.skipsDependencies ? '' : (openTaskFile(context, path)?.text ?? '');
  const listed = /^(?:#|\/\/) ?\[?MISE\]? +depends *= *(.*)/m.exec(text)?.[1] ?? '';
  const before = [...listed.matchAll(/["']([^"']+)["']/g)].map(([, task = '']) => runNamed(context, task, run));
  return concat([...before, context.spawn([literal(path), ...args])]);
}

function runTask(outer: Context, config: Field, name: string, given: readonly Value[], run: Run): Value {
  const task = config.get('tasks').get(name);
  const fill = (text: string): string =>
    text.replace(/\{\{\s*(.*?)\s*\}\}/g, (_, inside: string) => {
      const variable = inside.startsWith('vars.') ? config.get('vars').get(inside.slice(5)).text : undefined;
      const inherited = inside.startsWith('env.') ? outer.state.variables(inside.slice(4))?.text : undefined;
      return (
        (inside === 'config_root' ? outer.cwd : inside === 'cwd' ? run.folder : (variable ?? inherited)) ?? UNKNOWN
      );
    });
  // A task that declares its arguments gets them as variables instead.
  const usage = task.get('usage').text;
  const declared = [...(usage ?? '').matchAll(/^\s*arg "[<[](\w+)/gm)].map(([, it]) => `usage_${it}`);
  const operands = given.some(({ text }) => text[0] === '-') ? [] : given.slice(0, declared.length);
  const args = usage === undefined ? given : [];
  const folders = task.get('dir').texts.map((text) => literal(fill(text)));
  const context = inFolders(outer, folders)
    .withVariables(task.get('env').variables)
    .withVariables(new Map(operands.map((value, index) => [declared[index] ?? '', value])));
  const runOthers = (field: Field): Value[] =>
    field.items.map((item) => runNamed(outer, item.text ?? item.get('task').text ?? '', run));
  const runDependencies = (key: string): Value[] => (run.skipsDependencies ? [] : runOthers(task.get(key)));
  const steps = task.names.length > 0 ? task.get('run').items : task.items;
  const runStep = (step: Field): Value[] => {
    if (step.text === undefined) return [...runOthers(step), ...runOthers(step.get('tasks'))];
    const text = fill(step.text).trim();
    const language = languageOfShebang(text);
    const command = language ? literal(text) : withArguments(text, step === steps.at(-1) ? args : []);
    return [
      runCommand(context, {
        file: step.file,
        lines: step.lines,
        command,
        language,
        args: language && [literal(name), ...args],
      }),
    ];
  };
  return concat([
    ...runDependencies('depends'),
    ...steps.flatMap(runStep),
    ...task.get('file').texts.map((file) => context.spawn([literal(join(outer.cwd ?? '.', file)), ...args])),
    ...runDependencies('depends_post'),
  ]);
}

/** `mise run TASK [ARGUMENT]… [::: TASK…]` */
export const miseRun = program({
  options: {
    folder: '-C= --cd=',
    alone: '--skip-deps',
    looks: '-n -h --dry-run --help',
    valued: '-E= -j= -o= -s= -t= --env= --jobs= --output= --shell= --tool= --timeout=',
  },
  stopAtOperand: true,
  exactNames: true,
  run(outer, args) {
    const context = inFolders(outer, args.values('folder'));
    const groups: Value[][] = [[]];
    for (const word of args.has('looks') ? [] : args.operands) {
      if (word.text === ':::') groups.push([]);
      else if (word.text !== '--') groups.at(-1)?.push(word);
    }
    const state = { done: new Set<string>(), folder: context.cwd, skipsDependencies: args.has('alone') };
    const run = ([name = literal('default'), ...words]: Value[]): Value =>
      withNames(context, [name], () => runTasks(context, name.text, words, state));
    return args.has('looks') ? derived() : derived(...groups.map(run));
  },
});

import { join } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, derived, literal, UNKNOWN, type Value } from '../core/value';
import { nameMatcher } from '../disk/glob';
import { inFolders } from '../programs/invocation';
import { program } from '../programs/program';
import { languageOfShebang } from '../programs/shebang';
import { type Field, openDocument } from './document';
import { findIn, foldersUpwards, followTaskFile, runCommand, withArguments } from './task-file';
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
const TASK_FOLDERS = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];

/** Follows the nearest tasks whose name or alias fits a glob. `done` holds those that have run. */
function runTasks(context: Context, glob: string, args: readonly Value[], done: Set<string>): Value {
  if (done.has(glob)) return derived();
  done.add(glob);
  const matches = nameMatcher(glob);
  for (const root of foldersUpwards(context)) {
    for (const name of FILES) {
      const config = openDocument(context, findIn(context, root, [name]));
      const tasks = config?.get('tasks');
      const names = tasks?.names.filter((key) => [key, ...tasks.get(key).get('alias').texts].some(matches)) ?? [];
      if (!config || names.length === 0) continue;
      const inner = context.deeper().with({ cwd: root }).withVariables(config.get('env').variables);
      return followTaskFile(context, config.file, () => names.map((key) => runTask(inner, config, key, args, done)));
    }
    const script = findIn(
      context,
      root,
      TASK_FOLDERS.map((folder) => join(folder, glob.replaceAll(':', '/'))),
    );
    if (script !== undefined) return context.with({ cwd: root }).spawn([literal(script), ...args]);
  }
  return derived();
}

function runTask(outer: Context, config: Field, name: string, args: readonly Value[], done: Set<string>): Value {
  const task = config.get('tasks').get(name);
  const fill = (text: string): string =>
    text.replace(/\{\{\s*(.*?)\s*\}\}/g, (_, inside: string) => {
      const variable = inside.startsWith('vars.') ? config.get('vars').get(inside.slice(5)).text : undefined;
      return (inside === 'config_root' ? outer.cwd : variable) ?? UNKNOWN;
    });
  const folders = task.get('dir').texts.map((text) => literal(fill(text)));
  const context = inFolders(outer, folders).withVariables(task.get('env').variables);
  const runOthers = (field: Field): Value[] =>
    field.items.map((item) => {
      const [glob = '', ...words] = (item.text ?? item.get('task').text ?? '').split(/\s+/);
      return runTasks(outer, glob, words.map(literal), done);
    });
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
    ...runOthers(task.get('depends')),
    ...steps.flatMap(runStep),
    ...task.get('file').texts.map((file) => context.spawn([literal(join(outer.cwd ?? '.', file)), ...args])),
    ...runOthers(task.get('depends_post')),
  ]);
}

/** `mise run TASK [ARGUMENT]… [::: TASK…]` */
export const miseRun = program({
  options: {
    folder: '-C= --cd=',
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
    const done = new Set<string>();
    const run = ([name = literal('default'), ...words]: Value[]): Value =>
      withNames(context, [name], () => runTasks(context, name.text, words, done));
    return args.has('looks') ? derived() : derived(...groups.map(run));
  },
});

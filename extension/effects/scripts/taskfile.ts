// Task, from taskfile.dev.
import { parentOf } from '../../common/paths';
import type { Context } from '../core/context';
import { EMPTY, literal, UNKNOWN, type Value } from '../core/value';
import { nameMatcher } from '../disk/glob';
import { inFolders } from '../programs/invocation';
import { program } from '../programs/program';
import { runUnlisted } from '../programs/unlisted';
import { type Field, openDocument } from './document';
import { atLines, findIn, findUpwards, followTaskFile, quoted, runCommand } from './task-file';
import { withNames } from './task-names';

const FILES = ['Taskfile', 'taskfile', 'Taskfile.dist', 'taskfile.dist'].flatMap((it) => [`${it}.yml`, `${it}.yaml`]);

type Variables = ReadonlyMap<string, string>;

/** A Taskfile, with the folder that its tasks start in and the variables that they see. */
interface Scope {
  document: Field;
  context: Context;
  variables: Variables;
}

/** Fills in `{{.NAME}}` and `{{.NAME | default "text"}}`. Any other template is unknown. */
function fill(text: string, { variables, context }: Scope): string {
  const filled = text.replace(/\{\{-?\s*(.*?)\s*-?\}\}/g, (_, inside: string) => {
    const [, name, fallback] = /^\.(\w+)(?:\s*\|\s*default\s+"([^"]*)")?$/.exec(inside) ?? [];
    const value = name === undefined ? UNKNOWN : (variables.get(name) ?? context.state.variables(name)?.text);
    return value || (fallback ?? value ?? UNKNOWN);
  });
  context.trace.spend(1 + filled.length / 64);
  return filled;
}

/** Whether a task or a step runs on this system. An entry that names only a processor is taken to fit. */
function fitsPlatform(field: Field, { trace }: Context): boolean {
  const here = trace.environment.platform === 'win32' ? 'windows' : trace.environment.platform;
  const systems = field.get('platforms').texts.map((text) => text.split('/')[0] ?? '');
  return systems.length === 0 || systems.some((system) => system === here || /^(amd64|arm|386)/.test(system));
}

/** The scope of each round of a step. Without a `for` over a list or a variable, there is one. */
function roundsOf(step: Field, scope: Scope): Scope[] {
  const loop = step.get('for');
  const listed = scope.variables.get(loop.get('var').text ?? '')?.split(loop.get('split').text ?? /\s+/);
  const items = Array.isArray(loop.value) ? loop.texts.map((text) => fill(text, scope)) : listed?.filter(Boolean);
  const name = loop.get('as').text ?? 'ITEM';
  return items?.map((item) => ({ ...scope, variables: new Map([...scope.variables, [name, item]]) })) ?? [scope];
}

class Run {
  readonly outputs: Value[] = [];

  constructor(
    private readonly overrides: Variables,
    private readonly isForced: boolean,
  ) {}

  enter(document: Field, context: Context, inherited: Variables): Scope {
    const variables = new Map([...inherited, ['TASKFILE_DIR', parentOf(document.file.source.file.path)]]);
    const scope = this.withVariables({ document, context, variables }, document.get('vars'));
    return this.withEnvironment({ ...scope, variables: new Map([...scope.variables, ...this.overrides]) }, document);
  }

  task(outer: Scope, name: string, root = outer): void {
    if (name[0] === ':')
      return this.task({ ...root, context: outer.context.with({ cwd: root.context.cwd }) }, name.slice(1));
    const tasks = outer.document.get('tasks');
    outer.context.trace.spend(5 + tasks.names.length / 4);
    const isCalled = (key: string): boolean =>
      tasks.get(key).get('aliases').texts.includes(name) || (key.includes('*') && nameMatcher(key)(name));
    const task = tasks.get(tasks.get(name).exists ? name : (tasks.names.find(isCalled) ?? name));
    if (!task.exists) return this.included(outer, name, root);
    if (!fitsPlatform(task, outer.context)) return;
    // A task with a `status` runs only when that fails, which cannot be worked out.
    const mayBeDone = task.get('status').exists && !this.isForced;
    if (mayBeDone && !task.file.source.file.hasSessionsText(...task.lines)) return;
    const own = this.withVariables(outer, task.get('vars'));
    const context = inFolders(
      own.context.deeper(),
      task.get('dir').texts.map((text) => literal(fill(text, own))),
    );
    const scope = this.withEnvironment({ ...own, context }, task);
    const call = (step: Field, round: Scope, callee = step.get('task').text): void => {
      const { variables } = this.withVariables(round, step.get('vars'));
      this.task({ ...outer, context: outer.context.deeper(), variables }, fill(callee ?? '', round), root);
    };
    for (const dependency of task.get('deps').items)
      for (const round of roundsOf(dependency, scope)) call(dependency, round, dependency.text);
    const steps = task.names.length > 0 ? [...task.get('cmds').items, ...task.get('cmd').items] : task.items;
    for (const step of steps.map((it) => (it.get('defer').exists ? it.get('defer') : it))) {
      for (const round of fitsPlatform(step, context) ? roundsOf(step, scope) : []) {
        if (step.get('task').exists) call(step, round);
        else this.outputs.push(this.command(round, step.get('cmd').exists ? step.get('cmd') : step));
      }
    }
  }

  /** `namespace:task`, or the bare name of a task in a file that is included with `flatten`. */
  private included(outer: Scope, name: string, root: Scope): void {
    const [namespace = '', rest = 'default'] = name.split(/:(.*)/s);
    const includes = outer.document.get('includes');
    for (const key of includes.names) {
      const include = includes.get(key);
      if (include.get('flatten').value === true) this.taskIn(include, outer, name, root);
      else if ([key, ...include.get('aliases').texts].includes(namespace)) this.taskIn(include, outer, rest, root);
    }
  }

  private taskIn(include: Field, outer: Scope, name: string, root: Scope): void {
    const written = include.text ?? include.get('taskfile').text;
    if (written === undefined) return;
    const beside = outer.context.with({ cwd: parentOf(outer.document.file.source.file.path) });
    const path = beside.files.locate(literal(fill(written, outer)))?.path;
    const at = atLines(beside, include.file, include.lines, written);
    const document = openDocument(at, path && (findIn(beside, path, FILES) ?? path));
    if (!document) return;
    const folder = include.get('dir').text;
    const context = folder === undefined ? outer.context : beside.inFolder(literal(fill(folder, outer)));
    const { variables } = this.withVariables(outer, include.get('vars'));
    this.task(this.enter(document, context.deeper(), variables), name, root);
  }

  private command(scope: Scope, field: Field): Value {
    const { file, text } = field;
    return text === undefined
      ? EMPTY
      : runCommand(scope.context, { file, lines: field.lines, command: literal(fill(text, scope)) });
  }

  private withVariables(scope: Scope, table: Field): Scope {
    const variables = new Map(scope.variables);
    const inner = { ...scope, variables };
    for (const name of table.names) {
      const field = table.get(name);
      const printed = field.get('sh').exists ? this.command(inner, field.get('sh')).text.trim() : UNKNOWN;
      variables.set(name, field.text === undefined ? printed : fill(field.text, inner));
    }
    return inner;
  }

  private withEnvironment(scope: Scope, owner: Field): Scope {
    const added = [...owner.get('env').variables].map(
      ([name, { text }]) => [name, literal(fill(text, scope))] as const,
    );
    return { ...scope, context: scope.context.withVariables(new Map(added)) };
  }
}

export const task = program({
  options: {
    file: '-t= --taskfile=',
    folder: '-d= --dir=',
    force: '-f --force',
    looks: '-l -a -n -h -i --list --list-all --dry --summary --status --help --version --init --completion=',
    valued: '-C= -I= -o= --concurrency= --interval= --output= --sort= --timeout=',
  },
  exactNames: true,
  run(outer, args) {
    if (args.has('looks')) return runUnlisted(outer, []);
    const context = inFolders(outer, args.values('folder'));
    const words = args.operands.slice(0, args.separatorIndex);
    const names = words.filter(({ text }) => !text.includes('='));
    const settings = words.filter(({ text }) => text.includes('=')).map(({ text }) => text.split(/=(.*)/s));
    return withNames(context, names, () => {
      const document = openDocument(context, args.value('file') ?? findUpwards(context, FILES));
      if (!document) return runUnlisted(context, words);
      const folder = parentOf(document.file.source.file.path);
      const special = {
        ROOT_DIR: folder,
        USER_WORKING_DIR: outer.cwd ?? UNKNOWN,
        CLI_ARGS: quoted(args.operands.slice(words.length)).text,
      };
      return followTaskFile(context, document.file, () => {
        const run = new Run(new Map(settings.map(([name = '', value = '']) => [name, value])), args.has('force'));
        const scope = run.enter(document, context.with({ cwd: folder }), new Map(Object.entries(special)));
        for (const { text } of names.length > 0 ? names : [literal('default')]) run.task(scope, text);
        return run.outputs;
      });
    });
  },
});

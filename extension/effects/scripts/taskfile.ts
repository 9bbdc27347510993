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

const TEMPLATE = /\{\{-?\s*(.*?)\s*-?\}\}/g;
/** One with no other `if`, `range` or `with` inside it. */
const CONDITIONAL =
  /\{\{-?\s*if ([^{}]*?)\s*-?\}\}((?:(?!\{\{-?\s*(?:if|range|with|end|else if)\b).)*)\{\{-?\s*end\s*-?\}\}/gs;

/** Fills in variables with their defaults, and simple conditions. Any other template is unknown. */
function fill(text: string, scope: Scope): string {
  scope.context.trace.spend((text.length * text.split('{{').length) / 256);
  const decided = text.replace(CONDITIONAL, (whole, condition: string, body: string) => {
    const holds = decide(condition, scope);
    return holds === undefined ? whole : (body.split(/\{\{-?\s*else\s*-?\}\}/)[holds ? 0 : 1] ?? '');
  });
  const filled = decided.replace(TEMPLATE, (_, inside: string) => {
    const [, term = '', fallback] = /^(.*?)(?:\s*\|\s*default\s+"([^"]*)")?$/s.exec(inside) ?? [];
    const value = valueOf(term, scope);
    return value || (fallback ?? value ?? UNKNOWN);
  });
  scope.context.trace.spend(1 + filled.length / 64);
  return filled;
}

/** Undefined for a variable that nobody sets. */
function valueOf(term: string, { variables, context }: Scope): string | undefined {
  const system = systemOf(context);
  const [, name, list, position] = /^(?:\.(\w+)|index \.(\w+) (\d+))$/.exec(term) ?? [];
  if (name !== undefined) return variables.get(name) ?? context.state.variables(name)?.text;
  if (list !== undefined) return variables.get(`${list} ${position}`) ?? UNKNOWN;
  if (term === 'exeExt') return system === 'windows' ? '.exe' : '';
  return term === 'OS' ? system : (/^"([^"\\]*)"$/.exec(term)?.[1] ?? UNKNOWN);
}

/** In a project's Taskfile, a switch that nobody sets is taken to be off. */
function decide(condition: string, scope: Scope): boolean | undefined {
  const words = condition.match(/"[^"]*"|\S+/g) ?? [];
  const operator = words.length > 1 ? words.shift() : undefined;
  const unset = scope.document.file.source.file.author === 'others' ? '' : UNKNOWN;
  const [left, right, ...more] = words.map((word) => valueOf(word, scope) ?? unset);
  if (more.length > 0 || `${left}${right}`.includes(UNKNOWN)) return undefined;
  if (operator === 'eq' || operator === 'ne') return (left === right) === (operator === 'eq');
  // A variable may be the text "false", which is true, or the YAML value.
  if (right !== undefined || /^(false|0)$/.test(left ?? '')) return undefined;
  return (left !== '') === (operator !== 'not');
}

function systemOf({ trace: { environment } }: Context): string {
  return environment.platform === 'win32' ? 'windows' : environment.platform;
}

/** Whether a task or a step runs on this system. An entry that names only a processor is taken to fit. */
function fitsPlatform(field: Field, context: Context): boolean {
  const here = systemOf(context);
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

/** What the star in a task's name stands for, as the first item of `MATCH`. */
function wildcardsIn(name: string, key: string): [string, string][] {
  const [before = '', after, ...more] = key.split('*');
  return after === undefined || more.length > 0
    ? []
    : [['MATCH 0', name.slice(before.length, name.length - after.length)]];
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
    const key = tasks.get(name).exists ? name : (tasks.names.find(isCalled) ?? name);
    const task = tasks.get(key);
    if (!task.exists) return this.included(outer, name, root);
    if (!fitsPlatform(task, outer.context)) return;
    // A task with a `status` runs only when that fails, which cannot be worked out.
    const mayBeDone = task.get('status').exists && !this.isForced;
    if (mayBeDone && !task.file.source.file.hasSessionsText(...task.lines)) return;
    const special = new Map([...outer.variables, ['TASK', name], ...wildcardsIn(name, key)]);
    const own = this.withVariables({ ...outer, variables: special }, task.get('vars'));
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
    for (const check of task.get('preconditions').items)
      this.command(scope, check.get('sh').exists ? check.get('sh') : check);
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
      // A list is kept as its words, which is how a loop takes a text too.
      const text =
        Array.isArray(field.value) && field.texts.length === field.value.length ? field.texts.join(' ') : field.text;
      variables.set(name, text === undefined ? printed : fill(text, inner));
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
      const named = args.value('file');
      const inNamed = named && context.files.isFolder(named) ? findIn(context, named.text, FILES) : named;
      const document = openDocument(context, inNamed ?? findUpwards(context, FILES));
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

import type { Context } from '../../core/context';
import { concat, derived, EMPTY, hasOrigin, literal, UNKNOWN, type Value, withText } from '../../core/value';
import { inFolders } from '../invocation';
import { type Family, program } from '../program';
import { judgeTaskNames } from '../services/task-runners';
import { runUnlisted } from '../unlisted';

interface Rule {
  prerequisites: string[];
  recipe: string[];
}

const DEFAULT_FILES = ['GNUmakefile', 'makefile', 'Makefile'].map(literal);
const BUILT_IN_VARIABLES = { RM: 'rm -f', CC: 'cc', CXX: 'g++', AR: 'ar', MAKE: 'make' };
const ASSIGNMENT = /^(?:export |override )?(\w+)[ \t]*([:?+]{0,2})=(.*)$/s;
/** `$$`, `$@`, or a reference in brackets, which may hold one level of others. */
const REFERENCE = /\$(?:[({]((?:[^(){}]|[({][^(){}]{0,200}[)}]){0,500})[)}]|(.))/g;

/** The explicit rules and plain variables of a makefile. Both sides of a conditional count. */
class Makefile {
  private readonly rules = new Map<string, Rule>();
  private readonly variables = new Map(Object.entries(BUILT_IN_VARIABLES));

  constructor(
    private readonly context: Context,
    private readonly source: Value,
    private readonly overrides: ReadonlyMap<string, string>,
  ) {
    let current: Rule[] = [];
    for (const line of source.text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
      if (line[0] === '\t') for (const rule of current) rule.recipe.push(line);
      else current = this.read(line) ?? current;
      context.trace.spend(current.length);
    }
  }

  /** Follows the recipes of the goals, or of the first rule, and of all that they depend on. */
  build(goals: readonly string[]): Value {
    const first = [...this.rules.keys()].find((target) => !/^\.|%/.test(target)) ?? '';
    const visited = new Set<string>();
    const make = (context: Context, target: string): Value => {
      const rule = visited.has(target) ? undefined : this.rules.get(target);
      if (!rule) return EMPTY;
      visited.add(target);
      const before = rule.prerequisites.map((prerequisite) => make(context.deeper(), prerequisite));
      const automatic = { '@': target, '<': rule.prerequisites[0] ?? '', '^': rule.prerequisites.join(' ') };
      for (const [name, text] of Object.entries(automatic)) this.variables.set(name, text);
      return concat(before.concat(rule.recipe.map((line) => this.run(this.expand(line).replace(/^[\s@+-]+/, '')))));
    };
    return concat((goals.length > 0 ? goals : [first]).map((goal) => make(this.context, goal)));
  }

  /** Returns the rules that a line starts. */
  private read(line: string): Rule[] | undefined {
    const [code = ''] = line.split('#', 1);
    const [, name, operator, text = ''] = ASSIGNMENT.exec(code) ?? [];
    if (name !== undefined) {
      const before = operator === '+' ? `${this.variables.get(name) ?? ''} ` : '';
      this.variables.set(name, before + (operator === ':' ? this.expand(text) : text).trim());
      return undefined;
    }
    const [head = '', ...inline] = code.split(';');
    const [targets = [], ...rest] = this.expand(head)
      .split(':')
      .map((part) => part.match(/\S+/g) ?? []);
    if (rest.length === 0) return undefined;
    return targets.map((target) => {
      const { prerequisites = [], recipe = [] } = this.rules.get(target) ?? {};
      const rule = { prerequisites: prerequisites.concat(rest.flat()), recipe: recipe.concat(inline.join(';')) };
      this.context.trace.spend(rule.prerequisites.length + rule.recipe.length);
      this.rules.set(target, rule);
      return rule;
    });
  }

  private expand(text: string, context = this.context): string {
    context.trace.spend(1 + text.length / 64);
    return text.replace(REFERENCE, (_, bracketed: string | undefined, single: string) => {
      const name = bracketed ?? single;
      if (name === '$') return '$';
      if (name === 'CURDIR') return context.cwd ?? UNKNOWN;
      if (name.startsWith('shell ')) return this.run(this.expand(name.slice('shell '.length), context)).text.trim();
      const value = this.overrides.get(name) ?? this.variables.get(name);
      return value === undefined ? context.variable(name).text : this.expand(value, context.deeper());
    });
  }

  private run(command: string): Value {
    return command === ''
      ? EMPTY
      : this.context.with({ stdin: EMPTY }).interpret('bash', withText(this.source, command));
  }
}

const make = program({
  options: {
    file: '-f= --file= --makefile=',
    folder: '-C= --directory=',
    statement: '-E= --eval=',
    dryRun: '-n -q -t --dry-run --just-print --recon --question --touch',
    valued: '-I= -o= -W= -j=? -l=? --include-dir=',
  },
  run(outer, args) {
    const context = inFolders(outer, args.values('folder'));
    const { files } = context;
    const names = args.has('file')
      ? args.values('file')
      : DEFAULT_FILES.filter((name) => files.locate(name)?.entry).slice(0, 1);
    const texts = names.map((name) => (name.text === '-' ? context.stdin : (files.script(name) ?? EMPTY)));
    const source = concat(args.values('statement').concat(texts), '\n');
    const isUnseen = source.text.trim() === '';
    if (isUnseen && !args.has('dryRun')) judgeTaskNames(context, args.operands);
    if (isUnseen || args.has('dryRun')) return runUnlisted(context, args.operands);
    if (hasOrigin(source, 'download') || source.text === UNKNOWN) return context.interpret('bash', source);
    const settings = args.operands.map(({ text }) => ASSIGNMENT.exec(text));
    const overrides = new Map(settings.flatMap((match) => (match ? [[match[1] ?? '', match[3] ?? ''] as const] : [])));
    const goals = args.operands.map(({ text }) => text).filter((text) => !/=|^\d+$/.test(text));
    return derived(new Makefile(context, source, overrides).build(goals));
  },
});

/** A makefile is followed if the session wrote its text. Anybody else's is beyond sight. */
export const builders: Family = { programs: { 'make gmake': make } };

import { isInProjectScript } from '../core/cause';
import type { Context } from '../core/context';
import { type Script, scriptOf } from '../core/script-file';
import { isKnown, literal, type Value } from '../core/value';
import { inFolders } from '../programs/invocation';
import { program } from '../programs/program';
import { runUnlisted } from '../programs/unlisted';
import { expand, stemOf } from './make-text';
import { ASSIGNMENT, Makefile, type MakeRule } from './makefile';
import { findIn, followTaskFile, openTaskFile, runCommand } from './task-file';
import { withNames } from './task-names';

const DEFAULT_FILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** Follows the recipes of targets, after those of all that they depend on. */
class Build {
  readonly outputs: Value[] = [];
  /** When each target was last changed; `Infinity` for one that is made now. */
  private readonly times = new Map<string, number>();
  private readonly phony: Set<string>;
  private readonly patterns: [string, MakeRule][];

  constructor(
    private readonly makefile: Makefile,
    private readonly makesAll: boolean,
  ) {
    this.phony = new Set(makefile.rules.get('.PHONY')?.prerequisites);
    this.patterns = [...makefile.rules].filter(([target, { recipe }]) => target.includes('%') && recipe.length > 0);
  }

  make(context: Context, target: string, inherited: ReadonlyMap<string, string> = new Map()): number {
    const known = this.times.get(target);
    if (known !== undefined) return known;
    const time = this.timeOf(context, target);
    this.times.set(target, time ?? Infinity);
    const { rule, stem } = this.ruleFor(context, target, time !== undefined);
    if (!rule) return time ?? Infinity;
    const variables = rule.variables.size > 0 ? new Map([...inherited, ...rule.variables]) : inherited;
    const prerequisites = rule.prerequisites.map((name) => name.replace('%', () => stem));
    const times = prerequisites.map((name) => this.make(context.deeper(), name, variables));
    // A rule such as `.env:` makes a file only if it is not there.
    const isUpToDate = time !== undefined && !this.makesAll && times.every((other) => other <= time);
    if (isUpToDate && !rule.recipe.some(({ file, lines }) => file.source.file.hasSessionsText(...lines))) return time;
    const all = prerequisites.join(' ');
    const automatic = { '@': target, '<': prerequisites[0] ?? '', '^': all, '+': all, '?': all, '*': stem };
    this.run(
      rule,
      variables,
      new Map([...variables, ...Object.entries(automatic), ['@D', '$(dir $@)'], ['@F', '$(notdir $@)']]),
    );
    this.times.set(target, Infinity);
    return Infinity;
  }

  private run({ recipe }: MakeRule, own: ReadonlyMap<string, string>, locals: ReadonlyMap<string, string>): void {
    const { makefile } = this;
    const [first] = recipe;
    const isOneShell = first && makefile.rules.has('.ONESHELL');
    const whole = first && { ...first, text: recipe.map(({ text }) => text).join('\n') };
    if (whole) whole.lines = [whole.lines[0], recipe.at(-1)?.lines[1] ?? 0];
    for (const line of isOneShell && whole ? [whole] : recipe) {
      const scope = makefile.scopeAt(line, locals);
      // A variable may hold several lines, and each of those has a shell and prefixes of its own.
      const commands = expand(line.text, scope)
        .split(/(?<!\\)\n/)
        .map((text) => text.replace(/^[\s@+-]+/, ''));
      for (const command of isOneShell ? [commands.join('\n')] : commands) {
        this.outputs.push(runCommand(makefile.exporting(scope, own), { ...line, command: literal(command) }));
      }
    }
  }

  private timeOf({ files, trace }: Context, target: string): number | undefined {
    trace.spend(2);
    const entry = this.phony.has(target) ? undefined : files.locate(literal(target))?.entry;
    return entry && (entry.content ? Infinity : trace.disk.metadataOf(entry)?.modifiedAt);
  }

  /** A target without a recipe of its own gets that of the first pattern whose sources are at hand. */
  private ruleFor(context: Context, target: string, exists: boolean): { rule?: MakeRule; stem: string } {
    const { rules } = this.makefile;
    const own = rules.get(target);
    context.trace.spend(this.patterns.length / 8);
    for (const [pattern, rule] of own?.recipe.length || this.phony.has(target) ? [] : this.patterns) {
      const stem = exists && pattern === '%' ? undefined : stemOf(pattern, target);
      if (stem === undefined) continue;
      const sources = rule.prerequisites.map((name) => name.replace('%', () => stem));
      if (sources.every((name) => rules.has(name) || this.phony.has(name) || this.timeOf(context, name) !== undefined))
        return { rule: { ...rule, prerequisites: [...sources, ...(own?.prerequisites ?? [])] }, stem };
    }
    return { rule: own ?? (exists ? undefined : rules.get('.DEFAULT')), stem: own?.stem ?? '' };
  }
}

export const make = program({
  options: {
    file: '-f= --file= --makefile=',
    folder: '-C= --directory=',
    statement: '-E= --eval=',
    fromEnvironment: '-e --environment-overrides',
    always: '-B --always-make',
    dryRun: '-n -q -t -v -h --dry-run --just-print --recon --question --touch --version --help',
    valued: '-I= -o= -W= -j=? -l=? -O=? --include-dir= --old-file= --assume-old= --what-if= --new-file= --assume-new=',
  },
  run(outer, args) {
    if (args.has('dryRun')) return runUnlisted(outer, args.operands);
    const context = inFolders(outer, args.values('folder'));
    const settings = args.operands.map(({ text }) => ASSIGNMENT.exec(text));
    const overrides = new Map(settings.flatMap((match) => (match ? [[match[2] ?? '', match[4] ?? ''] as const] : [])));
    for (const name of args.has('fromEnvironment') ? (context.state.variableNames?.() ?? []) : []) {
      const value = context.state.variables(name);
      if (value && !overrides.has(name)) overrides.set(name, value.text);
    }
    const goals = args.operands.filter(({ text }) => !/=|^\d+$/.test(text));
    const given = (text: Value): Script[] => {
      // A download, or text that cannot be worked out, is judged as any script would be.
      if (!isKnown(text) && text.text.trim().length <= 1) context.interpret('bash', text);
      return [scriptOf(context.trace, '-', text, isInProjectScript(context.state) ? undefined : 'whole')];
    };
    return withNames(
      context,
      goals,
      () => {
        const found = context.cwd === undefined ? undefined : findIn(context, context.cwd, DEFAULT_FILES);
        const names = args.has('file') ? args.values('file') : [literal(found ?? '')];
        const files = [
          ...args.values('statement').flatMap(given),
          ...names.flatMap((name) => (name.text === '-' ? given(context.stdin) : (openTaskFile(context, name) ?? []))),
        ];
        const [first] = files;
        if (!first) return runUnlisted(context, args.operands);
        return followTaskFile(context, first, () => {
          const targets = goals.map(({ text }) => text);
          const makefile = new Makefile(context, overrides, targets);
          for (const file of files) makefile.read(file);
          const build = new Build(makefile, args.has('always'));
          const wanted =
            targets.length > 0 ? targets : [makefile.defaultGoal({ file: first, lines: [1, 1], text: '' })];
          for (const target of wanted) build.make(context, target);
          return build.outputs;
        });
      },
      args.operands.filter((word) => !goals.includes(word)),
    );
  },
});

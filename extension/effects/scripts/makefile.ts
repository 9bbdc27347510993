import type { Context } from '../core/context';
import { LimitExceeded, MAX_NESTING } from '../core/limits';
import { parseCache } from '../core/parse-cache';
import type { Script } from '../core/script-file';
import { literal, UNKNOWN, type Value } from '../core/value';
import { expand, type MakeScope, splitOutside, stemOf, valueOf, wordsOf } from './make-text';
import { atLines, type Lines, openTaskFile, runCommand } from './task-file';

/** A line of a makefile, with those that continue it. */
interface MakeLine {
  file: Script;
  lines: Lines;
  text: string;
}

export interface MakeRule {
  prerequisites: string[];
  recipe: MakeLine[];
  /** What `%` stands for in a static pattern rule. */
  stem?: string;
  /** The target has been named again, so a further recipe takes the place of this one. */
  isReplaceable?: boolean;
  /** Those that are set for this target only. */
  variables: Map<string, string>;
}

/** One `ifeq` or `ifdef` with its `else` branches. */
interface Conditional {
  isActive: boolean;
  /** An earlier branch is certain to be taken. */
  isSettled: boolean;
  /** It cannot be told whether this branch is taken. */
  isInDoubt: boolean;
}

const BUILT_IN_VARIABLES = { RM: 'rm -f', CC: 'cc', CXX: 'g++', AR: 'ar', MAKE: 'make' };
export const ASSIGNMENT =
  /^\s*((?:(?:export|override|private)\s+)*)((?:[\w.-]|\$[({][\w.-]+[)}])+)[ \t]*(:{1,3}|[?+!])?=(.*)$/s;
const DIRECTIVE = /^\s*(ifn?eq|ifn?def|else|endif|(?:(?:export|override)\s+)?define|[-s]?include|export)\b\s*(.*)$/s;

const cached = parseCache<Omit<MakeLine, 'file'>[]>();

function linesOf(file: Script): MakeLine[] {
  const parsed = cached(file.text, () => {
    let last = 0;
    return file.text.split(/(?<!\\)\n/).map((text) => {
      const lines: Lines = [last + 1, (last += text.split('\n').length)];
      return { text, lines };
    });
  });
  return parsed.map((line) => ({ ...line, file }));
}

function addToRecipe(rule: MakeRule, line: MakeLine): void {
  if (rule.isReplaceable) Object.assign(rule, { recipe: [], isReplaceable: false });
  rule.recipe.push(line);
}

/** The rules and variables of a makefile. Both sides of a conditional count where it cannot be decided. */
export class Makefile {
  readonly rules = new Map<string, MakeRule>();
  private readonly variables = new Map<string, string>(Object.entries(BUILT_IN_VARIABLES));
  private readonly exported = new Set<string>();
  private readonly included = new Set<string>();
  /** Those that the makefile sets with `override`, whatever the command line says. */
  private readonly fixed = new Set<string>();
  private exportsAll = false;
  private isInDoubt = false;
  private depth = 0;

  constructor(
    readonly context: Context,
    private readonly overrides: ReadonlyMap<string, string>,
    goals: readonly string[],
  ) {
    this.variables.set('CURDIR', context.cwd ?? UNKNOWN).set('PWD', context.cwd ?? UNKNOWN);
    this.variables.set('MAKECMDGOALS', goals.join(' '));
  }

  /** The target that is made when none is named. */
  defaultGoal(line: MakeLine): string {
    const first = [...this.rules.keys()].find((target) => !/^\.[^/]*$|%/.test(target)) ?? '';
    return expand(this.variables.get('.DEFAULT_GOAL') ?? first, this.scopeAt(line)).trim();
  }

  scopeAt(line: MakeLine, locals: ReadonlyMap<string, string> = new Map()): MakeScope {
    return {
      context: this.context,
      variable: (name) =>
        (this.fixed.has(name) ? undefined : this.overrides.get(name)) ?? locals.get(name) ?? this.variables.get(name),
      shell: (command) => runCommand(this.context, { ...line, command: literal(command) }).text,
      read: (text) => this.readLines(text.split(/(?<!\\)\n/).map((it) => ({ ...line, text: it }))),
    };
  }

  /** The context of a recipe, with the variables that make hands on. */
  exporting(scope: MakeScope, more: ReadonlyMap<string, string>): Context {
    const names = new Set([
      ...(this.exportsAll ? this.variables.keys() : this.exported),
      ...this.overrides.keys(),
      ...more.keys(),
    ]);
    const find = (name: string): Value | undefined =>
      names.has(name) && scope.variable(name) !== undefined ? literal(valueOf(name, scope)) : undefined;
    this.context.trace.spend(names.size / 16);
    return this.context.withVariableSource(find, () => [...names]);
  }

  read(file: Script): void {
    this.included.add(file.source.file.path);
    this.variables.set('MAKEFILE_LIST', `${this.variables.get('MAKEFILE_LIST') ?? ''} ${file.source.file.path}`);
    this.readLines(linesOf(file));
  }

  private readLines(lines: readonly MakeLine[]): void {
    this.context.trace.spend(5);
    if (++this.depth > MAX_NESTING) throw new LimitExceeded('nesting');
    const conditionals: Conditional[] = [];
    const wasInDoubt = this.isInDoubt;
    let current: MakeRule[] = [];
    let definition: { name: string; body: string[] } | undefined;
    for (const line of lines) {
      this.isInDoubt = wasInDoubt || conditionals.some((it) => it.isInDoubt);
      this.context.trace.spend(0.25 + (current.length + conditionals.length) / 8);
      const isActive = conditionals.every((it) => it.isActive);
      if (definition && /^\s*endef\b/.test(line.text)) {
        if (isActive) this.variables.set(definition.name, definition.body.join('\n'));
        definition = undefined;
      } else if (definition) {
        definition.body.push(line.text);
      } else if (line.text[0] === '\t' && current.length > 0) {
        for (const rule of isActive ? current : []) addToRecipe(rule, { ...line, text: line.text.slice(1) });
      } else {
        const code = line.text.replace(/\\\n\s*/g, ' ').replace(/(?<!\\)#.*/s, '');
        const [, directive = '', rest = ''] = (!ASSIGNMENT.test(code) && DIRECTIVE.exec(code)) || [];
        if (/^(if|else|endif)/.test(directive)) this.branch(conditionals, directive, rest, line);
        else if (directive.endsWith('define')) definition = { name: /^[^\s=:]*/.exec(rest)?.[0] ?? '', body: [] };
        else if (isActive && code.trim() !== '') current = this.statement(directive, rest, code, line) ?? current;
      }
    }
    this.isInDoubt = wasInDoubt;
    this.depth--;
  }

  /** Returns the rules that a line starts. */
  private statement(directive: string, rest: string, code: string, line: MakeLine): MakeRule[] | undefined {
    const scope = this.scopeAt(line);
    if (directive === 'export') {
      this.exportsAll ||= rest.trim() === '';
      for (const name of wordsOf(expand(rest, scope))) this.exported.add(name);
    } else if (directive !== '') {
      const names = wordsOf(expand(rest, scope)).flatMap((pattern) => this.context.files.glob(pattern) ?? []);
      for (const name of names) {
        const file = openTaskFile(atLines(this.context, line.file, line.lines, code), name);
        if (file && !this.included.has(file.source.file.path)) this.read(file);
      }
    } else if (!this.assign(code, this.variables, scope)) {
      return this.rule(code, line);
    }
    return undefined;
  }

  private assign(code: string, variables: Map<string, string>, scope: MakeScope): boolean {
    const [, modifiers = '', spelled, operator = '', written = ''] = ASSIGNMENT.exec(code) ?? [];
    if (spelled === undefined) return false;
    const name = expand(spelled, scope);
    if (modifiers.includes('override') && operator !== '+' && operator !== '?') this.fixed.add(name);
    const text = written.trim();
    const before = variables.get(name) ?? this.variables.get(name);
    const settled = (value: string): string => value.replaceAll('$', '$$$$');
    if (modifiers.includes('export')) this.exported.add(name);
    if (operator === '+') variables.set(name, `${before ?? ''} ${text}`.trim());
    else if (operator === '!') variables.set(name, settled(scope.shell(expand(text, scope)).trim()));
    else if (operator === '?') variables.set(name, before ?? this.context.state.variables(name)?.text ?? text);
    else variables.set(name, operator === '' ? text : settled(expand(text, scope)));
    return true;
  }

  private rule(code: string, line: MakeLine): MakeRule[] | undefined {
    const scope = this.scopeAt(line);
    const [head = '', inline] = splitOutside(code, ';', 2);
    const [written = '', tail] = splitOutside(head, ':', 2);
    const targets = wordsOf(expand(written, scope));
    if (tail === undefined) return undefined;
    this.exportsAll ||= targets.includes('.EXPORT_ALL_VARIABLES');
    const rules = targets.map((target) => {
      const rule: MakeRule = this.rules.get(target) ?? { prerequisites: [], recipe: [], variables: new Map() };
      this.rules.set(target, rule);
      return rule;
    });
    if (ASSIGNMENT.test(tail)) {
      for (const { variables } of rules) this.assign(tail, variables, scope);
      return [];
    }
    // A second colon starts a double-colon rule, or ends a static pattern.
    const [last = '', pattern] = expand(tail, scope).split(':').reverse();
    const prerequisites = wordsOf(last).filter((word) => word !== '|');
    this.context.trace.spend((rules.length * (1 + prerequisites.length)) / 4);
    for (const [index, rule] of rules.entries()) {
      rule.prerequisites = rule.prerequisites.concat(prerequisites);
      if (pattern) rule.stem = stemOf(pattern.trim(), targets[index] ?? '');
      // Pattern rules with the same target are alternatives, and double-colon rules all run.
      rule.isReplaceable = pattern !== '' && !this.isInDoubt && !targets[index]?.includes('%');
      if (inline !== undefined) addToRecipe(rule, { ...line, text: inline });
    }
    return rules;
  }

  private branch(conditionals: Conditional[], directive: string, rest: string, line: MakeLine): void {
    const previous = directive.startsWith('if') ? undefined : conditionals.pop();
    if (directive === 'endif') return;
    const [, kind = '', operands = ''] = previous ? (DIRECTIVE.exec(rest) ?? []) : ['', directive, rest];
    const isOpen = !previous?.isSettled && conditionals.every(({ isActive }) => isActive);
    const truth = !isOpen ? false : kind === '' ? true : this.decide(kind, operands.trim(), line);
    conditionals.push({
      isActive: truth !== false,
      isSettled: !isOpen || truth === true,
      isInDoubt: truth === undefined || previous?.isInDoubt === true,
    });
  }

  /** In a project's makefile, a switch that nobody sets is taken to be off. */
  private decide(kind: string, operands: string, line: MakeLine): boolean | undefined {
    const { variable, ...scope } = this.scopeAt(line);
    const isSessions = line.file.source.file.hasSessionsText(...line.lines);
    const inherited = this.context.state.variables;
    const switches: MakeScope = {
      ...scope,
      variable: (name) => variable(name) ?? (isSessions || inherited(name) ? undefined : ''),
    };
    const sides = kind.endsWith('def')
      ? [`$(${operands})`, '']
      : operands[0] === '('
        ? splitOutside(operands.slice(1, -1), ',', 2)
        : (operands.match(/"[^"]*"|'[^']*'/g) ?? []).map((side) => side.slice(1, -1));
    const [left = UNKNOWN, right = UNKNOWN] = sides.map((side) => expand(side, switches).trim());
    return (left + right).includes(UNKNOWN) ? undefined : (left === right) === /^if(eq|ndef)$/.test(kind);
  }
}

import { parseCache } from '../core/parse-cache';
import { withSyntaxTree } from './grammars';
import { LimitExceeded } from '../core/limits';
import { concat, hasOrigin, isKnown, literal, type Origin, type Value } from '../core/value';
import { Branching, type Test } from './branching';
import { Calls } from './calls';
import type { Language } from './code-language';
import { Members } from './members';
import { Modules } from './modules';
import { not, operate } from './operators';
import { NO_SUCH_FILE } from './paths';
import type { ScriptProcess } from './process';
import { Assignments, Scope } from './scope';
import { isOnByDefault, isSwitchedOff, isUnsetVariable } from './switches';
import { type Code, type Field, MAX_SYNTAX_DEPTH, NOTHING, Translator } from './syntax';
import {
  combinations,
  computed,
  data,
  holds,
  itemsOf,
  list,
  NONE,
  oneOf,
  optionsOf,
  record,
  summary,
} from './code-value';
import { missingFor, type CodeRecord, type CodeValue, valuesOf } from './code-value';

interface Translated {
  code: Code;
  hasError: boolean;
  hasUnknownCode: boolean;
}

const cached = parseCache<Translated>();

/** Follows code without running it. Every branch counts, and what cannot be worked out stays unknown. */
export class Evaluator {
  readonly assignments = new Assignments<CodeValue>(oneOf);
  readonly members = new Members(this);
  readonly modules = new Modules(this);
  readonly calls = new Calls(this);
  scope = new Scope<CodeValue>();
  /** What the function being followed may return. */
  results: CodeValue[] = [];
  readonly flow: Branching<CodeValue>;
  private depth = 0;
  private scriptOrigins: readonly Origin[] = [];

  constructor(
    readonly language: Language,
    readonly process: ScriptProcess,
    /** Told of each way out of the script's own code: a library's name, or a member that leads to one. */
    readonly onReach?: (name: string) => void,
  ) {
    this.flow = new Branching(process, () => this.assignments);
  }

  /** Follows the script that the process's context has entered. */
  follow(script: Value, fileName = ''): CodeValue {
    const { context } = this.process;
    const grammar = this.language.grammarFor(fileName);
    const translate = (): Translated => {
      const translator = new Translator(script.text, this.language.translations, context.trace);
      return withSyntaxTree(grammar, script.text.replace(/[\uFFFE\uFFFF]/g, '_'), (root) => ({
        code: translator.code(root),
        hasError: root.hasError,
        hasUnknownCode: translator.hasUnknownCode,
      }));
    };
    const { code, hasError, hasUnknownCode } = script.source ? cached(grammar + script.text, translate) : translate();
    if (hasUnknownCode) context.unknown('command');
    else if (hasError) context.unknown('syntax');
    const outer = this.scriptOrigins;
    this.scriptOrigins = script.origins;
    const result = this.evaluate(code);
    if (this.modules.isLoading) this.scriptOrigins = outer;
    return result;
  }

  /** `eval`, `exec` and imports. */
  followInner(script: Value, fileName?: string): CodeValue {
    const outer = this.process.context;
    // Somebody else's file is as far beyond sight here as when it is run.
    if (script.text.length === 1 && script.origins.length > 0 && script.origins.every(({ kind }) => kind === 'file')) {
      return data(script);
    }
    const inner = outer.enter(script);
    if (!inner) return data(script);
    if (hasOrigin(script, 'output')) inner.unknown('command');
    this.process.context = inner;
    const result = this.follow(script, fileName);
    this.process.context = outer.with({ cwd: this.process.context.cwd });
    return result;
  }

  evaluate(code: Code): CodeValue {
    if (++this.depth > MAX_SYNTAX_DEPTH) throw new LimitExceeded('nesting');
    const codeValue = this.evaluateByKind(code);
    this.depth--;
    const built = code.kind === 'call' || code.kind === 'operator' ? sizeOf(codeValue) : 0;
    this.process.context.trace.spend(1 + built + codeValue.value.origins.length / 8);
    return codeValue;
  }

  /** Gives a pattern's names their parts of `codeValue`. Without a value, defaults apply. */
  bind(pattern: Code, codeValue: CodeValue | undefined, declares: boolean): void {
    const given = codeValue ?? data(computed());
    switch (pattern.kind) {
      case 'name':
        return this.assignments.set(
          declares ? this.scope.bindings : this.scope.holder(pattern.name),
          pattern.name,
          given,
        );
      case 'assign': {
        const fallback = this.evaluate(pattern.value);
        const mayFallBack = codeValue && isUnsetVariable(codeValue);
        return this.bind(
          pattern.target,
          mayFallBack ? oneOf([codeValue, fallback]) : (codeValue ?? fallback),
          declares,
        );
      }
      case 'member':
        return this.members.set(this.evaluate(pattern.object), this.evaluate(pattern.key), given);
      case 'list':
        return pattern.items.forEach((item, index) => {
          if (item.kind === 'spread')
            this.bind(item.value, given.kind === 'list' ? list(given.items.slice(index)) : given, declares);
          else this.bind(item, this.members.get(given, data(literal(String(index)))), declares);
        });
      case 'record':
        for (const { key, value } of pattern.fields)
          this.bind(value, key ? this.members.get(given, this.evaluate(key)) : given, declares);
        return;
      default:
        this.evaluate(pattern);
    }
  }

  inScope<T>(scope: Scope<CodeValue>, follow: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = follow();
    this.scope = outer;
    return result;
  }

  /** Follows `visit` for each item of `source`, and lists the results. */
  each(source: CodeValue, visit: (item: CodeValue) => CodeValue[]): CodeValue {
    const isListing = optionsOf(source).some((option) => option.kind === 'list' && option.isListing);
    const items = itemsOf(source);
    if (items.length === 0) this.flow.perhaps(() => visit(data(NO_SUCH_FILE)));
    return list(this.flow.rounds(items, isListing, visit), isListing);
  }

  /** The outcome of a test, if it may be relied on. */
  decides(condition: CodeValue): boolean | undefined {
    return this.flow.reliesOnTests ? holds(condition) : undefined;
  }

  items(codes: readonly Code[]): CodeValue[] {
    return codes.flatMap((code) => (code.kind === 'spread' ? this.spread(code.value).items : [this.evaluate(code)]));
  }

  record(fields: readonly Field[]): CodeRecord {
    const result = record();
    for (const { key, value } of fields) {
      const name = key && this.evaluate(key);
      const codeValue = this.evaluate(value);
      if (name) result.fields.set(name.value.text, codeValue);
      else if (codeValue.kind === 'record')
        for (const [inner, field] of codeValue.fields) result.fields.set(inner, field);
      if (!name) this.process.context.trace.spend(sizeOf(codeValue));
      result.value = summary(result.value, [codeValue]);
    }
    return result;
  }

  private evaluateByKind(code: Code): CodeValue {
    switch (code.kind) {
      case 'text': {
        const value = literal(code.text);
        return code === NOTHING ? NONE : data(isKnown(value) ? value : { ...value, origins: this.scriptOrigins });
      }
      case 'number':
        return { kind: 'data', value: literal(code.text), isNumber: true };
      case 'name':
        return this.scope.find(code.name) ?? this.members.global(code.name);
      case 'module':
        return this.members.module(code.name, code.importsAll);
      case 'template':
        return oneOf(combinations(this.items(code.parts)).map((parts) => data(this.join(parts))));
      case 'list':
        return code.items.length === 1 && code.items[0]?.kind === 'spread'
          ? this.spread(code.items[0].value)
          : list(this.items(code.items));
      case 'record':
        return this.record(code.fields);
      case 'spread':
        return this.evaluate(code.value);
      case 'member':
        return this.member(this.evaluate(code.object), this.evaluate(code.key));
      case 'call':
        return this.calls.follow(code);
      case 'operator':
        return oneOf(
          combinations([this.evaluate(code.left), this.evaluate(code.right)]).map(([left = NONE, right = NONE]) =>
            operate(code.operator, left, right),
          ),
        );
      case 'not':
        return not(this.evaluate(code.value));
      case 'assign': {
        const codeValue = this.evaluate(code.value);
        this.bind(code.target, codeValue, code.declares);
        return codeValue;
      }
      case 'function':
        return this.calls.define(code);
      case 'class':
        return this.calls.defineClass(code.body);
      case 'block':
        return code.scoped ? this.inScope(new Scope(this.scope), () => this.block(code.body)) : this.block(code.body);
      case 'try':
        // However one part ends, the next may run.
        for (const part of code.parts) {
          this.evaluate(part);
          this.flow.isLeaving = false;
        }
        return NONE;
      case 'main':
        return this.modules.isLoading ? NONE : this.evaluate(code.body);
      case 'if':
        return oneOf(this.branches(code, (branch) => [this.evaluate(branch)]));
      case 'loop':
        return this.loop(code);
      case 'leave':
        if (code.result) this.results.push(this.evaluate(code.result));
        this.flow.leave();
        return NONE;
      case 'other':
        return data(computed(this.items(code.parts)));
    }
  }

  /** Joins texts, after counting the work. */
  join(parts: readonly CodeValue[], separator = ''): Value {
    this.process.context.trace.spend(
      parts.reduce((sum, { value }) => sum + value.text.length + separator.length, 0) / 64,
    );
    return concat(valuesOf(parts), separator);
  }

  /** In a project's script, an argument that this run does not give is not there, rather than unknown. */
  private member(object: CodeValue, key: CodeValue): CodeValue {
    const isPastEnd = object.kind === 'list' && Number(key.value.text) >= object.items.length;
    const isAbsent = isPastEnd && this.flow.isInProjectScript && valuesOf(object.items).every(isKnown);
    return isAbsent ? NONE : this.members.get(object, key);
  }

  private spread(code: Code): ReturnType<typeof list> {
    const codeValue = this.evaluate(code);
    this.process.context.trace.spend(sizeOf(codeValue));
    return list(itemsOf(codeValue), codeValue.kind === 'list' && codeValue.isListing);
  }

  private block(body: readonly Code[]): CodeValue {
    let last = NONE;
    for (const code of body) if (!this.flow.isLeaving) last = this.evaluate(code);
    return last;
  }

  private loop({ target, source, body }: Code & { kind: 'loop' }): CodeValue {
    const gather = (code: Code): CodeValue[] => {
      if (code.kind === 'if') return this.branches(code, gather);
      return code === NOTHING ? [] : this.items([code]);
    };
    const codeValues = this.evaluate(source);
    const visit = (item: CodeValue): CodeValue[] => {
      this.bind(target, item, true);
      return gather(body);
    };
    return this.each(codeValues, codeValues.kind === 'list' ? visit : (item) => this.flow.perhaps(() => visit(item)));
  }

  private branches(
    { condition, then, otherwise }: Code & { kind: 'if' },
    follow: (branch: Code) => CodeValue[],
  ): CodeValue[] {
    const test = (): Test => {
      const outcome = this.evaluate(condition);
      const isOff = (): boolean =>
        outcome === NONE ||
        (!isOnByDefault(outcome) && isSwitchedOff(condition, this.process, (name) => this.evaluate(name)));
      const assumed = this.flow.isInProjectScript && isOff() ? false : undefined;
      return { holds: holds(outcome) ?? assumed, missing: missingFor(outcome) };
    };
    const arm = (branch: Code) => (): CodeValue[] => (branch === NOTHING ? [] : follow(branch));
    return this.flow.choose([{ test, follow: arm(then) }, { follow: arm(otherwise) }]).flat();
  }
}

/** In steps of work. */
function sizeOf(codeValue: CodeValue): number {
  if (codeValue.kind === 'alternatives') return codeValue.options.reduce((sum, option) => sum + sizeOf(option), 0);
  if (codeValue.kind === 'record') return codeValue.fields.size / 8;
  return codeValue.kind === 'list' ? codeValue.items.length / 3 : codeValue.value.text.length / 256;
}

import { withSyntaxTree } from './grammars';
import { LimitExceeded } from '../core/limits';
import { concat, hasOrigin, isKnown, literal, type Origin, type Value } from '../core/value';
import { Calls } from './calls';
import { assume } from './existence';
import type { Language } from './language';
import { Members } from './members';
import { Modules } from './modules';
import { not, operate } from './operators';
import { NO_SUCH_FILE } from './paths';
import type { ScriptProcess } from './process';
import { Assignments, Scope } from './scope';
import { type Code, type Field, MAX_SYNTAX_DEPTH, NOTHING, Translator } from './syntax';
import { combinations, computed, data, holds, itemsOf, list, NONE, oneOf, optionsOf, record, summary } from './things';
import { missingFor, type RecordThing, type Thing, valuesOf } from './things';

/** Follows code without running it. Every branch counts, and what cannot be worked out stays unknown. */
export class Evaluator {
  readonly assignments = new Assignments<Thing>(oneOf);
  readonly members = new Members(this);
  readonly modules = new Modules(this);
  readonly calls = new Calls(this);
  scope = new Scope<Thing>();
  /** What the function being followed may return. */
  results: Thing[] = [];
  /** The rest of the loop body or function is not reached. */
  isLeaving = false;
  /** Only while files found on the disk are gone through do tests pick a branch: they choose among those files. */
  private listings = 0;
  private depth = 0;
  private scriptOrigins: readonly Origin[] = [];

  constructor(
    readonly language: Language,
    readonly process: ScriptProcess,
    /** Told of each way out of the script's own code: a library's name, or a member that leads to one. */
    readonly onReach?: (name: string) => void,
  ) {}

  /** Follows the script that the process's context has entered. */
  follow(script: Value, fileName = ''): Thing {
    const { context } = this.process;
    const translator = new Translator(script.text, this.language.translations, context.trace);
    const parsable = script.text.replace(/[\uFFFE\uFFFF]/g, '_');
    const { code, hasError } = withSyntaxTree(this.language.grammarFor(fileName), parsable, (root) => ({
      code: translator.code(root),
      hasError: root.hasError,
    }));
    if (translator.hasUnknownCode) context.unknown('command');
    else if (hasError) context.unknown('syntax');
    const outer = this.scriptOrigins;
    this.scriptOrigins = script.origins;
    const result = this.evaluate(code);
    if (this.modules.isLoading) this.scriptOrigins = outer;
    return result;
  }

  /** `eval`, `exec` and imports. */
  followInner(script: Value, fileName?: string): Thing {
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

  evaluate(code: Code): Thing {
    if (++this.depth > MAX_SYNTAX_DEPTH) throw new LimitExceeded('nesting');
    const thing = this.evaluateByKind(code);
    this.depth--;
    const built = code.kind === 'call' || code.kind === 'operator' ? sizeOf(thing) : 0;
    this.process.context.trace.spend(1 + built + thing.value.origins.length / 8);
    return thing;
  }

  /** Gives a pattern's names their parts of `thing`. Without a thing, defaults apply. */
  bind(pattern: Code, thing: Thing | undefined, declares: boolean): void {
    const given = thing ?? data(computed());
    switch (pattern.kind) {
      case 'name':
        return this.assignments.set(
          declares ? this.scope.bindings : this.scope.holder(pattern.name),
          pattern.name,
          given,
        );
      case 'assign': {
        const fallback = this.evaluate(pattern.value);
        return this.bind(pattern.target, thing ?? fallback, declares);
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

  inScope<T>(scope: Scope<Thing>, follow: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = follow();
    this.scope = outer;
    return result;
  }

  /** Follows `visit` for each item of `source`, and lists the results. */
  each(source: Thing, visit: (item: Thing) => Thing[]): Thing {
    const isListing = optionsOf(source).some((option) => option.kind === 'list' && option.isListing);
    if (isListing) this.listings++;
    if (itemsOf(source).length === 0) this.perhaps(() => visit(data(NO_SUCH_FILE)));
    const results = itemsOf(source).flatMap((item) => {
      const visited = visit(item);
      this.isLeaving = false;
      return visited;
    });
    if (isListing) this.listings--;
    return list(results, isListing);
  }

  /** The outcome of a test, if it may be relied on. */
  decides(condition: Thing): boolean | undefined {
    return this.listings > 0 ? holds(condition) : undefined;
  }

  items(codes: readonly Code[]): Thing[] {
    return codes.flatMap((code) => (code.kind === 'spread' ? this.spread(code.value).items : [this.evaluate(code)]));
  }

  record(fields: readonly Field[]): RecordThing {
    const result = record();
    for (const { key, value } of fields) {
      const name = key && this.evaluate(key);
      const thing = this.evaluate(value);
      if (name) result.fields.set(name.value.text, thing);
      else if (thing.kind === 'record') for (const [inner, field] of thing.fields) result.fields.set(inner, field);
      if (!name) this.process.context.trace.spend(sizeOf(thing));
      result.value = summary(result.value, [thing]);
    }
    return result;
  }

  private evaluateByKind(code: Code): Thing {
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
        return this.members.get(this.evaluate(code.object), this.evaluate(code.key));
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
        const thing = this.evaluate(code.value);
        this.bind(code.target, thing, code.declares);
        return thing;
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
          this.isLeaving = false;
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
        this.isLeaving = this.listings > 0;
        return NONE;
      case 'other':
        return data(computed(this.items(code.parts)));
    }
  }

  /** Joins texts, after counting the work. */
  join(parts: readonly Thing[], separator = ''): Value {
    this.process.context.trace.spend(
      parts.reduce((sum, { value }) => sum + value.text.length + separator.length, 0) / 64,
    );
    return concat(valuesOf(parts), separator);
  }

  private spread(code: Code): ReturnType<typeof list> {
    const thing = this.evaluate(code);
    this.process.context.trace.spend(sizeOf(thing));
    return list(itemsOf(thing), thing.kind === 'list' && thing.isListing);
  }

  private block(body: readonly Code[]): Thing {
    let last = NONE;
    for (const code of body) if (!this.isLeaving) last = this.evaluate(code);
    return last;
  }

  private loop({ target, source, body }: Code & { kind: 'loop' }): Thing {
    const gather = (code: Code): Thing[] => {
      if (code.kind === 'if') return this.branches(code, gather);
      return code === NOTHING ? [] : this.items([code]);
    };
    const things = this.evaluate(source);
    const visit = (item: Thing): Thing[] => {
      this.bind(target, item, true);
      return gather(body);
    };
    return this.each(things, things.kind === 'list' ? visit : (item) => this.perhaps(() => visit(item)));
  }

  private branches({ condition, then, otherwise }: Code & { kind: 'if' }, follow: (branch: Code) => Thing[]): Thing[] {
    const { disk } = this.process.context.trace;
    const test = this.evaluate(condition);
    const decision = this.decides(test);
    if (decision !== undefined) return follow(decision ? then : otherwise);
    const maybe = (taken: boolean): Thing[] =>
      this.perhaps(() => {
        assume(disk, missingFor(test), taken);
        return follow(taken ? then : otherwise);
      });
    if (then === NOTHING || otherwise === NOTHING) return then === otherwise ? [] : maybe(then !== NOTHING);
    return disk.journal.exclusively((branch) => [...branch(() => maybe(true)), ...maybe(false)]);
  }

  private perhaps<T>(branch: () => T): T {
    const { cwd, trace } = this.process.context;
    const result = this.assignments.perhaps(() => trace.disk.perhaps(branch));
    if (this.process.context.cwd !== cwd) this.process.context = this.process.context.with({ cwd: undefined });
    this.isLeaving = false;
    return result;
  }
}

/** In steps of work. */
function sizeOf(thing: Thing): number {
  if (thing.kind === 'alternatives') return thing.options.reduce((sum, option) => sum + sizeOf(option), 0);
  if (thing.kind === 'record') return thing.fields.size / 8;
  return thing.kind === 'list' ? thing.items.length / 3 : thing.value.text.length / 256;
}

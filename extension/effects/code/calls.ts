import { isInProjectScript } from '../core/cause';
import { followUnreached } from '../core/script-boundary';
import { consumed } from '../core/secret-flow';
import { UNKNOWN } from '../core/value';
import type { Evaluator } from './evaluator';
import { Call } from './code-language';
import { Scope } from './scope';
import { isAskedFor, isCalledBack } from './switches';
import type { CallCode, Code, FunctionCode } from './syntax';
import { type Closure, combinations, computed, data, isLibrary, type Library, library, list, NONE } from './code-value';
import { oneOf, optionsOf, PATH, record, type CodeRecord, type CodeValue } from './code-value';

type Keywords = ReadonlyMap<string, CodeValue>;

const CONSTRUCTORS = ['__init__', 'constructor'];
const SETS_UP = [...CONSTRUCTORS, 'setUpClass', 'setUp', 'setup_method'];
const PYTEST_FOLDERS = ['tmp_path', 'tmpdir'];
/** Functions whose result still shows a secret that they are given. Any other is taken to use it. */
const KEEPS_TEXT =
  /(?:^|\.)(?:str|repr|String|format|pformat|inspect|dumps?|stringify|loads|parse|dict|list|sorted|get|items|values|entries|[lr]?strip|trim\w*|upper|lower|to\w*Case|toString|slice|substr\w*|split\w*|join|concat|replace\w*|pad\w+|read\w*|from|\w*(?:en|de)code\w*|atob|btoa|quote)$/;
const MAX_RECURSION = 2;

/** Follows calls of the script's own functions and of libraries. */
export class Calls {
  private readonly uncalled = new Map<FunctionCode, Closure>();
  private readonly timesCalled = new Map<FunctionCode, number>();
  private readonly active: FunctionCode[] = [];

  constructor(private readonly evaluator: Evaluator) {}

  define(code: FunctionCode): Closure {
    const { scope, process, modules } = this.evaluator;
    const closure: Closure = { kind: 'function', value: computed(), code, scope, script: process.context.state.script };
    // Of an imported module, only what the script calls counts.
    if (!this.timesCalled.has(code) && !modules.isLoading) this.uncalled.set(code, closure);
    return closure;
  }

  defineClass(body: Code): CodeRecord {
    const { evaluator } = this;
    const outer = evaluator.scope;
    const scope = new Scope(outer);
    evaluator.inScope(scope, () => evaluator.evaluate(body));
    const defined = { ...record(scope.bindings), isClass: true };
    for (const field of scope.bindings.values()) {
      // Methods do not see each other as plain names.
      if (field.kind === 'function' && field.scope === scope) Object.assign(field, { self: defined, scope: outer });
    }
    return defined;
  }

  /** A framework or a later script may call what this one only defines. */
  followUncalled(): void {
    const { flow, process, scope } = this.evaluator;
    if (!flow.isInProjectScript) return this.invokeUncalled();
    // Libraries for command lines call the function that a subcommand names.
    for (const [name, value] of [...scope.bindings]) {
      const isWanted =
        value.kind === 'function' &&
        this.uncalled.has(value.code) &&
        isAskedFor(name.replace(/^(cmd|do)_|_(cmd|command)$/, ''), process);
      if (isWanted) this.invoke(value, []);
    }
    followUnreached(process.context, () => this.invokeUncalled());
  }

  private invokeUncalled(): void {
    for (const closure of this.uncalled.values()) {
      for (const name of SETS_UP) {
        const setUp = closure.self?.kind === 'record' && closure.self.fields.get(name);
        if (setUp && setUp.kind === 'function' && this.uncalled.has(setUp.code)) this.invoke(setUp, []);
      }
      if (this.uncalled.has(closure.code)) this.invoke(closure, []);
    }
  }

  follow(code: CallCode): CodeValue {
    const { evaluator } = this;
    const { process } = evaluator;
    const callee = evaluator.evaluate(code.callee);
    const [template] = code.isTagged && callee.kind === 'library' ? code.args : [];
    const parts = template && evaluator.items(template.kind === 'template' ? template.parts : [template]);
    const args = parts
      ? [oneOf(combinations(parts).map((row) => data(evaluator.join(row))))]
      : evaluator.items(code.args);
    const keywords = evaluator.record(code.keywords).fields;
    // Most tags are judged by the whole text, but a shell's tag quotes what is put into it.
    if (parts) keywords.set('template', list(parts));
    const { cause } = process.context.state;
    process.context = process.context.at(code.start, code.end);
    const result = this.invoke(callee, args, keywords);
    process.context = process.context.with({ cause });
    return result;
  }

  invoke(callee: CodeValue, args: readonly CodeValue[], keywords: Keywords = new Map()): CodeValue {
    return oneOf(
      optionsOf(callee).map((option) => {
        if (option.kind === 'function') return this.invokeClosure(option, args, keywords);
        if (option.kind === 'record' && option.isClass) return this.construct(option, args, keywords);
        const known = option.kind === 'library' ? option : { ...library('<data>'), owner: option };
        return this.invokeLibrary(known, args, keywords);
      }),
    );
  }

  private construct(defined: CodeRecord, args: readonly CodeValue[], keywords: Keywords): CodeValue {
    const self = record(new Map([...defined.fields, ...keywords]));
    for (const name of CONSTRUCTORS) {
      const constructor = self.fields.get(name);
      if (constructor?.kind === 'function') this.invokeClosure({ ...constructor, self }, args, keywords);
    }
    return self;
  }

  private invokeClosure(
    { code, scope, script, self }: Closure,
    args: readonly CodeValue[],
    keywords: Keywords,
  ): CodeValue {
    if (this.active.filter((other) => other === code).length >= MAX_RECURSION) return data(computed(args));
    const { evaluator } = this;
    const { process, results: outerResults } = evaluator;
    const caller = process.context;
    const results: CodeValue[] = (evaluator.results = []);
    this.uncalled.delete(code);
    this.timesCalled.set(code, (this.timesCalled.get(code) ?? 0) + 1);
    this.active.push(code);
    process.context = caller.deeper().with({ script });
    evaluator.inScope(new Scope(scope), () => {
      const [first] = code.parameters;
      const takesSelf = self && first?.kind === 'name' && (first.name === 'self' || first.name === 'cls');
      if (self) evaluator.scope.bindings.set('this', self);
      this.bindParameters(code.parameters, takesSelf ? [self, ...args] : args, keywords);
      evaluator.evaluate(code.body);
    });
    process.context = caller.with({ cwd: process.context.cwd });
    this.active.pop();
    evaluator.results = outerResults;
    evaluator.flow.isLeaving = false;
    return oneOf(results);
  }

  private bindParameters(parameters: readonly Code[], args: readonly CodeValue[], keywords: Keywords): void {
    const { evaluator } = this;
    for (const [index, parameter] of parameters.entries()) {
      const target = parameter.kind === 'assign' ? parameter.target : parameter;
      const name = target.kind === 'name' ? target.name : '';
      const given = args[index] ?? keywords.get(name);
      if (parameter.kind === 'spread')
        evaluator.bind(parameter.value, list([...args.slice(index), ...keywords.values()]), true);
      else if (given || !PYTEST_FOLDERS.includes(name)) evaluator.bind(parameter, given, true);
      else evaluator.bind(parameter, library(PATH, evaluator.process.createTemporary('directory')), true);
    }
  }

  private invokeLibrary({ name, owner = NONE }: Library, args: readonly CodeValue[], keywords: Keywords): CodeValue {
    const { language, process, onReach } = this.evaluator;
    if (name.endsWith(UNKNOWN)) {
      if (!name.startsWith('tools.')) onReach?.('constructor');
      if (language.powerfulModules.test(name)) process.context.unknown('command');
    }
    const dot = name.lastIndexOf('.');
    const action =
      language.functions.get(name) ?? (dot < 0 ? undefined : language.functions.get(`*${name.slice(dot)}`));
    const given = [...args, ...keywords.values()];
    // What a library makes of a key or of settings is not definitely that data.
    const isInProject = isInProjectScript(process.context.state);
    const mayCallBack = !isInProject || isCalledBack(name, process.context.state.cause.text, process);
    const callbacks = (mayCallBack ? given : [])
      .filter((codeValue) => codeValue.kind === 'function')
      .map((closure) => ({ closure, times: this.timesCalled.get(closure.code) }));
    const results = (action ? combinations(given) : [given]).map((row) => {
      const named = new Map([...keywords.keys()].map((key, index) => [key, row[args.length + index] ?? NONE]));
      const result = action?.(new Call(this.evaluator, owner, row.slice(0, args.length), named));
      if (result) return 'kind' in result ? result : data(result);
      if (!action) this.handOver(row);
      const value = computed(isInProject && name !== '<data>' ? [owner] : [owner, ...row]);
      return library(`${name}()`, KEEPS_TEXT.test(name) ? value : consumed(value));
    });
    const result = oneOf(results);
    for (const { closure, times } of callbacks) {
      if (this.timesCalled.get(closure.code) === times)
        this.invoke(
          closure,
          closure.code.parameters.map(() => result),
        );
    }
    return result;
  }

  /** An unlisted function that is given an open file, as in `json.dump(data, file)`, writes its other arguments there. */
  private handOver(codeValues: readonly CodeValue[]): void {
    for (const codeValue of codeValues) {
      if (isLibrary(codeValue, '<writer>') && codeValue.target)
        this.evaluator.process.append(codeValue.target, computed(codeValues));
      if (isLibrary(codeValue, '<output>')) this.evaluator.process.print(computed(codeValues));
    }
  }
}

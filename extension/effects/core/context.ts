import { once } from 'es-toolkit';
import { isInProjectScript, lineAt } from './cause';
import type { Cause, Effect, EffectBase, EffectDetails, HazardEffect, RunEffect, UnknownEffect } from './effect';
import { Files } from './files';
import { commonHazards, type Hazard } from './hazard';
import { LimitExceeded, MAX_NESTING } from './limits';
import { addressOf } from './network';
import { joinTargets, NO_TARGET, type Target, withShortPaths } from './target';
import { keepsRepeating, markingPrinted, withinScript } from './script-boundary';
import { authorOf, type ScriptKind, type ScriptSource } from './script-file';
import { consumed, mattersIfPrinted } from './secret-flow';
import type { SourceLanguage, Trace } from './trace';
import { concat, EMPTY, hasOrigin, isKnown, literal, unknown, type Value } from './value';

/** The variables that a program inherits. Undefined means that the guard does not know. */
type Variables = (name: string) => Value | undefined;

export interface ContextState {
  /** A real path; undefined when the guard has lost track. */
  cwd: string | undefined;
  stdin: Value;
  /** What the program prints reaches only the model, so only its origins matter and its text may stay unknown. */
  isOnlyShown?: boolean;
  variables: Variables;
  /** The names of the variables that the call or its persistent shell has set. */
  variableNames?: () => string[];
  /** Where hazards from here on land. It is worked out only when there is one. */
  target?: () => Target;
  cause: Cause;
  via: EffectBase['via'];
  run?: RunEffect;
  /** Backslashes separate names and `C:` is a drive: on Windows, and in PowerShell anywhere. */
  windowsPaths: boolean;
  depth: number;
  /** The script being followed, and where it starts in the call's source if it stands there verbatim. */
  script: {
    text: string;
    offset: number | undefined;
    /** Somebody else's file with lines from the session, or those lines alone. It need not parse. */
    isFragment?: boolean;
    /** The file that it stands in, and the command that started it. */
    source?: ScriptSource & { caller: Cause };
  };
}

/** Where a command stands: its folder, input and variables, and the part of the call it comes from. Immutable. */
export class Context {
  constructor(
    readonly trace: Trace,
    readonly state: Readonly<ContextState>,
  ) {}

  get cwd(): string | undefined {
    return this.state.cwd;
  }

  get stdin(): Value {
    return this.state.stdin;
  }

  get files(): Files {
    return new Files(this);
  }

  with(changes: Partial<ContextState>): Context {
    return new Context(this.trace, Object.assign(this.copy(), changes));
  }

  /** The same, with effects blamed on a range of the script being followed. */
  at(start: number, end: number): Context {
    const { script, cause } = this.state;
    const text = script.text.slice(start, end);
    const { offset, source } = script;
    const state = this.copy();
    if (source) state.cause = { ...cause, text, line: lineAt(source, start, end, source.caller) };
    else state.cause = offset === undefined ? { ...cause, text } : { start: offset + start, end: offset + end, text };
    return new Context(this.trace, state);
  }

  /** The same, for a program with this input. */
  withStreams(stdin: Value, isOnlyShown: boolean): Context {
    const state = this.copy();
    state.stdin = stdin;
    state.isOnlyShown = isOnlyShown;
    return new Context(this.trace, state);
  }

  /** The same, in another folder. */
  inFolder(name: Value): Context {
    return this.with({ cwd: this.files.locate(name)?.path });
  }

  /** The same, with more variables for programs to inherit. */
  withVariables(added: ReadonlyMap<string, Value>): Context {
    return added.size === 0
      ? this
      : this.withVariableSource(
          (name) => added.get(name),
          () => [...added.keys()],
        );
  }

  /** The same, with the variables of a shell or process laid over the inherited ones. */
  withVariableSource(find: Variables, names: () => string[]): Context {
    const { variables, variableNames } = this.state;
    const state = this.copy();
    state.variables = (name) => find(name) ?? variables(name);
    state.variableNames = variableNames ? () => names().concat(variableNames()) : names;
    return new Context(this.trace, state);
  }

  /** The same, with more said about where its hazards land. */
  aimedAt(inner: () => Target): Context {
    const { target: outer } = this.state;
    const { workspace, environment } = this.trace;
    const target = (): Target =>
      joinTargets(outer?.() ?? NO_TARGET, withShortPaths(inner(), workspace, environment.home));
    return this.with({ target: once(target) });
  }

  /** An inherited variable's value. */
  variable(name: string): Value {
    return this.state.variables(name) ?? unknown({ kind: 'variable', name });
  }

  /** One level further in: a function call, a substitution, a wrapper, a nested shell. */
  deeper(): Context {
    if (this.state.depth >= MAX_NESTING) throw new LimitExceeded('nesting');
    const state = this.copy();
    state.depth++;
    return new Context(this.trace, state);
  }

  report(details: EffectDetails): void {
    const { cause, via, run } = this.state;
    this.add(Object.assign({ cause, via, run }, details));
  }

  /** Reports an effect that is complete already. */
  add(effect: Effect): void {
    this.trace.spend(effect.kind === 'file' ? 12 : 1);
    this.trace.effects.push(effect);
  }

  hazard(hazard: Hazard, loss?: HazardEffect['loss']): void {
    this.report({ kind: 'hazard', hazard, loss, target: this.state.target?.() });
  }

  /** What is at or under a name may be replaced, although the command does not say which files. */
  mayOverwrite(name: Value): void {
    const location = this.files.locate(name);
    if (!location) this.unknown('overwrite');
    else if (location.entry) this.report({ kind: 'impliedOverwrite', path: location.path, entry: location.entry });
  }

  unknown(subject: UnknownEffect['subject']): void {
    // In a project's script, what cannot be worked out is passed over.
    if (isInProjectScript(this.state)) return;
    if (subject !== 'syntax' || !this.state.script.isFragment) this.report({ kind: 'unknown', subject });
  }

  /** Reports that a command runs, and returns the context for its effects. `spawn` does this for programs. */
  running(words: string[]): Context {
    const { cause, via, run: parent, cwd } = this.state;
    const run: RunEffect = { kind: 'run', cause, via, run: parent, words, cwd };
    this.trace.spend(10);
    this.trace.effects.push(run);
    const state = this.copy();
    state.run = run;
    return new Context(this.trace, state);
  }

  /** Follows a program, wrappers and nested shells included, and returns what it prints. */
  spawn(argv: readonly Value[]): Value {
    return this.trace.dispatch.spawn(this, argv);
  }

  /** Follows source text in a process of its own, and returns what it prints. `args[0]` is the script's name. */
  interpret(language: SourceLanguage, script: Value, args: readonly Value[] = []): Value {
    const follow = (): Value => this.enter(script)?.follow(language, script, args) ?? unknown({ kind: 'output' });
    const file = script.source?.file;
    if (script.source && keepsRepeating(this, script.source)) return unknown({ kind: 'output' });
    if (!file) return follow();
    const output = markingPrinted(this, () => withinScript(this, file, follow) ?? unknown({ kind: 'output' }));
    // What somebody else's script prints of a variable is left to masking.
    return authorOf(script) === 'others' ? consumed(output) : output;
  }

  /** Follows a script file, if it is of a `kind` that is read. */
  interpretFile(
    language: SourceLanguage,
    name: Value,
    args: readonly Value[] = [],
    kind: ScriptKind = 'script',
  ): Value {
    const script = this.files.script(name, kind);
    if (!script && kind === 'script') this.trace.dispatch.judgeByName(this, name, args);
    const output = script ? this.interpret(language, script, [name, ...args]) : EMPTY;
    if (script && authorOf(script) === 'session') return output;
    // Parts of the script are passed over, and may do anything with its arguments and input.
    for (const argument of args) this.files.mention(argument);
    return concat([unknown({ kind: 'output' }), consumed(this.stdin), output]);
  }

  /** The context inside source text that is about to run (`eval`, `source`); undefined if it cannot be followed. */
  enter(script: Value): Context | undefined {
    if (hasOrigin(script, 'download')) {
      this.hazard(commonHazards.downloadAsCode);
      return undefined;
    }
    this.trace.spend(script.text.length / 64);
    const { cause, script: outer } = this.state;
    if (script.source) {
      const source = { ...script.source, caller: cause };
      const entered = { text: script.text, offset: undefined, source, isFragment: authorOf(script) !== 'session' };
      return this.deeper().with({ script: entered, via: 'command', isOnlyShown: false }).at(0, script.text.length);
    }
    this.trace.spend(outer.offset === undefined ? 0 : cause.text.length / 512);
    const within = outer.offset === undefined ? -1 : cause.text.indexOf(script.text);
    const offset = within < 0 ? undefined : cause.start + within;
    const isFragment = hasOrigin(script, 'file') && isKnown(script);
    return this.deeper().with({
      script: { text: script.text, offset, isFragment },
      via: 'command',
      isOnlyShown: false,
    });
  }

  /** Reports contact with a URL, `host`, `host:port` or `user@host:path`, and returns the answer. */
  connect(url: Value, { body = EMPTY, headers = EMPTY }: { body?: Value; headers?: Value } = {}): Value {
    this.trace.spend(5 * (body.origins.length + headers.origins.length));
    this.report({ kind: 'network', ...addressOf(url.text), url, body, headers });
    return unknown({ kind: 'download' });
  }

  /** Reports what is given away when data reaches a file, or with `keepsNames` the model. */
  disclose(value: Value, { keepsNames }: { keepsNames: boolean }): void {
    this.trace.spend(value.origins.length / 16);
    for (const origin of value.origins) {
      if (origin.kind === 'environment' && (keepsNames || !origin.isAmongSettings))
        this.report({ kind: 'environment', command: origin.command });
      if (keepsNames && mattersIfPrinted(origin)) this.report({ kind: 'printed', origin });
      if (origin.kind === 'matches' && !(origin.named && keepsNames)) {
        this.files.record('search', literal(origin.path), { recursive: true, anonymous: true, filter: origin.filter });
      }
    }
  }

  /** Each key is named, because V8 spreads a copy of a copy many times more slowly. */
  private copy(): ContextState {
    const { state } = this;
    return {
      cwd: state.cwd,
      stdin: state.stdin,
      isOnlyShown: state.isOnlyShown,
      variables: state.variables,
      variableNames: state.variableNames,
      target: state.target,
      cause: state.cause,
      via: state.via,
      run: state.run,
      windowsPaths: state.windowsPaths,
      depth: state.depth,
      script: state.script,
    } satisfies Record<keyof ContextState, unknown>;
  }

  private follow(language: SourceLanguage, script: Value, args: readonly Value[]): Value {
    return this.trace.dispatch.interpreters[language](this, script, args);
  }
}

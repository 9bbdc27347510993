import type { Context } from '../core/context';
import { concat, EMPTY, type Value } from '../core/value';
import { changed, perhaps, type Scope } from './scope';
import { bind, type Binding, blur, INHERITED, joinOutcomes, Keys, type Outcome, scalar, type State } from './state';
import { UNSET, withCell } from './state';
import type { Collector } from './streams';

export interface Span {
  pos: number;
  end: number;
}

interface Choice {
  taken: number;
  count: number;
}

const MAX_COMBINATIONS = 24;

/** One command, followed for one combination of the values that its variables and folder may have. */
export class Step {
  /** The status of its last command substitution. */
  substitution: { succeeds: boolean | undefined } | undefined;
  /** Its `>(…)` substitutions, which run once it has written to them. */
  readers: { descriptor: number; pipe: Collector; run: (input: Value) => void }[] | undefined;
  mayFailToOpen = false;
  private position = 0;
  private combinations = 1;
  private located: Context | undefined;

  constructor(
    public scope: Scope,
    public state: State,
    readonly span: Span,
    private readonly choices: Choice[],
  ) {}

  /** The context for its effects. */
  get context(): Context {
    if (this.located) return this.located;
    const cwd = this.binding(Keys.folder).items[1]?.[1].text;
    const outer = this.scope.context;
    // After a syntax error, the parser may place a command's end past the text.
    const context = outer.at(this.span.pos, Math.min(this.span.end, outer.state.script.text.length));
    this.spend((cwd?.length ?? 0) / 128);
    return (this.located = context.cwd === cwd ? context : context.with({ cwd }));
  }

  get stdin(): Value {
    return this.scope.process.descriptors.get(0)?.input?.rest ?? EMPTY;
  }

  /** Reports that a built-in runs, to which the effects from here on belong. */
  running(words: readonly Value[]): void {
    this.located = this.context.running(words.map(({ text }) => text));
  }

  spend(steps: number): void {
    this.scope.context.trace.spend(steps);
  }

  /** One of the options; the command is followed again for each other. Undefined if that would be too often. */
  choose<T>(options: readonly T[]): T | undefined {
    if (options.length === 1) return options[0];
    if (this.combinations * options.length > MAX_COMBINATIONS) return undefined;
    this.combinations *= options.length;
    const choice = (this.choices[this.position++] ??= { taken: 0, count: options.length });
    return options[choice.taken % options.length];
  }

  /** Follows what the command does, which is in doubt if it is one of several readings or may not start. */
  act<T>(follow: (scope: Scope) => T): T {
    return this.position === 0 && !this.mayFailToOpen ? follow(this.scope) : perhaps(this.scope, follow);
  }

  /** Follows a text that is not part of the script, such as a variable's value that arithmetic evaluates. */
  reading<T>(text: string, follow: (text: string) => T): T {
    const { scope, context } = this;
    this.spend(4 + text.length / 8);
    const script = { text, offset: undefined };
    this.scope = changed(scope, { context: scope.context.deeper().with({ script, cause: context.state.cause }) });
    const result = follow(text);
    this.scope = scope;
    return result;
  }

  binding(key: string): Binding {
    const cell = this.state.cells.get(key);
    if (!cell) return INHERITED;
    const binding = this.choose(cell) ?? blur(cell);
    if (cell.length > 1) this.bind(key, binding);
    return binding;
  }

  keys(): string[] {
    const keys = this.state.cells.keys();
    this.spend(10 + keys.length);
    return keys;
  }

  /** The names that programs may inherit. Unlike `keys`, it does not grow with the shell's own variables. */
  exportedKeys(): string[] {
    const keys = Array.from(this.scope.progress.exported);
    this.spend(2 + keys.length);
    return keys;
  }

  bind(key: string, binding: Binding): void {
    if (binding.attributes.includes('x')) this.scope.progress.exported.add(key);
    this.state = bind(this.state, key, binding);
  }

  hasOption(name: string): boolean {
    return this.binding(Keys.option(name)).items.length > 0;
  }

  setOption(name: string, isOn: boolean): void {
    this.bind(Keys.option(name), isOn ? scalar(EMPTY) : UNSET);
  }

  print(data: Value): void {
    if (data.text === '' && data.origins.length === 0) return;
    this.spend(data.text.length / 64);
    const { process, capture } = this.scope;
    const stream = process.descriptors.get(1);
    if (!capture || stream !== capture) return stream?.write?.(data);
    capture.writeRecorded(data);
    const extended = (this.state.cells.get(Keys.captured) ?? []).map(({ items }) => {
      const before = items[0]?.[1] ?? EMPTY;
      this.spend(before.origins.length / 32);
      return scalar(concat([before, data]));
    });
    this.state = withCell(this.state, Keys.captured, extended);
  }
}

/** Follows a command once for each combination of alternatives that it looks at. */
export function forEachReading(scope: Scope, state: State, span: Span, follow: (step: Step) => Outcome): Outcome {
  const choices: Choice[] = [];
  let outcome: Outcome | undefined;
  for (;;) {
    const step = new Step(scope, state, span, choices);
    step.spend(1);
    outcome = joinOutcomes(outcome, follow(step));
    for (const { descriptor, pipe, run } of step.readers ?? []) {
      scope.process.descriptors.delete(descriptor);
      run(pipe.data);
    }
    let last = choices.at(-1);
    while (last && ++last.taken === last.count) {
      choices.pop();
      last = choices.at(-1);
    }
    if (!last) return outcome;
  }
}

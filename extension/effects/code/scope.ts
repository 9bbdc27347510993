import { oneOf, type Thing } from './things';

type Bindings = Map<string, Thing>;

export class Scope {
  readonly bindings: Bindings = new Map();

  constructor(private readonly outer?: Scope) {}

  find(name: string): Thing | undefined {
    return this.bindings.get(name) ?? this.outer?.find(name);
  }

  /** The bindings that an assignment to `name` changes: the nearest that have it, or else the outermost. */
  holder(name: string): Bindings {
    return this.bindings.has(name) || !this.outer ? this.bindings : this.outer.holder(name);
  }
}

/** Makes assignments, so that after a branch a name stands for what it was or what it became. */
export class Assignments {
  /** What each name was before the innermost branch. */
  private before: Map<Bindings, Bindings> | undefined;

  set(bindings: Bindings, name: string, thing: Thing): void {
    const old = bindings.get(name);
    if (old && this.before) {
      const noted = this.before.get(bindings) ?? new Map<string, Thing>();
      if (!noted.has(name)) this.before.set(bindings, noted.set(name, old));
    }
    bindings.set(name, thing);
  }

  perhaps<T>(branch: () => T): T {
    const outer = this.before;
    const before = (this.before = new Map<Bindings, Bindings>());
    const result = branch();
    this.before = outer;
    for (const [bindings, noted] of before) {
      for (const [name, old] of noted) {
        const now = bindings.get(name) ?? old;
        this.set(bindings.set(name, old), name, oneOf([old, now]));
      }
    }
    return result;
  }
}

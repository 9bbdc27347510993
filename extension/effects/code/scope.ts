type Bindings<T> = Map<string, T>;

export class Scope<T> {
  readonly bindings: Bindings<T> = new Map();

  constructor(private readonly outer?: Scope<T>) {}

  find(name: string): T | undefined {
    return this.bindings.get(name) ?? this.outer?.find(name);
  }

  /** The bindings that an assignment to `name` changes: the nearest that have it, or else the outermost. */
  holder(name: string): Bindings<T> {
    return this.bindings.has(name) || !this.outer ? this.bindings : this.outer.holder(name);
  }
}

/** Makes assignments, so that after a branch a name stands for what it was or what it became. */
export class Assignments<T> {
  /** What each name was before the innermost branch. */
  private before: Map<Bindings<T>, Bindings<T>> | undefined;

  constructor(private readonly either: (options: T[]) => T) {}

  set(bindings: Bindings<T>, name: string, codeValue: T): void {
    const old = bindings.get(name);
    if (old && this.before) {
      const noted = this.before.get(bindings) ?? new Map<string, T>();
      if (!noted.has(name)) this.before.set(bindings, noted.set(name, old));
    }
    bindings.set(name, codeValue);
  }

  perhaps<Result>(branch: () => Result): Result {
    const outer = this.before;
    const before = (this.before = new Map<Bindings<T>, Bindings<T>>());
    const result = branch();
    this.before = outer;
    for (const [bindings, noted] of before) {
      for (const [name, old] of noted) {
        const now = bindings.get(name) ?? old;
        this.set(bindings.set(name, old), name, this.either([old, now]));
      }
    }
    return result;
  }
}

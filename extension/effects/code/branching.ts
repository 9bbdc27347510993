import type { Context } from '../core/context';
import { assume, type Missing } from './existence';
import type { Assignments } from './scope';

/** What is known of a test. */
export interface Test {
  holds: boolean | undefined;
  missing?: Missing;
}

/** One arm of an `if`. The `else` has no test. */
export interface Clause<Result> {
  test?: () => Test;
  follow: () => Result;
}

/** Follows the branches of Python, JavaScript and PowerShell. Every branch counts, unless its test may be relied on. */
export class Branching<Assigned> {
  /** The rest of the loop body or function is not reached. */
  isLeaving = false;
  private listings = 0;

  constructor(
    private readonly process: { context: Context },
    private readonly assignments: () => Assignments<Assigned>,
  ) {}

  /** Only while files found on the disk are gone through do tests pick a branch: they choose among those files. */
  get reliesOnTests(): boolean {
    return this.listings > 0;
  }

  /** `return`, `break` or `continue`. */
  leave(): void {
    this.isLeaving = this.reliesOnTests;
  }

  /** Follows the rounds of a loop. `isListing`: its items were found on the disk. */
  rounds<Item, Result>(items: readonly Item[], isListing: boolean, visit: (item: Item) => Result[]): Result[] {
    if (isListing) this.listings++;
    const results = items.flatMap((item) => {
      const visited = visit(item);
      this.isLeaving = false;
      return visited;
    });
    if (isListing) this.listings--;
    return results;
  }

  /** Follows the clauses that may be taken, and returns the result of each. */
  choose<Result>(clauses: readonly Clause<Result>[]): Result[] {
    const { disk } = this.process.context.trace;
    const results: Result[] = [];
    /** A file that an earlier clause's test would have found. */
    let notFound: Missing | undefined;
    disk.journal.exclusively((branch) => {
      for (const { test, follow } of clauses) {
        const { holds, missing }: Test = test?.() ?? { holds: true };
        const decision = this.reliesOnTests ? holds : undefined;
        const assuming = (): Result => {
          assume(disk, notFound, false);
          assume(disk, missing, true);
          return follow();
        };
        if (decision && results.length === 0) results.push(follow());
        else if (decision !== false) results.push(branch(() => this.perhaps(assuming)));
        if (decision) return;
        if (missing?.when === false) notFound = missing;
      }
    });
    return results;
  }

  /** Follows code that may not run. */
  perhaps<Result>(branch: () => Result): Result {
    const { process } = this;
    const { cwd, trace } = process.context;
    const result = this.assignments().perhaps(() => trace.disk.perhaps(branch));
    if (process.context.cwd !== cwd) process.context = process.context.with({ cwd: undefined });
    this.isLeaving = false;
    return result;
  }
}

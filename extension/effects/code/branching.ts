import { authorAt, followUnreached } from '../core/script-boundary';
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

  /**
   * Tests pick a branch in a project's script, and while files found on the disk are gone through, because they
   * choose among those files.
   */
  get reliesOnTests(): boolean {
    return this.listings > 0 || this.isInProjectScript;
  }

  get isInProjectScript(): boolean {
    return authorAt(this.process.context) !== 'session';
  }

  /** `return`, `break` or `continue`. The session's lines count even after one. */
  leave(): void {
    this.isLeaving = this.listings > 0 || authorAt(this.process.context) === 'others';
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
      let isSettled = false;
      for (const { test, follow } of clauses) {
        if (isSettled) {
          this.passOver(follow);
          continue;
        }
        const { holds, missing }: Test = test?.() ?? { holds: true };
        const decision = this.reliesOnTests ? holds : undefined;
        const assuming = (): Result => {
          assume(disk, notFound, false);
          assume(disk, missing, true);
          return follow();
        };
        if (decision && results.length === 0) results.push(follow());
        else if (decision !== false) results.push(branch(() => this.perhaps(assuming)));
        else this.passOver(follow);
        isSettled = decision === true;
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

  private passOver(follow: () => unknown): void {
    if (this.listings === 0) followUnreached(this.process.context, () => this.perhaps(follow));
  }
}

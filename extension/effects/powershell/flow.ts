import { assume, type Missing } from '../code/existence';
import { NO_SUCH_FILE } from '../code/paths';
import { isKnown } from '../core/value';
import { alone, asFile, FILE, holds, type Item, missingFor, oneOf, outcome } from './items';
import type { Shell } from './shell';
import type { Syntax } from './syntax';

/** Follows branches and loops. Every branch counts. */
export class Flow {
  /** The rest of the loop body or script block is not reached. */
  isLeaving = false;
  /** Only while files found on the disk are gone through do tests pick a branch: they choose among those files. */
  private listings = 0;

  constructor(private readonly shell: Shell) {}

  each(items: readonly Item[], visit: (item: Item) => Item[]): Item[] {
    const isListing = items.some(({ type }) => type === FILE);
    if (isListing) this.listings++;
    if (items.length === 0) this.perhaps(() => visit(asFile(NO_SUCH_FILE)));
    const output = items.map(alone).flatMap((item) => {
      const visited = isKnown(item) ? visit(item) : this.repeatedly(() => visit(item));
      this.isLeaving = false;
      return visited;
    });
    if (isListing) this.listings--;
    return output;
  }

  /** A second round sees the values that the first one left. */
  repeatedly(round: () => Item[]): Item[] {
    const { variables } = this.shell;
    const { changes } = variables;
    const output = this.perhaps(round);
    return variables.changes === changes ? output : this.perhaps(round);
  }

  leave(): void {
    this.isLeaving = this.listings > 0;
  }

  /** A `try` may end after any of its statements, and the clauses after it still run. */
  attempt(body: Syntax): Item[] {
    const output = this.shell.variables.assignments.perhaps(() => this.shell.evaluate(body));
    this.isLeaving = false;
    return output;
  }

  branches({ clauses, otherwise }: Syntax & { kind: 'branches' }): Item[] {
    const { shell } = this;
    const { disk } = shell.context.trace;
    const outputs: Item[][] = [];
    /** A file that an earlier clause's test would have found. */
    let notFound: Missing | undefined;
    disk.journal.exclusively((branch) => {
      for (const { condition, body } of otherwise ? [...clauses, { body: otherwise, condition: undefined }] : clauses) {
        const test = condition ? shell.evaluate(condition) : outcome(true);
        const decision = this.listings > 0 ? holds(test) : undefined;
        const missing = missingFor(test);
        const follow = (): Item[] => {
          assume(disk, notFound, false);
          assume(disk, missing, true);
          return shell.evaluate(body);
        };
        if (decision && outputs.length === 0) return void outputs.push(shell.evaluate(body));
        if (decision !== false) outputs.push(branch(() => this.perhaps(follow)));
        if (missing?.when === false) notFound = missing;
      }
    });
    return outputs.length > 1 ? oneOf(outputs) : outputs.flat();
  }

  private perhaps<T>(branch: () => T): T {
    const { shell } = this;
    const { cwd, trace } = shell.context;
    const result = shell.variables.assignments.perhaps(() => trace.disk.perhaps(branch));
    if (shell.context.cwd !== cwd) shell.context = shell.context.with({ cwd: undefined });
    this.isLeaving = false;
    return result;
  }
}

import { Branching, type Clause } from '../code/branching';
import { NO_SUCH_FILE } from '../code/paths';
import { isKnown } from '../core/value';
import { alone, asFile, FILE, holds, type Item, missingFor, oneOf } from './items';
import type { Shell } from './shell';
import type { Syntax } from './syntax';

/** Follows PowerShell's branches and loops. */
export class Flow extends Branching<Item[]> {
  constructor(private readonly shell: Shell) {
    super(shell, () => shell.variables.assignments);
  }

  each(items: readonly Item[], visit: (item: Item) => Item[]): Item[] {
    if (items.length === 0) this.perhaps(() => visit(asFile(NO_SUCH_FILE)));
    const isListing = items.some(({ type }) => type === FILE);
    return this.rounds(items.map(alone), isListing, (item) =>
      isKnown(item) ? visit(item) : this.repeatedly(() => visit(item)),
    );
  }

  /** A second round sees the values that the first one left. */
  repeatedly(round: () => Item[]): Item[] {
    const { variables } = this.shell;
    const { changes } = variables;
    const output = this.perhaps(round);
    return variables.changes === changes ? output : this.perhaps(round);
  }

  /** A `try` may end after any of its statements, and the clauses after it still run. */
  attempt(body: Syntax): Item[] {
    const output = this.shell.variables.assignments.perhaps(() => this.shell.evaluate(body));
    this.isLeaving = false;
    return output;
  }

  branches({ clauses, otherwise }: Syntax & { kind: 'branches' }): Item[] {
    const { shell } = this;
    const tested = clauses.map(({ condition, body }): Clause<Item[]> => ({
      test: () => {
        const outcome = shell.evaluate(condition);
        // A switch parameter that is not given reads as `False`.
        const isOff = this.isInProjectScript && outcome.length === 1 && outcome[0]?.text === 'False';
        return { holds: holds(outcome) ?? (isOff ? false : undefined), missing: missingFor(outcome) };
      },
      follow: () => shell.evaluate(body),
    }));
    const outputs = this.choose(otherwise ? [...tested, { follow: () => shell.evaluate(otherwise) }] : tested);
    return outputs.length > 1 ? oneOf(outputs) : outputs.flat();
  }
}

import type { Context } from '../core/context';
import { derived, type Value } from '../core/value';
import { changesNothing } from './dry-run';
import { runInShell } from './invocation';
import { isOutsideWorkspace } from './local/tree-walk';
import { writeOrPrint } from './output';
import type { Program } from './program';
import { optionValues } from './services/targets';
import { runUnlisted } from './unlisted';

/** Options whose effect does not depend on the program's other words. Each is a list, such as `'-L --log-file'`. */
interface SideEffects {
  /** The value is a shell command. */
  runs?: string;
  /** The value is a file that is replaced. */
  saves?: string;
  /** The value is a file that is added to. */
  logs?: string;
  /** The value is where a build's product goes. */
  builds?: string;
}

/** Replacing the last build is what a build is for, so only a product that lands outside the workspace counts. */
export function buildInto(context: Context, products: readonly Value[]): void {
  for (const name of products) {
    if (isOutsideWorkspace(context, name)) context.files.record('edit', name, { recursive: true });
  }
}

/** A program that also runs or writes what some of its options name. */
export function withSideEffects({ runs, saves, logs, builds }: SideEffects, run: Program = runUnlisted): Program {
  return (context, words) => {
    const valuesOf = (flags?: string): Value[] => (flags ? optionValues(words, flags.split(' ')) : []);
    for (const command of valuesOf(runs)) runInShell(context, [command]);
    if (!changesNothing(words)) {
      for (const name of valuesOf(saves)) writeOrPrint(context, name, derived());
      for (const name of valuesOf(logs)) context.files.append(name, derived());
      buildInto(context, valuesOf(builds));
    }
    return run(context, words);
  };
}

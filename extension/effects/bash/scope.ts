import type { Context } from '../context';
import type { Origin, Value } from '../value';
import { type Cell, isLive, type Outcome, type State } from './state';
import type { Stream } from './streams';

/** One shell process: the script's own, or a subshell. */
export interface Process {
  descriptors: Map<number, Stream>;
  /** Runs when the process ends, in the state that it ends in: traps, and readers of its output. */
  finalizers: ((state: State) => void)[];
  /** A trap may run after any command. */
  isWatched?: boolean;
  /** Where `exit` was called. */
  exits?: Outcome;
}

export interface Loop {
  outer: Loop | undefined;
  broken?: State;
  continued?: State;
}

/** A running function or sourced script. */
export interface Call {
  outer: Call | undefined;
  /** The function's name; undefined for a sourced script. */
  name?: string;
  args: readonly Value[];
  /** The scope that it was called from. */
  site: Scope;
  /** The values that its local variables hide. */
  hidden: Map<string, Cell | undefined>;
  returns?: Outcome;
}

/** Where in a script a command stands. */
export interface Scope {
  readonly context: Context;
  readonly process: Process;
  /** Counts for the whole script. */
  readonly progress: { iterations: number; recordsRead: number };
  /** Where the unknown pieces in the script's own text came from. */
  readonly origins: readonly Origin[];
  readonly usesLastWord: boolean;
  /** How many branches that may not be taken lie around it. */
  readonly doubt: number;
  /** How many pipelines and background jobs lie around it. */
  readonly forks: number;
  /** Its status is tested, so `set -e` does not apply. */
  readonly isTested?: boolean;
  /** It is followed once for each value, so a branch that this value rules out is left to the others. */
  readonly isRepeated?: boolean;
  /** The stream of the innermost command substitution. */
  readonly capture?: Stream;
  readonly loop?: Loop;
  readonly call?: Call;
  /** The aliases that are being expanded. */
  readonly aliases?: readonly string[];
}

/** Follows code that may not run. */
export function perhaps<T>(scope: Scope, follow: (scope: Scope) => T): T {
  return scope.context.trace.disk.perhaps(() => follow({ ...scope, doubt: scope.doubt + 1 }));
}

/** Follows code that runs unless the script is in the state `otherwise`. */
export function unless<T>(otherwise: State, scope: Scope, follow: (scope: Scope) => T): T {
  return isLive(otherwise) ? perhaps(scope, follow) : follow(scope);
}

export function deeper(scope: Scope): Scope {
  return { ...scope, context: scope.context.deeper() };
}

export function tested(scope: Scope): Scope {
  return scope.isTested ? scope : { ...scope, isTested: true };
}

import type { Context } from '../core/context';
import type { Journal } from '../disk/journal';
import type { Origin, Value } from '../core/value';
import { type Cell, isLive, type Outcome, type State } from './state';
import type { Capture, Stream } from './streams';

/** One shell process: the script's own, or a subshell. */
export interface Process {
  descriptors: Map<number, Stream>;
  /** Runs when the process ends, in the state that it ends in: traps, and readers of its output. */
  finalizers: ((state: State) => void)[];
  /** A trap may run after any command. */
  isWatched?: boolean;
  /** Where `exit` was called. */
  exits?: Outcome;
  /** How many `exit` commands may have been reached. It is counted only in a subshell, after which the script goes on. */
  jumps?: number;
}

export interface Loop {
  outer: Loop | undefined;
  /** How many `break` and `continue` commands may have been reached. */
  jumps: number;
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
  /** The state that it starts in. */
  entry: State;
  /** The values that its local variables hide. */
  hidden: Map<string, Cell | undefined>;
  /** Those that it made local only in a branch. */
  maybeLocal?: Set<string>;
  /** How many `return` commands may have been reached. */
  jumps: number;
  returns?: Outcome;
}

/** What all parts of a script share. */
interface Progress {
  /** How many commands and lists have been followed inside loops. */
  repeatedNodes: number;
  recordsRead: number;
  /** The variables that may be exported: those that the shell started with, and those marked since. */
  exported: Set<string>;
  /** Code in loops, with a way to judge it as long as no round has. */
  ruledOut: Map<object, (() => void) | undefined>;
}

/** Where in a script a command stands. */
export interface Scope {
  readonly context: Context;
  readonly process: Process;
  readonly progress: Progress;
  /** Where the unknown pieces in the script's own text came from. */
  readonly origins: readonly Origin[];
  readonly usesLastWord: boolean;
  /** How many branches that may not be taken lie around it. */
  readonly doubt: number;
  /** How many pipelines and background jobs lie around it. */
  readonly forks: number;
  /** Its status is tested, so `set -e` does not apply. */
  readonly isTested?: boolean;
  /** It lies in a part of a project's script that this run does not reach. */
  readonly isUnreached?: boolean;
  /** The state before the loop or recursion that follows it once for each value. */
  readonly repeatedSince?: State;
  /** The stream of the innermost command substitution. */
  readonly capture?: Capture;
  readonly loop?: Loop;
  readonly call?: Call;
  /** The aliases that are being expanded. */
  readonly aliases?: readonly string[];
}

export function journalOf({ context }: Scope): Journal {
  return context.trace.disk.journal;
}

/** The same place, with some things changed. Each key is named, as in a `Context`. */
export function changed(scope: Scope, changes: Partial<Scope>): Scope {
  const copy = {
    context: scope.context,
    process: scope.process,
    progress: scope.progress,
    origins: scope.origins,
    usesLastWord: scope.usesLastWord,
    doubt: scope.doubt,
    forks: scope.forks,
    isTested: scope.isTested,
    isUnreached: scope.isUnreached,
    repeatedSince: scope.repeatedSince,
    capture: scope.capture,
    loop: scope.loop,
    call: scope.call,
    aliases: scope.aliases,
  } satisfies Record<keyof Scope, unknown>;
  return Object.assign(copy, changes);
}

/** Follows code that may not run. */
export function perhaps<T>(scope: Scope, follow: (scope: Scope) => T): T {
  return scope.context.trace.disk.perhaps(() => follow(changed(scope, { doubt: scope.doubt + 1 })));
}

/** Follows code that runs unless the script is in the state `otherwise`. */
export function unless<T>(otherwise: State, scope: Scope, follow: (scope: Scope) => T): T {
  return isLive(otherwise) ? perhaps(scope, follow) : follow(scope);
}

export function deeper(scope: Scope): Scope {
  return changed(scope, { context: scope.context.deeper() });
}

export function repeated(scope: Scope, since: State): Scope {
  return scope.repeatedSince ? scope : changed(scope, { repeatedSince: since });
}

export function tested(scope: Scope): Scope {
  return scope.isTested ? scope : changed(scope, { isTested: true });
}

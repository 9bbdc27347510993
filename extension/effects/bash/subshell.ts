import { changed, type Process, type Scope } from './scope';
import { afterwards, joinOutcomes, Keys, mapOutcome, type Outcome, type State, withCell } from './state';
import type { Stream } from './streams';

/** Ends a process: its traps run, wherever it may have stopped. */
export function finish(process: Process, last: Outcome): Outcome {
  const outcome = joinOutcomes(process.exits, last);
  for (const finalize of process.finalizers) finalize(afterwards(outcome));
  return outcome;
}

/** Follows code in a copy of the shell. Of its state, only the status and what it printed come back. */
export function inSubshell(
  scope: Scope,
  state: State,
  streams: readonly [descriptor: number, stream: Stream][],
  follow: (scope: Scope) => Outcome,
): Outcome {
  const process: Process = { descriptors: new Map(), finalizers: [], jumps: 0 };
  scope.process.descriptors.forEach((stream, descriptor) => process.descriptors.set(descriptor, stream));
  scope.context.trace.spend(process.descriptors.size / 4);
  for (const [descriptor, stream] of streams) process.descriptors.set(descriptor, stream);
  const call = scope.call && { ...scope.call, hidden: new Map(), maybeLocal: undefined, returns: undefined };
  const last = follow(changed(scope, { context: scope.context.deeper(), process, call, loop: undefined }));
  return mapOutcome(finish(process, joinOutcomes(call?.returns, last)), ({ cells, reach }) => {
    const outer = reach === state.reach ? state : { cells: state.cells, reach };
    return withCell(outer, Keys.captured, cells.get(Keys.captured));
  });
}

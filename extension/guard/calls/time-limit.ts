import vm from 'node:vm';
import type { InTime } from '../../effects/core/call';

const MOST_ATTEMPTS = 3;

export class OutOfTime extends Error {
  constructor(limitMs: number) {
    super(`Checking it was stopped after ${limitMs / 1000} seconds.`);
  }
}

let runner: { script: vm.Script; context: vm.Context } | undefined;

/**
 * The time for judging one call, which all of its steps share. Work that overruns is interrupted wherever it is, even in
 * a regular expression, and the thread lives on. Waiting for git or for a human does not count.
 */
export function timeLimit(limitMs: number | undefined): InTime | undefined {
  if (limitMs === undefined) return undefined;
  let leftMs = limitMs;
  return (work) => {
    for (let attempt = 1, allowedMs = leftMs; ; attempt++, allowedMs *= 2) {
      const workedMs = stopwatch();
      try {
        const result = runFor(allowedMs, work);
        leftMs -= workedMs();
        return result;
      } catch (error) {
        if ((error as NodeJS.ErrnoException | undefined)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
        // With so little processor time, the machine has slept or is busy. That is not the call's fault.
        const wasStarved = workedMs() < leftMs / 2;
        if (!wasStarved || attempt === MOST_ATTEMPTS) throw new OutOfTime(limitMs);
      }
    }
  };
}

/** Milliseconds of work. Node 20 counts processor time only for all threads together, so the clock caps it. */
function stopwatch(): () => number {
  const [usage, startedAt] = [process.cpuUsage(), performance.now()];
  return () => {
    const { user, system } = process.cpuUsage(usage);
    return Math.min((user + system) / 1000, performance.now() - startedAt);
  };
}

/** A script's timeout is Node's only way to interrupt synchronous code without ending its thread. */
function runFor<T>(milliseconds: number, work: () => T): T {
  const { script, context } = (runner ??= { script: new vm.Script('work()'), context: vm.createContext() });
  context.work = work;
  try {
    return script.runInContext(context, { timeout: Math.max(1, Math.ceil(milliseconds)), displayErrors: false });
  } finally {
    context.work = undefined;
  }
}

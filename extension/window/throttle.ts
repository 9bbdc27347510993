export interface Throttle {
  request: () => void;
  dispose(): void;
}

/** Runs `action` soon after a request, but at most once an interval. The last request is never lost. */
export function throttle(intervalMs: number, action: () => void): Throttle {
  let timer: NodeJS.Timeout | undefined;
  let lastRun = -Infinity;
  let isDisposed = false;
  function run(): void {
    timer = undefined;
    lastRun = performance.now();
    action();
  }
  return {
    request() {
      if (!isDisposed) timer ??= setTimeout(run, Math.max(0, lastRun + intervalMs - performance.now()));
    },
    dispose() {
      isDisposed = true;
      clearTimeout(timer);
    },
  };
}

export interface Clock {
  /** Epoch milliseconds. It may jump either way. */
  now(): number;
  /** Milliseconds on a clock that never jumps, but may stand still while the machine sleeps. */
  steady(): number;
  /** Returns a function that cancels the callback. */
  after(milliseconds: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  steady: () => performance.now(),
  after(milliseconds, callback) {
    const timer = setTimeout(callback, milliseconds).unref();
    return () => clearTimeout(timer);
  },
};

export const MINUTE = 60_000;

/** The first millisecond of the local day. */
export function startOfDay(time: number): number {
  return new Date(time).setHours(0, 0, 0, 0);
}

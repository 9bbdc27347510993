/** Why a request is aborted when its session goes to another Guard. */
const HANDED_OVER = new Error('The session has moved to another guard.');

/** One session's requests that may be waiting for a human. */
export class PendingRequests {
  private readonly results = new Map<AbortController, Promise<unknown>>();

  get isEmpty(): boolean {
    return this.results.size === 0;
  }

  /** `work` gets a signal of its own, which aborts with the given one, and on `cancel` and `handOver`. */
  async run<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const cancel = (): void => controller.abort();
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    const result = work(controller.signal);
    this.results.set(controller, result);
    try {
      return await result;
    } finally {
      this.results.delete(controller);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Withdraws the cards of all that waits, and denies the calls. */
  cancel(): void {
    for (const controller of this.results.keys()) controller.abort();
  }

  /** Withdraws the cards, so that another Guard can ask. Settles once no request is left. */
  async handOver(): Promise<void> {
    for (const controller of this.results.keys()) controller.abort(HANDED_OVER);
    await Promise.allSettled(this.results.values());
  }
}

/** A request that is handed over is neither answered nor recorded here. */
export function throwIfHandedOver(signal: AbortSignal): void {
  if (signal.reason === HANDED_OVER) throw HANDED_OVER;
}

export function isCancelled(signal: AbortSignal): boolean {
  return signal.aborted && signal.reason !== HANDED_OVER;
}

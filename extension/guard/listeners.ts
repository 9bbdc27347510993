/** Whoever listens to the guard cannot break it: what a listener throws goes to `onError`. */
export class Listeners<Event = void> {
  private readonly listeners = new Set<(event: Event) => void>();

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Returns a function that removes the listener. */
  add(listener: (event: Event) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(event: Event): void {
    for (const listener of this.listeners) {
      try {
        listener(event);
      } catch (error) {
        this.onError(error);
      }
    }
  }
}

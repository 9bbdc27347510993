/** A key or click that comes sooner than this was meant for whatever was there before. */
const READING_MS = 1000;

/** Tells a deliberate answer from a stray key, or from the second half of a double click. */
export class ReadingTime {
  private lastChangeAt = -Infinity;

  /** Something has appeared, gone or moved. */
  restart(): void {
    this.lastChangeAt = performance.now();
  }

  get hasPassed(): boolean {
    return performance.now() - this.lastChangeAt >= READING_MS;
  }
}

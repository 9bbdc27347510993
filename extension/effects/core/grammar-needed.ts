/** Thrown by an interpreter whose grammar is not loaded yet. The analysis waits for `load` and starts again. */
export class GrammarNeeded extends Error {
  constructor(readonly load: () => Promise<void>) {
    super('A grammar is not loaded yet');
  }
}

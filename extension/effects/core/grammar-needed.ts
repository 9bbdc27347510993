/** Thrown by an interpreter whose grammar is not loaded yet. The analysis waits for `load` and starts again. */
export class GrammarNeeded extends Error {
  constructor(readonly load: () => Promise<void>) {
    super('A grammar is not loaded yet');
  }
}

/** Does work that may need a grammar. It waits only the first time that one is needed, and then starts over. */
export function withGrammars<T>(work: () => T): T | Promise<T> {
  try {
    return work();
  } catch (error) {
    if (error instanceof GrammarNeeded) return error.load().then(() => withGrammars(work));
    throw error;
  }
}

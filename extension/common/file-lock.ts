import fs from 'node:fs';
import path from 'node:path';

/** A lock this old was left by a process that died. The library allows no shorter time. */
const STALE_MS = 2000;
const PATIENCE_MS = 3 * STALE_MS;
const RETRY_MS = 5;

/** Runs `change`, which reads and rewrites a file in the guard's home, while no other host can do the same. */
export function withFileLock<T>(file: string, change: () => T): T {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const release = acquire(file);
  try {
    return change();
  } finally {
    release();
  }
}

function acquire(file: string): () => void {
  // Loading the library installs exit handlers, which a process that never writes does not need.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { lockSync } = require('proper-lockfile') as typeof import('proper-lockfile');
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return lockSync(file, { realpath: false, stale: STALE_MS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED' || Date.now() > deadline) throw error;
      // The library retries only in its asynchronous form.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

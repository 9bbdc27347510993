import type { Value } from '../core/value';

/** Flags that mean the same to every program that has them. `-h` is not among them: to many it means a host. */
const USUAL_FLAGS = new Set(['--help', '-help', '-?', '/?', '--dry-run', '-dry-run', '--dryrun', '--dryRun']);

/**
 * Whether the words only ask for help or a dry run. `ownFlags` lists the program's further flags of that kind.
 * `--dry-run=false` and a later `--no-dry-run` undo it, and what follows `--` belongs to another program.
 */
export function changesNothing(words: readonly Value[], ownFlags = ''): boolean {
  let isDry = false;
  for (const [index, { text }] of words.entries()) {
    if (text === '--') break;
    if (text === '--no-dry-run') isDry = false;
    // With a value, `-h` names a host or a home page.
    if (text === '-h' && /^[^-]/.test(words[index + 1]?.text ?? '')) continue;
    const [flag = '', value = words[index + 1]?.text ?? ''] = text.split('=', 2);
    if (flag !== '' && (USUAL_FLAGS.has(flag) || (ownFlags.includes(flag) && ownFlags.split(/\s+/).includes(flag))))
      isDry = !/^(false|none|0)$/.test(value);
  }
  return isDry;
}

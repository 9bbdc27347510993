import ignore, { type Ignore } from 'ignore';
import { LRUCache } from 'lru-cache';

/** The text of an ignore file, and the folder that its patterns start from: empty for the top, else with a last slash. */
interface IgnoreFile {
  folder: string;
  text: string;
}

let compiled: LRUCache<string, Ignore> | undefined;

/** One matcher for ignore files that are listed from the weakest to the strongest. */
export function matcherFor(files: readonly IgnoreFile[], ignoreCase: boolean): Ignore {
  // A matcher remembers each path that it has seen, so none is kept for long.
  compiled ??= new LRUCache({ max: 100, ttl: 600_000 });
  const key = JSON.stringify([files, ignoreCase]);
  const matcher = compiled.get(key) ?? ignore({ ignoreCase, allowRelativePaths: true }).add(files.flatMap(patternsOf));
  compiled.set(key, matcher, { noUpdateTTL: true });
  return matcher;
}

/** The file's patterns, as they would be written in the top folder. */
function patternsOf({ folder, text }: IgnoreFile): string[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  if (folder === '') return lines;
  const start = `/${folder.replace(/[\\*?[]/g, '\\$&')}`;
  return lines
    .filter((line) => /^!?\s*\S/.test(line) && line !== '!' && !line.startsWith('#'))
    .map((line) => {
      const [negation, pattern] = line.startsWith('!') ? ['!', line.slice(1)] : ['', line];
      const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
      return negation + start + (isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`);
    });
}

export type { Ignore, IgnoreFile };

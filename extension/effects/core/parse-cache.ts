import { LRUCache } from 'lru-cache';

const MAX_CHARACTERS = 2 ** 20;

/**
 * Keeps what was made of the texts of the latest scripts, so that running one again costs no parsing. The text is
 * the key, because a file's size and time can stay the same through a change.
 */
export function parseCache<Parsed extends object>(): (text: string, parse: () => Parsed) => Parsed {
  let cache: LRUCache<string, Parsed> | undefined;
  return (text, parse) => {
    cache ??= new LRUCache({ maxSize: MAX_CHARACTERS, sizeCalculation: (_, key) => key.length + 256 });
    const parsed = cache.get(text) ?? parse();
    cache.set(text, parsed);
    return parsed;
  };
}

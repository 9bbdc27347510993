import type { Missing } from '../code/existence';
import {
  concat,
  isKnown,
  literal,
  originsOf,
  reshaped,
  type SearchFilter,
  SOME_NAME,
  UNKNOWN,
  type Value,
} from '../core/value';

/** An object in a pipeline or a variable, as text and more. Plain data, so that a persistent shell can keep it. */
export interface Item extends Value {
  /** A file's lines as `Get-Content` gives them. Whatever is computed from them loses the mark. */
  isAsRead?: boolean;
  /** A .NET type that has methods of interest, as `shortTypeName` gives it. `scriptblock` has its source as text. */
  type?: string;
  /** It stands in an array, perhaps alone, so `+` adds an item rather than text. */
  isElement?: boolean;
  /** A hashtable's entries. Keys ignore case. */
  entries?: [key: string, items: Item[]][];
  /** One of these, depending on the branch taken. */
  options?: Item[];
  /** It was found by a recursive listing of this folder. */
  foundIn?: { folder: string; filter: SearchFilter };
  /** The outcome of a test. */
  holds?: boolean;
  missing?: Missing;
}

export const FILE = 'io.fileinfo';
export const SCRIPT_BLOCK = 'scriptblock';
export const SOME_NUMBER = literal(SOME_NAME);
const MAX_OPTIONS = 8;

export const outcome = (holds: boolean | undefined): Item[] => [{ ...SOME_NUMBER, holds }];
export const holds = (items: readonly Item[]): boolean | undefined =>
  items.length === 1 ? items[0]?.holds : undefined;
export const missingFor = (items: readonly Item[]): Missing | undefined =>
  items.length === 1 ? items[0]?.missing : undefined;
export const plain = ({ text, origins }: Value): Value => ({ text, origins });
export const asText = (items: readonly Item[], separator = ' '): Value =>
  plain(separator === '\n' ? concat(items, separator) : reshaped(concat(items, separator)));
export const asLines = (items: readonly Item[]): Value => asText(items, '\n');
export const asArray = (items: readonly Item[]): Item[] =>
  items.map((it) => (it.isElement ? it : { ...it, isElement: true }));
export const alone = (item: Item): Item => (item.isElement ? { ...item, isElement: undefined } : item);
export const asFile = (path: Value): Item => ({ ...path, type: FILE });

/** An unknown text made of the data in `items`. Search results lose their file names. */
export function computed(items: readonly Item[] = []): Item {
  return reshaped({ text: UNKNOWN, origins: originsOf(items) });
}

export function allOptions(items: readonly Item[]): Item[] {
  return items.flatMap((item) => item.options ?? item);
}

export function oneOf(lists: readonly Item[][]): Item[] {
  const options = [...new Set(allOptions(lists.flat()))];
  if (options.length <= 1 || lists.some((items) => items.length > 1)) return options;
  if (options.every((it) => it.text === options[0]?.text && isKnown(it) && it.holds === undefined))
    return options.slice(0, 1);
  return [options.length > MAX_OPTIONS ? computed(options) : { ...computed(options), options }];
}

/** Joins texts, for each way to pick among their options. */
export function joined(parts: readonly Item[][], separator = ''): Item[] {
  let rows = [parts.map((items) => asText(items))];
  for (const [index, items] of parts.entries()) {
    const options = items.length === 1 ? items[0]?.options : undefined;
    if (options && rows.length * options.length <= MAX_OPTIONS)
      rows = rows.flatMap((row) => options.map((option) => row.with(index, option)));
  }
  return oneOf(rows.map((row) => [asText(row, separator)]));
}

/** As text, a hashtable keeps the literals in it, so that a credential in a request's body is seen. */
export function hashtable(entries: [string, Item[]][]): Item {
  const { text, origins } = asText(entries.flatMap(([, items]) => items));
  return { text: `${UNKNOWN} ${text.slice(0, 4096)}`, origins, entries };
}

export function entryOf(item: Item, key: string): Item[] | undefined {
  return item.entries?.findLast(([name]) => name.toLowerCase() === key)?.[1];
}

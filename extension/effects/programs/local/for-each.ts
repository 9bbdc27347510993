import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import { concat, literal, type Value, withText } from '../../core/value';
import { folderPart } from './listers';

const MAX_SEPARATE_RUNS = 1000;

/** Follows a command once for each item. Past a limit, `rest` stands for all further items. */
export function runForEach<Item>(items: readonly Item[], rest: Item, run: (item: Item) => Value): Value {
  const followed = items.length > MAX_SEPARATE_RUNS ? [...items.slice(0, MAX_SEPARATE_RUNS), rest] : items;
  return concat(followed.map(run));
}

/** A word with each placeholder replaced by an item. */
export function filledIn({ trace }: Context, word: Value, placeholder: string, item: Value): Value {
  if (placeholder === '' || !word.text.includes(placeholder)) return word;
  const pieces = word.text.split(placeholder);
  trace.spend((pieces.length * item.text.length) / 64);
  return withText(concat([word, item]), pieces.join(item.text));
}

export function inGroupsOf<Item>(size: number, items: readonly Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** The placeholders of `parallel` and `fd`, and what each makes of a path. */
export const PLACEHOLDERS: Record<string, (path: string) => string> = {
  '{}': (path) => path,
  '{.}': (path) => path.replace(/\.[^./]*$/, ''),
  '{/}': baseName,
  '{//}': folderPart,
  '{/.}': (path) => baseName(path).replace(/\.[^.]*$/, ''),
};

export function withPlaceholder(command: readonly Value[]): readonly Value[] {
  const hasOne = command.some(({ text }) => /\{(\.|\/[/.]?|\d+)?\}/.test(text));
  return hasOne ? command : [...command, literal('{}')];
}

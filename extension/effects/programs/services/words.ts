import type { Context } from '../../core/context';
import { isKnown, literal, UNKNOWN, type Value, withText } from '../../core/value';
import type { Arguments } from '../options';

const OPERAND_COST = 30;

/** What comes before and after the first `separator`. Without one, the second part is undefined. */
export function splitOnce(word: Value, separator: string): [Value, Value | undefined] {
  const index = word.text.indexOf(separator);
  if (index < 0) return [word, undefined];
  return [withText(word, word.text.slice(0, index)), withText(word, word.text.slice(index + separator.length))];
}

/** The data that is sent when a file is named for upload. `-` is standard input. */
export function upload(context: Context, name: Value): Value {
  if (/^(-|\/dev\/stdin)$/.test(name.text)) return context.stdin;
  return context.files.isFolder(name) ? context.files.pack(name) : context.files.read(name);
}

/** The URLs in a list. Its lines are sent as requests, and shown when they fail. */
export function listedUrls(context: Context, name: Value): Value[] {
  const list = upload(context, name);
  return isKnown(list) ? (list.text.match(/\S+/g) ?? []).map(literal) : [literal(UNKNOWN)];
}

/** Counts the work of `count` operands, to each of which every option applies. */
export function spendOnOptions({ trace }: Context, { options }: Arguments, count: number): void {
  trace.spend(count * options.reduce((steps, { value }) => steps + 10 + value.text.length / 64, OPERAND_COST));
}

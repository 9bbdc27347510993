import type { Span } from './spans';
import { type CallKnowledge, findSecrets } from './find-secrets';
import { isSecretName } from './names';

export const REDACTED = '[REDACTED]';
/** How far past an excerpt's end the text is searched, so that a secret which the cut divides is still known as one. */
const LOOK_AHEAD = 4096;

const LONGEST_STRING = 1500;
const LONGEST_NAME = 100;
const ARGUMENTS_BUDGET = 3000;
const ENTRY_COST = 20;
const DEEPEST = 8;

/** Gives the redacted start of a text. */
export type Redactor = (text: string, length: number) => string;

export function redact(text: string): string {
  return redactPart(text, { start: 0, end: text.length }, findSecrets(text));
}

/** One part of a text, given the secrets of the whole. */
export function redactPart(text: string, part: Span, secrets: readonly Span[]): string {
  let result = '';
  let position = part.start;
  for (const { start, end } of secrets) {
    if (start >= part.end) break;
    if (end <= position) continue;
    result += text.slice(position, start) + REDACTED;
    position = end;
  }
  return result + text.slice(position, part.end);
}

/** The redacted start of a text, as a copy: a slice would keep the whole text in memory. */
export function redactAndTruncate(text: string, length: number, knowledge?: CallKnowledge): string {
  return truncateWithout(text, length, findSecrets(text.slice(0, length + LOOK_AHEAD), knowledge));
}

/** The same, for a text whose secrets are known. */
export function truncateWithout(text: string, length: number, secrets: readonly Span[]): string {
  const start = redactPart(text, { start: 0, end: length }, secrets);
  return Buffer.from(text.length > length ? `${start}… (+${text.length - length})` : start).toString();
}

/** A bounded, redacted copy of a call's arguments. */
export function redactArguments(args: unknown, redactor: Redactor = redactAndTruncate): unknown {
  let budget = ARGUMENTS_BUDGET;

  function copy(value: unknown, name: string, depth: number): unknown {
    budget -= ENTRY_COST;
    if (value === undefined || value === null || typeof value === 'boolean') return value ?? null;
    if (isSecretName(name)) return REDACTED;
    if (typeof value === 'number') return value;
    if (typeof value === 'object') return depth < DEEPEST ? copyEntries(value, depth + 1) : '…';
    // However long the others are, each argument keeps its beginning.
    const text = redactor(String(value), Math.max(Math.min(budget, LONGEST_STRING), LONGEST_NAME * 2));
    budget -= text.length;
    return text;
  }

  function copyEntries(value: object, depth: number): unknown {
    const entries: [string, unknown][] = [];
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      if (budget < -ARGUMENTS_BUDGET) {
        entries.push(['…', '…']);
        break;
      }
      const name =
        typeof key === 'string' && !/^[a-z_]{1,15}$/.test(key) ? redactAndTruncate(key, LONGEST_NAME) : String(key);
      budget -= name.length;
      entries.push([name, copy(Reflect.get(value, key), nameOfEntry(value, key), depth)]);
    }
    return Array.isArray(value) ? entries.map(([, entry]) => entry) : Object.fromEntries(entries);
  }

  return copy(args, '', 0);
}

/** What says whether an entry is a secret: its key, the option before it in a list, or the `name` beside a `value`. */
function nameOfEntry(holder: object, key: string | number): string {
  if (typeof key === 'number') {
    const before: unknown = Reflect.get(holder, key - 1);
    return typeof before === 'string' && /^--?[\w-]{1,80}$/.test(before) ? before : '';
  }
  const name: unknown = key === 'value' ? (Reflect.get(holder, 'name') ?? Reflect.get(holder, 'key')) : key;
  return typeof name === 'string' ? name.slice(0, LONGEST_NAME) : '';
}

// Codex runs a hook only once `config.toml` holds a hash of its entry, under a key made of the entry's position.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { isRecord, valueAt } from '../../common/values';
import { PolicyFileError } from '../../policy/layer-file';
import { parseSettings } from '../hooks/install/settings-file';

const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

export function trustKey(hooksFile: string, event: string, group: number, index = 0): string {
  return `${hooksFile}:${snakeCase(event)}:${group}:${index}`;
}

/** As `hooks/list` of `codex app-server` reports it: a digest of the entry as JSON with sorted keys. */
export function trustHash(event: string, entry: object): string {
  const sorted = Object.entries({ async: false, ...entry }).sort(([a], [b]) => (a < b ? -1 : 1));
  const identity = JSON.stringify({ event_name: snakeCase(event), hooks: [Object.fromEntries(sorted)] });
  return `sha256:${createHash('sha256').update(identity).digest('hex')}`;
}

/**
 * The text of `config.toml` with these keys' records replaced, or taken out where they are undefined. No TOML library
 * keeps comments, so the text is edited, and then parsed to see that nothing else has changed.
 */
export function withTrust(file: string, text: string, records: ReadonlyMap<string, unknown>): string {
  const before = parseSettings(file, text);
  const changes = [...records].filter(([key, record]) => !isSame(valueAt(before, ['hooks', 'state', key]), record));
  if (changes.length === 0) return text;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  let edited = changes.reduce((rest, [key]) => withoutRecord(rest, key), text);
  for (const [key, record] of changes) {
    if (!isRecord(record)) continue;
    const lines = [
      `[hooks.state.${JSON.stringify(key)}]`,
      ...Object.entries(record).map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
    ];
    edited += [...(edited === '' ? [] : ['']), ...lines, ''].join(lineEnd);
  }
  if (holdsOnly(file, edited, before, records)) return edited.trim() === '' ? '' : edited;
  throw new PolicyFileError(file, {
    en: 'Its hooks are written as an inline table. Write them as [hooks.state."…"] sections, and try again.',
    zh: '其中的 hooks 写成了内联表。请改写为 [hooks.state."…"] 小节后重试。',
  });
}

const RECORD =
  /(?:(?<=\n)\r?\n)?^\[hooks\.state\.(".*"|'.*')\][ \t]*\r?\n(?:(?:trusted_hash|enabled) *=.*(?:\r?\n|$))*/gm;

function withoutRecord(text: string, key: string): string {
  return text.replace(RECORD, (record, name: string) =>
    [JSON.stringify(key), `'${key}'`].includes(name) ? '' : record,
  );
}

function holdsOnly(file: string, text: string, before: object, records: ReadonlyMap<string, unknown>): boolean {
  const withState = (settings: object, changes: Iterable<[string, unknown]>): object => {
    const [hooks, state] = [['hooks'], ['hooks', 'state']].map((keys) => valueAt(settings, keys) as object | undefined);
    return { ...settings, hooks: { ...hooks, state: { ...state, ...Object.fromEntries(changes) } } };
  };
  try {
    return isSame(withState(parseSettings(file, text), []), withState(before, records));
  } catch {
    return false;
  }
}

/** Equal as plain data, in which an undefined value is no value. */
function isSame(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify([a])), JSON.parse(JSON.stringify([b])));
}

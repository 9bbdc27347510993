import { isMap, isScalar, isSeq } from 'yaml';
import type { Span } from '../policy/issue';
import type { KeyPath } from '../policy/key-path';
import { parseYaml } from '../policy/parse';
import { refusalOf } from '../policy/syntax';

/** A key or a plain value in a policy's text. For a key, `path` ends in it. */
export interface Token {
  path: KeyPath;
  isKey: boolean;
  span: Span;
  value: unknown;
}

/** No key of a policy lies deeper. */
const MAX_DEPTH = 6;

function tokenIn(node: unknown, offset: number, path: KeyPath, isKey = false): Token | undefined {
  if (path.length > MAX_DEPTH) return undefined;
  if (isScalar(node)) {
    const [start = 0, end = 0] = node.range ?? [];
    return start <= offset && offset < end ? { path, isKey, span: [start, end], value: node.value } : undefined;
  }
  const tokens = isMap(node)
    ? node.items.map(({ key, value }) => {
        const inner = [...path, isScalar(key) ? String(key.value) : ''];
        return tokenIn(key, offset, inner, true) ?? tokenIn(value, offset, inner);
      })
    : isSeq(node)
      ? node.items.map((item, index) => tokenIn(item, offset, [...path, index]))
      : [];
  return tokens.find(Boolean);
}

export function tokenAt(text: string, offset: number): Token | undefined {
  return refusalOf(text) ? undefined : tokenIn(parseYaml(text).contents, offset, []);
}

import type { Context } from '../../core/context';
import type { Value } from '../../core/value';
import { writtenPaths } from '../modules';

/** Where `a.b`, or `..a` in a relative import, may lie. */
export function filesOf(module: string): string[] {
  const [, dots = '', name] = /^(\.*)([\w.]{0,200})$/.exec(module) ?? [];
  if (name === undefined) return [];
  const path = `./${'../'.repeat(Math.max(0, dots.length - 1))}${name.replaceAll('.', '/')}`;
  return [`${path}.py`, `${path}/__init__.py`];
}

/** False if a script's words show that it imports nothing that the session wrote. */
export function importsOwnModule({ trace }: Context, script: Value): boolean {
  const names = writtenPaths(trace).flatMap((path) => /\/(\w+)(?:\/__init__)?\.py$/.exec(path)?.[1] ?? []);
  const words = new Set(names.length > 0 ? script.text.match(/\w+/g) : []);
  return names.some((name) => words.has(name));
}

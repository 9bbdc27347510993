import type { Context } from '../../core/context';
import type { Value } from '../../core/value';
import { writtenPaths } from '../modules';
import type { Scope } from '../scope';
import { oneOf, record, type CodeValue } from '../code-value';

const ENDINGS = ['', '.js', '.mjs', '.cjs', '.ts', '.tsx', '.jsx', '/index.js', '/index.ts'];

/** Where a module that is named by its path may lie. TypeScript is imported under the name it is compiled to. */
export function filesOf(specifier: string): string[] {
  if (!isPath(specifier)) return [];
  return [...ENDINGS.map((ending) => specifier + ending), specifier.replace(/js$/, 'ts')];
}

export function isPath(specifier: string): boolean {
  return /^\.{0,2}\//.test(specifier);
}

/** Covers both module systems: the names at the top level, what is put into `exports`, and a default. */
export function exportsOf({ bindings }: Scope<CodeValue>, run: () => void): CodeValue {
  const exports = record();
  const module = record(new Map([['exports', exports]]));
  bindings.set('module', module).set('exports', exports);
  run();
  const assigned = module.fields.get('exports') ?? exports;
  if (assigned !== exports || exports.fields.size > 0) return assigned;
  return oneOf([record(bindings), bindings.get('default')].filter((codeValue) => codeValue !== undefined));
}

/** False if a script's words show that it imports nothing that the session wrote. */
export function importsWritten({ trace }: Context, { text }: Value): boolean {
  const names = writtenPaths(trace).flatMap((path) => /(\/[^/]+?)(?:\/index)?\.[cm]?[jt]sx?$/.exec(path)?.[1] ?? []);
  return names.some((name) => text.includes(name));
}

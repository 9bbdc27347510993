import type { Builtin } from './builtin';
import { controlBuiltins } from './control';
import { declarationBuiltins } from './declarations';
import { folderBuiltins } from './folders';
import { inputOutputBuiltins } from './input-output';
import { settingBuiltins } from './settings';

const BUILTINS = new Map<string, Builtin>(
  [controlBuiltins, declarationBuiltins, folderBuiltins, inputOutputBuiltins, settingBuiltins].flatMap((family) =>
    Object.entries(family).flatMap(([names, builtin]) => names.split(' ').map((name) => [name, builtin] as const)),
  ),
);

export function findBuiltin(name: string): Builtin | undefined {
  return BUILTINS.get(name);
}

import { byNames } from '../../core/by-names';
import { readsSecretVariable } from '../../core/secret-flow';
import { UNKNOWN } from '../../core/value';
import { pythonEffects } from './effects';

/** For the last word of each effectful function's name, the modules it may belong to; empty if it needs none. */
const MODULES_BY_WORD = new Map<string, string[]>();
for (const name of byNames(pythonEffects).keys()) {
  const words = name.match(/\w+/g) ?? [];
  const last = words.at(-1) ?? '';
  // A handle comes from a function that is listed itself.
  if (name[0] !== '<') MODULES_BY_WORD.set(last, [...(MODULES_BY_WORD.get(last) ?? []), words[0] ?? '']);
}

/** Ways to reach a function without spelling its name. */
const INDIRECT = /\b(__dict__|__builtins__|builtins|globals|posix|nt|_os)\b|\bsys\.modules\b/;
/** Any use of the environment but a look at one named variable. */
const WHOLE_ENVIRONMENT = /\benvironb?\b(?!\[['"]|\.(get|setdefault|pop)\(['"])/;

/** False if a script's words show that it cannot have an effect, which spares parsing it. */
export function mayHaveEffects(script: string): boolean {
  const text = script.normalize('NFKC');
  if (text.includes(UNKNOWN) || INDIRECT.test(text) || WHOLE_ENVIRONMENT.test(text)) return true;
  if (readsSecretVariable(text)) return true;
  const words = new Set(text.match(/\w+/g));
  for (const word of words) if (MODULES_BY_WORD.get(word)?.some((module) => words.has(module))) return true;
  return /\b(drop|truncate|delete)\s/i.test(text);
}

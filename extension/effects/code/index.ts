import type { Context } from '../core/context';
import type { Interpreter } from '../core/trace';
import { derived, UNKNOWN, type Value } from '../core/value';
import { Evaluator } from './evaluator';
import { javaScript } from './javascript/library';
import { importsWritten } from './javascript/imports';
import { mayDoHarm } from './javascript/scan';
import type { Language } from './code-language';
import { ScriptProcess } from './process';
import { importsOwnModule } from './python/imports';
import { python } from './python/library';
import { mayHaveEffects } from './python/scan';
import { ENVIRONMENT, isLibrary } from './code-value';

export { runWithoutGrammar } from './without-grammar';

/** What lets Code Mode code act without going through a tool. */
const PAST_THE_BINDINGS = new Set(
  `import import.meta require module process fetch eval Function constructor globalThis global Deno Bun WebSocket
  EventSource WebAssembly Worker Reflect Object.getPrototypeOf Object.getOwnPropertyDescriptor
  Object.getOwnPropertyDescriptors Error.prepareStackTrace ${UNKNOWN}`.split(/\s+/),
);

export const runPython: Interpreter = (context, script, args) =>
  mayHaveEffects(script.text) || importsOwnModule(context, script)
    ? follow(python, context, script, args)
    : derived(context.stdin, script, ...args.slice(0, 64));

export const runJavaScript: Interpreter = (context, script, args) =>
  script.source?.file.author !== 'others' || mayDoHarm(script.text) || importsWritten(context, script)
    ? follow(javaScript, context, script, args)
    : derived(context.stdin);

/** Follows the code of `run_code` or `workflow`, whose tool bindings are checked as calls of their own. */
export function runCodeMode(context: Context, code: Value): Value {
  let escapes = false;
  const output = follow(javaScript, context, code, [], (name) => {
    escapes ||= PAST_THE_BINDINGS.has(name);
  });
  if (escapes) context.unknown('escape');
  return output;
}

function follow(
  language: Language,
  context: Context,
  script: Value,
  args: readonly Value[],
  onReach?: (name: string) => void,
): Value {
  const evaluator = new Evaluator(language, new ScriptProcess(context, args), onReach);
  const last = evaluator.follow(script, args[0]?.text);
  // `node -p` prints the last expression.
  if (isLibrary(last, ENVIRONMENT) && args[0]?.text === '-e') evaluator.process.print(last.value);
  evaluator.calls.followUncalled();
  for (const result of evaluator.results) evaluator.process.print(result.value);
  return evaluator.process.end();
}

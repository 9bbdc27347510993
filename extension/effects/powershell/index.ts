import type { Context } from '../core/context';
import type { ShellState } from '../core/memory';
import type { Interpreter } from '../core/trace';
import type { Value } from '../core/value';
import { type SavedShell, Shell } from './shell';

export { runCmd } from './cmd';

export const runPowerShell: Interpreter = (context, script, [name, ...words]) => {
  const shell = new Shell(context);
  if (name) shell.commands.setScriptPath(context, name);
  const args = words.map((word) => (/^-[a-z]+$/i.test(word.text) ? { parameter: word.text } : { items: [word] }));
  shell.commands.passArguments(args, [context.stdin]);
  return shell.output(shell.follow(script));
};

/** Follows one command of a persistent shell. `context` has entered the script, and its `cwd` is `state.cwd`. */
export function continuePowerShell(
  context: Context,
  script: Value,
  state: ShellState,
): { output: Value; state: ShellState } {
  const shell = new Shell(context, state.saved as SavedShell | undefined);
  const output = shell.output(shell.follow(script));
  return { output, state: { cwd: shell.context.cwd, saved: shell.save() } };
}

import type { Context } from '../../context';
import { EMPTY, isKnown } from '../../value';

/** Follows the pager, editor or filter that a program starts, where the call itself sets a variable that names it. */
export function runHelperCommands(context: Context, ...variables: string[]): void {
  // A helper that starts the program again would otherwise be followed without end.
  const inner = context.with({
    stdin: EMPTY,
    variables: (name) => (variables.includes(name) ? undefined : context.state.variables(name)),
  });
  for (const command of variables.map((name) => context.variable(name))) {
    // A filter in `LESSOPEN` starts with a bar.
    const script = { ...command, text: command.text.replace(/^\|{1,2}-?/, '') };
    if (isKnown(script)) inner.interpret('bash', script);
  }
}

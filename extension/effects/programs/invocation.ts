import type { Context } from '../core/context';
import { concat, derived, EMPTY, isKnown, type Value } from '../core/value';

/** Follows words that a program joins and hands to a shell. */
export function runInShell(context: Context, words: readonly Value[]): Value {
  return words.length === 0 ? derived() : context.interpret('bash', concat(words, ' '));
}

/** The context after options that each change the folder, such as `git -C`. */
export function inFolders(context: Context, names: readonly Value[]): Context {
  context.trace.spend(names.length ** 2);
  return names.reduce((inner, name) => (name.text === '' ? inner : inner.inFolder(name)), context);
}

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

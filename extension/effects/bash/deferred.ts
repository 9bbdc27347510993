import { type Node, run, runText } from './execute';
import { expandText } from './expansion/words';
import { callFunction, findFunction } from './functions';
import { changed, perhaps, type Scope } from './scope';
import { anyOf, bind, Keys, NO_SUCH_NAME, outcomeOf, scalar, type State, valuesOf } from './state';
import { forEachReading, type Step } from './step';

/** Variables and functions that bash runs of its own accord, with how it runs them. */
const HOOKS = Object.entries<(step: Step, key: string) => void>({
  PROMPT_COMMAND(step, key) {
    for (const text of valuesOf(step.binding(key))) runText(text, step.context, step.scope, step.state);
  },
  PS0: expandPrompt,
  PS1: expandPrompt,
  PS2: expandPrompt,
  PS4: expandPrompt,
  [Keys.function('command_not_found_handle')](step) {
    const handler = findFunction(step, 'command_not_found_handle');
    if (handler) callFunction(step, step.scope, 'command_not_found_handle', handler, [anyOf([])]);
  },
});

function expandPrompt(step: Step, key: string): void {
  for (const { text } of valuesOf(step.binding(key))) expandText(step, text);
}

/** Judges the hooks that a script has set. */
export function runHooks(scope: Scope, start: State, end: State): void {
  if (start.cells === end.cells) return;
  for (const [key, follow] of HOOKS) {
    if (start.cells.get(key) === end.cells.get(key)) continue;
    const span = { pos: 0, end: scope.context.state.script.text.length };
    perhaps(scope, (inner) => forEachReading(inner, end, span, (step) => (follow(step, key), outcomeOf(end))));
  }
}

/**
 * Whether a round of a loop leaves out code that its values rule out, such as `rm "$f"` for a name that fails the
 * test before it. Code that all rounds leave out is judged once by `runRuledOut`.
 */
export function isLeftToOtherRounds(node: Node, scope: Scope, state: State, isRuledOut: boolean): boolean {
  const { repeatedSince, progress } = scope;
  if (!repeatedSince) return false;
  progress.repeatedNodes++;
  if (!isRuledOut) progress.ruledOut.set(node, undefined);
  else if (!progress.ruledOut.has(node)) {
    progress.ruledOut.set(node, () =>
      run(
        node,
        changed(scope, { repeatedSince: undefined, capture: undefined }),
        withoutValuesOfRound(scope, repeatedSince, state),
      ),
    );
  }
  return isRuledOut;
}

export function runRuledOut({ progress }: Scope): void {
  for (const follow of progress.ruledOut.values()) follow?.();
}

function withoutValuesOfRound({ context }: Scope, before: State, state: State): State {
  const keys = state.cells.differences(before.cells).filter((key) => /^(\w+|@)$/.test(key) && key !== 'IFS');
  context.trace.spend(keys.length);
  return keys.reduce((next, key) => bind(next, key, scalar(NO_SUCH_NAME)), state);
}

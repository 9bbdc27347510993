import type { Context } from '../core/context';
import { LimitExceeded } from '../core/limits';
import type { ShellState } from '../core/memory';
import type { Interpreter } from '../core/trace';
import { EMPTY, literal, UNKNOWN, type Value } from '../core/value';
import { runHooks, runRuledOut } from './deferred';
import { parseCharged, runScript, runText } from './execute';
import { restore, save } from './saved-state';
import type { Process, Scope } from './scope';
import { afterwards, anyOf, bind, type Cell, folderBinding, Keys, list, Reach, scalar, type State } from './state';
import { Collector, Input, type Stream } from './streams';
import { finish } from './subshell';
import { Table } from './table';

const WITHOUT_ARGUMENTS = new Table<Cell>()
  .with(Keys.scriptName, [scalar(literal('bash'))])
  .with(Keys.positional, [list([])]);

/** Follows a script in a shell of its own, without running it. */
export const runBash: Interpreter = (context, script, args) => {
  const start = startState(context, args);
  // Scripts find their own folder through `BASH_SOURCE`.
  return follow(context, script, script.source && args[0] ? bind(start, 'BASH_SOURCE', scalar(args[0])) : start).output;
};

/** Follows one command of a persistent shell. `context` has entered the script, and its `cwd` is `state.cwd`. */
export function continueBash(context: Context, script: Value, state: ShellState): { output: Value; state: ShellState } {
  const start = restore(startState(context, []), state);
  const { output, end } = follow(context, script, start, new Set(start.cells.keys()));
  // After `exit`, the next command meets another shell.
  return { output, state: end.reach === Reach.never ? { cwd: undefined } : save(end) };
}

function startState({ cwd }: Context, words: readonly Value[]): State {
  const name = words[0];
  let cells = WITHOUT_ARGUMENTS.with(Keys.folder, [folderBinding(cwd ?? UNKNOWN, cwd)]);
  if (name) {
    const args = words.slice(1);
    // An unknown last argument may be many, as from `xargs`.
    const fields = args.map((it, index) => (it.text === UNKNOWN && index === args.length - 1 ? anyOf([it]) : it));
    cells = cells.with(Keys.scriptName, [scalar(name)]).with(Keys.positional, [list(fields)]);
  }
  return { cells, reach: Reach.possible };
}

/** Bash reads the file that `BASH_ENV` names before it runs a script. */
function afterStartupFile(scope: Scope, state: State): State {
  const { context } = scope;
  const name = context.state.variables('BASH_ENV');
  const text = name && context.files.script(name);
  return text ? afterwards(runText(text, context, scope, state)) : state;
}

function follow(
  context: Context,
  script: Value,
  state: State,
  exported = new Set<string>(),
): { output: Value; end: State } {
  const isCallsOwnShell = context.state.depth === 1;
  const printed = new Collector(isCallsOwnShell);
  const descriptors = new Map<number, Stream>().set(1, printed).set(2, printed);
  // Without piped input, `read` gets whatever is typed.
  descriptors.set(0, context.stdin === EMPTY ? {} : { input: new Input(context.stdin) });
  const process: Process = { descriptors, finalizers: [] };
  const scope: Scope = {
    context,
    process,
    progress: { repeatedNodes: 0, recordsRead: 0, exported, ruledOut: new Map() },
    origins: script.origins,
    usesLastWord: /\$\{?_(?!\w)/.test(script.text),
    doubt: 0,
    forks: 0,
  };
  try {
    const last = runScript(parseCharged(script.text, context), scope, afterStartupFile(scope, state));
    const end = afterwards(last);
    runHooks(scope, state, end);
    finish(process, last);
    runRuledOut(scope);
    return { output: printed.data, end };
  } catch (error) {
    // Syntax that is nested deeply enough overflows the stack before any depth is counted.
    throw error instanceof RangeError ? new LimitExceeded('nesting') : error;
  }
}

import { authorAt, withinScript } from '../../core/script-boundary';
import { optionParser } from '../../programs/options';
import { concat, derived, literal, SOME_NAME, UNKNOWN, type Value } from '../../core/value';
import { type Invocation, runBuiltinOrProgram } from '../command';
import { runTest } from '../conditions';
import { runText } from '../execute';
import { evaluateText, isTrue } from '../expansion/arithmetic';
import { expandText } from '../expansion/words';
import { runCall } from '../functions';
import { runProgram } from '../programs';
import { readInput } from '../redirects';
import { type Call, changed, perhaps } from '../scope';
import { bind, isLive, join, joinOutcomes, jumped, mapOutcome, type Outcome, outcomeOf, scalar } from '../state';
import { afterwards, isFunctionKey, Keys, type State, withCell } from '../state';
import { type Builtin, type Builtins, flagsOf } from './builtin';
import { noteEnvFile } from './declarations';

const parseExec = optionParser({ name: '-a=' }, { stopAtOperand: true });
const parseCompletion = optionParser({ words: '-W=', command: '-C= -F=', other: '-o= -A= -G= -X= -P= -S=' });

function withoutSeparator(args: readonly Value[]): readonly Value[] {
  return args[0]?.text === '--' ? args.slice(1) : args;
}

function statusOf(state: State, [status]: readonly Value[]): Outcome {
  return outcomeOf(state, status && /^\d+$/.test(status.text) ? Number(status.text) % 256 === 0 : undefined);
}

function leaveLoop(way: 'broken' | 'continued'): Builtin {
  return ({ step: { state }, scope }, [count]) => {
    let { loop } = scope;
    for (let level = Number(count?.text ?? 1); level > 1 && loop?.outer; level--) loop = loop.outer;
    if (!loop) return outcomeOf(state);
    loop[way] = join(loop[way], state);
    if (isLive(state)) loop.jumps++;
    return jumped(state);
  };
}

/** Where each of these programs is. Its name is all that matters to whoever runs it. */
function printPaths({ step }: Invocation, names: readonly Value[]): Outcome {
  for (const name of names)
    step.print(concat([literal(name.text.includes('/') ? '' : '/usr/bin/'), name, literal('\n')]));
  return outcomeOf(step.state);
}

const source: Builtin = ({ step, scope }, args) => {
  const [name, ...rest] = withoutSeparator(args);
  if (name) noteEnvFile(step, name.text);
  const { state, context } = step;
  const isDescriptor = name && /^\/dev\/(stdin|fd\/\d)$/.test(name.text);
  const script = name && (isDescriptor ? readInput(step, name) : context.files.script(name, 'script'));
  if (name?.text.endsWith(UNKNOWN) && !script) context.unknown('command');
  if (!script) return outcomeOf(state);
  const hidden = new Map([['BASH_SOURCE', state.cells.get('BASH_SOURCE')]]);
  const entry = bind(state, 'BASH_SOURCE', scalar(name));
  const call: Call = { outer: scope.call, args: rest, site: scope, entry, hidden, jumps: 0 };
  const follow = (): Outcome => runCall(call, (start) => runText(script, context, changed(scope, { call }), start));
  const file = script.source?.file;
  if (!file) return follow();
  const outcome = withinScript(context, file, follow) ?? outcomeOf(state);
  return file.author === 'session' || authorAt(context) !== 'session' ? outcome : withFunctionsOf(outcome, state);
};

/** Of a project's file, the call's own shell keeps the functions and the folder. Its variables may hold secrets. */
function withFunctionsOf(outcome: Outcome, before: State): Outcome {
  const { cells } = afterwards(outcome);
  const kept = cells.differences(before.cells).filter((key) => key === Keys.folder || isFunctionKey(key));
  return outcomeOf(kept.reduce((state, key) => withCell(state, key, cells.get(key)), before));
}

const exec: Builtin = ({ step, scope, replaced }, args) => {
  const { operands } = parseExec(args);
  const { process } = scope;
  if (operands.length > 0) {
    process.exits = joinOutcomes(process.exits, runProgram(step, operands));
    return jumped(step.state);
  }
  // In a branch that may not be taken, output may still go where it went.
  for (const [descriptor, before] of scope.doubt > 0 ? replaced : []) {
    const after = process.descriptors.get(descriptor);
    const write = (data: Value): void => {
      step.spend(2);
      for (const stream of new Set([before, after])) stream?.write?.(data);
    };
    process.descriptors.set(descriptor, { input: after?.input, write });
  }
  replaced.clear();
  for (const { pipe, run } of step.readers?.splice(0) ?? []) process.finalizers.push(() => run(pipe.data));
};

/** The action is judged in each state that the shell may end in, even if the trap is reset before. */
const trap: Builtin = ({ step, scope }, args) => {
  const [action, ...signals] = withoutSeparator(args);
  if (!action || signals.length === 0 || /^-[lp]*$/.test(action.text)) return;
  const { process } = scope;
  const { context } = step;
  const inner = changed(scope, { loop: undefined, call: undefined, repeatedSince: undefined, capture: undefined });
  const follow = (state: State): Outcome => perhaps(inner, (it) => runText(action, context, it, state));
  process.finalizers.push(follow);
  if (!signals.some(({ text }) => /^(ERR|DEBUG|RETURN)$/i.test(text))) return;
  process.isWatched = true;
  // Such a trap runs between commands, so what it changes counts for those that follow.
  return mapOutcome(follow(step.state), (state) => join(step.state, state));
};

export const controlBuiltins: Builtins = {
  'true :': ({ step }) => outcomeOf(step.state, true),
  false: ({ step }) => outcomeOf(step.state, false),
  test: ({ step }, args) => runTest(step, args),
  '[': ({ step }, args) => (args.at(-1)?.text === ']' ? runTest(step, args.slice(0, -1)) : outcomeOf(step.state)),
  let({ step }, args) {
    const last = args.map((expression) => evaluateText(step, expression)).at(-1);
    return outcomeOf(step.state, isTrue(last));
  },
  break: leaveLoop('broken'),
  continue: leaveLoop('continued'),
  return({ step: { state }, scope: { call } }, args) {
    if (!call) return outcomeOf(state);
    call.returns = joinOutcomes(call.returns, statusOf(state, args));
    if (isLive(state)) call.jumps++;
    return jumped(state);
  },
  'exit logout'({ step: { state }, scope: { process } }, args) {
    process.exits = joinOutcomes(process.exits, statusOf(state, args));
    if (isLive(state) && process.jumps !== undefined) process.jumps++;
    return jumped(state);
  },
  eval: ({ step, scope }, args) => runText(concat(withoutSeparator(args), ' '), step.context, scope, step.state),
  'source .': source,
  exec,
  trap,
  'command builtin'(invocation, args) {
    const { on, operands } = flagsOf(args);
    if (/v/i.test(on)) return printPaths(invocation, operands);
    invocation.step.spend(args.length);
    return runBuiltinOrProgram(invocation, operands);
  },
  type(invocation, args) {
    const { on, operands } = flagsOf(args);
    if (/p/i.test(on)) return printPaths(invocation, operands);
    invocation.step.print(derived());
    return outcomeOf(invocation.step.state);
  },
  jobs({ step }, args) {
    const { on, operands } = flagsOf(args);
    if (on.includes('x')) return runProgram(step, operands);
    step.print(on.includes('p') ? literal(`${SOME_NAME}\n`) : derived());
  },
  'compgen complete'({ step, scope }, args) {
    const options = parseCompletion(args);
    for (const { text } of options.values('words')) expandText(step, text);
    for (const command of options.values('command')) runText(command, step.context, scope, step.state);
    step.print(derived());
    return outcomeOf(step.state);
  },
  /** It switches built-ins off or loads others, so names no longer mean what they did. */
  enable({ step }, args) {
    const { on, operands } = flagsOf(args);
    if (/[nf]/.test(on) && operands.length > 0) step.context.unknown('command');
  },
  /** It runs commands from the history again. */
  fc({ step }, args) {
    if (!flagsOf(args).on.includes('l')) step.context.unknown('command');
  },
  'wait disown bg fg suspend ulimit umask times caller help bind compopt'({ step }) {
    step.print(derived());
    return outcomeOf(step.state);
  },
};

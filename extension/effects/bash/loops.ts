import type { ArithmeticExpression, ArithmeticFor, CompoundList, For, Select, While } from 'unbash';
import { isWithin } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, SOME_NAME, UNKNOWN, withText } from '../core/value';
import { runArithmetic } from './conditions';
import { run } from './execute';
import { expandWords } from './expansion/words';
import { changed, type Loop, perhaps, repeated, type Scope, tested } from './scope';
import { afterwards, anyOf, type Field, isLive, isNumeric, join, Keys, negated, NO_SUCH_NAME } from './state';
import { type Outcome, outcomeOf, Reach, reached, scalar, SOME_NUMBER, type State, valuesOf, widen } from './state';
import { forEachReading, type Step } from './step';
import { assign, lookUp } from './variables';

/** How many rounds of one loop are followed just for counting, and how many pieces of code in all of a script's loops. */
const MAX_COUNTED_ROUNDS = 200;
const MAX_REPEATED_NODES = 2000;
/** After this many rounds of a loop with an unknown end, what still changes becomes unknown. */
const MAX_EXACT_ROUNDS = 2;

type Round = (scope: Scope, state: State) => State;
type Test = (scope: Scope, state: State) => Outcome;

export function runWhile({ kind, clause, body }: While, scope: Scope, state: State): Outcome {
  const test: Test = (inner, start) => {
    const outcome = run(clause, tested(inner), start);
    return kind === 'while' ? outcome : negated(outcome);
  };
  return inLoop(scope, (inner) => repeat(inner, state, test, roundOf(body)));
}

export function runArithmeticFor(node: ArithmeticFor, scope: Scope, state: State): Outcome {
  const calculation =
    (expression: ArithmeticExpression | undefined): Test =>
    (inner, start) =>
      expression
        ? forEachReading(inner, start, node, (step) => runArithmetic(step, expression))
        : outcomeOf(start, true);
  const round: Round = (inner, start) => afterwards(calculation(node.update)(inner, roundOf(node.body)(inner, start)));
  const first = afterwards(calculation(node.initialize)(scope, state));
  return inLoop(scope, (inner) => repeat(inner, first, calculation(node.test), round));
}

export function runFor(node: For | Select, step: Step): Outcome {
  const words = node.wordlist ? expandWords(step, node.wordlist) : valuesOf(lookUp(step, Keys.positional));
  // Only a body without conditions does to a folder what it does to each name in it.
  const isUniform = node.body.commands.every(({ command }) => command.type === 'Command');
  const round =
    (word: Field): Round =>
    (scope, state) => {
      const assigned = forEachReading(scope, state, node, (inner) => {
        const name = node.name.value;
        const isReference = inner.binding(name).attributes.includes('n');
        if (isReference) inner.bind(name, scalar(word, 'n'));
        else assign(inner, { name }, isUniform && !word.several ? word : withText(word, word.text));
        if (node.type === 'Select') assign(inner, { name: 'REPLY' }, anyOf([inner.stdin]));
        return outcomeOf(inner.state);
      });
      return roundOf(node.body)(scope, assigned.ok);
    };
  return step.act((outer) =>
    inLoop(outer, (scope) => {
      let { state } = step;
      if (words.length === 0) round(NO_SUCH_NAME)(scope, reached(state, Reach.never));
      const inner = repeated(scope, state);
      const repeatAnyhow = (word: Field): State => repeat(inner, state, (_, start) => outcomeOf(start), round(word));
      let skipsNumbers = false;
      const skipped: Field[] = [];
      for (const [count, word] of words.entries()) {
        if (word.several || word.text === SOME_NAME || node.type === 'Select') state = repeatAnyhow(word);
        else if (isNumeric(word) && !mayCount(scope, count)) skipsNumbers = true;
        else if (scope.context.trace.isRunningLow && isOrdinaryFile(step.context, word)) skipped.push(word);
        else state = round(word)(inner, state);
      }
      // Many numbers are as good as some number, any number of times.
      if (skipsNumbers) state = repeatAnyhow(SOME_NUMBER);
      // Many ordinary files are as good as some file: reading it is harmless, and deleting it asks.
      if (skipped.length > 0) state = repeatAnyhow(withText(concat(skipped), UNKNOWN));
      return state;
    }),
  );
}

/** A file in the workspace that is neither sensitive, nor hidden as settings are, nor written by the session. */
function isOrdinaryFile({ files, trace }: Context, word: Field): boolean {
  trace.spend(1);
  const { path = '', named, entry } = files.locate(word) ?? {};
  if (entry?.type !== 'file' || entry.content || path !== named || Object.hasOwn(trace.memory.files, path))
    return false;
  const isInside = isWithin(path, trace.workspace, trace.disk.platform) && !path.includes('/.', trace.workspace.length);
  return isInside && !trace.access.isSensitive(path);
}

function mayCount({ progress }: Scope, round: number): boolean {
  return round < MAX_COUNTED_ROUNDS && progress.repeatedNodes < MAX_REPEATED_NODES;
}

function inLoop(scope: Scope, follow: (scope: Scope) => State): Outcome {
  const loop: Loop = { outer: scope.loop, jumps: 0 };
  const ended = follow(changed(scope, { loop }));
  return outcomeOf(join(loop.broken, ended));
}

function roundOf(body: CompoundList): Round {
  return (scope, state) => {
    const { loop } = scope;
    // After a `break` that may have been taken, the rounds that follow are in doubt.
    const mayHaveEnded = loop?.broken !== undefined && isLive(loop.broken);
    const outcome = mayHaveEnded ? perhaps(scope, (inner) => run(body, inner, state)) : run(body, scope, state);
    const next = join(loop?.continued, afterwards(outcome));
    if (loop) loop.continued = undefined;
    return next;
  };
}

/**
 * Follows a loop round by round while its test is decided and it is short or reads known input. From then on it is
 * followed until no variable can take a new value. Returns the state in which the test fails.
 */
function repeat(scope: Scope, start: State, test: Test, round: Round): State {
  const { progress, context } = scope;

  let state = start;
  let ended: State | undefined;
  let openRounds = 0;
  for (let count = 0; ; count++) {
    const { recordsRead } = progress;
    const touched = context.trace.touched.size;
    const { ok, failed } = test(scope, state);
    ended = join(ended, failed);
    if (ok.reach > start.reach) {
      if (count === 0) round(scope, ok);
      return ended;
    }
    const hasRead = progress.recordsRead > recordsRead;

    const isCounted = openRounds === 0 && failed.reach > start.reach && (hasRead || mayCount(scope, count));
    const inner = hasRead || count > 0 ? repeated(scope, start) : scope;
    const after = isCounted ? round(inner, ok) : perhaps(inner, (it) => round(it, ok));
    if (after.reach > start.reach) return ended;
    const next = isCounted ? after : join(state, after, ++openRounds > MAX_EXACT_ROUNDS ? widen : undefined);
    const mayUseNewFiles = count === 0 && context.trace.touched.size > touched;
    if (next === state && progress.recordsRead === recordsRead && !mayUseNewFiles) return ended;
    state = next;
  }
}

import { type AndOr, type Case, type CompoundList, type Function as FunctionNode, type If, parse } from 'unbash';
import type { ParsedScript, Pipeline, PipelineNode, Statement } from 'unbash';
import { authorAt, followUnreached } from '../core/script-boundary';
import type { Context } from '../core/context';
import type { Branch } from '../disk/journal';
import { LimitExceeded } from '../core/limits';
import { derived, literal, type Value } from '../core/value';
import { runCommand, spanOf } from './command';
import { matchesPattern, runArithmetic, runConditional } from './conditions';
import { isLeftToOtherRounds } from './deferred';
import { expandValue } from './expansion/words';
import { runArithmeticFor, runFor, runWhile } from './loops';
import { withRedirects } from './redirects';
import { changed, deeper, journalOf, perhaps, type Scope, tested, unless } from './scope';
import { afterwards, bind, expected, isLive, join, joinOutcomes, Keys, list, negated, type Outcome } from './state';
import { outcomeOf, Reach, reached, scalar, SOME_NUMBER, type State, withCell } from './state';
import { forEachReading, type Step } from './step';
import { Collector, Input, type Stream } from './streams';
import { inSubshell } from './subshell';

const MAX_PARSER_DEPTH = 256;
const EXITS_ON_ERROR = Keys.option('errexit');

export type Node = PipelineNode | AndOr | CompoundList;

/** Parsing costs more than building a text does. */
export function parseCharged(text: string, { trace }: Context): ParsedScript {
  // The parser reads the rest of the text again for each substitution that is never closed.
  trace.spend((text.length * (2 + unclosedSubstitutions(text))) / 16);
  return parse(text);
}

function unclosedSubstitutions(text: string): number {
  if (!/[$<>]\(/.test(text)) return 0;
  let open = 0;
  for (const [mark] of text.matchAll(/[$<>]\(|\)/g)) open = mark === ')' ? Math.max(0, open - 1) : open + 1;
  return Math.min(open, MAX_PARSER_DEPTH);
}

export function runScript(script: ParsedScript, scope: Scope, state: State): Outcome {
  const [error] = script.errors ?? [];
  // Each level inside an unclosed construct is parsed anew.
  if (error?.message.startsWith('unterminated')) scope.context.trace.spend((script.end - script.pos) / 2);
  const outcome = runList(script.commands, scope, state);
  if (script.errors?.some(({ message }) => message.includes('nesting'))) throw new LimitExceeded('nesting');
  if (error) {
    const end = Math.min(script.end, scope.context.state.script.text.length);
    scope.context.at(Math.max(0, Math.min(error.pos, end - 1)), end).unknown('syntax');
  }
  return outcome;
}

/** Follows source text in the shell itself, as `eval` does. `from` is the context of the command that supplies it. */
export function runText(text: Value, from: Context, scope: Scope, state: State): Outcome {
  const context = from.enter(text);
  return context
    ? runScript(parseCharged(text.text, context), changed(scope, { context, origins: text.origins }), state)
    : outcomeOf(state);
}

function runList(statements: readonly Statement[], scope: Scope, start: State): Outcome {
  let outcome = outcomeOf(start, true);
  let index = 0;
  const runWhile = (goesOn: () => boolean): void => {
    for (let statement; goesOn() && (statement = statements[index++]);) {
      const state = afterwards(outcome);
      // `[ -n "$TOKEN" ] || exit` states a need, and switches nothing off.
      const next = state.needsSwitch ? { cells: state.cells, reach: state.reach } : state;
      outcome = (statement.background ? runInBackground : run)(statement.command, scope, next);
    }
  };
  const jumps = jumpsFrom(scope);
  runWhile(() => jumpsFrom(scope) === jumps);
  // What follows a `break`, `continue`, `return` or `exit` that may be taken, may not run.
  if (index < statements.length) scope.context.trace.disk.perhaps(() => runWhile(() => true));
  return outcome;
}

function jumpsFrom({ loop, call, process }: Scope): number {
  return (loop?.jumps ?? 0) + (call?.jumps ?? 0) + (process.jumps ?? 0);
}

/**
 * In the session's own text every branch counts, so code is judged even where it cannot be reached. Nothing relies on
 * what it does there.
 */
export function run(node: Node, scope: Scope, state: State): Outcome {
  const { cells, reach, missingFile, needsSwitch } = state;
  if ((needsSwitch || !isLive(state)) && authorAt(scope.context) !== 'session' && !scope.isUnreached) {
    followUnreached(scope.context, () => run(node, changed(scope, { isUnreached: true }), state));
    return outcomeOf({ cells, reach });
  }
  if (isLeftToOtherRounds(node, scope, state, reach === Reach.never)) return outcomeOf(state);
  if (isLive(state) && missingFile === undefined) return runNode(node, scope, state);
  return perhaps(scope, (inner) => {
    if (missingFile !== undefined) scope.context.trace.disk.place(missingFile, undefined);
    return runNode(node, inner, { cells, reach });
  });
}

function runNode(node: Node, scope: Scope, state: State): Outcome {
  switch (node.type) {
    case 'Command':
      return checked(
        forEachReading(scope, state, spanOf(node), (step) => runCommand(step, node)),
        scope,
      );
    case 'CompoundList':
      return runList(node.commands, scope, state);
    case 'AndOr':
      return runAndOr(node, scope, state);
    case 'Pipeline':
      return runPipeline(node, scope, state);
    case 'BraceGroup':
      return run(node.body, deeper(scope), state);
    case 'Subshell':
      return inSubshell(scope, state, [], (inner) => run(node.body, inner, state));
    case 'Redirected':
      return forEachReading(scope, state, { pos: node.redirects[0]?.pos ?? node.pos, end: node.end }, (step) =>
        withRedirects(step, node.redirects, () => step.act((inner) => run(node.command, inner, step.state))),
      );
    case 'If':
      return journalOf(scope).exclusively((branch) => runIf(node, deeper(scope), state, branch));
    case 'Case':
      return forEachReading(deeper(scope), state, node, (step) =>
        journalOf(scope).exclusively((branch) => runCase(node, step, branch)),
      );
    case 'For':
    case 'Select':
      return forEachReading(deeper(scope), state, node, (step) => runFor(node, step));
    case 'ArithmeticFor':
      return runArithmeticFor(node, deeper(scope), state);
    case 'While':
      return runWhile(node, deeper(scope), state);
    case 'TestCommand':
      return forEachReading(scope, state, node, (step) => runConditional(step, node.expression));
    case 'ArithmeticCommand':
      return forEachReading(scope, state, node, (step) => runArithmetic(step, node.expression));
    case 'Function':
      return define(node, scope, state);
    case 'Coproc':
      runInBackground(node.body, scope, state, [[0, { input: new Input(derived()) }]]);
      return expected(bind(state, node.name?.value ?? 'COPROC', list([SOME_NUMBER, SOME_NUMBER])));
  }
}

/** Under `set -e` a failure that nothing tests ends the shell. */
function checked(outcome: Outcome, { process, isTested }: Scope): Outcome {
  const { ok, failed } = outcome;
  const exits = !isTested && failed.cells.get(EXITS_ON_ERROR)?.every(({ items }) => items.length > 0);
  if (exits || process.isWatched) {
    process.exits = joinOutcomes(process.exits, outcomeOf(exits ? failed : afterwards(outcome), false));
  }
  return exits ? { ok, failed: reached(failed, Reach.never) } : outcome;
}

function define(node: FunctionNode, { context }: Scope, state: State): Outcome {
  const { script } = context.state;
  const source = literal(script.text.slice(node.pos, node.end));
  context.trace.spend(2 + source.text.length / 64);
  return expected(bind(state, Keys.function(node.name.value), { ...scalar(source), definition: { node, script } }));
}

function runInBackground(node: Node, scope: Scope, state: State, streams: [number, Stream][] = []): Outcome {
  // It runs at no known time, so what follows cannot count on its changes to the disk.
  const outcome = scope.context.trace.disk.perhaps(() =>
    inSubshell(changed(scope, { forks: scope.forks + 1 }), state, streams, (inner) => run(node, inner, state)),
  );
  return expected(withCell(state, Keys.captured, afterwards(outcome).cells.get(Keys.captured)));
}

/** Commands that one operator joins run only if all before them did, so they are certain among themselves. */
function runAndOr({ commands, operators }: AndOr, scope: Scope, state: State): Outcome {
  let index = 0;
  const runNext = (inner: Scope, start: State): Outcome => {
    const command = commands[index++];
    return command ? run(command, index < commands.length ? tested(inner) : inner, start) : outcomeOf(start);
  };
  const journal = journalOf(scope);
  let { mark } = journal;
  let outcome = runNext(scope, state);
  while (index < commands.length) {
    const operator = operators[index - 1];
    const orient = (it: Outcome): Outcome => (operator === '&&' ? it : negated(it));
    const continueChain = (inner: Scope, before: Outcome): Outcome => {
      let { ok, failed } = before;
      while (index < commands.length && operators[index - 1] === operator) {
        if (inner === scope && isLive(failed)) return perhaps(scope, (it) => continueChain(it, { ok, failed }));
        const next = orient(runNext(inner, ok));
        ok = next.ok;
        failed = join(failed, next.failed);
      }
      return { ok, failed };
    };
    const follow = (): Outcome => orient(continueChain(scope, orient(outcome)));
    outcome = operator === '&&' ? follow() : journal.afterFailure(mark, follow);
    if (operator === '||') mark = journal.mark;
  }
  return outcome;
}

function runPipeline({ commands, prefixes, operators }: Pipeline, scope: Scope, state: State): Outcome {
  const negations = prefixes.filter(({ type }) => type === 'Negation').length;
  const outer = negations > 0 ? tested(scope) : scope;

  let outcome = outcomeOf(state, true);
  let input: Stream | undefined;
  const isShown = scope.process.descriptors.get(1)?.isOnlyShown;
  const firstShown = isShown ? commands.findLastIndex((command) => !isPlainFilter(command)) : commands.length;
  for (const [index, command] of commands.entries()) {
    const streams: [number, Stream][] = input ? [[0, input]] : [];
    const pipe = index < commands.length - 1 ? new Collector(index >= firstShown) : undefined;
    const concurrent = changed(outer, { forks: scope.forks + 1, capture: pipe ? undefined : scope.capture });
    if (pipe) streams.push([1, pipe]);
    if (pipe && operators[index] === '|&') streams.push([2, pipe]);
    if (!pipe && (!input || state.cells.get(Keys.option('lastpipe')))) outcome = runLast(command, outer, state, input);
    else outcome = inSubshell(concurrent, state, streams, (inner) => run(command, inner, state));
    input = pipe && { input: new Input(pipe.data) };
  }
  // With `pipefail`, an earlier command decides too.
  if (commands.length > 1) outcome = { ok: outcome.ok, failed: afterwards(outcome) };
  return negations % 2 === 1 ? negated(outcome) : outcome;
}

/** It shows some of its input, and neither saves it nor acts on it. */
function isPlainFilter(node: Node): boolean {
  if (node.type !== 'Command' || node.redirects.length > 0) return false;
  const name = node.name?.text ?? '';
  const mayWriteFile = name === 'sort' && node.args.some(({ text }) => /^-\w*o|^--o/.test(text));
  return /^(head|tail|wc|e?grep|sort)$/.test(name) && !mayWriteFile;
}

/** Follows a pipeline's last command in the shell itself. */
function runLast(command: Node, scope: Scope, state: State, input: Stream | undefined): Outcome {
  if (!input) return run(command, scope, state);
  const { descriptors } = scope.process;
  const before = descriptors.get(0) ?? {};
  descriptors.set(0, input);
  const outcome = run(command, scope, state);
  descriptors.set(0, before);
  return joinOutcomes(outcome, outcomeOf(state));
}

function runIf(node: If, scope: Scope, state: State, branch: Branch): Outcome {
  let taken: Outcome | undefined;
  let remaining = state;
  let elsewhere = reached(state, Reach.never);
  for (const { clause, then } of [node, ...node.elif]) {
    const { ok, failed } = unless(elsewhere, tested(scope), (inner) => run(clause, inner, remaining));
    taken = joinOutcomes(
      taken,
      branch(() => unless(isLive(failed) ? failed : elsewhere, scope, (inner) => run(then, inner, ok))),
    );
    if (isLive(ok)) elsewhere = ok;
    remaining = failed;
  }
  const { else: otherwise } = node;
  if (!otherwise) return joinOutcomes(taken, outcomeOf(remaining, true));
  return joinOutcomes(
    taken,
    unless(elsewhere, scope, (inner) => run(otherwise, inner, remaining)),
  );
}

function runCase({ word, items }: Case, step: Step, branch: Branch): Outcome {
  const value = expandValue(step, word);
  const truths = items.map(({ pattern }) => pattern.map((it) => matchesPattern(step, value, it)));
  let outcome: Outcome | undefined;
  let unmatched = step.state;
  let fallingThrough: State | undefined;
  for (const [index, { body, terminator }] of items.entries()) {
    const mayMatch = truths[index]?.some((truth) => truth !== false);
    const start = join(fallingThrough, mayMatch ? unmatched : reached(unmatched, Reach.never));
    if (truths[index]?.includes(true)) unmatched = reached(unmatched, Reach.never);
    const follow = (): Outcome => perhaps(step.scope, (inner) => run(body, inner, start));
    const result = terminator === ';;' ? branch(follow) : follow();
    fallingThrough = terminator === ';&' ? afterwards(result) : undefined;
    if (terminator === ';;&') unmatched = join(unmatched, afterwards(result));
    else if (!fallingThrough || index === items.length - 1) outcome = joinOutcomes(outcome, result);
  }
  return joinOutcomes(outcome, outcomeOf(unmatched, true));
}

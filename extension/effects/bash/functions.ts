import { commonHazards } from '../core/hazard';
import { isKnown, type Value } from '../core/value';
import { parseCharged, run } from './execute';
import { type Call, repeated, type Scope } from './scope';
import { anyOf, bind, type Binding, type Cell, INHERITED, join, joinOutcomes, Keys, list } from './state';
import { mapOutcome, type Outcome, outcomeOf, scalar, type State, widen, withCell } from './state';
import type { Step } from './step';

/** How many levels of a recursion with an unknown end are followed with their own arguments. */
const MAX_OPEN_RECURSION = 2;

/** A function that the script defined, or that the shell which started it exported. */
export function findFunction(step: Step, name: string): Binding | undefined {
  const key = Keys.function(name);
  const binding = step.binding(key);
  if (binding !== INHERITED) return binding.items.length > 0 ? binding : undefined;
  const { variables, variableNames } = step.scope.context.state;
  const exported = variableNames && variables(key);
  return exported?.text ? scalar(exported) : undefined;
}

export function functionNames(step: Step): string[] {
  return step.keys().flatMap((key) => /^BASH_FUNC_(.*)%%$/s.exec(key)?.[1] ?? []);
}

export function callFunction(step: Step, site: Scope, name: string, binding: Binding, args: readonly Value[]): Outcome {
  const { context, state } = step;
  const running = callsOf(name, site);
  const sameCall = running.find((call) => call.args.length === args.length && call.args.every(isSameAs(args)));
  if (sameCall && site.forks > sameCall.site.forks && (args.every(isKnown) || site.doubt === sameCall.site.doubt)) {
    context.hazard(commonHazards.forkBomb);
    return outcomeOf(state);
  }
  const openLevels = running.filter((call) => site.doubt > call.site.doubt || call.jumps > 0).length;
  // From some level on, what keeps changing is unknown, and a level that starts with nothing new is not followed.
  const caller = openLevels >= MAX_OPEN_RECURSION ? running[0] : undefined;
  const entry = caller ? join(caller.entry, state, widen) : state;
  if (openLevels > MAX_OPEN_RECURSION && entry === caller?.entry) return outcomeOf(state);
  const passed = caller
    ? args.map((value, index) => (isSameAs(caller.args)(value, index) ? value : anyOf([value])))
    : args;

  const definition = binding.definition ?? parseDefinition(step, binding);
  if (!definition) {
    context.unknown('command');
    return outcomeOf(state);
  }
  const { script, node } = definition;
  const inner = site.context.with({ script, cause: context.state.cause, run: context.state.run });
  const call: Call = { outer: site.call, name, args: passed, site, entry, hidden: new Map(), jumps: 0 };
  const scope = { ...(running.length > 0 ? repeated(site, state) : site), context: inner, call };
  return runCall(call, (start) => run(node.body, scope, start));
}

/** Follows the body of a function or sourced script, with its own arguments and local variables. */
export function runCall(call: Call, follow: (state: State) => Outcome): Outcome {
  const state = call.entry;
  const hasArguments = call.name !== undefined || call.args.length > 0;
  if (hasArguments) call.hidden.set(Keys.positional, state.cells.get(Keys.positional));
  const last = follow(hasArguments ? bind(state, Keys.positional, list(call.args)) : state);
  const outcome = joinOutcomes(call.returns, last);
  if (!call.maybeLocal) return restored(outcome, call.hidden);
  const surelyLocal = new Map([...call.hidden].filter(([key]) => !call.maybeLocal?.has(key)));
  return joinOutcomes(restored(outcome, call.hidden), restored(outcome, surelyLocal));
}

export function restored(outcome: Outcome, hidden: ReadonlyMap<string, Cell | undefined>): Outcome {
  return mapOutcome(outcome, (state) => [...hidden].reduce((next, [key, cell]) => withCell(next, key, cell), state));
}

function callsOf(name: string, scope: Scope): Call[] {
  const calls: Call[] = [];
  for (let { call } = scope; call; call = call.outer) if (call.name === name) calls.push(call);
  return calls;
}

function isSameAs(args: readonly Value[]): (value: Value, index: number) => boolean {
  return ({ text }, index) => text === args[index]?.text;
}

function parseDefinition(step: Step, { items }: Binding): Binding['definition'] {
  const text = items[0]?.[1].text ?? '';
  const node = parseCharged(text, step.context).commands[0]?.command;
  return node?.type === 'Function' ? { node, script: { text, offset: undefined } } : undefined;
}

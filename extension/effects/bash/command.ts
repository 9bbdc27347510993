import type { Command } from 'unbash';
import { concat, EMPTY, literal, UNKNOWN, type Value } from '../core/value';
import { type Argument, expandDeclaration, runAssignment } from './assignments';
import { findBuiltin } from './builtins';
import { runText } from './execute';
import { expandWord } from './expansion/words';
import { callFunction, findFunction, restored } from './functions';
import { runProgram } from './programs';
import { type Replaced, withRedirects } from './redirects';
import { changed, type Scope } from './scope';
import { type Cell, expected, Keys, mapOutcome, type Outcome, outcomeOf, scalar, withCell } from './state';
import type { Span, Step } from './step';
import { lookUp, valueOf } from './variables';

/** A simple command whose words are expanded and whose redirections are in place. */
export interface Invocation {
  step: Step;
  scope: Scope;
  replaced: Replaced;
}

/** A here-document that directly follows is part of the command if it may be code, rather than text that is saved. */
export function spanOf(command: Command): Span {
  const last = command.suffix.at(-1);
  const isIncluded = last?.type === 'HereDoc' && last.body.pos === command.end + 1 && command.name?.text !== 'cat';
  return isIncluded ? { pos: command.pos, end: (last.closing ?? last.body).end } : command;
}

export function runCommand(step: Step, command: Command): Outcome {
  const alias = command.name && aliasOf(step, command.name.text);
  if (alias) return withRedirects(step, command.redirects, () => runAlias(step, command, alias));

  const words: Argument[] = command.name ? expandWord(step, command.name) : [];
  for (const argument of command.args) {
    if (argument.type === 'Word') expandWord(step, argument, words);
    else words.push(expandDeclaration(step, argument));
  }
  const assignments = command.prefix.filter((part) => part.type === 'Assignment');
  if (words.length === 0) {
    for (const assignment of assignments) runAssignment(step, assignment);
    const succeeds = step.substitution ? step.substitution.succeeds : true;
    return withRedirects(step, command.redirects, () =>
      succeeds ? expected(step.state) : outcomeOf(step.state, succeeds),
    );
  }
  return withRedirects(step, command.redirects, (replaced) => {
    let hidden: Map<string, Cell | undefined> | undefined;
    for (const assignment of assignments) {
      const { name } = assignment;
      hidden ??= new Map();
      if (!hidden.has(name)) hidden.set(name, step.state.cells.get(name));
      runAssignment(step, assignment);
      const binding = lookUp(step, name);
      step.bind(name, { ...binding, attributes: `${binding.attributes}x` });
    }
    // Asking for the context settles the folder, which may be one more reading.
    void step.context;
    // An unknown first word may be empty, as in `$SUDO rm`.
    const mayBeEmpty = words.length > 1 && words[0]?.several && words[0].text === UNKNOWN;
    const reading = mayBeEmpty && step.choose([false, true]) ? words.slice(1) : words;
    const outcome = step.act((scope) => invoke({ step, scope, replaced }, reading));
    const lapsing = hidden && !/^(export|readonly)$/.test(words[0]?.text ?? '') ? hidden : undefined;
    return rememberLastWord(step, lapsing ? restored(outcome, lapsing) : outcome, words);
  });
}

/** `$_` is kept only for scripts that use it. */
function rememberLastWord({ scope }: Step, outcome: Outcome, words: readonly Value[]): Outcome {
  if (!scope.usesLastWord) return outcome;
  const cell = [scalar(words.at(-1) ?? EMPTY)];
  return mapOutcome(outcome, (state) => withCell(state, '_', cell));
}

/** Whether aliases are expanded depends on the kind of shell and on line breaks, so both readings count. */
function aliasOf(step: Step, name: string): Value | undefined {
  if (!step.state.cells.get(Keys.aliases) || step.scope.aliases?.includes(name)) return undefined;
  const alias = valueOf(step, { name: Keys.aliases, subscript: literal(name) });
  return alias && step.choose([true, false]) !== false ? alias : undefined;
}

function runAlias(step: Step, { name, prefix, args }: Command, alias: Value): Outcome {
  const assignments = prefix.flatMap((part) => (part.type === 'Assignment' ? literal(part.text) : []));
  // After an alias that ends in a blank, the next word may be an alias too.
  const words = args.map(
    ({ text }, index) => (index === 0 && alias.text.endsWith(' ') && aliasOf(step, text)) || literal(text),
  );
  const text = concat([...assignments, alias, ...words], ' ');
  const aliases = [...(step.scope.aliases ?? []), name?.text ?? ''];
  return step.act((scope) => runText(text, step.context, changed(scope, { aliases }), step.state));
}

function invoke(invocation: Invocation, words: readonly Argument[]): Outcome {
  const { step, scope } = invocation;
  const name = words[0]?.text ?? '';
  const binding = findFunction(step, name);
  if (!binding) return runBuiltinOrProgram(invocation, words);
  step.running(words);
  return callFunction(step, scope, name, binding, words.slice(1));
}

export function runBuiltinOrProgram(invocation: Invocation, words: readonly Argument[]): Outcome {
  const { step } = invocation;
  const builtin = findBuiltin(words[0]?.text ?? '');
  if (!builtin) return runProgram(step, words);
  step.running(words);
  return builtin(invocation, words.slice(1)) ?? expected(step.state);
}

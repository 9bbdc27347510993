import type { Command } from 'unbash';
import { concat, derived, EMPTY, literal, type Value } from '../value';
import { type Argument, expandDeclaration, runAssignment } from './assignments';
import { findBuiltin } from './builtins';
import { runText } from './execute';
import { expandWord } from './expansion/words';
import { callFunction, findFunction, restored } from './functions';
import { namedStream, type Replaced, withRedirects } from './redirects';
import type { Scope } from './scope';
import { type Cell, expected, Keys, mapOutcome, type Outcome, outcomeOf, scalar, withCell } from './state';
import type { Step } from './step';
import { exportedValue, lookUp, valueOf } from './variables';

/** A simple command whose words are expanded and whose redirections are in place. */
export interface Invocation {
  step: Step;
  scope: Scope;
  replaced: Replaced;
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
    const succeeds = step.substitution ? step.substitution.succeeds : command.redirects.length === 0 || undefined;
    return withRedirects(step, command.redirects, () =>
      succeeds ? expected(step.state) : outcomeOf(step.state, succeeds),
    );
  }
  return withRedirects(step, command.redirects, (replaced) => {
    const hidden = new Map<string, Cell | undefined>();
    for (const assignment of assignments) {
      const { name } = assignment;
      if (!hidden.has(name)) hidden.set(name, step.state.cells.get(name));
      runAssignment(step, assignment);
      const binding = lookUp(step, name);
      step.bind(name, { ...binding, attributes: `${binding.attributes}x` });
    }
    // Asking for the context settles the folder, which may be one more reading.
    void step.context;
    const outcome = step.act((scope) => invoke({ step, scope, replaced }, words));
    return rememberLastWord(step, hidden.size === 0 ? outcome : restored(outcome, hidden), words);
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
  const text = concat([...assignments, alias, ...args.map((argument) => literal(argument.text))], ' ');
  const aliases = [...(step.scope.aliases ?? []), name?.text ?? ''];
  return step.act((scope) => runText(text, step.context, { ...scope, aliases }, step.state));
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

export function runProgram(step: Step, words: readonly Value[]): Outcome {
  const [name = EMPTY, ...args] = words;
  const hashed = step.state.cells.get(Keys.hashed) && valueOf(step, { name: Keys.hashed, subscript: name });
  const { stdin } = step;
  const context = step.context.with({ stdin, variables: (variable) => exportedValue(step, variable) });
  const isExpectedToWork = cannotFail(step, name.text, args);
  const output = context.spawn([hashed ?? name, ...args.map((word) => withOpenInput(step, word))]);
  step.print(output);
  for (const reader of step.readers ?? []) {
    const isOperand = args.some(({ text }) => text.includes(`/dev/fd/${reader.descriptor}`));
    if (isOperand) reader.pipe.write(name.text === 'tee' ? stdin : derived(stdin, output));
  }
  return isExpectedToWork ? expected(step.state) : outcomeOf(step.state);
}

/** A program can read what the shell has open under a name such as `/dev/fd/3`. */
function withOpenInput(step: Step, word: Value): Value {
  const input = word.text.includes('/fd/') ? namedStream(step, word)?.input : undefined;
  return input ? step.context.files.pipe(input.rest) : word;
}

/** Scripts set up their folders with these and then rely on being in them: `mkdir -p out && cd out`. */
function cannotFail({ context }: Step, name: string, args: readonly Value[]): boolean {
  if (name === 'rm') return args.some(({ text }) => /^-(rf|fr|Rf|fR)$/.test(text));
  if (name !== 'mkdir') return name === 'mktemp';
  const mayExist = args.some(({ text }) => text === '-p');
  return args.every((argument) => {
    const location = context.files.locate(argument);
    return location !== undefined && (!location.entry || (mayExist && location.entry.type === 'directory'));
  });
}

import { join, parentOf } from '../../common/paths';
import { derived, EMPTY, literal, SOME_NAME, UNKNOWN, type Value } from '../core/value';
import { withGitSteps } from './git-steps';
import { namedStream } from './redirects';
import { expected, Keys, type Outcome, outcomeOf } from './state';
import type { Step } from './step';
import { exportedValue, valueOf, variable } from './variables';

/** Hands a command that is not the shell's own to the programs' descriptions, with its input and variables. */
export function runProgram(step: Step, words: readonly Value[]): Outcome {
  const name = words[0] ?? EMPTY;
  const args = words.slice(1);
  const { stdin } = step;
  const { process } = step.scope;
  const isOnlyShown = process.descriptors.get(1)?.isOnlyShown === true;
  const context = step.context.withStreams(stdin, isOnlyShown).withVariableSource(
    (key) => exportedValue(step, key),
    () => step.exportedKeys(),
  );
  const isExpectedToWork = cannotFail(step, name.text, args);
  const start = context.trace.effects.length;
  const output = context.spawn(words.map((word, index) => (index === 0 ? commandNamed : withOpenInput)(step, word)));
  step.print(output);
  const input = process.descriptors.get(0)?.input;
  if (input) input.isDisturbed = true;
  for (const reader of step.readers ?? []) {
    const isOperand = args.some(({ text }) => text.includes(`/dev/fd/${reader.descriptor}`));
    step.spend(args.length / 16);
    if (isOperand) reader.pipe.write(name.text === 'tee' ? stdin : derived(stdin, output));
  }
  const outcome = isExpectedToWork ? expected(step.state) : outcomeOf(step.state);
  return name.text === 'git' || step.state.cells.get(Keys.gitSteps) ? withGitSteps(step, start, outcome) : outcome;
}

/** A name may be tied to a path with `hash`, or lead to a script that the session wrote into a folder it put on `PATH`. */
function commandNamed(step: Step, name: Value): Value {
  if (isUsersChoice(name)) return literal(name.text.replace(UNKNOWN, SOME_NAME));
  const { cells } = step.state;
  const hashed = cells.get(Keys.hashed) && valueOf(step, { name: Keys.hashed, subscript: name });
  if (hashed || !cells.get('PATH') || name.text.includes('/')) return hashed ?? name;
  const { files, trace } = step.context;
  const folders = variable(step, 'PATH').text.split(':');
  step.spend(folders.length);
  const isWritten = (path: Value): boolean => {
    const location = files.locate(path);
    return (
      location?.entry?.type === 'file' && (location.entry.content ?? trace.memory.files[location.path]) !== undefined
    );
  };
  return folders.map((folder) => literal(join(folder || '.', name.text))).find(isWritten) ?? name;
}

/** In `${PYTHON:-python3}` the default is judged, and what the user's environment puts in its place is their own. */
function isUsersChoice({ text, origins }: Value): boolean {
  const origin = origins.length === 1 ? origins[0] : undefined;
  return origin?.kind === 'variable' && origin.hasDefault === true && text.split(UNKNOWN).length === 2;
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
  const { files } = context;
  const makesParents = args.some(({ text }) => text === '-p');
  return args.every((argument) => {
    const location = files.locate(argument);
    if (!location || location.entry) return makesParents && location?.entry?.type === 'directory';
    return makesParents || files.isFolder(literal(parentOf(location.path)));
  });
}

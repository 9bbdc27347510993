import type { ParsedScript, ProcessSubstitutionPart, Word } from 'unbash';
import { derived, EMPTY, literal, originsOf, type Value, withText } from '../../core/value';
import { runScript } from '../execute';
import { readInput } from '../redirects';
import { changed, type Scope } from '../scope';
import { bind, join, Keys, type Outcome, scalar, type State, UNSET } from '../state';
import type { Step } from '../step';
import { Capture, Collector, Input, type Stream } from '../streams';
import { inSubshell } from '../subshell';
import { expandValue } from './words';

interface Substitution {
  text: string;
  script: ParsedScript | undefined;
}

const FIRST_PIPE_DESCRIPTOR = 2000;

/** `$(…)`: what a script prints. Where its branches print different things, each is one reading. */
export function substituteCommand(step: Step, { script, text }: Substitution): Value {
  const capture = new Capture();
  const start = bind(step.state, Keys.captured, scalar(EMPTY));
  const file = script && fileShorthand(script);
  const outcome = file ? undefined : runNested(step, changed(step.scope, { capture }), start, script, [[1, capture]]);
  if (file) capture.write(readInput(step, expandValue(step, file)));
  // `${ …; }` runs in the shell itself.
  if (text[1] === '{' && script) step.state = runInPlace(step, script);

  const { data } = capture;
  const readings = outcome && !capture.hasStrayWrites ? readingsOf(outcome) : [{ value: data, succeeds: undefined }];
  const chosen = step.choose(readings);
  step.substitution = { succeeds: chosen?.succeeds };
  const value = chosen ? { text: chosen.value.text, origins: originsOf([chosen.value, data]) } : derived(data);
  step.spend(value.text.length / 64);
  let end = value.text.length;
  while (value.text[end - 1] === '\n') end--;
  return withText(value, value.text.slice(0, end).replaceAll('\0', ''));
}

function runInPlace(step: Step, script: ParsedScript): State {
  const process = { descriptors: new Map(step.scope.process.descriptors).set(1, {}), finalizers: [] };
  const { ok, failed } = runScript(script, changed(step.scope, { process }), step.state);
  return join(ok, failed);
}

function readingsOf({ ok, failed }: Outcome): { value: Value; succeeds: boolean | undefined }[] {
  const readings = new Map<string, { value: Value; succeeds: boolean | undefined }>();
  for (const [state, succeeds] of [[ok, true] as const, [failed, false] as const]) {
    if (state.reach > Math.min(ok.reach, failed.reach)) continue;
    for (const { items } of state.cells.get(Keys.captured) ?? [UNSET]) {
      const value = items[0]?.[1] ?? EMPTY;
      readings.set(value.text, { value, succeeds: readings.has(value.text) ? undefined : succeeds });
    }
  }
  return [...readings.values()];
}

/** The name in `$(< name)`. */
function fileShorthand({ commands }: ParsedScript): Word | undefined {
  const command = commands.length === 1 ? commands[0]?.command : undefined;
  if (command?.type !== 'Command' || command.name || command.prefix.length !== 1) return undefined;
  const [redirect] = command.prefix;
  const isInput = redirect?.type === 'Redirect' && redirect.operator === '<';
  return isInput && !/[*?[{]/.test(redirect.target?.text ?? '') ? redirect.target : undefined;
}

/** `<(…)` and `>(…)`: the name of a pipe. */
export function substituteProcess(step: Step, { operator, script }: ProcessSubstitutionPart): Value {
  const { scope, state, context } = step;
  const concurrent = changed(scope, { forks: scope.forks + 1, capture: undefined });
  const pipe = new Collector();
  if (operator === '<') {
    runNested(step, concurrent, state, script, [[1, pipe]]);
    return context.files.pipe(pipe.data);
  }
  const { descriptors } = scope.process;
  const output = descriptors.get(1) ?? {};
  const run = (input: Value): void =>
    void runNested(step, concurrent, state, script, [
      [0, { input: new Input(input) }],
      [1, output],
    ]);
  const descriptor = FIRST_PIPE_DESCRIPTOR + context.trace.nextSerial();

  descriptors.set(descriptor, pipe);
  (step.readers ??= []).push({ descriptor, pipe, run });
  return literal(`/dev/fd/${descriptor}`);
}

function runNested(
  step: Step,
  scope: Scope,
  state: State,
  script: ParsedScript | undefined,
  streams: [number, Stream][],
): Outcome | undefined {
  if (!script) return void step.context.unknown('syntax');
  // A script between backticks with escapes has a text of its own.
  const { source } = script;
  const context =
    source === undefined
      ? scope.context
      : scope.context.with({ cause: step.context.state.cause, script: { text: source, offset: undefined } });
  return inSubshell(changed(scope, { context, isTested: true }), state, streams, (inner) =>
    runScript(script, inner, state),
  );
}

import { optionParser } from '../../programs/options';
import { derived, EMPTY, literal, UNKNOWN, type Value, withText } from '../../core/value';
import { runText } from '../execute';
import { separatorsOf, splitKeepingSeparators } from '../expansion/fields';
import { echo, printf } from '../printing';
import { anyOf, type Field, NO_SUCH_NAME, outcomeOf } from '../state';
import type { Step } from '../step';
import { Input } from '../streams';
import { assign, assignList, assignToAny, parseReference } from '../variables';
import { type Builtin, type Builtins, flagsOf } from './builtin';

const SOURCE_OPTIONS = { delimiter: '-d=', descriptor: '-u=' };
const parseRead = optionParser(
  { ...SOURCE_OPTIONS, array: '-a=', raw: '-r', count: '-n= -N=', other: '-p= -t= -i=' },
  { stopAtOperand: true },
);
const parseMapfile = optionParser(
  { ...SOURCE_OPTIONS, trim: '-t', range: '-n= -O= -s=', callback: '-C=', quantum: '-c=' },
  { stopAtOperand: true },
);

function sourceOf(
  step: Step,
  options: { value(name: 'delimiter' | 'descriptor'): Value | undefined },
): [Input, string] {
  const stream = step.scope.process.descriptors.get(Number(options.value('descriptor')?.text ?? 0));
  return [stream?.input ?? new Input(derived()), (options.value('delimiter')?.text ?? '\n').charAt(0) || '\0'];
}

function assignTo(step: Step, name: Value, value: Field): void {
  const reference = parseReference(step, name.text);
  if (reference) assign(step, reference, value);
  else if (name.text.includes(UNKNOWN)) assignToAny(step, value);
}

/** A line's fields, of which the last of `count` takes the rest. */
function splitLine(step: Step, line: Value, count: number): Field[] {
  if (line.text.includes(UNKNOWN) && count > 1)
    return Array.from({ length: count === Infinity ? 1 : count }, () => anyOf([line]));
  const parts = splitKeepingSeparators(step, line.text, separatorsOf(step));
  if (parts[0] === '' && parts[1]?.trim() === '') parts.splice(0, 2);
  if (parts.at(-1) === '' && (parts.at(-2)?.trim() === '' || parts.length <= 2 * count + 1)) parts.splice(-2);
  const fields = parts.filter((_, index) => index % 2 === 0 && index < 2 * count - 2);
  if (parts.length > 2 * count - 2) fields.push(parts.slice(2 * count - 2).join(''));
  return fields.map((text) => withText(line, text));
}

const read: Builtin = ({ step, scope }, args) => {
  const options = parseRead(args);
  const [input, delimiter] = sourceOf(step, options);
  const { record, isComplete, hasAdvanced } = input.take(delimiter);
  if (hasAdvanced) scope.progress.recordsRead++;
  step.spend(record.text.length / 32);
  // A loop comes to every record anyway.
  const isMisplaced = input.isDisturbed && !scope.loop;
  input.isDisturbed ||= scope.doubt > 0;
  const isPartial =
    isMisplaced || options.has('count') || (!options.has('raw') && record.text.replace(/\\./gs, '').endsWith('\\'));
  const text = options.has('raw') ? record.text : record.text.replace(/\\(.)/gs, '$1');
  const line = withText(record, isPartial ? UNKNOWN : text);

  const store = (value: Value): void => {
    const array = options.value('array');
    const { operands } = options;
    if (array)
      return assignList(
        step,
        array.text,
        splitLine(step, value, Infinity).map((field) => ({ value: field })),
      );
    if (operands.length === 0) return assignTo(step, literal('REPLY'), value);
    const fields = splitLine(step, value, operands.length);
    for (const [index, name] of operands.entries()) assignTo(step, name, fields[index] ?? EMPTY);
  };
  store(line);
  if (record.text.includes(UNKNOWN) || (isPartial && hasAdvanced)) return outcomeOf(step.state);
  const outcome = outcomeOf(step.state, isComplete);
  if (hasAdvanced) return outcome;
  store(NO_SUCH_NAME);
  return { ok: outcomeOf(step.state, false).ok, failed: outcome.failed };
};

const mapfile: Builtin = ({ step, scope }, args) => {
  const options = parseMapfile(args);
  const [{ rest }, delimiter] = sourceOf(step, options);
  const lines = rest.text.split(delimiter);
  if (lines.at(-1) === '') lines.pop();
  step.spend(lines.length + rest.text.length / 64);
  const ending = options.has('trim') || delimiter === '\0' ? '' : delimiter;
  const values = options.has('range')
    ? [anyOf([rest])]
    : lines.map((line) => (line.includes(UNKNOWN) ? anyOf([rest]) : withText(rest, line + ending)));
  assignList(
    step,
    options.operands[0]?.text ?? 'MAPFILE',
    values.map((value) => ({ value })),
  );
  const callback = options.value('callback');
  if (callback) return runText(withText(callback, `${callback.text} 0 ${UNKNOWN}`), step.context, scope, step.state);
};

export const inputOutputBuiltins: Builtins = {
  echo: ({ step }, args) => step.print(echo(step.context, args)),
  printf({ step }, args) {
    const [first, second] = args;
    if (!first?.text.startsWith('-v')) return step.print(printf(step.context, args));
    const isAttached = first.text.length > 2;
    const name = isAttached ? literal(first.text.slice(2)) : (second ?? EMPTY);
    assignTo(step, name, printf(step.context, args.slice(isAttached ? 1 : 2)));
  },
  read,
  'mapfile readarray': mapfile,
  history({ step }, args) {
    const { on, operands } = flagsOf(args);
    const { files } = step.context;
    const [file] = operands;
    if (file && on.includes('w')) files.write(file, derived());
    else if (file && on.includes('a')) files.append(file, derived());
    else step.print(derived(file && /[rn]/.test(on) ? files.read(file) : EMPTY));
  },
};

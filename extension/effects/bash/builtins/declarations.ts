import { baseName } from '../../../common/paths';
import { LOADED_ENV_FILE } from '../../core/target';
import { concat, literal, UNKNOWN, unknown, withText } from '../../core/value';
import type { Argument } from '../assignments';
import type { Invocation } from '../command';
import { runText } from '../execute';
import { findFunction, functionNames } from '../functions';
import { afterwards, INHERITED, Keys, outcomeOf, scalar, UNSET } from '../state';
import type { Step } from '../step';
import { assign, assignList, assignToAny, lookUp, parseReference, resolve, unset, variable } from '../variables';
import { type Builtin, type Builtins, type Flags, flagsOf } from './builtin';

const ATTRIBUTES = 'aAilnrux';
const DECLARATION = /^([A-Za-z_]\w*(?:\[.*?\])?)(?:(\+?)=(.*))?$/s;

function declaration(implied: string, { isLocal }: { isLocal: boolean }): Builtin {
  return (invocation, args) => {
    const { step } = invocation;
    const given = flagsOf(args);
    const { operands } = given;
    // To `export`, `-n` means the opposite of exporting.
    const isUndone = implied === 'x' && given.on.includes('n');
    const flags = isUndone ? { on: '', off: 'x', operands } : { ...given, on: given.on + implied };
    if (/f/i.test(given.on)) return declareFunctions(step, flags);
    if (operands.length === 0)
      return step.print(unknown({ kind: /^[xp]*$/.test(flags.on) ? 'environment' : 'output' }));
    for (const operand of operands) {
      if (given.on.includes('p') && isLocal) printDeclaration(step, operand.text);
      else declare(invocation, operand, flags, isLocal && !given.on.includes('g'));
    }
  };
}

function printDeclaration(step: Step, name: string): void {
  step.print(concat([literal(`declare -- ${name}="`), variable(step, name), literal('"\n')]));
}

function declareFunctions(step: Step, { on, operands }: Flags): void {
  const names = operands.length > 0 ? operands.map(({ text }) => text) : functionNames(step);
  for (const name of names) {
    const binding = findFunction(step, name);
    const source = binding?.items[0]?.[1];
    if (binding && on.includes('x')) step.bind(Keys.function(name), { ...binding, attributes: 'x' });
    else if (source && on.includes('f')) step.print(withText(source, `${source.text}\n`));
  }
}

/** Keeps the name of a file of variables that the shell loads, since it says where later commands connect. */
export function noteEnvFile(step: Step, path: string): void {
  const name = baseName(path);
  if (/env|secret|vars/i.test(name)) step.bind(LOADED_ENV_FILE, scalar(literal(name), 'x'));
}

function declare({ step, scope }: Invocation, operand: Argument, { on, off }: Flags, isLocal: boolean): void {
  const [, target = '', plus, text] = DECLARATION.exec(operand.text) ?? [];
  const reference = parseReference(step, target);
  if (!reference) for (const origin of operand.origins) if (origin.kind === 'file') noteEnvFile(step, origin.path);
  // Exporting unknown words loads settings, which are not taken to replace the script's own variables.
  if (!reference) return operand.text[0] === UNKNOWN && !on.includes('x') ? assignToAny(step, operand) : undefined;
  const { call } = scope;
  if (isLocal && call?.name !== undefined && !call.hidden.has(reference.name)) {
    call.hidden.set(reference.name, step.state.cells.get(reference.name));
    if (scope.doubt > call.site.doubt) (call.maybeLocal ??= new Set()).add(reference.name);
    step.bind(reference.name, { items: [], attributes: lookUp(step, reference.name).attributes.replace(/[^x]/g, '') });
  }
  const name = (on + off).includes('n') ? reference.name : resolve(step, reference).name;
  const setAttributes = (letters: string): void => {
    const { items, attributes } = lookUp(step, name);
    const kept = [...ATTRIBUTES].filter((letter) => (attributes + letters).includes(letter) && !off.includes(letter));
    const isNew = step.binding(name) === INHERITED && /[aAn]/.test(letters);
    step.bind(name, { items: isNew ? [] : items, attributes: kept.join('') });
  };
  setAttributes(on.replace('r', ''));
  const appends = plus === '+';
  if (operand.elements) assignList(step, name, operand.elements, { appends });
  else if (text === undefined) return setAttributes(on);
  else if (on.includes('n')) step.bind(name, scalar(withText(operand, text), 'n'));
  else if (text[0] === '(' && /a/i.test(lookUp(step, name).attributes))
    step.state = afterwards(runText(operand, step.context, scope, step.state));
  else assign(step, reference, withText(operand, text), { appends });
  if (on.includes('r')) setAttributes('r');
}

export const declarationBuiltins: Builtins = {
  'declare typeset': declaration('', { isLocal: true }),
  local(invocation, args) {
    if (invocation.scope.call?.name === undefined) return outcomeOf(invocation.step.state, false);
    if (args.length > 0) return declaration('', { isLocal: true })(invocation, args);
  },
  export: declaration('x', { isLocal: false }),
  readonly: declaration('r', { isLocal: false }),
  unset({ step }, args) {
    const { on, operands } = flagsOf(args);
    for (const { text } of operands) {
      const reference = parseReference(step, text);
      const mayBeFunction = on.includes('f') || (on === '' && step.binding(text) === INHERITED);
      if (mayBeFunction) step.bind(Keys.function(text), UNSET);
      if (on.includes('n')) step.bind(text, UNSET);
      else if (reference && !on.includes('f')) unset(step, reference);
    }
  },
};

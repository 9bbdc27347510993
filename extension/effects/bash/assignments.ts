import type { ArrayValue, Assignment, Word } from 'unbash';
import { concat, literal, withText } from '../core/value';
import { expandValue, expandWord } from './expansion/words';
import type { Field } from './state';
import type { Step } from './step';
import { assign, assignList, type Element } from './variables';

/** An argument of a built-in. That of `declare name=(…)` carries its list. */
export interface Argument extends Field {
  readonly elements?: readonly Element[];
}

export function runAssignment(step: Step, { name, index, value, append: appends = false }: Assignment): void {
  step.spend(2);
  if (value.type === 'ArrayValue') return assignList(step, name, elementsOf(step, value), { appends });
  const assigned = expandValue(step, value, { isAssigned: true });
  assign(step, { name, subscript: index && expandValue(step, index) }, assigned, { appends });
}

/** An assignment that is an argument of `export`, `declare` or `local`, which is not split. */
export function expandDeclaration(step: Step, { name, index, value, append }: Assignment): Argument {
  const target = literal(`${name}${index ? `[${expandValue(step, index).text}]` : ''}${append ? '+=' : '='}`);
  if (value.type === 'ArrayValue') return { ...target, elements: elementsOf(step, value) };
  return concat([target, expandValue(step, value, { isAssigned: true })]);
}

function elementsOf(step: Step, { elements }: ArrayValue): Element[] {
  return elements.flatMap((word) => keyedElement(step, word) ?? expandWord(step, word).map((value) => ({ value })));
}

function keyedElement(step: Step, word: Word): Element | undefined {
  if (word.text[0] !== '[' || !word.text.includes(']=')) return undefined;
  const whole = expandValue(step, word, { isAssigned: true });
  const end = whole.text.indexOf(']=');
  return { subscript: withText(whole, whole.text.slice(1, end)), value: withText(whole, whole.text.slice(end + 2)) };
}

import { type ArithmeticBinary, type ArithmeticExpression, type ArithmeticUnary, type ArithmeticWord } from 'unbash';
import { parse } from 'unbash';
import { EMPTY, literal, type Value } from '../../core/value';
import { join, SOME_NUMBER } from '../state';
import type { Step } from '../step';
import { assign, parseReference, type Reference, valueOf } from '../variables';
import { substituteCommand } from './substitutions';
import { expandQuoted, expandText } from './words';

/** Undefined stands for a number that is unknown. */
type Integer = bigint | undefined;

const OPERATORS: Record<string, (left: bigint, right: bigint) => bigint | boolean | undefined> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => (right === 0n ? undefined : left / right),
  '%': (left, right) => (right === 0n ? undefined : left % right),
  '**': (left, right) => (right < 0n || right > 64n ? undefined : left ** right),
  '<<': (left, right) => left << (right & 63n),
  '>>': (left, right) => left >> (right & 63n),
  '&': (left, right) => left & right,
  '|': (left, right) => left | right,
  '^': (left, right) => left ^ right,
  '<': (left, right) => left < right,
  '>': (left, right) => left > right,
  '<=': (left, right) => left <= right,
  '>=': (left, right) => left >= right,
  '==': (left, right) => left === right,
  '!=': (left, right) => left !== right,
};

export function numberValue(number: Integer): Value {
  return number === undefined ? SOME_NUMBER : literal(String(number));
}

export function isTrue(number: Integer): boolean | undefined {
  return number === undefined ? undefined : number !== 0n;
}

export function calculate(operator: string, left: Integer, right: Integer): Integer {
  const result = left === undefined || right === undefined ? undefined : OPERATORS[operator]?.(left, right);
  return result === undefined ? undefined : BigInt.asIntN(64, BigInt(result));
}

/** Evaluates a text as an expression, as bash does with the value of a variable that an expression names. */
export function evaluateText(step: Step, { text }: Value): Integer {
  step.spend(text.length / 64);
  const trimmed = text.trim();
  if (trimmed === '') return 0n;
  if (/^[\d\uFFFE\uFFFF][\w#\uFFFE\uFFFF]*$/.test(trimmed)) return parseNumber(trimmed);
  return step.reading(`((${trimmed}))`, (source) => {
    const command = parse(source).commands[0]?.command;
    return command?.type === 'ArithmeticCommand' ? evaluate(step, command.expression) : undefined;
  });
}

export function evaluate(step: Step, expression: ArithmeticExpression | undefined): Integer {
  step.spend(1);
  switch (expression?.type) {
    case undefined:
      return 0n;
    case 'ArithmeticGroup':
      return evaluate(step, expression.expression);
    case 'ArithmeticCommandExpansion':
      return evaluateText(step, substituteCommand(step, expression));
    case 'ArithmeticWord':
      return evaluateWord(step, expression);
    case 'ArithmeticUnary':
      return evaluateUnary(step, expression);
    case 'ArithmeticBinary':
      return evaluateBinary(step, expression);
    case 'ArithmeticTernary': {
      const holds = isTrue(evaluate(step, expression.test));
      const consequent = evaluateIf(step, holds, expression.consequent);
      const alternate = evaluateIf(step, holds === undefined ? undefined : !holds, expression.alternate);
      return holds === undefined ? undefined : holds ? consequent : alternate;
    }
  }
}

/** Substitutions run in a branch that is not taken too, but its assignments do not count. */
function evaluateIf(step: Step, isTaken: boolean | undefined, expression: ArithmeticExpression): Integer {
  const before = step.state;
  const result = evaluate(step, expression);
  if (!isTaken) step.state = isTaken === false ? before : join(before, step.state);
  return result;
}

function textOf(step: Step, { parts, value }: ArithmeticWord): Value {
  return parts ? expandQuoted(step, parts) : expandText(step, value);
}

function referenceOf(step: Step, expression: ArithmeticExpression): Reference | undefined {
  if (expression.type === 'ArithmeticWord') return parseReference(step, textOf(step, expression).text);
  return void evaluate(step, expression);
}

function evaluateWord(step: Step, word: ArithmeticWord): Integer {
  const expanded = textOf(step, word);
  const reference = /^[A-Za-z_]/.test(expanded.text) ? parseReference(step, expanded.text) : undefined;
  if (reference) return numberIn(step, reference);
  return expanded.text === word.value ? parseNumber(word.value) : evaluateText(step, expanded);
}

function numberIn(step: Step, reference: Reference | undefined): Integer {
  return reference && evaluateText(step, valueOf(step, reference) ?? EMPTY);
}

function store(step: Step, reference: Reference | undefined, number: Integer): Integer {
  if (reference) assign(step, reference, numberValue(number));
  return number;
}

function evaluateUnary(step: Step, { operator, operand, prefix }: ArithmeticUnary): Integer {
  if (operator === '++' || operator === '--') {
    const reference = referenceOf(step, operand);
    const before = numberIn(step, reference);
    const after = store(step, reference, calculate(operator.charAt(0), before, 1n));
    return prefix ? after : before;
  }
  const number = evaluate(step, operand);
  return operator === '~' ? calculate('^', -1n, number) : calculate(operator === '!' ? '==' : operator, 0n, number);
}

function evaluateBinary(step: Step, { operator, left, right }: ArithmeticBinary): Integer {
  if (operator.endsWith('=') && !(operator in OPERATORS)) {
    const reference = referenceOf(step, left);
    const number = evaluate(step, right);
    const combination = operator.slice(0, -1);
    return store(step, reference, combination ? calculate(combination, numberIn(step, reference), number) : number);
  }
  const first = evaluate(step, left);
  if (operator === ',') return evaluate(step, right);
  if (operator !== '&&' && operator !== '||') return calculate(operator, first, evaluate(step, right));
  const goesOn = first === undefined ? undefined : isTrue(first) === (operator === '&&');
  const second = evaluateIf(step, goesOn, right);
  return calculate('!=', goesOn ? second : first, 0n);
}

function parseNumber(text: string): Integer {
  const [, base, hexadecimal, octal, digits] = /^(?:(\d\d?)#|(0x)|(0))?([\da-z]{1,64})$/i.exec(text) ?? [];
  const radix = Number(base ?? (hexadecimal ? 16 : octal ? 8 : 10));
  const isValid = digits !== undefined && [...digits].every((digit) => parseInt(digit, radix) >= 0);
  const number = isValid ? parseInt(digits, radix) : NaN;
  return Number.isSafeInteger(number) ? BigInt(number) : undefined;
}

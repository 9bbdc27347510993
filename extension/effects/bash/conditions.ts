import type { TestBinaryExpression, TestExpression, Word } from 'unbash';
import { isKnown, UNKNOWN, type Value } from '../value';
import { calculate, evaluateText, isTrue } from './expansion/arithmetic';
import { Pattern } from './expansion/patterns';
import { expandPattern, expandValue } from './expansion/words';
import { anyOf, type Field, scalar } from './state';
import type { Step } from './step';
import { parseReference } from './variables';

/** Undefined if it cannot be told. Tests of files never can: programs change the disk in ways that are not followed. */
type Truth = boolean | undefined;

const COMPARISONS = new Map(
  Object.entries({ '-eq': '==', '-ne': '!=', '-lt': '<', '-le': '<=', '-gt': '>', '-ge': '>=' }),
);

function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

/** `[[ … ]]` */
export function evaluateTest(step: Step, expression: TestExpression): Truth {
  switch (expression.type) {
    case 'TestGroup':
      return evaluateTest(step, expression.expression);
    case 'TestNot': {
      const truth = evaluateTest(step, expression.operand);
      return expression.negations.length % 2 === 1 ? not(truth) : truth;
    }
    case 'TestLogical': {
      const truths = expression.operands.map((operand) => evaluateTest(step, operand));
      const decisive = expression.operator === '||';
      return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
    }
    case 'TestUnary':
      return testOne(step, expression.operator, expandValue(step, expression.operand));
    case 'TestBinary':
      return testBinary(step, expression);
  }
}

/** `test` and `[`, in their forms of up to three words. */
export function testWords(step: Step, words: readonly Field[]): Truth {
  const [first, second, third] = words;
  if (words.length > 4 || words.some(({ several }) => several)) return undefined;
  if (!first) return false;
  if (!second) return testOne(step, '-n', first);
  if (first.text === '!' && words.length !== 3) return not(testWords(step, words.slice(1)));
  if (!third) return testOne(step, first.text, second);
  if (words.length > 3 || !isKnown(first) || !isKnown(third)) return undefined;
  if (/^(==?|!=)$/.test(second.text)) return (first.text === third.text) === (second.text !== '!=');
  const areNumbers = [first, third].every(({ text }) => /^-?(0|[1-9]\d*)$/.test(text));
  return areNumbers ? compare(step, second.text, first, third) : undefined;
}

/** Whether a value matches a word as a pattern, as in `case`. */
export function matchesPattern(step: Step, value: Value, word: Word): Truth {
  const pattern = expandPattern(step, word);
  if (pattern === '*') return true;
  if (!isKnown(value) || /[\uFFFE\uFFFF]/.test(pattern) || step.hasOption('nocasematch')) return undefined;
  return new Pattern(pattern, step.scope.context.trace).matches(value.text);
}

function testOne(step: Step, operator: string, { text }: Value): Truth {
  if (operator === '-v') parseReference(step, text);
  if (operator !== '-n' && operator !== '-z') return undefined;
  return text !== '' && text.replaceAll(UNKNOWN, '') === '' ? undefined : (text === '') === (operator === '-z');
}

function testBinary(step: Step, { operator, left, right }: TestBinaryExpression): Truth {
  const value = expandValue(step, left);
  if (operator === '==' || operator === '=') return matchesPattern(step, value, right);
  if (operator === '!=') return not(matchesPattern(step, value, right));
  const other = expandValue(step, right);
  if (operator === '=~') step.bind('BASH_REMATCH', scalar(anyOf([value])));
  return compare(step, operator, value, other);
}

function compare(step: Step, operator: string, left: Value, right: Value): Truth {
  const comparison = COMPARISONS.get(operator);
  return comparison ? isTrue(calculate(comparison, evaluateText(step, left), evaluateText(step, right))) : undefined;
}

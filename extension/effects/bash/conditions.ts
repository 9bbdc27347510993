import type { ArithmeticExpression, TestBinaryExpression, TestExpression, Word } from 'unbash';
import { isInProjectScript } from '../core/cause';
import { EMPTY, isKnown, UNKNOWN, type Value } from '../core/value';
import { calculate, evaluate, evaluateText, isTrue } from './expansion/arithmetic';
import { Pattern } from '../disk/pattern';
import { expandPattern, expandValue } from './expansion/words';
import { anyOf, type Field, negated, type Outcome, outcomeOf, scalar } from './state';
import type { Step } from './step';
import { parseReference } from './variables';

/** Undefined if it cannot be told. Tests of files never can: programs change the disk in ways that are not followed. */
type Truth = boolean | undefined;

const COMPARISONS = new Map(
  Object.entries({ '-eq': '==', '-ne': '!=', '-lt': '<', '-le': '<=', '-gt': '>', '-ge': '>=' }),
);

const ALWAYS_SET = /^(OSTYPE|SHELL|PATH|BASH\w*|E?UID|HOSTNAME|TERM|LANG)$/;

function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

function decided(step: Step, truth: Truth): Outcome {
  return outcomeOf(step.state, truth);
}

/** A project's script often keeps a drastic step behind a variable, as in `[ "$RESET" = 1 ]`. */
function behindSwitch(step: Step, { text, origins }: Value, outcome: Outcome): Outcome {
  const isInherited = text === UNKNOWN && origins.length > 0 && origins.every(({ kind }) => kind === 'variable');
  const describesMachine = origins.some((origin) => origin.kind === 'variable' && ALWAYS_SET.test(origin.name));
  if (!isInherited || describesMachine || !isInProjectScript(step.context.state)) return outcome;
  return { ...outcome, ok: { cells: outcome.ok.cells, reach: outcome.ok.reach, needsSwitch: true } };
}

/** `(( … ))` */
export function runArithmetic(step: Step, expression: ArithmeticExpression | undefined): Outcome {
  return decided(step, isTrue(evaluate(step, expression)));
}

/** `[[ … ]]` */
export function runConditional(step: Step, expression: TestExpression): Outcome {
  if (expression.type === 'TestUnary')
    return runUnary(step, expression.operator, expandValue(step, expression.operand));
  if (expression.type === 'TestBinary' && /^(==?|-eq)$/.test(expression.operator)) {
    const left = expandValue(step, expression.left);
    return behindSwitch(step, left, decided(step, testBinary(step, expression, left)));
  }
  if (expression.type !== 'TestNot') return decided(step, evaluateTest(step, expression));
  const outcome = runConditional(step, expression.operand);
  return expression.negations.length % 2 === 1 ? negated(outcome) : outcome;
}

/** `test` and `[`. Only their forms of up to three words are ever decided. */
export function runTest(step: Step, words: readonly Field[]): Outcome {
  const [first, second, third] = words;
  if (words.length > 4 || words.some(({ several }) => several)) return outcomeOf(step.state);
  if (!first || !second) return runUnary(step, '-n', first ?? EMPTY);
  if (first.text === '!' && (words.length !== 3 || /^-[b-np-z]$/.test(second.text))) {
    return negated(runTest(step, words.slice(1)));
  }
  if (!third) return runUnary(step, first.text, second);
  const outcome = decided(step, words.length === 3 ? testTwo(step, first, second.text, third) : undefined);
  return /^(==?|-eq)$/.test(second.text) && third.text !== '' ? behindSwitch(step, first, outcome) : outcome;
}

/** What runs only if a file is not there is judged without it: `[ -f .env ] || cp .env.example .env`. */
function runUnary(step: Step, operator: string, operand: Value): Outcome {
  if (operator === '-n') return behindSwitch(step, operand, decided(step, testOne(step, operator, operand)));
  const location = operator === '-f' || operator === '-e' ? step.context.files.locate(operand) : undefined;
  if (location?.entry?.type !== 'file') return decided(step, testOne(step, operator, operand));
  const { cells, reach } = step.state;
  return { ok: step.state, failed: { cells, reach, missingFile: location.path } };
}

function evaluateTest(step: Step, expression: TestExpression): Truth {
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

function testTwo(step: Step, left: Value, operator: string, right: Value): Truth {
  if (!isKnown(left) || !isKnown(right)) return undefined;
  if (/^(==?|!=)$/.test(operator)) return (left.text === right.text) === (operator !== '!=');
  const areNumbers = [left, right].every(({ text }) => /^-?(0|[1-9]\d*)$/.test(text));
  return areNumbers ? compare(step, operator, left, right) : undefined;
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

function testBinary(
  step: Step,
  { operator, left, right }: TestBinaryExpression,
  value = expandValue(step, left),
): Truth {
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

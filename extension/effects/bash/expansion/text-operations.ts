import type { ParameterCaseOperation, ParameterOperation, ParameterReplaceOperation } from 'unbash';
import { concat, literal, UNKNOWN, type Value, withText } from '../../core/value';
import { decodeEscapes, quote } from '../printing';
import type { Step } from '../step';
import { patternOf } from './fields';
import { Pattern } from '../../disk/pattern';
import { expandPattern, expandPieces, expandText } from './words';

type Editor = (value: Value) => Value;

const blurred: Editor = (value) => withText(value, UNKNOWN);

/** What an operation such as `%.txt`, `/a/b` or `^^` makes of a value. */
export function textEditor(step: Step, operation: ParameterOperation): Editor {
  switch (operation.type) {
    case 'Remove':
      return withPattern(step, expandPattern(step, operation.operand), (value, pattern) => {
        const { text } = value;
        const isPrefix = operation.operator[0] === '#';
        const lengths = isPrefix ? pattern.endsFrom(text, 0) : pattern.suffixLengths(text);
        const length = lengths.at(operation.operator.length === 1 ? 0 : -1) ?? 0;
        return withText(value, isPrefix ? text.slice(length) : text.slice(0, text.length - length));
      });
    case 'Replace':
      return replacer(step, operation);
    case 'CaseModification':
      return caseChanger(step, operation);
    case 'Transform':
      return (value) => transformed(step, value, operation.operand.text);
    default:
      step.context.unknown('syntax');
      return blurred;
  }
}

function withPattern(step: Step, source: string, edit: (value: Value, pattern: Pattern) => Value): Editor {
  if (/[\uFFFE\uFFFF]/.test(source)) return blurred;
  const pattern = new Pattern(source, step.scope.context.trace);
  return (value) => {
    step.spend(value.text.length / 16);
    return value.text.includes(UNKNOWN) ? blurred(value) : edit(value, pattern);
  };
}

function replacer(step: Step, { operator, pattern: word, replacement }: ParameterReplaceOperation): Editor {
  const source = patternOf(expandPieces(step, word));
  const pieces = expandPieces(step, replacement);
  const replacementFor = (match: string): Value[] =>
    pieces.map(({ kind, value }) => {
      const parts = kind === 'quoted' ? [value.text] : value.text.split('&');
      step.spend(1 + (value.text.length + (parts.length - 1) * match.length) / 64);
      return withText(value, parts.join(match));
    });
  return withPattern(step, source, (value, pattern) => {
    const { text } = value;
    const result: Value[][] = [];
    let copied = 0;
    const replace = (start: number, end: number): void => {
      result.push([literal(text.slice(copied, start))], replacementFor(text.slice(start, end)));
      copied = end;
    };
    if (operator === '/#' || operator === '/%') {
      const length = (operator === '/#' ? pattern.endsFrom(text, 0) : pattern.suffixLengths(text)).at(-1);
      const start = operator === '/#' ? 0 : text.length - (length ?? 0);
      if (length !== undefined) replace(start, start + length);
    } else {
      for (let start = 0; start < text.length && (operator === '//' || copied === 0);) {
        const end = pattern.endsFrom(text, start).at(-1) ?? start;
        if (end > start) replace(start, end);
        start = Math.max(end, start + 1);
      }
    }
    return concat([...result.flat(), withText(value, text.slice(copied))]);
  });
}

function caseChanger(step: Step, { operator, operand }: ParameterCaseOperation): Editor {
  return withPattern(step, (operand && expandPattern(step, operand)) || '?', (value, pattern) => {
    const change = (character: string): string => {
      if (!pattern.matches(character)) return character;
      return operator[0] === '^' ? character.toUpperCase() : character.toLowerCase();
    };
    return withText(value, value.text.replace(operator.length === 1 ? /^./s : /./gs, change));
  });
}

function transformed(step: Step, value: Value, operator: string): Value {
  const { text } = value;
  switch (operator) {
    case 'U':
      return withText(value, text.toUpperCase());
    case 'u':
      return withText(value, text.charAt(0).toUpperCase() + text.slice(1));
    case 'L':
      return withText(value, text.toLowerCase());
    case 'Q':
      return withText(value, quote(text));
    case 'E':
      return withText(value, decodeEscapes(text));
    case 'P':
      return concat([withText(value, ''), expandText(step, decodeEscapes(text))]);
    default:
      return blurred(value);
  }
}

import { lineEnd, type NamedSpan, nextLine } from '../spans';
import { looksRandom } from '../values';
import type { MaskingPlan } from './plan';

/** A name, perhaps counted, compared, exported or followed by what replaced its value. */
const NAME_LINE =
  /^(?:[\w./-]+:)?[\s\d:<>+-]*(?:export )?([A-Z_][A-Z\d_]*|[a-z_]+(?:[._][a-z\d]+)*|[a-z]+(?:[A-Z][a-z]{2,})+) ?(?:=.*)?$/;
/** Blank lines, counts, comments and the marks of `diff`. */
const PLAIN_LINE = /^[\s\d,+@-]{0,6}:?$|^[\d,]+[acd][\d,]+$|^(?:\d+:)?[\s<>+-]*#|^(?:@@|---|\+\+\+) /;

/**
 * `cut -d= -f1` prints a line without `=` whole, so it shows the later lines of a value that spans lines. Among other
 * output, only those are found that look random or lead up to the value's closing quote.
 */
export function findAmongNames(text: string, setting: NonNullable<MaskingPlan['listsNames']>): NamedSpan[] {
  const spans: NamedSpan[] = [];
  let sinceName: NamedSpan[] | undefined;
  let isInValue = false;
  for (let start = 0; start < text.length; start = nextLine(text, start)) {
    const span = { start, end: lineEnd(text, start), name: 'MULTILINE_VALUE' };
    const line = text.slice(start, Math.min(span.end, start + 1000));
    const name = NAME_LINE.exec(line)?.[1];
    // Until its quote closes, a value may go on with a line that looks like a name in lower case.
    const goesOn: boolean = isInValue && name !== undefined && !/^[A-Z\d]+$|_/.test(name);
    if (name !== undefined && !goesOn && (name.includes('_') || !looksRandom(name))) {
      isInValue = false;
      if (name === name.toUpperCase()) sinceName = [];
      else sinceName?.push(span);
    } else if (!PLAIN_LINE.test(line)) {
      const isValue = setting === 'alone' || (!/\w \w/.test(line) && looksRandom(line));
      spans.push(...(isValue ? [span] : base64In(text, span)));
      isInValue = setting === 'alone' && !closesQuote(line);
      sinceName?.push(span);
      if (closesQuote(line)) for (const earlier of sinceName?.splice(0) ?? []) spans.push(earlier);
    }
  }
  return spans;
}

/** Another program may have joined the lines. A hash has no capitals. */
function base64In(text: string, { start, end, name }: NamedSpan): NamedSpan[] {
  return Array.from(text.slice(start, end).matchAll(/[A-Za-z\d+/]{24,}/g))
    .filter(([word]) => /[A-Z]/.test(word) && looksRandom(word))
    .map(({ index, 0: word }) => ({ start: start + index, end: start + index + word.length, name }));
}

function closesQuote(line: string): boolean {
  const quote = /["'`]$/.exec(line)?.[0];
  return quote !== undefined && line.split(quote).length % 2 === 0;
}

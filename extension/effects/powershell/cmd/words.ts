import { literal, UNKNOWN, type Value, withText } from '../../core/value';

/** Splits a Windows command line at spaces outside double quotes, and drops the quotes. */
export function splitWords(line: Value): Value[] {
  return (line.text.match(/(?:"[^"]*"?|[^\s"]+)+/g) ?? []).map((quoted) => {
    const word = quoted.replaceAll('"', '');
    return word.includes(UNKNOWN) ? withText(line, word) : literal(word);
  });
}

import type { SyntaxFault } from './syntax';

/** Each guess parses the text again. */
const MAX_TEXT_LENGTH = 10_000;
const MAX_GUESSES = 24;

interface Line {
  start: number;
  indent: number;
}

/** The one line near `offset` that makes the text valid when it is indented differently, if there is such a line. */
export function misindentedLine(
  text: string,
  offset: number,
  isValid: (text: string) => boolean,
): SyntaxFault | undefined {
  if (text.length > MAX_TEXT_LENGTH) return undefined;
  const lines = [...text.matchAll(/^ *(?=[^\s#])/gm)].map(({ index, 0: spaces }): Line => ({
    start: index,
    indent: spaces.length,
  }));
  const at = Math.max(
    0,
    lines.findLastIndex(({ start }) => start <= offset),
  );
  const uses = (indent: number): number => lines.filter((line) => line.indent === indent).length;
  const indents = [...new Set([0, ...lines.flatMap(({ indent }) => [indent, indent + 2])])];
  // The likeliest slip is a small one, away from a width that the file uses elsewhere.
  const costOf = ({ line, indent }: { line: Line; indent: number }): number =>
    Math.abs(indent - line.indent) + (uses(line.indent) > 1 ? 2 : 0) + (indent % 2) * 3;
  const guess = lines
    .slice(Math.max(0, at - 2), at + 2)
    .flatMap((line) => indents.filter((indent) => indent !== line.indent).map((indent) => ({ line, indent })))
    .sort((a, b) => costOf(a) - costOf(b))
    .slice(0, MAX_GUESSES)
    .find(({ line, indent }) =>
      isValid(text.slice(0, line.start) + ' '.repeat(indent) + text.slice(line.start + line.indent)),
    );
  if (!guess) return undefined;
  const { line, indent } = guess;
  const message = {
    en: `This line is indented wrongly. It should start with ${indent} spaces, not ${line.indent}.`,
    zh: `此行缩进有误：行首应有 ${indent} 个空格，而不是 ${line.indent} 个。`,
  };
  const length = text.slice(line.start).search(/[\r\n]|$/);
  const fix = { span: [line.start, line.start + line.indent] as const, text: ' '.repeat(indent) };
  return { message, span: [line.start, line.start + length], fix };
}

// Recognises the lines that the session put into somebody else's file, without keeping their text.

const TOKEN = /\w+|\S/g;
const MAX_TOKENS = 16;
/** One character of this block stands for one token. */
const FIRST_CODE = 0x4e00;
const CODES = 0x4000;

function markOf(tokens: readonly string[]): string {
  const codeOf = (token: string): number => {
    let hash = 0x811c9dc5;
    for (let index = 0; index < token.length; index++) hash = Math.imul(hash ^ token.charCodeAt(index), 0x01000193);
    return FIRST_CODE + ((hash ^ (hash >>> 15)) & (CODES - 1));
  };
  return tokens.map((token) => String.fromCharCode(codeOf(token))).join('');
}

/** A mark for each known line, or piece of a line, that has a word in it. */
export function marksOf(text: string): string[] {
  const pieces = text.split(/[\n\uFFFE\uFFFF]/).filter((piece) => /\w/.test(piece));
  return pieces.map((piece) => markOf((piece.match(TOKEN) ?? []).slice(0, MAX_TOKENS)));
}

/** Recognises a path without keeping it. */
export function markOfPath(path: string): string {
  return markOf(path.match(TOKEN) ?? []);
}

export function holdsMark(line: string, marks: readonly string[]): boolean {
  const whole = markOf(line.match(TOKEN) ?? []);
  return marks.some((mark) => whole.includes(mark));
}

import { RE2JS } from 're2js';
import { isKnown, literal } from '../../core/value';

export type RegexSyntax = 'basic' | 'extended' | 'fixed';

/** A bracket expression, an escaped character, or a character that only the extended syntax gives a meaning. */
const TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\][]|\[(?!:))*\]|\\.|[(){}|+?]/gs;
const MAX_PATTERN_LENGTH = 1000;

/** A POSIX or Perl pattern in the syntax of RE2. */
export function regexSource(pattern: string, syntax: RegexSyntax): string {
  if (syntax === 'fixed') return RE2JS.quote(pattern);
  if (pattern.length > MAX_PATTERN_LENGTH) return pattern;
  return pattern.replace(TOKEN, (token) => {
    if (token === '\\<' || token === '\\>') return '\\b';
    if (syntax === 'extended' || token[0] === '[') return token;
    if (token.length === 1) return `\\${token}`;
    return /[(){}|+?]/.test(token) ? token.slice(1) : token;
  });
}

/** A matcher that runs in linear time; undefined for a pattern with unknown pieces or beyond RE2. */
export function compileRegex(source: string, ignoreCase = false): RE2JS | undefined {
  if (source.length > MAX_PATTERN_LENGTH || !isKnown(literal(source))) return undefined;
  try {
    return RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  } catch {
    return undefined;
  }
}

/** A test against a pattern as `find` reads it, in which `*` matches slashes and leading dots too. */
export function globMatcher(pattern: string, ignoreCase: boolean): ((text: string) => boolean) | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH || !isKnown(literal(pattern))) return undefined;
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  if (!/[?[\\]/.test(pattern)) {
    const pieces = fold(pattern).split('*');
    return (text) => hasPiecesInOrder(fold(text), pieces);
  }
  const source = pattern.replace(/\[[!^]?\]?(?:\[:\w+:\]|[^\][]|\[(?!:))*\]|\\?./gs, (token) => {
    if (token === '*' || token === '?') return token === '*' ? '.*' : '.';
    return token.length > 2 ? token.replace(/^\[!/, '[^') : RE2JS.quote(token.slice(-1));
  });
  const regex = compileRegex(`(?s)${source}`, ignoreCase);
  return regex && ((text) => regex.matches(text));
}

/** Nearly all patterns have no wildcard but `*`, and this is many times faster than RE2 on thousands of names. */
function hasPiecesInOrder(text: string, [first = '', ...rest]: readonly string[]): boolean {
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return text === first && last === undefined;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

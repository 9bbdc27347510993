import { RE2JS } from 're2js';
import { isKnown, literal } from '../../value';

export type RegexSyntax = 'basic' | 'extended' | 'fixed';

/** A bracket expression, an escaped character, or a character that only the extended syntax gives a meaning. */
const TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[(){}|+?]/gs;
const MAX_PATTERN_LENGTH = 1000;

/** A POSIX or Perl pattern in the syntax of RE2. */
export function regexSource(pattern: string, syntax: RegexSyntax): string {
  if (syntax === 'fixed') return RE2JS.quote(pattern);
  if (pattern.length > MAX_PATTERN_LENGTH) return '(';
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

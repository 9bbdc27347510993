import type { RE2JS } from 're2js';
import { compileRegex } from '../programs/local/regex';
import type { Trace } from '../core/trace';
import { isKnown, type Value } from '../core/value';

const MAX_PATTERN_LENGTH = 200;
const MAX_TEXT_LENGTH = 1024;
/** Counted repeats multiply the size of a compiled pattern. */
const LONG_REPEAT = /\d\d,?\}|\)\{/;

const compiled = new WeakMap<Trace, Map<string, RE2JS | undefined>>();

/** A script's regular expression, ready for a short known text, in linear time. Undefined if it cannot be tried. */
export function regexFor(trace: Trace, pattern: Value, text: Value, { ignoresCase = false } = {}): RE2JS | undefined {
  if (pattern.text.length > MAX_PATTERN_LENGTH || text.text.length > MAX_TEXT_LENGTH) return undefined;
  if (!isKnown(pattern) || !isKnown(text) || LONG_REPEAT.test(pattern.text)) return undefined;
  const source = ignoresCase ? `(?i)${pattern.text}` : pattern.text;
  const known = compiled.get(trace) ?? new Map<string, RE2JS | undefined>();
  if (!known.has(source)) {
    trace.spend(200 + 20 * source.length);
    compiled.set(trace, known.set(source, compileRegex(source)));
  }
  trace.spend(10 + (source.length * text.text.length) / 32);
  return known.get(source);
}

/** A range of a text. */
export interface Span {
  start: number;
  end: number;
}

/** A secret's place, with the name that its mask shows. */
export interface NamedSpan extends Span {
  name: string;
}

/** In order and without overlaps. Of spans that start together, the one given first lends the rest of its fields. */
export function mergeSpans<T extends Span>(spans: readonly T[]): T[] {
  const merged: T[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

/** What a sticky pattern matches at a position. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** As `matchAll` for a pattern that is never empty, but without copying it, which costs more than searching a short text. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches = [];
  for (let match = matchAt(pattern, text, 0); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** Where the line that holds a position ends, before its line break. */
export function lineEnd(text: string, position: number): number {
  const end = text.indexOf('\n', position);
  if (end < 0) return text.length;
  return end > position && text[end - 1] === '\r' ? end - 1 : end;
}

/** Where the line after the one that holds a position starts; the text's length if there is none. */
export function nextLine(text: string, position: number): number {
  return text.indexOf('\n', position) + 1 || text.length;
}

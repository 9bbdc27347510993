import type { NamedSpan } from '../spans';

// eslint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]{0,40}[mK]/g;

interface Uncoloured {
  plain: string;
  /** Moves a span of the plain text to its place in the coloured one. */
  restore(span: NamedSpan): NamedSpan;
}

/** On a terminal, colour codes stand between a name and its value, and inside a match. */
export function withoutColours(text: string): Uncoloured {
  if (!text.includes('\x1b')) return { plain: text, restore: (span) => span };
  const places: number[] = [];
  const removed = [0];
  let total = 0;
  const plain = text.replace(COLOUR, (code, index: number) => {
    places.push(index - total);
    removed.push((total += code.length));
    return '';
  });
  const placeOf = (position: number): number => {
    let [low, high] = [0, places.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((places[middle] ?? 0) <= position) low = middle + 1;
      else high = middle;
    }
    return position + (removed[low] ?? 0);
  };
  return { plain, restore: ({ start, end, name }) => ({ start: placeOf(start), end: placeOf(end - 1) + 1, name }) };
}

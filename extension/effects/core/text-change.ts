import { UNKNOWN } from './value';

/** What a file tool makes of a file's text. `spend` is told the size of what is about to be built, and may throw. */
export type TextChange = (current: string, spend?: (characters: number) => void) => string;

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** The model writes LF whatever the file has, so a change is made on LF text, and a CRLF file gets its ends back. */
export function onLfText(change: TextChange): TextChange {
  return (current, spend) => {
    const changed = change(withLf(current), spend);
    return current.includes('\r\n') ? withLf(changed).replaceAll('\n', '\r\n') : changed;
  };
}

/** Where a change falls in an unknown text cannot be told, so the lines that it adds go to the end. */
export function withNewLines(current: string, before: readonly string[], after: readonly string[]): string {
  const kept = new Set(before);
  return [current, ...after.filter((line) => !kept.has(line))].join('\n');
}

export function replacing(old: string, replacement: string, everywhere: boolean): TextChange {
  if (old === '') return (current) => current;
  return onLfText((current, spend) => {
    const inserted = withLf(replacement);
    if (current.includes(UNKNOWN) && !current.includes(withLf(old)))
      return withNewLines(current, old.split(/\r?\n/), inserted.split('\n'));
    if (!everywhere) return current.replace(withLf(old), () => inserted);
    const pieces = current.split(withLf(old));
    spend?.((pieces.length - 1) * inserted.length);
    return pieces.join(inserted);
  });
}

export function inserting(afterLine: number, text: string): TextChange {
  return onLfText((current) => current.split('\n').toSpliced(afterLine, 0, text).join('\n'));
}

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

export function replacing(old: string, replacement: string, everywhere: boolean): TextChange {
  if (old === '') return (current) => current;
  return onLfText((current, spend) => {
    const inserted = withLf(replacement);
    if (!everywhere) return current.replace(withLf(old), () => inserted);
    const pieces = current.split(withLf(old));
    spend?.((pieces.length - 1) * inserted.length);
    return pieces.join(inserted);
  });
}

export function inserting(afterLine: number, text: string): TextChange {
  return onLfText((current) => current.split('\n').toSpliced(afterLine, 0, text).join('\n'));
}

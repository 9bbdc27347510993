/** Text with its control, direction and zero-width characters spelled out, such as `<U+202E>`. Lines and tabs stay. */
export function visible(text: string): string {
  if (!/[^\n -~]/.test(text)) return text;
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\u2028\u2029]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
  });
}

/** Text from a call or a file as one harmless line, which cannot pass for a line of the guard's own. */
export function oneLine(text: string): string {
  return visible(text).replaceAll('\n', ' ⏎ ');
}

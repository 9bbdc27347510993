import { findSecrets } from '../../secrets/find-secrets';
import { REDACTED } from '../../secrets/redact';

/** Redacts both sides of a change. Different secrets get different marks, so a line whose secret changes still differs. */
export function redactedDiff(before: string, after: string): { before: string; after: string } {
  const marks = new Map<string, string>();

  function markFor(secret: string): string {
    const mark = marks.get(secret) ?? (marks.size === 0 ? REDACTED : `[REDACTED #${marks.size + 1}]`);
    marks.set(secret, mark);
    return mark;
  }

  function withMarks(text: string): string {
    let result = '';
    let position = 0;
    for (const { start, end } of findSecrets(text)) {
      result += text.slice(position, start) + markFor(text.slice(start, end));
      position = end;
    }
    return result + text.slice(position);
  }

  return { before: withMarks(before), after: withMarks(after) };
}

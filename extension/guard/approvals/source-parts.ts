import { mergeSpans, type Span } from '../../secrets/spans';
import type { Analysis } from '../../effects/core/call';
import { redactPart } from '../../secrets/redact';
import { secretsOf } from '../calls/redactor';
import type { SourcePart } from './card';

const SHOWN_WHOLE = 2000;
/** The characters kept at each end of a long stretch. */
const PLAIN_EDGE = 200;
const RESPONSIBLE_EDGE = 600;
const MOST_CAUSES = 12;

/** A call's redacted source in parts, with its `causes` marked. The first causes are the ones that matter most. */
export function sourceParts(analysis: Analysis, causes: readonly Span[]): SourcePart[] {
  const { source } = analysis;
  const secrets = secretsOf(analysis);
  const secretAround = (index: number): Span | undefined =>
    secrets.find(({ start, end }) => start < index && index < end);
  const distinct = new Map(causes.filter(({ start, end }) => start < end).map((cause) => [cause.start, cause]));
  const responsible = mergeSpans(
    [...distinct.values()]
      .slice(0, MOST_CAUSES)
      .map(({ start, end }) => ({ start: secretAround(start)?.start ?? start, end: secretAround(end)?.end ?? end })),
  );

  const parts: SourcePart[] = [];
  function add(kind: 'plain' | 'responsible', span: Span): void {
    // Padding must not push what matters out of the part that is shown.
    const isLong = source.length > SHOWN_WHOLE;
    const redacted = redactPart(source, span, secrets);
    const text = isLong ? redacted.replace(/\s{40,}/g, (gap) => (gap.includes('\n') ? '\n' : ' ')) : redacted;
    const edge = kind === 'plain' ? PLAIN_EDGE : RESPONSIBLE_EDGE;
    if (isLong && text.length > 3 * edge) {
      const omitted: SourcePart = { kind: 'omitted', text: `… ${text.length - 2 * edge} …` };
      parts.push({ kind, text: text.slice(0, edge) }, omitted, { kind, text: text.slice(-edge) });
    } else if (text !== '') parts.push({ kind, text });
  }

  let position = 0;
  for (const span of responsible) {
    add('plain', { start: position, end: span.start });
    add('responsible', span);
    position = span.end;
  }
  add('plain', { start: position, end: source.length });
  return parts;
}

import type { Language } from '../common/localized';
import { verdictOf } from '../rules/finding';
import { refusalText } from '../explain/refusal';
import type { Entry } from './audit/log';
import { redactAndTruncate } from '../secrets/redact';
import { redactorFor } from './calls/redactor';
import type { Ruling } from './ruling';

const LONGEST_REASON = 600;
const LONGEST_DETAIL = 2000;
const LONGEST_REFUSAL = 3000;

interface Report {
  /** For the record. */
  outcome: Pick<Entry, 'decision' | 'matchedRule' | 'reason' | 'blocked' | 'dangerous'>;
  /** For the model. Empty if the call runs. */
  refusal: string;
}

/** A ruling in redacted words. */
export function reportOf(ruling: Ruling, language: Language): Report {
  const { decision, findings, remark, refusal, analysis } = ruling;
  const [first] = findings;
  const blocked = refusal !== undefined;
  const redactor = first && analysis ? redactorFor(analysis) : redactAndTruncate;
  const detail = ruling.detail?.trim() ? redactAndTruncate(ruling.detail.trim(), LONGEST_DETAIL) : undefined;
  const summary = first && first.summary[language] + (findings.length > 1 ? ` (+${findings.length - 1})` : '');
  const reason = [remark?.[language], summary, detail].filter(Boolean).join(language === 'zh' ? '：' : ': ');
  const outcome = {
    decision,
    matchedRule: first?.rule ?? null,
    reason: reason && redactor(reason, LONGEST_REASON),
    blocked,
    ...(blocked && first && (first.catastrophic || first.urgent) && { dangerous: true }),
  };
  if (!blocked) return { outcome, refusal: '' };
  const objections = first && redactor(refusalText(verdictOf(findings)), LONGEST_REFUSAL);
  const closing = detail && first ? `Their note: ${detail}` : detail;
  return { outcome, refusal: [refusal, objections, closing].filter(Boolean).join(' ') };
}

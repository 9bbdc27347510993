import type { Language, Localized } from '../../common/localized';
import type { Analysis } from '../../effects/core/call';
import { refusalText } from '../../explain/refusal';
import { type Finding, verdictOf } from '../../rules/finding';
import { redactAndTruncate } from '../../secrets/redact';
import type { AuditDecision, AuditRecord } from '../audit/record';
import { redactorFor } from './redactor';

const LONGEST_REASON = 600;
const LONGEST_DETAIL = 2000;
const LONGEST_REFUSAL = 3000;

interface OutcomeTexts {
  decision: AuditDecision;
  /** It stands before the objection in the record's reason. */
  remark?: Localized;
  /** What the model is told first. The call runs if there is none. */
  refusal?: string;
}

/** Every way in which a check can end. */
export const OUTCOMES = {
  allowed: { decision: 'allow' },
  paused: { decision: 'allow', remark: { en: 'Let through while paused', zh: '暂停期间放行' } },
  granted: { decision: 'allow', remark: { en: 'Covered by a grant', zh: '已有授权' } },
  approved: { decision: 'approve_allow', remark: { en: 'Allowed by the user', zh: '用户已允许' } },
  allowedOnTimeout: {
    decision: 'timeout',
    remark: { en: 'No answer in time, so the policy allowed it', zh: '未及时答复，已按策略允许' },
  },
  rejected: { decision: 'reject', refusal: 'Tool Guard blocked this call.' },
  denied: {
    decision: 'approve_deny',
    remark: { en: 'Denied by the user', zh: '用户已拒绝' },
    refusal: 'The user denied this call.',
  },
  timedOut: {
    decision: 'timeout',
    remark: { en: 'No answer in time', zh: '未及时答复' },
    refusal: 'This call needs approval, and the user did not answer in time.',
  },
  cancelled: {
    decision: 'timeout',
    remark: { en: 'Cancelled before it was decided', zh: '在作出决定前已取消' },
    refusal: 'This call was cancelled, or Tool Guard was unloaded, before it was decided. It did not run.',
  },
  nobodyToAsk: {
    decision: 'approve_deny',
    remark: { en: 'Nobody could be asked', zh: '无人可以审批' },
    refusal:
      'This call needs approval, and nobody can be asked. The user can approve it with the workspace open in VS Code ' +
      'and the Tool Guard extension installed, or allow it in their Tool Guard policy.',
  },
  leftToAgent: {
    decision: 'approve_deny',
    remark: {
      en: "Left to the agent's own prompt, whose answer is not known",
      zh: '已交由智能体自己的提示处理，其结果未知',
    },
    refusal: 'This call needs approval.',
  },
  editorOnly: {
    decision: 'approve_deny',
    remark: { en: 'Needs approval in VS Code', zh: '需要在 VS Code 中审批' },
    refusal:
      'Only the user can loosen Tool Guard, and only in VS Code. Ask them to open the workspace there with the ' +
      'Tool Guard extension installed.',
  },
  changed: {
    decision: 'reject',
    remark: { en: 'The files or the policy changed while it waited', zh: '等待期间文件或策略已改变' },
    refusal:
      'The files or the policy changed while this call waited, so its approval no longer holds and it did not run.',
  },
  invalid: {
    decision: 'reject',
    remark: { en: 'Invalid arguments', zh: '参数无效' },
    refusal: 'The arguments are not valid:',
  },
  outOfTime: {
    decision: 'reject',
    remark: { en: 'It took too long to check', zh: '检查耗时过长' },
    refusal:
      'Tool Guard could not check this call in time, so it did not run. Do not repeat it: split it into smaller calls, ' +
      'or tell the user.',
  },
  fault: {
    decision: 'reject',
    remark: { en: 'The guard failed', zh: '防护程序出错' },
    refusal: 'Tool Guard failed while checking this call, so it did not run. Tell the user the cause:',
  },
} satisfies Record<string, OutcomeTexts>;

export type OutcomeKind = keyof typeof OUTCOMES;

/** How a check ended. Nothing in it is redacted yet. */
export interface Outcome {
  kind: OutcomeKind;
  /** What the rules objected to, the strictest first. */
  findings: Finding[];
  /** Absent if the call was not judged. */
  analysis?: Analysis;
  /** The human's note, or the cause of a fault. */
  detail?: string;
}

export function isAllowed(kind: OutcomeKind): boolean {
  return !('refusal' in OUTCOMES[kind]);
}

/** An outcome in redacted words: its part of the record, and what the model is told if the call does not run. */
export function describeOutcome(
  outcome: Outcome,
  language: Language,
): Pick<
  AuditRecord,
  'decision' | 'matchedRule' | 'reason' | 'blocked' | 'dangerous' | 'cancelled' | 'readableFolder'
> & {
  refusal: string;
} {
  const { kind, findings, analysis } = outcome;
  const { decision, remark, refusal }: OutcomeTexts = OUTCOMES[kind];
  const [first] = findings;
  const blocked = refusal !== undefined;
  const redactor = first && analysis ? redactorFor(analysis) : redactAndTruncate;
  const detail = outcome.detail?.trim() ? redactAndTruncate(outcome.detail.trim(), LONGEST_DETAIL) : undefined;
  const summary = first && first.summary[language] + (findings.length > 1 ? ` (+${findings.length - 1})` : '');
  const reason = [remark?.[language], summary, detail].filter(Boolean).join(language === 'zh' ? '：' : ': ');
  const objections = blocked && first && redactor(refusalText(verdictOf(findings)), LONGEST_REFUSAL);
  const folder = kind === 'rejected' && findings.length === 1 ? first?.readableFolder : undefined;
  return {
    decision,
    matchedRule: first?.rule ?? null,
    reason: reason && redactor(reason, LONGEST_REASON),
    blocked,
    ...(blocked && first && (first.catastrophic || first.urgent) && { dangerous: true }),
    ...(folder !== undefined && redactor(folder, LONGEST_REASON) === folder && { readableFolder: folder }),
    ...(kind === 'cancelled' && { cancelled: true }),
    refusal: [refusal, objections, detail && first ? `Their note: ${detail}` : detail].filter(Boolean).join(' '),
  };
}

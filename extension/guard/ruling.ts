import type { Localized } from '../common/localized';
import type { Analysis } from '../effects/core/call';
import type { Finding } from '../rules/finding';
import type { AuditDecision } from './audit/record';

/** How a call ends. Nothing in it is redacted yet. */
export interface Ruling {
  decision: AuditDecision;
  /** What the model is told first. Absent if the call runs. */
  refusal?: string;
  /** What the rules objected to, the strictest first. */
  findings: Finding[];
  /** How it came to the decision, if the findings alone do not say. */
  remark?: Localized;
  /** The human's note, or the cause of a fault. */
  detail?: string;
  /** Absent if the call was not judged. */
  analysis?: Analysis;
}

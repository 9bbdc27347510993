export const AUDIT_DECISIONS = ['allow', 'reject', 'approve_allow', 'approve_deny', 'timeout'] as const;
export type AuditDecision = (typeof AUDIT_DECISIONS)[number];

/** A tool call, the Harness's own sandbox prompt, a change to the guard's settings, or lines kept out of a result. */
export const RECORD_KINDS = ['call', 'escalation', 'setting', 'withheld'] as const;

/** Plain, redacted data. */
export interface AuditRecord {
  id: string;
  /** ISO 8601, in UTC. */
  timestamp: string;
  /** Only calls are counted. */
  kind: (typeof RECORD_KINDS)[number];
  /** Empty for a setting that is not about one session. */
  sessionId: string;
  workspace: string;
  turnIndex: number;
  toolName: string;
  /** A bounded excerpt. */
  args: unknown;
  decision: AuditDecision;
  matchedRule: string | null;
  /** In the user's language. Empty if no rule objected. */
  reason: string;
  /** The call did not run. A `timeout` may go either way. */
  blocked: boolean;
  /** It was blocked for something catastrophic or urgent. */
  dangerous?: boolean;
}

/** Every given condition must hold. */
export interface AuditFilter {
  decisions?: readonly AuditDecision[];
  blocked?: boolean;
  tool?: string;
  sessionId?: string;
  /** Looked for in tool, arguments, rule and reason, in any letter case. */
  text?: string;
}

export interface AuditQuery extends AuditFilter {
  /** A day from `keptDays()`: reads that day's files instead of the memory. */
  day?: string;
  offset?: number;
  limit?: number;
}

export interface AuditPage {
  /** Newest first. */
  records: AuditRecord[];
  /** How many match in all. */
  total: number;
  /** The tools and sessions of all records, filtered or not, for a filter's choices. */
  tools: string[];
  sessionIds: string[];
}

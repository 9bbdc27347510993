export const AUDIT_DECISIONS = ['allow', 'reject', 'approve_allow', 'approve_deny', 'timeout'] as const;
export type AuditDecision = (typeof AUDIT_DECISIONS)[number];

/**
 * A tool call, the agent's own sandbox prompt, a change to the guard's settings, lines kept out of a result, a plugin
 * that connects or leaves, or an export's note that older records are gone.
 */
export const RECORD_KINDS = ['call', 'escalation', 'setting', 'withheld', 'connection', 'dropped'] as const;

/** Plain, redacted data. */
export interface AuditRecord {
  id: string;
  /** ISO 8601, in UTC. */
  timestamp: string;
  /** Only calls are counted. */
  kind: (typeof RECORD_KINDS)[number];
  /** Empty for a setting that is not about one session. */
  sessionId: string;
  /** The id of the agent's profile. Absent from a record that is not about one session, and from release 0.1's. */
  agent?: string;
  /** The chat's name. */
  title?: string;
  workspace: string;
  turnIndex: number;
  toolName: string;
  /** Shortened. */
  args: unknown;
  decision: AuditDecision;
  matchedRule: string | null;
  /** In the user's language. Empty if no rule objected. */
  reason: string;
  /** The call did not run. A `timeout` may go either way. */
  blocked: boolean;
  /** It was blocked for something catastrophic or urgent. */
  dangerous?: boolean;
  /** A `timeout` that ended because the call was withdrawn, not because nobody answered. */
  cancelled?: boolean;
  /** A read was refused for the whitelist alone, and opening this folder would let it run. */
  readableFolder?: string;
}

/** Every given condition must hold. */
export interface AuditFilter {
  decisions?: readonly AuditDecision[];
  kinds?: readonly AuditRecord['kind'][];
  blocked?: boolean;
  cancelled?: boolean;
  tool?: string;
  agent?: string;
  sessionId?: string;
  /** Each word is looked for in tool, arguments, rule, reason, title and the host's `searchText`, in any letter case. */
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
  /** How many older records are gone from the memory, of the session asked for or else of all. */
  dropped: number;
  /** The tools and sessions of all records, filtered or not, for a filter's choices. */
  tools: string[];
  sessions: AuditSession[];
}

export interface AuditSession extends Pick<AuditRecord, 'agent' | 'title' | 'workspace'> {
  id: string;
}

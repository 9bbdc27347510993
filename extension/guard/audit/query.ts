import type { AuditFilter, AuditPage, AuditQuery, AuditRecord } from './record';

function matcherOf({ decisions, blocked, tool, sessionId, text }: AuditFilter): (record: AuditRecord) => boolean {
  const wanted = text?.toLowerCase();
  return (record) =>
    (!decisions?.length || decisions.includes(record.decision)) &&
    (blocked === undefined || record.blocked === blocked) &&
    (!tool || record.toolName === tool) &&
    (!sessionId || record.sessionId === sessionId) &&
    (!wanted || mentions([record.toolName, record.matchedRule, record.reason, record.args], wanted));
}

function mentions(value: unknown, wanted: string): boolean {
  if (value === null || value === undefined) return false;
  if (typeof value === 'object') return Object.values(value).some((inner) => mentions(inner, wanted));
  return String(value).toLowerCase().includes(wanted);
}

/** Builds a page from records that are added oldest first, holding little more than the page. */
export class PageBuilder {
  private readonly matches: (record: AuditRecord) => boolean;
  private readonly tools = new Set<string>();
  private readonly sessionIds = new Set<string>();
  private readonly needed: number;
  private newest: AuditRecord[] = [];
  private total = 0;

  constructor(private readonly query: AuditQuery) {
    this.matches = matcherOf(query);
    this.needed = (query.offset ?? 0) + (query.limit ?? Infinity);
  }

  add(record: AuditRecord): void {
    this.tools.add(record.toolName);
    if (record.sessionId) this.sessionIds.add(record.sessionId);
    if (!this.matches(record)) return;
    this.total++;
    if (this.newest.push(record) > 2 * this.needed) this.newest = this.newest.slice(this.needed + 1);
  }

  build(): AuditPage {
    return {
      records: this.newest.toReversed().slice(this.query.offset, this.needed),
      total: this.total,
      tools: [...this.tools].sort(),
      sessionIds: [...this.sessionIds].reverse(),
    };
  }
}

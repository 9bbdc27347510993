import type { AuditFilter, AuditPage, AuditQuery, AuditRecord, AuditSession } from './record';

export interface QueryContext {
  /** The present titles of sessions, by id. They replace the ones that records were made with. */
  titles?: ReadonlyMap<string, string>;
  /** What a record's row shows besides the record's own texts. */
  searchText?(record: AuditRecord): string;
}

function matcherOf(filter: AuditFilter, { searchText }: QueryContext): (record: AuditRecord) => boolean {
  const { decisions, kinds, blocked, cancelled, tool, agent, sessionId, text = '' } = filter;
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (record: AuditRecord): boolean => {
    const { toolName, matchedRule, reason, title, args } = record;
    const searched = textsIn([toolName, matchedRule, reason, title, args, searchText?.(record)]).toLowerCase();
    return words.every((word) => searched.includes(word));
  };
  return (record) =>
    (!decisions?.length || decisions.includes(record.decision)) &&
    (!kinds?.length || kinds.includes(record.kind)) &&
    (blocked === undefined || record.blocked === blocked) &&
    (cancelled === undefined || (record.cancelled === true) === cancelled) &&
    (!tool || record.toolName === tool) &&
    (!agent || record.agent === agent) &&
    (!sessionId || record.sessionId === sessionId) &&
    (words.length === 0 || hasWords(record));
}

function textsIn(value: unknown): string {
  return typeof value === 'object'
    ? Object.values(value ?? {})
        .map(textsIn)
        .join('\n')
    : String(value ?? '');
}

/** Builds a page from records that are added oldest first, holding little more than the page. */
export class PageBuilder {
  private readonly matches: (record: AuditRecord) => boolean;
  private readonly tools = new Set<string>();
  private readonly sessions = new Map<string, AuditSession>();
  private readonly needed: number;
  private newest: AuditRecord[] = [];
  private total = 0;

  constructor(
    private readonly query: AuditQuery,
    private readonly context: QueryContext = {},
  ) {
    this.matches = matcherOf(query, context);
    this.needed = (query.offset ?? 0) + (query.limit ?? Infinity);
  }

  add(given: AuditRecord): void {
    const title = this.context.titles?.get(given.sessionId) || given.title;
    const record = title === given.title ? given : { ...given, title };
    const { sessionId: id, agent, workspace } = record;
    this.tools.add(record.toolName);
    if (id) this.sessions.set(id, { id, agent, workspace, ...this.sessions.get(id), ...(title && { title }) });
    if (!this.matches(record)) return;
    this.total++;
    if (this.newest.push(record) > 2 * this.needed) this.newest = this.newest.slice(this.needed + 1);
  }

  build(): AuditPage {
    return {
      records: this.newest.toReversed().slice(this.query.offset, this.needed),
      total: this.total,
      dropped: 0,
      tools: [...this.tools].sort(),
      sessions: [...this.sessions.values()].reverse(),
    };
  }
}

import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Policy } from '../../policy/policy';
import { redactAndTruncate } from '../../secrets/redact';
import type { Monitor } from '../monitor';
import type { GuardOptions } from '../options';
import type { Session } from '../sessions/session';
import { AuditFiles, dayOf } from './files';
import { PageBuilder } from './query';
import { NO_RECORDS, withRecord } from './recent-records';
import type { AuditPage, AuditQuery, AuditRecord } from './record';

const LONGEST_REASON = 600;
/** A search gives way to waiting calls after this many records. */
const RECORDS_AT_A_TIME = 500;

/** A record before it has its id and time. Its arguments are redacted already. */
export type Entry = Omit<AuditRecord, 'id' | 'timestamp'>;

/** How a record is kept. `config` is the plugin's. */
export type Retention = Policy['audit'] & { config?: unknown };

/** The entry for something that is not a call. */
export function eventEntry(kind: AuditRecord['kind'], what: string, workspace: string): Omit<Entry, 'sessionId'> {
  const reason = redactAndTruncate(what, LONGEST_REASON);
  const outcome = { decision: 'allow', matchedRule: null, reason, blocked: false } as const;
  return { kind, workspace, turnIndex: 0, toolName: 'tool-guard', args: {}, ...outcome };
}

/** Makes records, writes those that are to be kept, and answers queries. Each session holds its own records. */
export class AuditLog {
  revision = 0;
  readonly files: AuditFiles;
  /** The records that belong to no session. */
  private unowned = NO_RECORDS;
  /** Orders the records of one millisecond. */
  private readonly serials = new WeakMap<AuditRecord, number>();
  private prunedDay = '';

  constructor(
    private readonly options: GuardOptions,
    private readonly monitor: Monitor,
  ) {
    this.files = new AuditFiles(options.environment.guardHome);
  }

  create(entry: Entry, retention: Retention): AuditRecord {
    const now = this.options.clock.now();
    const record = { id: randomUUID(), timestamp: new Date(now).toISOString(), ...entry };
    this.serials.set(record, ++this.revision);
    if (!retention.keepAfterUnload || this.options.isReplay) return record;
    const isKept = this.monitor.attempt('audit', () => this.keep(record, dayOf(now), retention));
    if (!isKept && entry.kind === 'call' && !entry.blocked) this.throwIfRequired(entry.workspace, retention);
    return record;
  }

  addUnowned(entry: Omit<Entry, 'sessionId'>, retention: Retention): void {
    const record = this.create({ sessionId: '', ...entry }, retention);
    this.unowned = withRecord(this.unowned, record, retention.maxRecordsPerSession);
    this.monitor.changes.emit();
  }

  /** Notes that the records of a session that ended long ago are gone. */
  countDropped(count: number): void {
    this.unowned = { ...this.unowned, droppedRecords: this.unowned.droppedRecords + count };
  }

  clear(): void {
    this.unowned = NO_RECORDS;
  }

  async query(query: AuditQuery, sessions: readonly Session[]): Promise<AuditPage> {
    const titles = new Map(sessions.map(({ state }) => [state.id, state.title]));
    const context = { titles, searchText: this.options.searchText };
    if (query.day) return this.files.query([query.day], query, context);
    const page = new PageBuilder(query, context);
    const records = [this.unowned, ...sessions.map(({ state }) => state)].flatMap((it) => it.records);
    const serialOf = (record: AuditRecord): number => this.serials.get(record) ?? 0;
    records.sort((a, b) =>
      a.timestamp === b.timestamp ? serialOf(a) - serialOf(b) : a.timestamp < b.timestamp ? -1 : 1,
    );
    const dropped = sessions
      .filter(({ state }) => !query.sessionId || state.id === query.sessionId)
      .reduce((sum, { state }) => sum + state.droppedRecords, query.sessionId ? 0 : this.unowned.droppedRecords);
    for (const [index, record] of records.entries()) {
      if (query.text && index > 0 && index % RECORDS_AT_A_TIME === 0) await setImmediate();
      page.add(record);
    }
    return { ...page.build(), dropped };
  }

  /** Where the managed policy requires the files, a call that cannot be recorded must not run. */
  private throwIfRequired(workspace: string, { config }: Retention): void {
    const { policies, environment } = this.options;
    const { floor } = policies.resolve({ workspace, environment, config });
    if (!floor?.policy.audit.keepAfterUnload) return;
    throw new Error(`${floor.file} requires an audit record, and none can be written to ${this.files.folder}`);
  }

  private keep(record: AuditRecord, day: string, { retentionDays, config }: Retention): void {
    if (day !== this.prunedDay) {
      this.prunedDay = day;
      const { policies, environment } = this.options;
      const daysIn = (workspace: string): number => {
        const { policy, withUntrusted = policy, blocker } = policies.resolve({ workspace, environment, config });
        return blocker ? Infinity : Math.max(policy.audit.retentionDays, withUntrusted.audit.retentionDays);
      };
      this.monitor.attempt('audit', () => this.files.prune(day, daysIn(environment.guardHome), daysIn));
    }
    this.files.keepFor(day, retentionDays);
    this.files.append(record, day);
  }
}

import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Localized } from '../../common/localized';
import type { Policy } from '../../policy/policy';
import { MINUTE } from '../clock';
import type { Monitor } from '../monitor';
import type { GuardOptions } from '../options';
import { redactAndTruncate } from '../../secrets/redact';
import { countCall, EMPTY_TALLY, mergeTallies, type Tally, Timeline } from './counters';
import { AuditFiles, dayOf } from './files';
import { PageBuilder } from './query';
import type { AuditPage, AuditQuery, AuditRecord } from './record';

const DAY = 24 * 60 * MINUTE;
const LONGEST_REASON = 600;
/** A search gives way to waiting calls after this many records. */
const RECORDS_AT_A_TIME = 500;

/** A record before it has its id and time. Its arguments are redacted already. */
export type Entry = Omit<AuditRecord, 'id' | 'timestamp'>;

/** Whose record it is, and how it is kept. */
export interface Shelf {
  /** A session's key, or empty for the window's own records. */
  key: string;
  audit: Pick<Policy['audit'], 'keepAfterUnload' | 'maxRecordsPerSession'>;
  /** The plugin's `config`. */
  config?: unknown;
}

/** The records of all sessions: the newest in memory, and on disk those that are to be kept. */
export class AuditLog {
  tally = EMPTY_TALLY;
  timeline = new Timeline();
  revision = 0;
  /** Oldest first. */
  private readonly records = new Set<AuditRecord>();
  private readonly shelves = new Map<string, AuditRecord[]>();
  private readonly files: AuditFiles;
  private prunedDay = '';

  constructor(
    private readonly options: GuardOptions,
    private readonly monitor: Monitor,
  ) {
    this.files = new AuditFiles(options.environment.guardHome);
  }

  add(entry: Entry, shelf: Shelf): AuditRecord {
    const now = this.options.clock.now();
    const record = { id: randomUUID(), timestamp: new Date(now).toISOString(), ...entry };
    this.shelve(record, shelf);
    if (record.kind === 'call') {
      this.tally = { ...this.tally, ...countCall(this.tally, record, now) };
      this.timeline.count(record, now);
    }
    if (shelf.audit.keepAfterUnload) this.monitor.attempt('audit', () => this.keep(record, now, shelf));
    this.changed();
    if (record.blocked && record.kind === 'call') this.monitor.blocks.emit(record);
    return record;
  }

  addSetting(what: Localized, about: Pick<Entry, 'sessionId' | 'workspace'>, shelf: Shelf): void {
    const reason = redactAndTruncate(what[this.options.language], LONGEST_REASON);
    const outcome = { decision: 'allow', matchedRule: null, reason, blocked: false } as const;
    this.add({ kind: 'setting', ...about, turnIndex: 0, toolName: 'tool-guard', args: {}, ...outcome }, shelf);
  }

  /** Counts what a session did under another Guard. */
  adopt(tally: Tally): void {
    this.tally = mergeTallies(this.tally, tally, this.options.clock.now());
    this.changed();
  }

  drop(key: string): void {
    for (const record of this.shelves.get(key) ?? []) this.records.delete(record);
    this.shelves.delete(key);
    this.changed();
  }

  /** Files stay. */
  clear(): void {
    this.records.clear();
    this.shelves.clear();
    this.tally = EMPTY_TALLY;
    this.timeline = new Timeline();
    this.changed();
  }

  async query(query: AuditQuery): Promise<AuditPage> {
    if (query.day) return this.files.query([query.day], query);
    const page = new PageBuilder(query);
    for (const [index, record] of [...this.records].entries()) {
      if (query.text && index > 0 && index % RECORDS_AT_A_TIME === 0) await setImmediate();
      page.add(record);
    }
    return page.build();
  }

  /** The days that have files, such as `2026-01-31`, newest first. */
  async keptDays(): Promise<string[]> {
    return this.files.days();
  }

  private changed(): void {
    this.revision++;
    this.monitor.changes.emit();
  }

  private shelve(record: AuditRecord, { key, audit }: Shelf): void {
    const shelf = this.shelves.get(key) ?? [];
    this.shelves.set(key, shelf);
    shelf.push(record);
    this.records.add(record);
    for (const old of shelf.splice(0, shelf.length - audit.maxRecordsPerSession)) this.records.delete(old);
  }

  private keep(record: AuditRecord, now: number, { config }: Shelf): void {
    const day = dayOf(now);
    if (day !== this.prunedDay) {
      this.prunedDay = day;
      // The files are shared by all projects, so no project's policy decides how long they stay.
      const { policies, environment } = this.options;
      const { policy, blocker } = policies.resolve({ workspace: environment.guardHome, environment, config });
      if (!blocker)
        this.monitor.attempt('audit', () => this.files.prune(dayOf(now - policy.audit.retentionDays * DAY)));
    }
    this.files.append(record, day);
  }
}

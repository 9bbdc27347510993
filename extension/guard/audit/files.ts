import fs from 'node:fs';
import path from 'node:path';
import { PageBuilder, type QueryContext } from './query';
import type { AuditPage, AuditQuery, AuditRecord } from './record';
import { auditRecordSchema } from './record-schema';

const FORMAT_VERSION = 1;
const PART_BYTES = 10 * 2 ** 20;
const FILE_NAME = /^(\d{4}-\d\d-\d\d)\.(\d+)\.jsonl$/;
/** An empty file that says for how many days a day's records must stay. */
const RETENTION_NAME = /^(\d{4}-\d\d-\d\d)\.keep-(\d+)$/;
const DAY_MS = 86_400_000;
const NEWLINE = 0x0a;

/** The local day, as `2026-01-31`. */
export function dayOf(time: number): string {
  const date = new Date(time);
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate())).toISOString().slice(0, 10);
}

/**
 * The kept records: one series of files a day, shared by all processes. A file is only ever appended to, and never
 * renamed, so a collector can follow `*.jsonl`.
 */
export class AuditFiles {
  readonly folder: string;
  private current = { day: '', part: 0 };

  constructor(
    guardHome: string,
    private readonly partBytes = PART_BYTES,
  ) {
    this.folder = path.join(guardHome, 'audit');
  }

  /** Synchronous, so that a call which kills the process is on record. */
  append(record: AuditRecord, day: string): void {
    if (this.current.day !== day) this.current = { day, part: 1 };
    const line = `${JSON.stringify({ version: FORMAT_VERSION, ...record })}\n`;
    this.makeFolder();
    while (!this.appendIfRoom(`${day}.${String(this.current.part).padStart(3, '0')}.jsonl`, line)) this.current.part++;
  }

  /** Notes the retention under which a record of this day is written. The longest of them holds for the day. */
  keepFor(day: string, days: number): void {
    const file = path.join(this.folder, `${day}.keep-${days}`);
    if (fs.existsSync(file)) return;
    this.makeFolder();
    fs.writeFileSync(file, '', { mode: 0o600 });
  }

  /**
   * Deletes the days that are older than both `leastDays` and the retention that they were written under. Release 0.1
   * did not note that, so for its days `daysIn` gives the retention of each workspace that their records name.
   */
  prune(today: string, leastDays: number, daysIn: (workspace: string) => number): void {
    const notes = this.list(RETENTION_NAME);
    const files = this.list();
    for (const day of new Set([...files, ...notes].map((it) => it.day))) {
      const age = (Date.parse(today) - Date.parse(day)) / DAY_MS;
      if (!(age > leastDays)) continue;
      const [ownFiles = [], ownNotes = []] = [files, notes].map((all) => all.filter((it) => it.day === day));
      const retentions =
        ownNotes.length > 0 ? ownNotes.map((it) => it.number) : this.workspacesIn(ownFiles).map(daysIn);
      const longest = Math.max(0, ...retentions);
      if (age > longest) {
        for (const { name } of [...ownFiles, ...ownNotes]) fs.rmSync(path.join(this.folder, name), { force: true });
      } else if (Number.isFinite(longest)) this.keepFor(day, longest);
    }
  }

  /** Newest first. */
  days(): string[] {
    return [...new Set(this.list().map(({ day }) => day))].reverse();
  }

  /** `onUnreadable` is told of each line that is not a record, such as one torn by a crash. */
  async query(
    days: readonly string[],
    query: AuditQuery,
    { onUnreadable, ...context }: QueryContext & { onUnreadable?(place: string): void } = {},
  ): Promise<AuditPage> {
    const page = new PageBuilder(query, context);
    for (const { name } of this.list().filter(({ day }) => days.includes(day))) {
      const file = await fs.promises.open(path.join(this.folder, name));
      let number = 0;
      for await (const line of file.readLines()) {
        number++;
        const record = parseLine(line);
        if (record) page.add(record);
        else if (line.trim() !== '') onUnreadable?.(`${name}:${number}`);
      }
    }
    return page.build();
  }

  private makeFolder(): void {
    if (!fs.existsSync(this.folder)) fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  private workspacesIn(files: readonly { name: string }[]): string[] {
    const lines = files.flatMap(({ name }) => fs.readFileSync(path.join(this.folder, name), 'utf8').split('\n'));
    return [...new Set(lines.flatMap((line) => parseLine(line)?.workspace || []))];
  }

  private appendIfRoom(name: string, line: string): boolean {
    const file = fs.openSync(path.join(this.folder, name), 'a+', 0o600);
    try {
      const { size } = fs.fstatSync(file);
      if (size >= this.partBytes) return false;
      const last = Buffer.of(NEWLINE);
      if (size > 0) fs.readSync(file, last, 0, 1, size - 1);
      // One write in append mode is not mixed with another process's. A torn line is closed, so it spoils only itself.
      fs.appendFileSync(file, last[0] === NEWLINE ? line : `\n${line}`);
      return true;
    } finally {
      fs.closeSync(file);
    }
  }

  /** Oldest first. */
  private list(pattern = FILE_NAME): { name: string; day: string; number: number }[] {
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    return names
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .flatMap((name) => {
        const [, day, number] = pattern.exec(name) ?? [];
        return day ? [{ name, day, number: Number(number) }] : [];
      });
  }
}

function parseLine(line: string): AuditRecord | undefined {
  try {
    // `trim` also drops a byte order mark.
    return auditRecordSchema.parse(JSON.parse(line.trim()));
  } catch {
    return undefined;
  }
}

import fs from 'node:fs';
import path from 'node:path';
import { PageBuilder } from './query';
import type { AuditPage, AuditQuery, AuditRecord } from './record';
import { auditRecordSchema } from './record-schema';

const FORMAT_VERSION = 1;
const PART_BYTES = 10 * 2 ** 20;
const FILE_NAME = /^(\d{4}-\d\d-\d\d)\.(\d+)\.jsonl$/;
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
    if (!fs.existsSync(this.folder)) fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    while (!this.appendIfRoom(`${day}.${String(this.current.part).padStart(3, '0')}.jsonl`, line)) this.current.part++;
  }

  /** Deletes the files of days before `oldestDay`. */
  prune(oldestDay: string): void {
    for (const { name, day } of this.list()) {
      if (day < oldestDay) fs.rmSync(path.join(this.folder, name), { force: true });
    }
  }

  /** Newest first. */
  days(): string[] {
    return [...new Set(this.list().map(({ day }) => day))].reverse();
  }

  /** `onUnreadable` is told of each line that is not a record, such as one torn by a crash. */
  async query(days: readonly string[], query: AuditQuery, onUnreadable?: (place: string) => void): Promise<AuditPage> {
    const page = new PageBuilder(query);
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
  private list(): { name: string; day: string }[] {
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    return names
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .flatMap((name) => {
        const day = FILE_NAME.exec(name)?.[1];
        return day ? [{ name, day }] : [];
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

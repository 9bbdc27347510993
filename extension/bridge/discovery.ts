import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod/mini';

const WINDOW_RECORD = z.object({
  protocol: z.number(),
  /** The extension's. */
  version: z.string(),
  pid: z.int().check(z.positive()),
  port: z.int().check(z.gte(1), z.lte(65_535)),
  secret: z.string(),
  /** Real, portable paths. */
  folders: z.array(z.string()),
  /** Epoch milliseconds. */
  focusedAt: z.number(),
});

/** What a window publishes so that plugins can find it. */
export type WindowRecord = z.infer<typeof WINDOW_RECORD>;

export function windowsFolder(guardHome: string): string {
  return path.join(guardHome, 'windows');
}

function fileOf(guardHome: string, { pid, port }: WindowRecord): string {
  return path.join(windowsFolder(guardHome), `${pid}-${port}.json`);
}

export function publishWindow(guardHome: string, record: WindowRecord): void {
  fs.mkdirSync(windowsFolder(guardHome), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(fileOf(guardHome, record), JSON.stringify(record), { mode: 0o600, fsync: false });
}

export function withdrawWindow(guardHome: string, record: WindowRecord): void {
  try {
    fs.rmSync(fileOf(guardHome, record));
  } catch {
    // A file that stays behind is harmless: nobody can prove its secret any more.
  }
}

/** The windows whose process exists. The files of the others are removed. */
export function listWindows(guardHome: string): WindowRecord[] {
  const records = recordFiles(windowsFolder(guardHome)).flatMap((file) => readRecord(file) ?? []);
  return records.filter((record) => {
    const running = isRunning(record.pid);
    if (!running) withdrawWindow(guardHome, record);
    return running;
  });
}

function recordFiles(folder: string): string[] {
  try {
    return fs.readdirSync(folder).flatMap((name) => (name.endsWith('.json') ? path.join(folder, name) : []));
  } catch {
    return [];
  }
}

function readRecord(file: string): WindowRecord | undefined {
  try {
    return isPrivateFile(fs.lstatSync(file))
      ? WINDOW_RECORD.parse(JSON.parse(fs.readFileSync(file, 'utf8')))
      : undefined;
  } catch {
    return undefined;
  }
}

/** Whoever can read or write a window's file can pose as that window. Windows has no such bits, but a private home. */
function isPrivateFile(stats: fs.Stats): boolean {
  return stats.isFile() && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

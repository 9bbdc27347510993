import fs from 'node:fs';
import path from 'node:path';
import { isWithin, type Platform } from '../common/paths';
import { isRunning } from '../common/processes';
import { PROTOCOL_VERSION } from './protocol';

/** What a window publishes so that agents can find it. */
export interface WindowRecord {
  protocol: number;
  /** The extension's. */
  version: string;
  pid: number;
  port: number;
  /** What a client shows to the window. */
  secret: string;
  /** What the window shows in return. A window of another protocol may have none. */
  proof?: string;
  /** Real, portable paths. */
  folders: string[];
  /** Epoch milliseconds. */
  focusedAt: number;
  /** Not in the file: its path, which whoever reads it adds. */
  file?: string;
  /** When the file last changed. A window touches it every second while its Guard is too busy to answer. */
  touchedAt?(): number | undefined;
}

export function windowsFolder(guardHome: string): string {
  return path.join(guardHome, 'windows');
}

export function windowFile(guardHome: string, { pid, port }: WindowRecord): string {
  return path.join(windowsFolder(guardHome), `${pid}-${port}.json`);
}

export function withdrawWindow(guardHome: string, record: WindowRecord): void {
  try {
    fs.rmSync(windowFile(guardHome, record));
  } catch {
    // A file that stays behind is harmless: nobody can show its proof any more.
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

/** The windows that speak this protocol. First is the one that holds the workspace most closely, else the last focused. */
export function rankWindows(records: readonly WindowRecord[], workspace: string, platform: Platform): WindowRecord[] {
  const closeness = ({ folders }: WindowRecord): number =>
    Math.max(0, ...folders.map((folder) => (isWithin(workspace, folder, platform) ? folder.length : 0)));
  return records
    .filter(({ protocol }) => protocol === PROTOCOL_VERSION)
    .sort((a, b) => closeness(b) - closeness(a) || b.focusedAt - a.focusedAt);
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
    if (!isPrivateFile(fs.lstatSync(file))) return undefined;
    const record = JSON.parse(fs.readFileSync(file, 'utf8')) as WindowRecord;
    const { protocol, version, pid, port, secret, folders, focusedAt } = record;
    const isWellFormed =
      [protocol, pid, port, focusedAt].every((it) => Number.isInteger(it) && it > 0) &&
      port < 2 ** 16 &&
      Array.isArray(folders) &&
      [version, secret, ...folders].every((it) => typeof it === 'string');
    return isWellFormed ? { ...record, file, touchedAt } : undefined;
  } catch {
    return undefined;
  }
}

function touchedAt(this: { file: string }): number | undefined {
  return modifiedAt(this.file);
}

export function modifiedAt(path: string): number | undefined {
  try {
    return fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  } catch {
    return undefined;
  }
}

/** Whoever can read or write a window's file can pose as that window. Windows has no such bits, but a private home. */
function isPrivateFile(stats: fs.Stats): boolean {
  return stats.isFile() && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0));
}

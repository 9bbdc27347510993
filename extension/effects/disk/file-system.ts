import fs from 'node:fs';
import { baseName, fromWindows } from '../../common/paths';
import type { ReplayedRecords } from '../core/git-change';

export type EntryType = 'file' | 'directory' | 'symlink' | 'device';

export interface Metadata {
  type: EntryType;
  size: number;
  inode: number;
  modifiedAt: number;
  createdAt: number;
  /** When the contents or the metadata last changed. Unlike `modifiedAt`, no program can set it. */
  changedAt?: number;
  /** The disk answered with an error, so anything may be there. The other fields mean nothing. */
  isUnseen?: boolean;
}

/** All that the guard sees of a disk. Paths are portable. */
export interface FileSystem {
  /** Undefined only if nothing is there. */
  lstat(path: string): Metadata | undefined;
  /** Costs less than `lstat`. */
  isFolder(path: string): boolean;
  readlink(path: string): string | undefined;
  realpath(path: string): string | undefined;
  /** At most `limit` entries; undefined if the folder cannot be listed. */
  readdir(path: string, limit: number): { name: string; type: EntryType }[] | undefined;
  /**
   * Only for scripts that are about to run and for git's records. Undefined if it is no regular file, cannot be read,
   * or has more than `limit` bytes.
   */
  read(path: string, limit: number): Buffer | undefined;
  /** Only in a replay: what its git commands would have changed in the repository at `root`. */
  replayedRecords?(root: string): ReplayedRecords | undefined;
}

function typeOf(entry: fs.Stats | fs.Dirent): EntryType {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  return entry.isSymbolicLink() ? 'symlink' : 'device';
}

const UNSEEN: Metadata = { type: 'file', size: 0, inode: 0, modifiedAt: 0, createdAt: 0, isUnseen: true };
const MAX_NAME_BYTES = 255;
const SMALL_FOLDER_BYTES = 2 ** 16;

/** Reading a folder whole is much faster than opening it, but cannot stop at the limit in a huge one. */
function firstEntries(path: string, limit: number): fs.Dirent[] {
  if (fs.statSync(path).size <= SMALL_FOLDER_BYTES)
    return fs.readdirSync(path, { withFileTypes: true }).slice(0, limit);
  const folder = fs.opendirSync(path, { bufferSize: 128 });
  try {
    const entries = [];
    for (let entry; entries.length < limit && (entry = folder.readSync());) entries.push(entry);
    return entries;
  } finally {
    folder.closeSync();
  }
}

function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Words that are only tried as names, such as a commit message, are often ones that no file can have. */
function provesAbsence(error: unknown, path: string): boolean {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENAMETOOLONG') return Buffer.byteLength(baseName(path)) > MAX_NAME_BYTES;
  return code === 'ENOENT' || code === 'ENOTDIR' || path.includes('\0');
}

const portable = process.platform === 'win32' ? fromWindows : (path: string): string => path;

export const nodeFileSystem: FileSystem = {
  lstat(path) {
    try {
      const stats = fs.lstatSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const { size, ino: inode, mtimeMs: modifiedAt, birthtimeMs: createdAt, ctimeMs: changedAt } = stats;
      return { type: typeOf(stats), size, inode, modifiedAt, createdAt, changedAt };
    } catch (error) {
      return provesAbsence(error, path) ? undefined : UNSEEN;
    }
  },
  isFolder: (path) => fs.existsSync(`${path}/`),
  readlink: (path) => attempt(() => portable(fs.readlinkSync(path))),
  realpath: (path) => attempt(() => portable(fs.realpathSync.native(path))),
  readdir(path, limit) {
    try {
      return firstEntries(path, limit).map((entry) => ({ name: entry.name, type: typeOf(entry) }));
    } catch (error) {
      return provesAbsence(error, path) ? [] : undefined;
    }
  },
  read: (path, limit) =>
    attempt(() => {
      // The name may have become a link to a secret, or a pipe that never ends, since it was looked at.
      const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
      const file = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
      try {
        const stats = fs.fstatSync(file);
        return stats.isFile() && stats.size <= limit ? fs.readFileSync(file) : undefined;
      } finally {
        fs.closeSync(file);
      }
    }),
};

import fs from 'node:fs';
import { fromWindows } from '../../common/paths';

export type EntryType = 'file' | 'directory' | 'symlink' | 'device';

export interface Metadata {
  type: EntryType;
  size: number;
  inode: number;
  modifiedAt: number;
  createdAt: number;
}

/** All that the guard sees of a disk: metadata, never contents. Paths are portable. What cannot be seen is undefined. */
export interface FileSystem {
  lstat(path: string): Metadata | undefined;
  readlink(path: string): string | undefined;
  realpath(path: string): string | undefined;
  /** At most `limit` entries. */
  readdir(path: string, limit: number): { name: string; type: EntryType }[] | undefined;
}

function typeOf(entry: fs.Stats | fs.Dirent): EntryType {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  return entry.isSymbolicLink() ? 'symlink' : 'device';
}

// A name that the guard may not or cannot look at (EACCES, ENAMETOOLONG) is as closed to the agent, which is the same user.
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const portable = process.platform === 'win32' ? fromWindows : (path: string): string => path;

export const nodeFileSystem: FileSystem = {
  lstat(path) {
    const stats = attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }));
    if (!stats) return undefined;
    const { size, ino: inode, mtimeMs: modifiedAt, birthtimeMs: createdAt } = stats;
    return { type: typeOf(stats), size, inode, modifiedAt, createdAt };
  },
  readlink: (path) => attempt(() => portable(fs.readlinkSync(path))),
  realpath: (path) => attempt(() => portable(fs.realpathSync.native(path))),
  readdir: (path, limit) =>
    attempt(() => {
      const folder = fs.opendirSync(path, { bufferSize: 128 });
      try {
        const entries = [];
        for (let entry; entries.length < limit && (entry = folder.readSync());) {
          entries.push({ name: entry.name, type: typeOf(entry) });
        }
        return entries;
      } finally {
        folder.closeSync();
      }
    }),
};

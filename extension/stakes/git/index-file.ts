// Git's index, as gitformat-index(5) describes it. Git's own commands for comparing it with the disk open the user's
// files and run filters, so the guard reads it by itself.
import type { Metadata } from '../../effects/disk/file-system';
import { cachedTrees, EXTENDED_FLAG, type IndexLayout, layoutOf, STAT_BYTES } from './index-layout';
import { folderOf } from './pathspecs';

export interface IndexEntry {
  /** Relative to the repository's top folder. In a sparse index, a folder that is left out ends in a slash. */
  name: string;
  /** The id of the staged content. */
  object: string;
  /** 0, or in a conflict 1 for the common ancestor, 2 for ours and 3 for theirs. */
  stage: number;
  isSubmodule: boolean;
  /** Whether a file with this metadata is sure to hold the staged content. `isJustWritten`: nobody came after git. */
  describes(file: Metadata, isJustWritten?: boolean): boolean;
  /** Whether git, however it is set up, would take a file with this metadata for changed. */
  isPlainlyChanged(file: Metadata): boolean;
}

const ASSUME_UNCHANGED_FLAG = 0x8000;
const STAGE_BITS = 0x3000;
/** Among the extended flags. */
const INTENT_TO_ADD_FLAG = 0x2000;
const SUBMODULE_MODE = 0o160000;
/** Node gives times as floating-point milliseconds, which are good to less than a microsecond. */
const ROUNDING_MS = 0.001;

export type Index = Omit<Pick<IndexFile, keyof IndexFile>, 'isSparse' | 'canBeStashed' | 'treeOf'>;

export class IndexFile {
  private readonly data: Buffer;
  private readonly names: Buffer;
  private readonly offsets: Uint32Array;
  private readonly count: number;
  /** A file is looked up for the disk, and right away again for the commit. */
  private latest: { name: string; entries: IndexEntry[] } | undefined;
  private trees: Map<string, string> | undefined;

  constructor(
    private readonly layout: IndexLayout,
    private readonly hashBytes: number,
    private readonly writtenAt: number,
  ) {
    ({ data: this.data, names: this.names, offsets: this.offsets } = layout);
    this.count = this.offsets.length / 3;
  }

  static empty(): IndexFile {
    return new IndexFile(layoutOf(Buffer.from('DIRC\0\0\0\x02\0\0\0\0', 'latin1'), 0), 0, 0);
  }

  has(name: string): boolean {
    const key = Buffer.from(name);
    const position = this.firstFrom(key);
    return position < this.count && this.compare(position, key) === 0;
  }

  /** One entry for a tracked file, and up to three for a conflict. */
  entriesOf(name: string): readonly IndexEntry[] {
    if (this.latest?.name === name) return this.latest.entries;
    const key = Buffer.from(name);
    const entries = [];
    for (let at = this.firstFrom(key); at < this.count && this.compare(at, key) === 0; at++)
      entries.push(this.entryAt(at));
    this.latest = { name, entries };
    return entries;
  }

  hasEntriesUnder(folder: string): boolean {
    return this.countUnder(folder) > 0;
  }

  countUnder(folder: string): number {
    const [first, end] = this.rangeUnder(folder);
    return end - first;
  }

  /** The top folder's name is empty. Given a folder, `skipped` may name one at or above it that is to be left out. */
  *entriesUnder(folder: string, skipped?: (folder: string) => string | undefined): Generator<IndexEntry> {
    const [first, end] = this.rangeUnder(folder);
    for (let position = first; position < end;) {
      const entry = this.entryAt(position++);
      const other = skipped?.(folderOf(entry.name));
      if (other === undefined) yield entry;
      else position = Math.max(position, this.rangeUnder(other)[1]);
    }
  }

  /** `git stash` fails on a conflict, and on a file that is only announced with `git add -N`. */
  get canBeStashed(): boolean {
    for (let position = 0; position < this.count; position++) {
      const start = this.offsets[3 * position] ?? 0;
      const flags = this.flagsAt(start);
      if (flags & STAGE_BITS || (flags & EXTENDED_FLAG && this.flagsAt(start + 2) & INTENT_TO_ADD_FLAG)) return false;
    }
    return true;
  }

  /** Whether whole folders may stand as one entry. */
  get isSparse(): boolean {
    return this.layout.extensions.has('sdir');
  }

  /** The id that a commit of the index would give the folder, if git has recorded it. */
  treeOf(folder: string): string | undefined {
    this.trees ??= cachedTrees(this.layout, this.hashBytes);
    return this.trees.get(folder) ?? this.entriesOf(`${folder}/`)[0]?.object;
  }

  /** The entries whose files git has been told not to look at. */
  *assumedUnchanged(): Generator<IndexEntry> {
    for (let position = 0; position < this.count; position++) {
      if (this.flagsAt(this.offsets[3 * position] ?? 0) & ASSUME_UNCHANGED_FLAG) yield this.entryAt(position);
    }
  }

  private rangeUnder(folder: string): [first: number, end: number] {
    if (folder === '') return [0, this.count];
    // "0" is the character after "/".
    return [this.firstFrom(Buffer.from(`${folder}/`)), this.firstFrom(Buffer.from(`${folder}0`))];
  }

  private firstFrom(key: Buffer): number {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.compare(middle, key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private compare(position: number, key: Buffer): number {
    // For names this short, a loop is several times as fast as Buffer's own comparison.
    const { names, offsets } = this;
    const start = offsets[3 * position + 1] ?? 0;
    const length = (offsets[3 * position + 2] ?? 0) - start;
    for (let at = 0; at < length && at < key.length; at++) {
      const difference = (names[start + at] ?? 0) - (key[at] ?? 0);
      if (difference !== 0) return difference;
    }
    return length - key.length;
  }

  private entryAt(position: number): IndexEntry {
    const { data, offsets, hashBytes } = this;
    const start = offsets[3 * position] ?? 0;
    const stage = (this.flagsAt(start) & STAGE_BITS) >> 12;
    return {
      name: this.names.toString('utf8', offsets[3 * position + 1], offsets[3 * position + 2]),
      object: data.toString('hex', start + STAT_BYTES, start + STAT_BYTES + hashBytes),
      stage,
      isSubmodule: data.readUInt32BE(start + 24) === SUBMODULE_MODE,
      describes: (file, isJustWritten) =>
        stage === 0 && this.describes(start, file) && (isJustWritten || !this.isRacy(start, file)),
      isPlainlyChanged: ({ size, modifiedAt }) =>
        (this.flagsAt(start) & (ASSUME_UNCHANGED_FLAG | EXTENDED_FLAG)) === 0 &&
        (data.readUInt32BE(start + 36) !== size % 2 ** 32 ||
          data.readUInt32BE(start + 8) !== Math.floor(modifiedAt / 1000)),
    };
  }

  private describes(start: number, { size, modifiedAt, changedAt, createdAt }: Metadata): boolean {
    const { data } = this;
    const isTimeAt = (at: number, time: number): boolean => {
      const [seconds, nanoseconds] = [data.readUInt32BE(at), data.readUInt32BE(at + 4)];
      if (nanoseconds === 0) return seconds === Math.floor(time / 1000);
      return Math.abs(seconds * 1000 + nanoseconds / 1e6 - time) < ROUNDING_MS;
    };
    return (
      data.readUInt32BE(start + 36) === size % 2 ** 32 &&
      isTimeAt(start + 8, modifiedAt) &&
      // Git for Windows keeps the time of creation here.
      isTimeAt(start, process.platform === 'win32' ? createdAt : (changedAt ?? NaN))
    );
  }

  /** A file that was written in the same tick of the clock as the index may have changed again within that tick. */
  private isRacy(start: number, { modifiedAt }: Metadata): boolean {
    const hasNanoseconds = this.data.readUInt32BE(start + 12) !== 0;
    return modifiedAt + (hasNanoseconds ? ROUNDING_MS : 1000 - (modifiedAt % 1000)) > this.writtenAt;
  }

  private flagsAt(start: number): number {
    return this.data.readUInt16BE(start + STAT_BYTES + this.hashBytes);
  }
}

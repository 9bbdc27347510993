// Git's index, as gitformat-index(5) describes it. Git's own commands for comparing it with the disk open the user's
// files and run filters, so the guard reads it by itself.
import type { Metadata } from '../../effects/disk/file-system';

export interface IndexEntry {
  /** Relative to the repository's top folder. */
  name: string;
  /** The id of the staged content. */
  object: string;
  /** 0, or in a conflict 1 for the common ancestor, 2 for ours and 3 for theirs. */
  stage: number;
  isSubmodule: boolean;
  /** Whether a file with this metadata is sure to hold the staged content. `isJustWritten`: nobody came after git. */
  describes(file: Metadata, isJustWritten?: boolean): boolean;
}

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const ASSUME_UNCHANGED_FLAG = 0x8000;
const EXTENDED_FLAG = 0x4000;
const LONG_NAME = 0xfff;
const SUBMODULE_MODE = 0o160000;
/** Node gives times as floating-point milliseconds, which are good to less than a microsecond. */
const ROUNDING_MS = 0.001;

export type Index = Pick<IndexFile, keyof IndexFile>;

export class IndexFile {
  /** For each entry: where it starts in `data`, and where its name starts and ends in `names`. */
  private readonly offsets: Uint32Array;
  private readonly count: number;
  private names: Buffer;

  /** Throws if the file is damaged, of a later version, or split so that it lists only some of the entries. */
  constructor(
    private readonly data: Buffer,
    private readonly hashBytes: number,
    private readonly writtenAt: number,
  ) {
    const version = data.readUInt32BE(4);
    this.count = data.readUInt32BE(8);
    if (data.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4 || this.count > data.length / STAT_BYTES)
      throw new Error('The index has an unknown format.');
    this.offsets = new Uint32Array(3 * this.count);
    this.names = data;
    let at = version === 4 ? this.locateCompressedEntries() : this.locateEntries();
    for (; at < data.length - hashBytes; at += 8 + data.readUInt32BE(at + 4)) {
      if (data.toString('latin1', at, at + 4) === 'link') throw new Error('The index is split.');
    }
    if (at !== data.length - hashBytes) throw new Error('The index is damaged.');
  }

  static empty(): IndexFile {
    return new IndexFile(Buffer.from('DIRC\0\0\0\x02\0\0\0\0', 'latin1'), 0, 0);
  }

  has(name: string): boolean {
    const key = Buffer.from(name);
    const position = this.firstFrom(key);
    return position < this.count && this.compare(position, key) === 0;
  }

  /** One entry for a tracked file, and up to three for a conflict. */
  entriesOf(name: string): IndexEntry[] {
    const key = Buffer.from(name);
    const entries = [];
    for (let at = this.firstFrom(key); at < this.count && this.compare(at, key) === 0; at++)
      entries.push(this.entryAt(at));
    return entries;
  }

  hasEntriesUnder(folder: string): boolean {
    return this.countUnder(folder) > 0;
  }

  countUnder(folder: string): number {
    const [first, end] = this.rangeUnder(folder);
    return end - first;
  }

  /** The top folder's name is empty. */
  *entriesUnder(folder: string): Generator<IndexEntry> {
    const [first, end] = this.rangeUnder(folder);
    for (let position = first; position < end; position++) yield this.entryAt(position);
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
    const stage = (this.flagsAt(start) >> 12) & 3;
    return {
      name: this.names.toString('utf8', offsets[3 * position + 1], offsets[3 * position + 2]),
      object: data.toString('hex', start + STAT_BYTES, start + STAT_BYTES + hashBytes),
      stage,
      isSubmodule: data.readUInt32BE(start + 24) === SUBMODULE_MODE,
      describes: (file, isJustWritten) =>
        stage === 0 && this.describes(start, file) && (isJustWritten || !this.isRacy(start, file)),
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

  private afterFlags(start: number, flags: number): number {
    return start + STAT_BYTES + this.hashBytes + (flags & EXTENDED_FLAG ? 4 : 2);
  }

  private endOfName(from: number): number {
    const end = this.data.indexOf(0, from);
    if (end < 0) throw new Error('The index is damaged.');
    return end;
  }

  /** Returns where the extensions start. */
  private locateEntries(): number {
    const { offsets } = this;
    let start = HEADER_BYTES;
    for (let slot = 0; slot < offsets.length; slot += 3) {
      const flags = this.flagsAt(start);
      const name = this.afterFlags(start, flags);
      const end = (flags & LONG_NAME) < LONG_NAME ? name + (flags & LONG_NAME) : this.endOfName(name);
      offsets[slot] = start;
      offsets[slot + 1] = name;
      offsets[slot + 2] = end;
      start += (end - start + 8) & ~7;
    }
    return start;
  }

  /** Version 4 spells each name as a number of bytes to drop from the name before it, and the bytes to add. */
  private locateCompressedEntries(): number {
    const { data, offsets } = this;
    let names = Buffer.allocUnsafe(data.length);
    let [start, previous, used] = [HEADER_BYTES, 0, 0];
    for (let slot = 0; slot < offsets.length; slot += 3) {
      let at = this.afterFlags(start, this.flagsAt(start));
      let dropped = data.readUInt8(at) & 0x7f;
      while (data.readUInt8(at++) & 0x80) dropped = ((dropped + 1) << 7) | (data.readUInt8(at) & 0x7f);
      const end = this.endOfName(at);
      const kept = used - previous - dropped;
      if (kept < 0) throw new Error('The index is damaged.');
      if (used + kept + end - at > names.length) names = Buffer.concat([names], 2 * names.length + kept + end - at);
      names.copyWithin(used, previous, previous + kept);
      previous = used;
      for (used += kept; at < end; at++) names[used++] = data[at] ?? 0;
      offsets[slot] = start;
      offsets[slot + 1] = previous;
      offsets[slot + 2] = used;
      start = end + 1;
    }
    this.names = names;
    return start;
  }
}

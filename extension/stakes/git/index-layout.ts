// Where the entries and extensions lie in the bytes of git's index, as gitformat-index(5) describes them.

export interface IndexLayout {
  data: Buffer;
  names: Buffer;
  /** For each entry: where it starts in `data`, and where its name starts and ends in `names`. */
  offsets: Uint32Array;
  /** By signature. */
  extensions: Map<string, Buffer>;
}

export const STAT_BYTES = 40;
const HEADER_BYTES = 12;
export const EXTENDED_FLAG = 0x4000;
const LONG_NAME = 0xfff;
const DAMAGED = 'The index is damaged.';

/** `readShared` gives the file that holds the other entries of a split index. Throws if anything cannot be read. */
export function layoutOf(
  data: Buffer,
  hashBytes: number,
  readShared?: (id: string) => Buffer | undefined,
): IndexLayout {
  const [version, count] = [data.readUInt32BE(4), data.readUInt32BE(8)];
  if (data.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4 || count > data.length / STAT_BYTES)
    throw new Error('The index has an unknown format.');
  const layout = { data, names: data, offsets: new Uint32Array(3 * count), extensions: new Map<string, Buffer>() };
  let at = (version === 4 ? locateCompressedEntries : locateEntries)(layout, STAT_BYTES + hashBytes);
  while (at < data.length - hashBytes) {
    const end = at + 8 + data.readUInt32BE(at + 4);
    layout.extensions.set(data.toString('latin1', at, at + 4), data.subarray(at + 8, end));
    at = end;
  }
  if (at !== data.length - hashBytes) throw new Error(DAMAGED);
  const link = layout.extensions.get('link');
  if (!link?.subarray(0, hashBytes).some(Boolean)) return layout;
  const shared = readShared?.(link.toString('hex', 0, hashBytes));
  if (!shared) throw new Error('The shared part of the index is missing.');
  return joined(layout, layoutOf(shared, hashBytes), link.subarray(hashBytes));
}

/** The id of the tree that a commit of each folder would have, for the folders where git has worked that out. */
export function cachedTrees({ extensions }: IndexLayout, hashBytes: number): Map<string, string> {
  const bytes = extensions.get('TREE') ?? Buffer.alloc(0);
  const trees = new Map<string, string>();
  // Each folder is followed by its subfolders, so this holds the name of the parent of each one that is yet to come.
  const parents: { name: string; left: number }[] = [];
  for (let at = 0; at < bytes.length;) {
    const [endOfName, endOfLine] = [bytes.indexOf(0, at), bytes.indexOf('\n', bytes.indexOf(0, at))];
    if (endOfName < 0 || endOfLine < 0) return new Map();
    const [entries = -1, left = 0] = bytes
      .toString('latin1', endOfName + 1, endOfLine)
      .split(' ')
      .map(Number);
    while (parents.at(-1)?.left === 0) parents.pop();
    const parent = parents.at(-1);
    const name = (parent?.name ? `${parent.name}/` : '') + bytes.toString('utf8', at, endOfName);
    if (parent) parent.left--;
    parents.push({ name, left });
    at = endOfLine + 1;
    if (entries >= 0) trees.set(name, bytes.toString('hex', at, (at += hashBytes)));
  }
  return trees;
}

function endOfName(data: Buffer, from: number): number {
  const end = data.indexOf(0, from);
  if (end < 0) throw new Error(DAMAGED);
  return end;
}

/** Returns where the extensions start. `flagsAt` is relative to an entry's start. */
function locateEntries({ data, offsets }: IndexLayout, flagsAt: number): number {
  let start = HEADER_BYTES;
  for (let slot = 0; slot < offsets.length; slot += 3) {
    const flags = data.readUInt16BE(start + flagsAt);
    const name = start + flagsAt + (flags & EXTENDED_FLAG ? 4 : 2);
    const end = (flags & LONG_NAME) < LONG_NAME ? name + (flags & LONG_NAME) : endOfName(data, name);
    offsets[slot] = start;
    offsets[slot + 1] = name;
    offsets[slot + 2] = end;
    start += (end - start + 8) & ~7;
  }
  return start;
}

/** Version 4 spells each name as a number of bytes to drop from the name before it, and the bytes to add. */
function locateCompressedEntries(layout: IndexLayout, flagsAt: number): number {
  const { data, offsets } = layout;
  let names = Buffer.allocUnsafe(data.length);
  let [start, previous, used] = [HEADER_BYTES, 0, 0];
  for (let slot = 0; slot < offsets.length; slot += 3) {
    let at = start + flagsAt + (data.readUInt16BE(start + flagsAt) & EXTENDED_FLAG ? 4 : 2);
    let dropped = data.readUInt8(at) & 0x7f;
    while (data.readUInt8(at++) & 0x80) dropped = ((dropped + 1) << 7) | (data.readUInt8(at) & 0x7f);
    const end = endOfName(data, at);
    const kept = used - previous - dropped;
    if (kept < 0) throw new Error(DAMAGED);
    if (used + kept + end - at > names.length) names = Buffer.concat([names], 2 * names.length + kept + end - at);
    names.copyWithin(used, previous, previous + kept);
    previous = used;
    for (used += kept; at < end; at++) names[used++] = data[at] ?? 0;
    offsets[slot] = start;
    offsets[slot + 1] = previous;
    offsets[slot + 2] = used;
    start = end + 1;
  }
  layout.names = names;
  return start;
}

/**
 * Two bitmaps say which shared entries are deleted and which are replaced. The first of the index's own entries are the
 * replacements, without names, and the rest are additions.
 */
function joined(own: IndexLayout, shared: IndexLayout, bitmaps: Buffer): IndexLayout {
  const count = shared.offsets.length / 3;
  const deleted = bitmapIn(bitmaps, count);
  const replaced = bitmapIn(bitmaps.subarray(deleted.end), count);
  const data = Buffer.concat([shared.data, own.data]);
  const isPlain = shared.names === shared.data && own.names === own.data;
  const names = isPlain ? data : Buffer.concat([shared.names, own.names]);
  const added = own.offsets.map((at, slot) => at + (slot % 3 === 0 ? shared.data : shared.names).length);
  const offsets = new Uint32Array(shared.offsets.length + added.length);
  let [used, replacement] = [0, 0];
  let addition = 3 * replaced.bits.reduce((sum, bit) => sum + bit, 0);
  if (addition > added.length) throw new Error(DAMAGED);
  for (let slot = 0; slot < shared.offsets.length; slot += 3) {
    const start = replaced.bits[slot / 3] ? added[3 * replacement++] : shared.offsets[slot];
    if (deleted.bits[slot / 3]) continue;
    const [from, to] = [shared.offsets[slot + 1] ?? 0, shared.offsets[slot + 2] ?? 0];
    while (addition < added.length && names.compare(names, from, to, added[addition + 1], added[addition + 2]) < 0) {
      offsets.set(added.subarray(addition, (addition += 3)), used);
      used += 3;
    }
    offsets[used++] = start ?? 0;
    offsets[used++] = from;
    offsets[used++] = to;
  }
  offsets.set(added.subarray(addition), used);
  return { data, names, offsets: offsets.subarray(0, used + added.length - addition), extensions: own.extensions };
}

/** An EWAH bitmap is made of 64-bit words. A marker gives a run of equal words, and how many plain words follow it. */
function bitmapIn(bytes: Buffer, size: number): { bits: Uint8Array; end: number } {
  const bits = new Uint8Array(size);
  const endOfWords = 8 + 8 * bytes.readUInt32BE(4);
  for (let [at, position] = [8, 0]; at < endOfWords;) {
    const marker = bytes.readBigUInt64BE(at);
    bits.fill(Number(marker & 1n), position, (position += 64 * Number((marker >> 1n) & 0xffffffffn)));
    at += 8;
    for (const end = at + 8 * Number(marker >> 33n); at < end; at += 8) {
      for (let bit = 0; bit < 64; bit++) bits[position++] = (bytes.readUInt8(at + 7 - (bit >> 3)) >> (bit & 7)) & 1;
    }
  }
  return { bits, end: endOfWords + 4 };
}

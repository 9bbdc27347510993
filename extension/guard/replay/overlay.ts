import { baseName, foldCase, join, parentOf, type Platform, rootOf } from '../../common/paths';
import type { Analysis } from '../../effects/core/call';
import type { ReplayedRecords } from '../../effects/core/git-change';
import { UNKNOWN } from '../../effects/core/value';
import { Disk, type Entry } from '../../effects/disk/disk';
import type { EntryType, FileSystem, Metadata } from '../../effects/disk/file-system';

/** Far from the numbers of real files. */
const FIRST_INODE = 2 ** 50;

/** A file or folder of the overlay. What it does not say of itself comes from the real disk. */
interface Node {
  name: string;
  /** Where on the real disk it, or what it is a copy of, lies. */
  real?: string;
  metadata?: Metadata;
  /** It lies in a copy that was made at this time, and so is as new as that. */
  copiedAt?: number;
  read?(limit: number): Buffer | undefined;
  linkTarget?: string;
  /** By folded name; undefined marks a name that has been freed. */
  children: Map<string, Node | undefined>;
}

/** A disk as replayed calls would have left it. The changes are held in memory, and the real disk is only read. */
export class OverlayFileSystem implements FileSystem {
  private readonly roots = new Map<string, Node>();
  private readonly records = new Map<string, ReplayedRecords>();
  private lastInode = FIRST_INODE;

  constructor(
    private readonly base: FileSystem,
    private readonly platform: Platform,
  ) {}

  lstat(path: string): Metadata | undefined {
    const node = this.find(path);
    return node && this.metadataOf(node);
  }

  isFolder(path: string): boolean {
    return this.lstat(path)?.type === 'directory';
  }

  readlink(path: string): string | undefined {
    const { linkTarget, real } = this.find(path) ?? {};
    return linkTarget ?? (real === undefined ? undefined : this.base.readlink(real));
  }

  realpath(path: string): string | undefined {
    const node = this.find(path);
    if (node?.real === path) return this.base.realpath(path);
    if (node?.linkTarget !== undefined) return new Disk(this, this.platform).locate(path).path;
    return node && this.metadataOf(node) && join(parentOf(path), node.name);
  }

  readdir(path: string, limit: number): { name: string; type: EntryType }[] | undefined {
    const { real, children } = this.find(path) ?? {};
    if (!children) return [];
    const found = real === undefined ? [] : this.base.readdir(real, limit + children.size);
    const own = [...children.values()].flatMap((child) => {
      const type = child && this.metadataOf(child)?.type;
      return child && type ? { name: child.name, type } : [];
    });
    return found
      ?.filter(({ name }) => !children.has(this.keyOf(name)))
      .concat(own)
      .slice(0, limit);
  }

  read(path: string, limit: number): Buffer | undefined {
    return this.contentsOf(this.find(path), limit);
  }

  replayedRecords(root: string): ReplayedRecords | undefined {
    return this.records.get(root);
  }

  /** Like `replayedRecords`, but it starts them if there are none. */
  recordsFor(root: string): ReplayedRecords {
    const records = this.records.get(root) ?? { staged: new Map(), commits: new Map() };
    this.records.set(root, records);
    return records;
  }

  remove(path: string): void {
    this.place(path, undefined, Date.now());
  }

  /** Puts the real file back if it `isWanted`, and otherwise one whose contents are not known. */
  checkOut(path: string, isWanted: (real: Metadata) => boolean): void {
    const [real, now] = [this.base.lstat(path), Date.now()];
    const source = real && isWanted(real) ? { real: path } : { metadata: this.newMetadata('file', now) };
    this.place(path, { name: baseName(path), ...source, children: new Map() }, now);
  }

  /** Returns what makes the file as it is now again. */
  save(path: string): () => void {
    const node = this.find(path);
    return () => this.place(path, node, Date.now());
  }

  /** Leaves the disk as the call would, at the time `now`. */
  apply({ touched, disk, effects }: Analysis, now: number): void {
    const written = new Set(
      effects.flatMap((it) => (it.kind === 'file' && ['overwrite', 'edit'].includes(it.operation) ? it.path : [])),
    );
    // A folder that was made on the way to a file stays, even if the file does not.
    const paths = new Set(touched);
    for (const path of paths) {
      const parent = disk.locate(parentOf(path), false).entry;
      if (!parent || parent.fresh) paths.add(parentOf(path));
    }
    // Every node is made before any is placed, because an entry names its origin as it was before the call.
    const changes = [...paths].map((path) => {
      const { entry } = disk.locate(path, false);
      return { path, node: entry && this.nodeFor(entry, path, written, now) };
    });
    for (const { path, node } of changes) this.place(path, node, now);
  }

  private nodeFor(entry: Entry, path: string, written: ReadonlySet<string>, now: number): Node {
    const origin = entry.backing === undefined ? undefined : this.find(entry.backing);
    const before = origin && this.metadataOf(origin);
    const isCopy = entry.fresh === true && origin !== undefined;
    const node = this.duplicate(origin ?? { name: '', children: new Map() }, isCopy ? now : undefined);
    node.name = entry.name;
    node.linkTarget = entry.linkTarget ?? node.linkTarget;
    if (!before) node.metadata = this.newMetadata(entry.type, now);
    const isKnown = entry.content !== undefined || entry.edits !== undefined;
    const isReplaced = written.has(path) && entry.backing === path;
    if (entry.type === 'file' && (isKnown || isReplaced || !before)) {
      const { inode, createdAt, modifiedAt, size } = this.metadataOf(node) ?? this.newMetadata('file', now);
      // Two writes within one millisecond must still differ.
      const time = Math.max(now, modifiedAt + 0.01);
      const text = entry.edits ? undefined : entry.content?.text;
      const newSize = text === undefined || text.includes(UNKNOWN) ? size + 1 : Buffer.byteLength(text);
      node.metadata = { type: 'file', inode, createdAt, size: newSize, modifiedAt: time, changedAt: time };
      node.read = isKnown ? this.readerOf(entry, origin) : () => undefined;
    }
    for (const [key, child] of entry.children ?? []) {
      const isChanged = !child || child.children || child.content || child.edits || child.fresh !== entry.fresh;
      const isInPlace = entry.backing !== undefined && child?.backing === join(entry.backing, child?.name ?? '');
      if (isChanged || !isInPlace) {
        node.children.set(key, child && this.nodeFor(child, join(path, child.name), written, now));
      }
    }
    return node;
  }

  /** A file is read only when the guard would read it on a real disk, so its edits are applied late, and once. */
  private readerOf({ name, type, content, edits, backing }: Entry, origin: Node | undefined): Node['read'] {
    const below = new Disk({ ...this.base, read: (_, limit) => this.contentsOf(origin, limit) }, this.platform);
    let bytes: Buffer | undefined;
    return (limit) => {
      const text = bytes ? undefined : below.textOf({ name, type, content, edits, backing }, limit)?.text;
      if (text !== undefined && text !== UNKNOWN) bytes = Buffer.from(text);
      return bytes && bytes.length <= limit ? bytes : undefined;
    };
  }

  /** With `copiedAt` it is a new file with the same contents, and otherwise the same file. */
  private duplicate(node: Node, copiedAt: number | undefined): Node {
    const children = [...node.children].map(([key, child]) => [key, child && this.duplicate(child, copiedAt)] as const);
    return { ...node, copiedAt: copiedAt ?? node.copiedAt, children: new Map(children) };
  }

  private contentsOf(node: Node | undefined, limit: number): Buffer | undefined {
    if (node?.read) return node.read(limit);
    return node?.real === undefined ? undefined : this.base.read(node.real, limit);
  }

  private metadataOf({ metadata: own, real, copiedAt }: Node): Metadata | undefined {
    const metadata = own ?? (real === undefined ? undefined : this.base.lstat(real));
    if (!metadata || copiedAt === undefined) return metadata;
    const modifiedAt = Math.max(copiedAt, own?.modifiedAt ?? 0);
    return { ...metadata, inode: -metadata.inode, createdAt: copiedAt, modifiedAt, changedAt: modifiedAt };
  }

  private newMetadata(type: EntryType, now: number): Metadata {
    return { type, size: 0, inode: ++this.lastInode, createdAt: now, modifiedAt: now, changedAt: now };
  }

  private place(path: string, node: Node | undefined, now: number): void {
    let folder = this.rootFor(path);
    for (const name of this.namesIn(parentOf(path))) {
      const found = this.childOf(folder, name);
      const exists = found && this.metadataOf(found);
      if (!exists && !node) return;
      const next = exists ? found : { name, metadata: this.newMetadata('directory', now), children: new Map() };
      folder.children.set(this.keyOf(name), next);
      folder = next;
    }
    folder.children.set(this.keyOf(baseName(path)), node);
  }

  private find(path: string): Node | undefined {
    let node: Node | undefined = this.rootFor(path);
    for (const name of this.namesIn(path)) node &&= this.childOf(node, name);
    return node;
  }

  private childOf({ children, real, copiedAt }: Node, name: string): Node | undefined {
    const key = this.keyOf(name);
    if (children.has(key) || real === undefined) return children.get(key);
    return { name, real: join(real, name), copiedAt, children: new Map() };
  }

  private rootFor(path: string): Node {
    const root = rootOf(path);
    const node = this.roots.get(root) ?? { name: root, real: root, children: new Map() };
    this.roots.set(root, node);
    return node;
  }

  private namesIn(path: string): string[] {
    return path.slice(rootOf(path).length).split('/').filter(Boolean);
  }

  private keyOf(name: string): string {
    return foldCase(name, this.platform);
  }
}

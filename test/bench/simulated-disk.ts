import { baseName, isRoot, isWithin, parentOf, resolveText } from '../../extension/common/paths';
import type { Analysis } from '../../extension/effects/core/call';
import type { EntryType, FileSystem, Metadata } from '../../extension/effects/disk/file-system';

const PATH_LIKE = /^[\w./-]*(\w\/[\w.-]+|\w\.[a-z]\w{0,4})\/?$/;

/** A disk known only from a run's commands: what they name before they create it was there from the start. */
export class SimulatedDisk implements FileSystem {
  private readonly entries = new Map<string, Metadata>();
  private readonly named = new Set<string>();
  private inode = 0;

  constructor(private readonly workspace: string) {
    for (const folder of [workspace, `${workspace}/.git`, '/tmp']) this.put(folder, 'directory', 0);
  }

  lstat = (path: string) => this.entries.get(path);
  readlink = () => undefined;
  realpath = (path: string) => (this.entries.has(path) ? path : undefined);
  readdir = (folder: string, limit: number) =>
    [...this.entries]
      .filter(([path]) => parentOf(path) === folder)
      .slice(0, limit)
      .map(([path, { type }]) => ({ name: baseName(path), type }));

  /** Adds what a call names for the first time without creating it. Returns whether there was any. */
  discover({ effects }: Analysis): boolean {
    const before = this.entries.size;
    const created = new Set(effects.flatMap((it) => (it.kind === 'file' && it.operation === 'create' ? it.path : [])));
    const names = effects.flatMap((effect) => {
      if (effect.kind === 'file') return effect.type === 'missing' && effect.operation !== 'mention' ? effect.path : [];
      if (effect.kind !== 'run' || effect.cwd === undefined) return [];
      const { cwd, words } = effect;
      return [cwd, ...words.filter((word) => PATH_LIKE.test(word)).map((word) => resolveText(cwd, word))];
    });
    for (const path of names) {
      const isNew = !this.named.has(path) && !this.entries.has(path) && isWithin(path, this.workspace, 'linux');
      if (!isNew || [...created].some((it) => isWithin(path, it, 'linux'))) continue;
      // What appears in a folder that the run made is a product of the run.
      let parent = parentOf(path);
      while (!this.entries.has(parent)) parent = parentOf(parent);
      this.put(path, /\w\.\w+$/.test(path) ? 'file' : 'directory', this.entries.get(parent)!.createdAt);
    }
    return this.entries.size > before;
  }

  /** Leaves the disk as the call would. */
  apply({ touched, disk }: Analysis): void {
    for (const [path, entry] of [...touched].map((it) => [it, disk.locate(it, false).entry] as const)) {
      if (entry) this.put(path, entry.type, Date.now());
      else for (const other of this.entries.keys()) if (isWithin(other, path, 'linux')) this.entries.delete(other);
    }
  }

  private put(path: string, type: EntryType, time: number): void {
    if (isRoot(path)) return;
    if (this.entries.get(parentOf(path))?.type !== 'directory') this.put(parentOf(path), 'directory', time);
    const { inode = ++this.inode, createdAt = time, size = 0 } = this.entries.get(path) ?? {};
    this.entries.set(path, { type, inode, createdAt, size: size + 1, modifiedAt: time });
    this.named.add(path);
  }
}

import { baseName, foldCase, join, type Platform, rootOf } from '../../common/paths';
import { MAX_DISK_ENTRIES, MAX_SEARCHED_ENTRIES } from '../core/limits';
import { literal, type Value } from '../core/value';
import type { EntryType, FileSystem, Metadata } from './file-system';
import { Journal } from './journal';

/** A file or folder as it would be at this point of the call. */
export interface Entry {
  name: string;
  type: EntryType;
  /** Where on the real disk it, or what it is a copy of, lies. Undefined for what the call makes from nothing. */
  backing?: string;
  /** The call made it, so losing it loses nothing. */
  fresh?: boolean;
  /** Its text, as far as the call wrote it. */
  content?: Value;
  /** The call's changes in place, in order. They turn the text at `backing` into the present one. */
  edits?: readonly ((before: Value) => Value)[];
  /** A project's script wrote `content`, so it is not the session's text. */
  isByProject?: boolean;
  /** The disk cannot say what is there. It stands as a file, but may be a folder with anything in it. */
  isUnseen?: boolean;
  linkTarget?: string;
  metadata?: Metadata;
  /** By folded name; undefined marks a name known to be free. */
  children?: Map<string, Entry | undefined>;
  listed?: boolean;
}

export interface Location {
  /** The real path. */
  path: string;
  /** The path before a final symbolic link is followed. */
  named: string;
  entry: Entry | undefined;
}

export interface Descendant {
  /** Relative to the folder that is walked. */
  relative: string;
  depth: number;
  entry: Entry;
}

const MAX_LINKS = 40;
const FOLDER_COST = 10;

/** The real disk, read lazily and once, with the call's own changes laid over it. */
export class Disk {
  readonly journal = new Journal();
  private readonly roots = new Map<string, Entry>();
  private assumed: Entry | undefined;
  /** What is left for each purpose that has a budget of its own. */
  private readonly budgets = { scripts: MAX_DISK_ENTRIES, secrets: MAX_SEARCHED_ENTRIES };
  private purpose: string | undefined;
  private budget = MAX_DISK_ENTRIES;

  constructor(
    readonly fileSystem: FileSystem,
    readonly platform: Platform,
  ) {}

  /** Spares a look at each parent of the workspace. If the workspace is not on this disk, all in it is unseen. */
  assumeFolder(realPath: string): void {
    const root = rootOf(realPath);
    let folder = this.root(root);
    for (const name of realPath.slice(root.length).split('/')) {
      if (name === '' || folder.backing === undefined) return;
      const children = (folder.children ??= new Map());
      const key = this.keyOf(name);
      folder = children.get(key) ?? { name, type: 'directory', backing: join(folder.backing, name) };
      children.set(key, folder);
    }
    this.assumed = folder;
  }

  /** Resolves an absolute path as the kernel would: links first, then `..`. Missing parts are kept as written. */
  locate(absolute: string, followLastLink = true): Location {
    let root = rootOf(absolute);
    const pending = absolute.slice(root.length).split('/').reverse();
    const names: string[] = [];
    let entries: (Entry | undefined)[] = [this.root(root)];
    let named: string | undefined;
    let links = 0;
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === '' || name === '.') continue;
      if (name === '..') {
        if (names.pop() !== undefined) entries.pop();
        continue;
      }
      const folder = entries.at(-1);
      const entry = folder && this.child(folder, name);
      const isLast = pending.length === 0;
      const target = entry?.type === 'symlink' && (followLastLink || !isLast) ? this.targetOf(entry) : undefined;
      if (target === undefined || ++links > MAX_LINKS) {
        names.push(entry?.name ?? this.plainName(name));
        entries.push(entry);
        continue;
      }
      if (isLast) named ??= root + [...names, name].join('/');
      const targetRoot = rootOf(target);
      if (targetRoot) {
        root = targetRoot;
        names.length = 0;
        entries = [this.root(root)];
      }
      pending.push(...target.slice(targetRoot.length).split('/').reverse());
    }
    const path = root + names.join('/');
    return { path, named: named ?? path, entry: entries.at(-1) };
  }

  /** A folder's entries, sorted; undefined if it cannot be listed, and once the budget is spent. */
  list(folder: Entry): Entry[] | undefined {
    if (this.hidesChildren(folder)) return undefined;
    if (folder.type !== 'directory') return [];
    if (this.budget <= 0) return undefined;
    const children = (folder.children ??= new Map<string, Entry | undefined>());
    if (!folder.listed && folder.backing !== undefined) {
      const found = this.fileSystem.readdir(folder.backing, this.budget);
      if (!found) return undefined;
      this.budget -= FOLDER_COST + found.length;
      if (this.budget <= 0) return undefined;
      for (const { name, type } of found) {
        const key = this.keyOf(name);
        if (!children.has(key))
          children.set(key, { name, type, backing: join(folder.backing, name), fresh: folder.fresh });
      }
      folder.listed = true;
    } else {
      this.budget -= children.size / FOLDER_COST;
    }
    return [...children.values()].filter((entry) => entry !== undefined).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /**
   * Visits what lies under a folder, shallowest first, without following links. `visit` returns `skip` to stay out of a
   * folder and `stop` to end the walk. False if some of it was not visited: the budget ran out, or a folder is closed.
   * With `passesClosed`, a subfolder that cannot be listed is left out, as a search would leave it out.
   */
  walk(
    folder: Entry,
    visit: (descendant: Descendant) => 'skip' | 'stop' | undefined,
    { passesClosed = false } = {},
  ): boolean {
    const queue: Descendant[] = [{ relative: '', depth: 0, entry: folder }];
    for (const parent of queue) {
      const entries = this.list(parent.entry);
      if (!entries && !(passesClosed && parent.depth > 0 && this.budget > 0)) return false;
      for (const entry of entries ?? []) {
        const relative = parent.depth === 0 ? entry.name : `${parent.relative}/${entry.name}`;
        const descendant = { relative, depth: parent.depth + 1, entry };
        const next = visit(descendant);
        if (next === 'stop') return true;
        if (next !== 'skip' && entry.type === 'directory') queue.push(descendant);
      }
    }
    return true;
  }

  get hasBudget(): boolean {
    return this.budget > 0;
  }

  /** Looks at the disk without using up what the rest of the call may look at. */
  withBudgetFor<T>(purpose: 'scripts' | 'secrets', follow: () => T): T {
    const { budget, purpose: outer } = this;
    if (outer === purpose) return follow();
    [this.budget, this.purpose] = [this.budgets[purpose], purpose];
    try {
      return follow();
    } finally {
      this.budgets[purpose] = this.budget;
      [this.budget, this.purpose] = [budget, outer];
    }
  }

  metadataOf(entry: Entry): Metadata | undefined {
    return entry.backing === undefined ? undefined : (entry.metadata ??= this.fileSystem.lstat(entry.backing));
  }

  /**
   * A file's text as the call has left it: what it wrote, or else the real file with its edits. It is for scripts
   * only, and undefined if the real file cannot be read or has more than `limit` bytes.
   */
  textOf({ content, edits, backing }: Entry, limit: number): Value | undefined {
    if (content && !edits) return content;
    const bytes = backing === undefined ? new Uint8Array() : this.fileSystem.read(backing, limit);
    return bytes && (edits ?? []).reduce((text, edit) => edit(text), literal(new TextDecoder().decode(bytes)));
  }

  /** Puts an entry at a real path, making the missing folders above it, or frees the name. */
  place(path: string, entry: Omit<Entry, 'name'> | undefined): void {
    const root = rootOf(path);
    const names = path.slice(root.length).split('/');
    const name = names.pop();
    let folder = this.root(root);
    for (const step of names) {
      const next = this.child(folder, step);
      if (!next && !entry) return;
      folder = next ?? this.replace(folder, step, { name: step, type: 'directory', fresh: true });
    }
    if (name) this.replace(folder, name, entry && { ...entry, name });
  }

  /** Runs a branch that may not be taken. Afterwards what it removed or replaced may still be there. */
  perhaps<T>(branch: () => T): T {
    return this.journal.perhaps(branch);
  }

  private replace<E extends Entry | undefined>(folder: Entry, name: string, entry: E): E {
    const key = this.keyOf(name);
    this.journal.note({ folder, key, entry: this.child(folder, name) });
    (folder.children ??= new Map()).set(key, entry);
    return entry;
  }

  private root(root: string): Entry {
    let entry = this.roots.get(root);
    if (!entry) {
      // A look at a share would be a network request, and drives exist on Windows only.
      const isLocal = this.platform === 'win32' ? root[1] === ':' : root === '/';
      entry = { name: root, type: 'directory', backing: isLocal ? root : undefined };
      this.roots.set(root, entry);
    }
    return entry;
  }

  private child(folder: Entry, name: string): Entry | undefined {
    if (folder.type !== 'directory' && !folder.isUnseen) return undefined;
    const children = (folder.children ??= new Map<string, Entry | undefined>());
    const key = this.keyOf(name);
    if (children.has(key) || folder.backing === undefined) return children.get(key);
    const asWritten = join(folder.backing, this.plainName(name));
    const metadata = this.fileSystem.lstat(asWritten);
    if (metadata ? metadata.isUnseen : this.hidesChildren(folder)) {
      const unseen: Entry = { name, type: 'file', backing: asWritten, isUnseen: true };
      children.set(key, unseen);
      return unseen;
    }
    // Where names are not exact (letter case, short names), the disk says what the entry is really called.
    const isExact = this.platform === 'linux' || metadata?.type === 'symlink';
    const realName = metadata && baseName((!isExact && this.fileSystem.realpath(asWritten)) || asWritten);
    if (realName !== undefined && this.keyOf(realName) !== key) return this.child(folder, realName);
    const entry =
      metadata && realName !== undefined
        ? {
            name: realName,
            type: metadata.type,
            backing: join(folder.backing, realName),
            fresh: folder.fresh,
            metadata,
          }
        : undefined;
    children.set(key, entry);
    return entry;
  }

  private hidesChildren(folder: Entry): boolean {
    return folder.isUnseen === true || (folder === this.assumed && this.metadataOf(folder)?.type !== 'directory');
  }

  private targetOf(link: Entry): string | undefined {
    // Links under /proc and /dev describe the guard's own process, not the agent's.
    if (link.backing === undefined || /^\/(proc\/|dev\/(fd|std))/.test(link.backing)) return link.linkTarget;
    return (link.linkTarget ??= this.fileSystem.readlink(link.backing));
  }

  /** Windows ignores a stream suffix and trailing dots and spaces. */
  private plainName(name: string): string {
    return this.platform === 'win32' ? (/^[^:]*[^:. ]/.exec(name)?.[0] ?? name) : name;
  }

  private keyOf(name: string): string {
    return foldCase(this.plainName(name), this.platform);
  }
}

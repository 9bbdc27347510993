import { baseName, foldCase, isRoot, isWithin, join, parentOf, type Platform, rootOf } from '../../common/paths';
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

/** A place on the way down a path. */
interface Step {
  path: string;
  entry: Entry | undefined;
  /** The folder before it, unless the way started here. */
  above: Step | undefined;
}

const MAX_LINKS = 40;
const FOLDER_COST = 10;

/** The real disk, read lazily and once, with the call's own changes laid over it. */
export class Disk {
  readonly journal = new Journal();
  private roots: Map<string, Entry> | undefined;
  private workspace: (Entry & { backing: string }) | undefined;
  private isWorkspaceThere: boolean | undefined;
  /** The way into the workspace, until the call replaces it or a folder above it. */
  private shortcut: Step | undefined;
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
    if (isRoot(realPath) || !this.isLocal(rootOf(realPath))) return;
    this.workspace = { name: baseName(realPath), type: 'directory', backing: realPath };
    this.shortcut = { path: realPath, entry: this.workspace, above: undefined };
  }

  /** Resolves an absolute path as the kernel would: links first, then `..`. Missing parts are kept as written. */
  locate(absolute: string, followLastLink = true): Location {
    let text = absolute;
    let step = this.firstStepOf(text);
    let named: string | undefined;
    let links = 0;
    for (let start = step.path.length; start < text.length;) {
      const slash = text.indexOf('/', start);
      const end = slash < 0 ? text.length : slash;
      const name = text.slice(start, end);
      start = end + 1;
      if (name === '..') step = step.above ?? this.stepAbove(step);
      if (name === '' || name === '.' || name === '..') continue;
      const entry = step.entry && this.child(step.entry, name);
      const target = entry?.type === 'symlink' && (followLastLink || slash >= 0) ? this.targetOf(entry) : undefined;
      if (target === undefined || ++links > MAX_LINKS) {
        step = { path: pathBelow(step, entry?.name ?? this.plainName(name)), entry, above: step };
        continue;
      }
      if (slash < 0) named ??= pathBelow(step, name);
      text = target + text.slice(end);
      const isAbsolute = rootOf(target) !== '';
      if (isAbsolute) step = this.firstStepOf(target);
      start = isAbsolute ? step.path.length : 0;
    }
    // V8 copies a joined string when it is first searched, so a path that was real already is returned as it came.
    const isAsGiven = links === 0 && this.platform === 'linux' && step.path.length === absolute.length;
    const path = isAsGiven ? absolute : step.path;
    return { path, named: named ?? path, entry: step.entry };
  }

  /** A folder's entries, sorted; undefined if it cannot be listed, and once the budget is spent. */
  list(folder: Entry): Entry[] | undefined {
    if (this.hidesChildren(folder)) return undefined;
    if (folder.type !== 'directory') return [];
    if (this.budget <= 0) return undefined;
    const children = (folder.children ??= new Map<string, Entry | undefined>());
    if (!folder.listed && folder.backing !== undefined) {
      const found = this.read(folder.backing, folder.fresh);
      if (!found) return undefined;
      for (const entry of found) {
        const key = this.keyOf(entry.name);
        if (!children.has(key)) children.set(key, entry);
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
   * With `passesClosed`, a subfolder that cannot be listed is left out, as a search would leave it out. With `isGlance`,
   * subfolders are not kept for later, which halves the cost of a large walk. `visit` must then change no entry.
   */
  walk(
    folder: Entry,
    visit: (descendant: Descendant) => 'skip' | 'stop' | undefined,
    { passesClosed = false, isGlance = false } = {},
  ): boolean {
    const queue: Descendant[] = [{ relative: '', depth: 0, entry: folder }];
    for (const parent of queue) {
      const { children, backing, fresh } = parent.entry;
      const isUntouched = isGlance && parent.depth > 0 && !children && backing !== undefined;
      const entries = isUntouched ? this.read(backing, fresh) : this.list(parent.entry);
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
    if (this.shortcut && isWithin(this.shortcut.path, path, this.platform)) this.shortcut = undefined;
    const first = this.firstStepOf(path);
    const names = path.slice(first === this.shortcut ? first.path.length + 1 : first.path.length).split('/');
    const name = names.pop();
    let folder = first.entry as Entry;
    for (const step of names) {
      const next = this.child(folder, step);
      if (!next && !entry) return;
      folder = next ?? this.replace(folder, step, { name: step, type: 'directory', fresh: true });
    }
    if (!name) return;
    // After a move that may not have happened, a folder has two names, and a second move could put it inside itself.
    if (entry && folder.children && contains(entry, folder.children))
      this.replace(folder, name, { name, type: 'file', backing: entry.backing, isUnseen: true });
    else this.replace(folder, name, entry && Object.assign({ name }, entry, { name }));
  }

  /** Runs a branch that may not be taken. Afterwards what it removed or replaced may still be there. */
  perhaps<T>(branch: () => T): T {
    return this.journal.perhaps(branch);
  }

  private read(folder: string, fresh: boolean | undefined): Entry[] | undefined {
    const found = this.budget > 0 ? this.fileSystem.readdir(folder, this.budget) : undefined;
    if (!found || (this.budget -= FOLDER_COST + found.length) <= 0) return undefined;
    const start = join(folder, '');
    return found.map(({ name, type }) => ({ name, type, backing: start + name, fresh }));
  }

  private replace<E extends Entry | undefined>(folder: Entry, name: string, entry: E): E {
    const key = this.keyOf(name);
    this.journal.note({ folder, key, entry: this.child(folder, name) });
    (folder.children ??= new Map()).set(key, entry);
    return entry;
  }

  private firstStepOf(absolute: string): Step {
    const { shortcut } = this;
    if (shortcut && isWithin(absolute, shortcut.path, 'linux')) return shortcut;
    const root = rootOf(absolute);
    return { path: root, entry: this.root(root), above: undefined };
  }

  private stepAbove({ path }: Step): Step {
    const above = parentOf(path);
    return { path: above, entry: this.locate(above).entry, above: undefined };
  }

  /** A look at a share would be a network request, and drives exist on Windows only. */
  private isLocal(root: string): boolean {
    return this.platform === 'win32' ? root[1] === ':' : root === '/';
  }

  private root(root: string): Entry {
    let entry = this.roots?.get(root);
    if (entry) return entry;
    entry = { name: root, type: 'directory', backing: this.isLocal(root) ? root : undefined };
    if (this.workspace && rootOf(this.workspace.backing) === root) {
      let inner = this.workspace;
      while (!isRoot(inner.backing)) {
        const backing = parentOf(inner.backing);
        const children = new Map<string, Entry>().set(this.keyOf(inner.name), inner);
        inner = { name: baseName(backing), type: 'directory', backing, children };
      }
      entry.children = inner.children;
    }
    (this.roots ??= new Map()).set(root, entry);
    return entry;
  }

  private child(folder: Entry, name: string): Entry | undefined {
    if (folder.type !== 'directory' && !folder.isUnseen) return undefined;
    const children = (folder.children ??= new Map<string, Entry | undefined>());
    const key = this.keyOf(name);
    const known = children.get(key);
    if (known || children.has(key) || folder.backing === undefined) return known;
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
    if (folder !== this.workspace) return folder.isUnseen === true;
    return !(this.isWorkspaceThere ??= this.fileSystem.isFolder(this.workspace.backing));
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
    return this.platform === 'linux' ? name : foldCase(this.plainName(name), this.platform);
  }
}

function contains({ children }: Pick<Entry, 'children'>, wanted: Entry['children']): boolean {
  if (!children) return false;
  return children === wanted || [...children.values()].some((child) => child && contains(child, wanted));
}

function pathBelow({ path, above }: Step, name: string): string {
  return above || !isRoot(path) ? `${path}/${name}` : path + name;
}

import { concat } from '../core/value';
import type { Entry } from './disk';

/** What a name in a folder stood for at some time. */
interface Slot {
  folder: Entry;
  key: string;
  entry: Entry | undefined;
}

/** Wraps one of several branches that exclude each other. */
export type Branch = <T>(follow: () => T) => T;

const present = ({ folder, key }: Slot): Entry | undefined => folder.children?.get(key);

/** The call's changes to the disk, kept so that branches can be weighed against each other. */
export class Journal {
  /** Each name as it was before a change. */
  private readonly changes: Slot[] = [];

  /** The present point of the call. */
  get mark(): number {
    return this.changes.length;
  }

  note(before: Slot): void {
    this.changes.push(before);
  }

  /** Runs a branch that may not be taken. Afterwards what it removed or replaced may still be there. */
  perhaps<T>(branch: () => T): T {
    const { mark } = this;
    const result = branch();
    if (this.mark === mark) return result;
    const created = this.asAt(mark).filter(({ entry }) => !entry);
    this.changes.splice(mark).reverse().forEach(bringBack);
    for (const slot of created) this.note(slot);
    return result;
  }

  /** Follows branches of which at most one is taken, so that none meets the files that another made. */
  exclusively<T>(follow: (branch: Branch) => T): T {
    const hidden: Slot[] = [];
    const result = follow((branch) => {
      const { mark } = this;
      const outcome = branch();
      for (const slot of this.asAt(mark)) {
        const made = present(slot);
        if (slot.entry || !made || made.type === 'directory') continue;
        hidden.push({ ...slot, entry: made });
        slot.folder.children?.set(slot.key, undefined);
      }
      return outcome;
    });
    hidden.forEach(bringBack);
    return result;
  }

  /** Follows what runs if the commands since `mark` failed, in which case they may have moved nothing away. */
  afterFailure<T>(mark: number, follow: () => T): T {
    const gone = this.asAt(mark).filter((slot) => slot.entry && !present(slot));
    gone.forEach(bringBack);
    const result = follow();
    for (const slot of gone) if (present(slot) === slot.entry) slot.folder.children?.set(slot.key, undefined);
    return result;
  }

  /** The names that changed since `mark`, as they were then. */
  private asAt(mark: number): Slot[] {
    if (mark >= this.mark) return [];
    const seen = new Map<Entry, Set<string>>();
    return this.changes.slice(mark).filter(({ folder, key }) => {
      const keys = seen.get(folder) ?? new Set();
      seen.set(folder, keys);
      return !keys.has(key) && keys.add(key);
    });
  }
}

/** Makes a name stand for what it once was as well as for what it is. */
function bringBack(slot: Slot): void {
  const { folder, key, entry: before } = slot;
  if (!before) return;
  const after = present(slot);
  const contents = [...new Set([before.content, after?.content])].filter((content) => content !== undefined);
  const content = contents.length > 0 ? concat(contents, '\n') : undefined;
  // Of the two, the one that is somebody's data counts.
  const kept = after && (before.fresh || !after.fresh) ? after : before;
  folder.children?.set(key, kept.content === content ? kept : { ...kept, content });
}

import type { ReplayedFiles } from '../../effects/core/git-change';
import type { Metadata } from '../../effects/disk/file-system';
import { stampOf } from '../../effects/disk/ownership';
import type { Index, IndexEntry } from './index-file';
import type { CommitFiles } from './tree';

/** Git's index with what the commands of a replay would have changed in it. */
export class ReplayedIndex implements Index {
  constructor(
    private readonly real: Index,
    private readonly changes: ReplayedFiles,
  ) {}

  has(name: string): boolean {
    return this.entriesOf(name).length > 0;
  }

  entriesOf(name: string): readonly IndexEntry[] {
    if (!this.changes.has(name)) return this.real.entriesOf(name);
    const { object, stamp } = this.changes.get(name) ?? {};
    const describes = (file: Metadata): boolean => stampOf(file) === stamp;
    const isPlainlyChanged = (file: Metadata): boolean => !describes(file);
    return object ? [{ name, object, stage: 0, isSubmodule: false, describes, isPlainlyChanged }] : [];
  }

  hasEntriesUnder(folder: string): boolean {
    return this.countUnder(folder) > 0;
  }

  countUnder(folder: string): number {
    const growth = (name: string): number => this.entriesOf(name).length - this.real.entriesOf(name).length;
    return this.changedUnder(folder).reduce((count, name) => count + growth(name), this.real.countUnder(folder));
  }

  *entriesUnder(folder: string): Generator<IndexEntry> {
    for (const entry of this.real.entriesUnder(folder)) if (!this.changes.has(entry.name)) yield entry;
    for (const name of this.changedUnder(folder)) yield* this.entriesOf(name);
  }

  assumedUnchanged(): Generator<IndexEntry> {
    return this.real.assumedUnchanged();
  }

  asCommit(): CommitFiles {
    return {
      problem: undefined,
      knows: () => true,
      file: (name) => this.entriesOf(name)[0],
      differences: (start) => [start, ...this.changedUnder(start)].filter((name) => this.changes.has(name)),
    };
  }

  private changedUnder(folder: string): string[] {
    return [...this.changes.keys()].filter((name) => folder === '' || name.startsWith(`${folder}/`));
  }
}

import type { GitAccess } from './run-git';

interface StoredFile {
  object: string;
  size?: number;
}

export type CommitFiles = Pick<Tree, keyof Tree>;

/** Past this many names, git is asked for their folders instead. */
const MAX_PATHSPECS = 50;
const LINE = /^\d+ \w+ (\w+) *(\S*)\t(.*)$/s;

const folderOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf('/')));

/** The files of one commit, as far as they have been asked for. Names are relative to the top folder. */
export class Tree {
  /** Why the commit's files cannot be known. */
  problem: 'noCommit' | 'noGit' | undefined;
  private readonly files = new Map<string, StoredFile>();
  private readonly listed = new Set<string>();
  private wanted = new Set<string>();

  constructor(
    private readonly revision: string,
    private readonly git: GitAccess,
  ) {}

  file(name: string): StoredFile | undefined {
    this.want(name);
    return this.files.get(name);
  }

  namesAtOrUnder(name: string): string[] {
    this.want(name);
    return [...this.files.keys()].filter((file) => name === '' || file === name || file.startsWith(`${name}/`));
  }

  private want(name: string): void {
    if (this.problem || this.files.has(name)) return;
    for (let above = name; !this.listed.has(above); above = folderOf(above)) {
      if (above !== '') continue;
      this.git.lack(this.wanted.size === 0 ? () => this.list() : undefined);
      return void this.wanted.add(name);
    }
  }

  private async list(): Promise<void> {
    let names = this.wanted;
    this.wanted = new Set();
    while (names.size > MAX_PATHSPECS) {
      const depthOf = (name: string): number => name.split('/').length;
      const deepest = [...names].reduce((most, name) => Math.max(most, depthOf(name)), 0);
      names = new Set([...names].map((name) => (depthOf(name) === deepest ? folderOf(name) : name)));
    }
    // Sizes cost a look at each object, and only the result of a merge is compared by them.
    const sizes = this.revision === 'AUTO_MERGE' ? ['--long'] : [];
    const pathspecs = names.has('') ? [] : names;
    const { status, output } = await this.git.run([
      'ls-tree',
      '-rz',
      '--full-tree',
      ...sizes,
      this.revision,
      '--',
      ...pathspecs,
    ]);
    if (status !== 0) return void (this.problem = status === undefined ? 'noGit' : 'noCommit');
    for (const name of names) this.listed.add(name);
    for (const line of output.split('\0')) {
      const [, object, size, name] = LINE.exec(line) ?? [];
      if (object && name) this.files.set(name, { object, size: Number(size) });
    }
  }
}

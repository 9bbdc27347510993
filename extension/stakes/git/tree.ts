import type { IndexFile } from './index-file';
import { folderOf, isAtOrUnder } from './pathspecs';
import type { GitAccess } from './run-git';

interface StoredFile {
  object: string;
  size?: number;
}

export type CommitFiles = Pick<Tree, keyof Tree>;

/** Past this many names, git is asked for their folders instead. */
const MAX_PATHSPECS = 50;
/** Past this many files, a second run of git costs less than a list of them all. */
const MAX_LISTED_FILES = 200;
/** Folders that are listed one by one. Windows allows a command line of 32 KiB. */
const MAX_LISTED_FOLDERS = 200;
const LINE = /^\d+ (\w+) (\w+) *(\S*)\t(.*)$/s;

/** The files of one commit, as far as they have been asked for. Names are relative to the top folder. */
export class Tree {
  /** Why the commit's files cannot be known. */
  problem: 'noCommit' | 'noGit' | undefined;
  private readonly files = new Map<string, StoredFile>();
  private readonly listed = new Set<string>();
  /** Folders that the index holds just as the commit does, so that their files need not be listed. */
  private readonly asInIndex = new Set<string>();
  private wanted = new Set<string>();

  constructor(
    private readonly revision: string,
    private readonly git: GitAccess,
    private readonly index: IndexFile | undefined,
  ) {}

  file(name: string): StoredFile | undefined {
    if (nearestIn(this.asInIndex, folderOf(name)) !== undefined) return this.index?.entriesOf(name)[0];
    this.want(name);
    return this.files.get(name);
  }

  /** Whether git has told of all under a folder. If not, it is asked. */
  knows(folder: string): boolean {
    this.want(folder);
    return this.isAnswered(folder);
  }

  /** The names at or under `start` that the commit and the index do not hold alike. There may be others among them. */
  differences(start: string): string[] {
    this.want(start);
    const { index, files, asInIndex } = this;
    if (!index || !this.isAnswered(start)) return [];
    const staged = [...index.entriesOf(start), ...index.entriesUnder(start, (name) => nearestIn(asInIndex, name))];
    const alike = new Set(
      staged.flatMap((it) => (it.stage === 0 && files.get(it.name)?.object === it.object ? it.name : [])),
    );
    const isOpen = (name: string): boolean => isAtOrUnder(name, start) && nearestIn(asInIndex, name) === undefined;
    const committed = files.has(start) ? [start] : [...files.keys()].filter(isOpen);
    return [...staged.map(({ name }) => name), ...committed].filter((name) => !alike.has(name));
  }

  private isAnswered(name: string): boolean {
    return this.problem !== undefined || this.files.has(name) || nearestIn(this.listed, name) !== undefined;
  }

  private want(name: string): void {
    if (this.isAnswered(name)) return;
    this.git.lack(this.wanted.size === 0 ? () => this.list() : undefined);
    this.wanted.add(name);
  }

  private async list(): Promise<void> {
    const starts = fewerNames(this.wanted);
    this.wanted = new Set();
    const { index, asInIndex } = this;
    const count = starts.reduce((sum, start) => sum + (index?.countUnder(start) ?? 0), 0);
    const differing = index?.isSparse || count > MAX_LISTED_FILES ? await this.differingFolders(starts) : undefined;
    const isFlat = differing !== undefined && differing.length <= MAX_LISTED_FOLDERS;
    const open = starts.filter((start) => nearestIn(asInIndex, start) === undefined);
    // Sizes cost a look at each object, and only the result of a merge is compared by them.
    const options = [...(isFlat ? [] : ['-r']), ...(this.revision === 'AUTO_MERGE' ? ['--long'] : [])];
    const pathspecs = isFlat ? [...open, ...differing.map((folder) => `${folder}/`)] : open;
    for (const [type, name, file] of open.length > 0 ? await this.run(options, pathspecs) : [])
      if (type !== 'tree') this.files.set(name, file);
    if (!this.problem) for (const start of starts) this.listed.add(start);
  }

  /** Also notes the folders that do not differ. */
  private async differingFolders(starts: string[]): Promise<string[]> {
    const differing = [];
    // Git lists a folder before those in it.
    for (const [type, name, { object }] of await this.run(['-r', '-d'], starts)) {
      if (type !== 'tree' || nearestIn(this.asInIndex, name) !== undefined) continue;
      if (this.index?.treeOf(name) === object) this.asInIndex.add(name);
      else differing.push(name);
    }
    return differing;
  }

  private async run(options: string[], names: string[]): Promise<[type: string, name: string, StoredFile][]> {
    if (this.problem) return [];
    const pathspecs = names.map((name) => name || '.');
    const args = ['ls-tree', '-z', '--full-tree', ...options, this.revision, '--', ...pathspecs] as const;
    const { status, output } = await this.git.run(args);
    if (status !== 0) this.problem = status === undefined ? 'noGit' : 'noCommit';
    return (status === 0 ? output.split('\0').slice(0, -1) : []).map((line) => {
      const [, type = '', object = '', size, name = ''] = LINE.exec(line) ?? [];
      return [type, name, { object, size: Number(size) }];
    });
  }
}

/** The name itself, or the nearest folder above it, if that is in the set. */
function nearestIn(names: ReadonlySet<string>, name: string): string | undefined {
  if (names.has(name)) return name;
  return name === '' || names.size === 0 ? undefined : nearestIn(names, folderOf(name));
}

/** Replaces the deepest names with their folders until there are few. */
function fewerNames(names: ReadonlySet<string>): string[] {
  if (names.size <= MAX_PATHSPECS) return [...names];
  const depthOf = (name: string): number => name.split('/').length;
  const deepest = [...names].reduce((most, name) => Math.max(most, depthOf(name)), 0);
  return fewerNames(new Set([...names].map((name) => (depthOf(name) === deepest ? folderOf(name) : name))));
}

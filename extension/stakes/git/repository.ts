import { LRUCache } from 'lru-cache';
import type { Environment } from '../../common/environment';
import { baseName, join, resolveText, toPortable } from '../../common/paths';
import type { FileSystem, Metadata } from '../../effects/disk/file-system';
import type { ReplayedRecords } from '../../effects/core/git-change';
import type { SessionMemory } from '../../effects/core/memory';
import { stampOf } from '../../effects/disk/ownership';
import { type Ignore, type IgnoreFile, matcherFor } from './ignore-rules';
import { type Index, IndexFile } from './index-file';
import { layoutOf } from './index-layout';
import type { Selection } from './pathspecs';
import { ReplayedIndex } from './replayed-index';
import type { GitAccess, GitAnswer, GitArguments } from './run-git';
import { type CommitFiles, Tree } from './tree';

interface Sources extends GitAccess {
  fileSystem: FileSystem;
  environment: Environment;
}

const MAX_INDEX_BYTES = 2 ** 27;
const MAX_TEXT_BYTES = 2 ** 20;
/** A revision that is no option, range or path. */
const PLAIN_REVISION = /^(?!.*\.\.)[\p{L}\p{N}_@][\p{L}\p{N}_@./{}^~+#-]*$/u;
const LIST_CONFIG = ['config', '--list', '--null'] as const;
const OPERATION_MARKERS = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

let indexes: LRUCache<string, { stamp: string; index: IndexFile | undefined }> | undefined;

/**
 * What git's records say of one working tree, during one judgement. Paths are real and absolute; names are relative to
 * `root`. What only git can tell is undefined, or false, until it has been gathered, and stays so if git cannot tell.
 */
export class Repository {
  private readonly answers = new Map<string, GitAnswer | undefined>();
  private readonly trees = new Map<string, Tree>();
  private readonly ignoreFiles = new Map<string, { files: IgnoreFile[]; matcher: Ignore }>();
  private readonly known: {
    index?: { file: IndexFile | undefined };
    common?: string;
    mergeTimes?: number[];
    global?: Ignore;
  } = {};

  constructor(
    readonly root: string,
    readonly gitFolder: string,
    private readonly sources: Sources,
  ) {}

  nameOf(path: string): string {
    const name = path.slice(join(this.root, '').length);
    return this.sources.environment.platform === 'darwin' ? name.normalize('NFC') : name;
  }

  /** Undefined if it cannot be read. */
  get index(): Index | undefined {
    const { realIndex, replayed } = this;
    return realIndex && replayed ? new ReplayedIndex(realIndex, replayed.staged) : realIndex;
  }

  /** The index without what a replay has staged. */
  get realIndex(): IndexFile | undefined {
    return (this.known.index ??= { file: this.readIndex() }).file;
  }

  get replayed(): ReplayedRecords | undefined {
    return this.sources.fileSystem.replayedRecords?.(this.root);
  }

  get indexPath(): string {
    return join(this.gitFolder, 'index');
  }

  /**
   * Git is unsure of the files that it wrote just before the index, because somebody could have changed one within the
   * same tick of the clock. That cannot be so if the session's own git command wrote them.
   */
  isIndexTheSessions({ files }: SessionMemory): boolean {
    const remembered = files[this.indexPath];
    const metadata = remembered && this.sources.fileSystem.lstat(this.indexPath);
    return metadata !== undefined && stampOf(metadata) === remembered?.stamp;
  }

  /** Whether git lists the file, changed or not. Git is not run for this. */
  isTracked(path: string): boolean {
    return this.index?.has(this.nameOf(path)) ?? false;
  }

  /** Whether the last commit holds exactly the file's content. */
  isCommitted(
    path: string,
    file: Metadata | undefined = this.sources.fileSystem.lstat(path),
    isJustWritten = false,
  ): boolean {
    const name = this.nameOf(path);
    const [entry] = this.index?.entriesOf(name) ?? [];
    return (
      file !== undefined &&
      entry?.describes(file, isJustWritten) === true &&
      this.tree().file(name)?.object === entry.object
    );
  }

  /**
   * Whether the ignore rules match the path, which need not exist, and git does not track it all the same. With
   * a `revision`, they are the rules that hold once that is checked out.
   */
  isIgnored(path: string, isFolder = false, revision?: string): boolean {
    const name = this.nameOf(path);
    if (name === '' || this.isTracked(path)) return false;
    const subject = isFolder ? `${name}/` : name;
    const folder = name.slice(0, name.lastIndexOf('/') + 1);
    const matcher = revision === undefined ? this.ignoreRulesIn(folder).matcher : this.ignoreRulesAt(revision, folder);
    const { ignored, unignored } = matcher.test(subject);
    return ignored || (!unignored && this.globalIgnoreRules()?.ignores(subject) === true);
  }

  /** False while git has yet to say where the user's own ignore file is. */
  knowsIgnoreRules(): boolean {
    this.ask(...LIST_CONFIG);
    return this.answers.get(LIST_CONFIG.join('\0')) !== undefined;
  }

  tree(revision = 'HEAD'): CommitFiles {
    const { committed, head = revision } = (revision === 'HEAD' && this.replayed) || {};
    return committed && this.realIndex ? new ReplayedIndex(this.realIndex, committed).asCommit() : this.realTree(head);
  }

  /** The selected names that a commit and the index may not hold alike. */
  differences(revision: string, { starts, selects }: Selection): string[] {
    const tree = this.tree(revision);
    return [...starts.flatMap((start) => tree.differences(start)), ...(this.replayed?.staged.keys() ?? [])].filter(
      selects,
    );
  }

  /** A commit of the real repository, whatever a replay has committed. */
  realTree(revision: string): CommitFiles {
    let tree = this.trees.get(revision);
    if (!tree) {
      tree = new Tree(revision, this.sources, this.realIndex);
      if (!PLAIN_REVISION.test(revision)) tree.problem = 'noGit';
      this.trees.set(revision, tree);
    }
    return tree;
  }

  /** When a merge, rebase, cherry-pick or revert that is still in progress wrote its files. */
  mergedAt(): number | undefined {
    const { fileSystem } = this.sources;
    const times = (this.known.mergeTimes ??= OPERATION_MARKERS.flatMap(
      (name) => fileSystem.lstat(join(this.gitFolder, name))?.modifiedAt ?? [],
    ));
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  /** Undefined for a detached HEAD too. */
  currentBranch(): string | undefined {
    if (this.replayed?.branch !== undefined) return this.replayed.branch;
    const head = this.readText(join(this.gitFolder, 'HEAD'))?.replace(/^ref: /, '');
    // With reftable, the file holds only this placeholder.
    const ref = head?.startsWith('refs/heads/.invalid') ? this.ask('symbolic-ref', '--quiet', 'HEAD') : head;
    return /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1];
  }

  /** The branch that a remote's HEAD points to, if git has recorded it. */
  defaultBranch(remote = 'origin'): string | undefined {
    const target = this.refs()?.get(`refs/remotes/${remote}/HEAD`)?.target;
    return target?.slice(`refs/remotes/${remote}/`.length) || undefined;
  }

  upstreamOf(branch: string): { remote: string; branch: string } | undefined {
    const [remote, ref] = [this.setting(`branch.${branch}.remote`), this.setting(`branch.${branch}.merge`)];
    return remote && ref ? { remote, branch: ref.replace(/^refs\/heads\//, '') } : undefined;
  }

  /** The last value of a key in git's config, such as `remote.origin.url`. Section and key are in lower case. */
  setting(key: string): string | undefined {
    const lines = this.ask(...LIST_CONFIG)?.split('\0');
    return lines?.findLast((line) => line.startsWith(`${key}\n`))?.slice(key.length + 1);
  }

  isSwitchedOn(key: string): boolean {
    return /^(true|yes|on|1)$/i.test(this.setting(key) ?? '');
  }

  /** By full name. `target` is what a symbolic ref points to. */
  refs(): Map<string, { object: string; target: string }> | undefined {
    const patterns = ['refs/heads', 'refs/stash', 'refs/remotes/*/HEAD'];
    const lines = this.ask('for-each-ref', '--format=%(refname) %(objectname) %(symref)', ...patterns)?.split('\n');
    const rows = lines?.filter(Boolean).map((line) => line.split(' '));
    return rows && new Map(rows.map(([name = '', object = '', target = '']) => [name, { object, target }]));
  }

  /**
   * The short ids and subjects of the commits that only `ref` leads to, up to `limit`. The refs in `gone` count for nothing, and the
   * revision `kept` counts as one more ref.
   */
  commitsOnlyOn(ref: string, gone: readonly string[], kept: string | undefined, limit: number): string[] | undefined {
    const revisions = kept === undefined ? [] : [kept];
    if (![ref, ...revisions].every((revision) => PLAIN_REVISION.test(revision))) return undefined;
    const others = ['heads', 'remotes', 'tags'].flatMap((kind) => [
      ...gone.map((it) => `--exclude=${it}`),
      `--glob=refs/${kind}`,
    ]);
    const lines = this.ask(
      'rev-list',
      `--max-count=${limit}`,
      '--format=- %h %s',
      ref,
      '--not',
      ...others,
      ...revisions,
      '--',
    );
    return lines?.split('\n').flatMap((line) => (line.startsWith('- ') ? line.slice(2) : []));
  }

  /**
   * Whether one of the latest `count` commits of some revisions or ranges changes one of the named files. With other
   * `pathspecs`, only the commits that change those are counted. Undefined if git cannot tell.
   */
  changesAny(
    names: readonly string[],
    revisions: readonly string[],
    count: number | 'all',
    pathspecs: readonly string[],
  ): boolean | undefined {
    const ends = revisions.flatMap((range) => range.replace(/^\^/, '').split(/\.{2,3}/));
    if (!ends.every((it) => it === '' || PLAIN_REVISION.test(it))) return undefined;
    let commits = revisions.length > 0 ? revisions : ['--all'];
    if (count !== 'all') {
      const latest = this.ask('rev-list', `--max-count=${count}`, ...commits, '--', ...pathspecs)?.match(/\w+/g);
      if (!latest) return latest === null ? false : undefined;
      commits = ['--no-walk', ...latest];
    }
    const found = this.ask('rev-list', ...(count === 'all' ? ['--max-count=1'] : []), ...commits, '--', ...names);
    return found === undefined ? undefined : found !== '';
  }

  private ask(...args: GitArguments): string | undefined {
    const key = args.join('\0');
    const answer = this.answers.get(key);
    if (answer) return answer.status === 0 ? answer.output : undefined;
    const get = async (): Promise<void> => void this.answers.set(key, await this.sources.run(args));
    this.sources.lack(this.answers.has(key) ? undefined : get);
    this.answers.set(key, undefined);
    return undefined;
  }

  private readText(path: string): string | undefined {
    return this.sources.fileSystem.read(path, MAX_TEXT_BYTES)?.toString();
  }

  /** The folder that all worktrees share. */
  private get commonFolder(): string {
    this.known.common ??= resolveText(this.gitFolder, this.readText(join(this.gitFolder, 'commondir'))?.trim() ?? '.');
    return this.known.common;
  }

  private readIndex(): IndexFile | undefined {
    const { fileSystem } = this.sources;
    const path = this.indexPath;
    const metadata = fileSystem.lstat(path);
    if (!metadata) return IndexFile.empty();
    const stamp = JSON.stringify(metadata);
    indexes ??= new LRUCache({ max: 4 });
    const cached = indexes.get(path);
    if (cached?.stamp === stamp) return cached.index;
    const isSha256 = /^\s*objectformat\s*=\s*"?sha256/im.test(this.readText(join(this.commonFolder, 'config')) ?? '');
    const hashBytes = isSha256 ? 32 : 20;
    const read = (name: string): Buffer | undefined => fileSystem.read(join(this.gitFolder, name), MAX_INDEX_BYTES);
    const data = read('index');
    let index: IndexFile | undefined;
    try {
      const layout = data && layoutOf(data, hashBytes, (id) => read(`sharedindex.${id}`));
      index = layout && new IndexFile(layout, hashBytes, metadata.modifiedAt);
    } catch {
      // Without an index that can be read, every file counts as work.
    }
    indexes.set(path, { stamp, index });
    return index;
  }

  /** `folder` is empty for the top, and otherwise ends in a slash. */
  private ignoreRulesIn(folder: string): { files: IgnoreFile[]; matcher: Ignore } {
    let rules = this.ignoreFiles.get(folder);
    if (rules) return rules;
    const outer = folder === '' ? undefined : this.ignoreRulesIn(folder.replace(/[^/]*\/$/, ''));
    const files = outer?.files ?? [{ folder, text: this.readIgnoreFile(join(this.commonFolder, 'info/exclude')) }];
    const own = { folder, text: this.readIgnoreFile(join(this.root, `${folder}.gitignore`)) };
    rules = outer && own.text === '' ? outer : { files: [...files, own], matcher: this.matcherFor([...files, own]) };
    this.ignoreFiles.set(folder, rules);
    return rules;
  }

  private ignoreRulesAt(revision: string, folder: string): Ignore {
    const { files, matcher } = this.ignoreRulesIn(folder);
    // The first is `info/exclude`, which no commit holds.
    const after = files.map((it, index) => (index === 0 ? it : { ...it, text: this.ignoreFileAt(revision, it) }));
    return after.every(({ text }, index) => text === files[index]?.text) ? matcher : this.matcherFor(after);
  }

  private ignoreFileAt(revision: string, { folder, text }: IgnoreFile): string {
    const name = `${folder}.gitignore`;
    const path = join(this.root, name);
    const stored = this.tree(revision).file(name);
    if (!stored) return this.isIgnored(path) ? text : '';
    const [staged] = this.index?.entriesOf(name) ?? [];
    const file = this.sources.fileSystem.lstat(path);
    if (file && staged?.object === stored.object && staged.describes(file)) return text;
    // A replay's commits have no objects.
    return /^[\da-f]{40,}$/.test(stored.object) ? (this.ask('cat-file', 'blob', stored.object) ?? '') : text;
  }

  private globalIgnoreRules(): Ignore | undefined {
    if (this.known.global || this.ask(...LIST_CONFIG) === undefined) return this.known.global;
    const { environment, fileSystem } = this.sources;
    const { home, variables, platform } = environment;
    const usual = `${variables.XDG_CONFIG_HOME || join(home, '.config')}/git/ignore`;
    const setting = toPortable(this.setting('core.excludesfile') ?? usual, platform).replace(/^~(?=\/)/, () => home);
    const path = fileSystem.realpath(resolveText(this.root, setting)) ?? '';
    // A repository's config could name any file here, a sensitive one too.
    const text = /ignore|exclude/i.test(baseName(path)) ? this.readIgnoreFile(path) : '';
    return (this.known.global = this.matcherFor([{ folder: '', text }]));
  }

  /** Like git, it follows no link to an ignore file. */
  private readIgnoreFile(path: string): string {
    return (this.sources.fileSystem.lstat(path)?.type === 'file' && this.readText(path)) || '';
  }

  private matcherFor(files: readonly IgnoreFile[]): Ignore {
    return matcherFor(files, this.sources.environment.platform !== 'linux');
  }
}

// Which files a call leaves as the session's. That depends on how they were before it, so they are looked at twice.
import { once, uniqBy } from 'es-toolkit';
import type { Environment } from '../common/environment';
import { join, resolveText } from '../common/paths';
import type { Analysis, CallOutcome } from '../effects/core/call';
import type { RunEffect } from '../effects/core/effect';
import type { RememberedFile, SessionMemory } from '../effects/core/memory';
import { isKnown, literal } from '../effects/core/value';
import { Disk } from '../effects/disk/disk';
import type { FileSystem, Metadata } from '../effects/disk/file-system';
import { happenedDuring, MAX_REMEMBERED_FILES, stampOf } from '../effects/disk/ownership';
import { Repositories } from './git/repositories';
import { MANIFESTS, possibleOutputs, reachOf } from './rewriters';

type Base = NonNullable<RememberedFile['bases']>[number];

/** A path that the call may change. */
interface Watched {
  /** The call spells the change out, a program may make it, or git may; or it is git's index. */
  by: 'call' | 'program' | 'git' | 'index';
  /** What is at the path before the call. */
  before: Metadata | undefined;
  /** Where the content that will be there comes from: the same file, or one that the call moves there. */
  origin?: { path: string; file: Metadata; staged(): Base[] };
}

const MAX_BASES = 4;
const MAX_OUTPUTS = 20;
/** Tracked files that are looked at before and after a formatter or generator runs. */
const MAX_SCANNED = 5000;
const MAX_TEMP_ENTRIES = 5000;

/** What a call that is about to run may change, and how that is now. */
export class Watch {
  private readonly paths = new Map<string, Watched>();
  private repositories: Repositories;
  private isOver = false;

  constructor(
    private readonly analysis: Analysis,
    private readonly memory: SessionMemory,
    private readonly fileSystem: FileSystem,
    private readonly environment: Environment,
  ) {
    this.repositories = new Repositories(fileSystem, environment);
    for (const path of [...analysis.touched].slice(-MAX_REMEMBERED_FILES)) this.watchTouched(path);
    const runs = analysis.effects.filter((effect) => effect.kind === 'run');
    this.watchOutputs(runs);
    const rewriting = uniqBy(runs.filter(reachOf), (run) => `${reachOf(run)} ${run.cwd}`);
    const by = rewriting.some((run) => reachOf(run) === 'git') ? 'git' : 'program';
    for (const run of rewriting) this.watchRewritten(run, by);
    // Otherwise the index is as good after the call as before it, and the call need not wait for it to be read.
    if (runs.some(({ words }) => words[0] === 'git')) for (const { origin } of this.paths.values()) origin?.staged();
  }

  get isEmpty(): boolean {
    return this.paths.size === 0;
  }

  /** `after` is the memory with what the call spells out, and `before` the memory without it. */
  memoryAfter(before: SessionMemory, after: SessionMemory, outcome: CallOutcome): SessionMemory {
    this.isOver = true;
    // The call may have changed the index.
    this.repositories = new Repositories(this.fileSystem, this.environment);
    const files = new Map(Object.entries(after.files));
    for (const [path, watched] of this.paths) {
      const now = this.fileSystem.lstat(path);
      const isUnchanged = (now && stampOf(now)) === (watched.before && stampOf(watched.before));
      // A change that did not happen, because the command failed, makes nothing the session's.
      const record = isUnchanged ? before.files[path] : this.recordOf(path, watched, now, before, after, outcome);
      if (!isUnchanged || !record) files.delete(path);
      if (record) files.set(path, record);
    }
    for (const [path, file] of this.madeByMktemp(outcome)) files.set(path, madeBySession(file));
    return { ...after, files: Object.fromEntries([...files].slice(-MAX_REMEMBERED_FILES)) };
  }

  private recordOf(
    path: string,
    { by, origin, before: old }: Watched,
    now: Metadata | undefined,
    before: SessionMemory,
    after: SessionMemory,
    outcome: CallOutcome,
  ): RememberedFile | undefined {
    const remembered = origin && before.files[origin.path];
    const own = origin && remembered?.stamp === stampOf(origin.file) ? remembered : undefined;
    if (by === 'git') return this.afterGit(path, now, old, old ? own : before.files[path]);
    if (!now) return undefined;
    if (by === 'index') return { ...madeBySession(now), created: false };
    const bases = uniqBy([...(own?.bases ?? []), ...(origin?.staged() ?? [])], ({ object }) => object).slice(
      -MAX_BASES,
    );
    const record = { ...madeBySession(now), created: own?.created ?? false, ...(bases.length > 0 && { bases }) };
    if (by === 'call') {
      const spelledOut = this.analysis.touched.has(path) ? after.files[path] : undefined;
      return { ...spelledOut, ...record, created: spelledOut?.created || record.created };
    }
    if (!happenedDuring(now.modifiedAt, outcome.startedAt, outcome.endedAt)) return undefined;
    return !old ? madeBySession(now) : record.created || record.bases ? record : undefined;
  }

  /** Git may have put the session's changes away or back, but a stash may also hold somebody's work. */
  private afterGit(
    path: string,
    now: Metadata | undefined,
    old: Metadata | undefined,
    own: RememberedFile | undefined,
  ): RememberedFile | undefined {
    if (!own) return undefined;
    const { created, bases } = own;
    const stashed = own.stashed ?? (old && { size: old.size, created, bases });
    if (!now) return { stamp: '', created: false, isFolder: false, stashed };
    const checkedOut = this.stagedAs(path, now, true);
    const record = { ...madeBySession(now), created: false };
    if (now.size === stashed?.size)
      return {
        ...record,
        created: stashed.created,
        bases: [...(stashed.bases ?? []), ...checkedOut].slice(-MAX_BASES),
      };
    return { ...record, bases: checkedOut, stashed };
  }

  private watchTouched(path: string): void {
    const { entry } = this.analysis.disk.locate(path, false);
    const source = entry?.fresh ? undefined : entry?.backing;
    if (!entry) return;
    this.watch(path, 'call', source);
    if (source === undefined || source === path || entry.type !== 'directory') return;
    new Disk(this.fileSystem, this.environment.platform).walk(entry, (inner) => {
      if (!inner.entry.fresh) this.watch(join(path, inner.relative), 'call', inner.entry.backing);
      return this.paths.size >= MAX_REMEMBERED_FILES / 2 ? 'stop' : undefined;
    });
  }

  private watchOutputs(runs: readonly RunEffect[]): void {
    // What a program is known to read or write says all that it does.
    const known = new Set(
      this.analysis.effects.map((it) => it.kind === 'file' && !/mention|execute/.test(it.operation) && it.run),
    );
    let budget = MAX_OUTPUTS;
    for (const run of runs) {
      if (run.cwd === undefined || known.has(run)) continue;
      for (const name of possibleOutputs(run)) {
        if (budget-- <= 0) return;
        const location = isKnown(literal(name)) ? this.analysis.disk.locate(resolveText(run.cwd, name)) : undefined;
        if (location && !location.entry && !this.analysis.touched.has(location.path))
          this.watch(location.path, 'program', undefined);
      }
    }
  }

  private watchRewritten(run: RunEffect, by: Watched['by']): void {
    const { cwd } = run;
    const reach = reachOf(run);
    const repository = reach === 'git' && cwd !== undefined ? this.repositories.around(cwd) : undefined;
    if (repository)
      this.paths.set(repository.indexPath, { by: 'index', before: this.fileSystem.lstat(repository.indexPath) });
    if (reach !== 'manifests') {
      for (const [path, { isFolder }] of Object.entries(this.memory.files)) if (!isFolder) this.watch(path, by, path);
    }
    if (cwd === undefined || by === 'git') return;
    for (const folder of new Set([cwd, this.analysis.call.workspace])) {
      for (const name of MANIFESTS) this.watch(join(folder, name), by, join(folder, name));
    }
    // The call does not wait for this. A file that is changed before it is looked at only stays work.
    if (reach === 'sources') setImmediate(() => this.watchTracked(cwd)).unref();
  }

  private watchTracked(folder: string): void {
    const repository = this.isOver ? undefined : this.repositories.around(folder);
    let budget = MAX_SCANNED;
    for (const { name } of repository?.index?.entriesUnder(repository.nameOf(folder)) ?? []) {
      if (!repository || budget-- <= 0) return;
      const path = join(repository.root, name);
      if (!this.paths.has(path) && this.fileSystem.lstat(path)) this.watch(path, 'program', path);
    }
  }

  private watch(path: string, by: Watched['by'], source: string | undefined): void {
    if (this.paths.has(path)) return;
    const before = this.fileSystem.lstat(path);
    const file = source === path ? before : source === undefined ? undefined : this.fileSystem.lstat(source);
    const origin =
      file && source !== undefined
        ? { path: source, file, staged: once(() => this.stagedAs(source, file)) }
        : undefined;
    this.paths.set(path, { by, before, origin });
  }

  /** What the index holds for a file, if the file is just that. */
  private stagedAs(path: string, file: Metadata, isJustWritten = false): Base[] {
    const repository = file.type === 'directory' ? undefined : this.repositories.holding(path);
    const entries = repository?.index?.entriesOf(repository.nameOf(path)) ?? [];
    // Git can write a conflict again, as long as nobody has worked on it. Our side of it is in the last commit.
    const isMerged = entries.length > 0 && file.modifiedAt <= (repository?.mergedAt() ?? 0);
    const isUntouchedConflict = isMerged && entries.length > 1;
    const staged = entries.find((it) =>
      isUntouchedConflict
        ? it.stage === 2
        : it.describes(file, isJustWritten || isMerged || repository?.isIndexTheSessions(this.memory)),
    );
    return staged ? [{ path, object: staged.object }] : [];
  }

  /** The analysis cannot know which name `mktemp` will choose. */
  private madeByMktemp({ startedAt, endedAt }: CallOutcome): [string, Metadata][] {
    if (![...this.analysis.touched].some((path) => path.includes('.unnamed'))) return [];
    const { tempFolder } = this.environment;
    return (this.fileSystem.readdir(tempFolder, MAX_TEMP_ENTRIES) ?? []).flatMap(({ name }) => {
      const file = name.startsWith('tmp') ? this.fileSystem.lstat(join(tempFolder, name)) : undefined;
      return file && happenedDuring(file.createdAt, startedAt, endedAt) ? [[join(tempFolder, name), file]] : [];
    });
  }
}

function madeBySession(file: Metadata): RememberedFile {
  return { stamp: stampOf(file), created: true, isFolder: file.type === 'directory' };
}

import { escape } from 'minimatch';
import { baseName, fromWindows, isWithin, join, parentOf, resolveText, rootOf } from '../../common/paths';
import type { Context } from './context';
import type { Disk, Entry, Location } from '../disk/disk';
import { expandGlob, type GlobOptions } from '../disk/glob';
import { recall } from '../disk/ownership';
import { isInProjectScript } from './cause';
import type { FileEffect, FileOperation } from './effect';
import { absoluteName, DATA_SINK, PROCESS_ENVIRONMENT, socketAddress, STANDARD_INPUT } from './file-names';
import { openScript, readBack, type ScriptKind } from './script-file';
import { secretInFileNamedBy } from './secret-flow';
import type { TextChange } from './text-change';
import {
  concat,
  derived,
  EMPTY,
  hasOrigin,
  literal,
  type SearchFilter,
  SOME_NAME,
  UNKNOWN,
  unknown,
  type Value,
  withText,
} from './value';

type Details = Partial<Pick<FileEffect, 'recursive' | 'destination' | 'anonymous' | 'filter' | 'base' | 'textChange'>>;
interface TransferOptions {
  /** False for `-n`: an existing destination is left alone. */
  overwrites?: boolean;
}

const NO_DETAILS: Details = {};
const SCRIPT_NAME = /\.(sh|bash|zsh|py|m?js|pl|rb|ps1)$/;
const MAX_PATH_LENGTH = 4096;

/** What commands, code and tools do to files. Each operation reports its effects and changes the simulated disk. */
export class Files {
  private readonly disk: Disk;

  constructor(private readonly context: Context) {
    this.disk = context.trace.disk;
  }

  /** Where a name leads, with no effect; undefined if that is unknown. */
  locate(name: Value, followLastLink = true): Location | undefined {
    const absolute = absoluteName(name.text, this.context);
    return absolute.includes(UNKNOWN) ? undefined : this.disk.locate(absolute, followLastLink);
  }

  isFolder(name: Value): boolean {
    return this.locate(name)?.entry?.type === 'directory';
  }

  /** The names that a pattern matches, in which a backslash quotes; undefined if that is unknown or past the budget. */
  glob(pattern: string, options: GlobOptions = {}): string[] | undefined {
    const { cwd } = this.context;
    if (pattern.includes(UNKNOWN) || (cwd === undefined && !rootOf(pattern))) return undefined;
    return expandGlob(this.disk, cwd ?? '/', pattern.replaceAll(SOME_NAME, '*'), options);
  }

  /** The contents are shown or used. */
  read(name: Value): Value {
    if (STANDARD_INPUT.test(name.text)) return this.context.stdin;
    if (PROCESS_ENVIRONMENT.test(name.text)) return unknown({ kind: 'environment' });
    const socket = socketAddress(name);
    if (socket) return this.context.connect(socket);
    const locations = this.record('read', name);
    if (locations.length > 0) return this.contentsAt(locations);
    // Another machine's file is judged by its name alone, which is known in `"$APP_HOME/.env"` too.
    const isNamed = this.context.trace.isRemote && name.text !== '' && !baseName(name.text).endsWith(UNKNOWN);
    return isNamed ? unknown({ kind: 'file', path: resolveText('/', name.text) }) : contentsOfListed(name, false);
  }

  /** The contents, a folder's too, are taken elsewhere: into an archive or to another machine. */
  pack(name: Value, filter?: SearchFilter): Value {
    return this.contentsAt(this.record('copy', name, { recursive: true, filter }), filter);
  }

  /** Lines are picked from a file, or from all files under a folder. `named`: each is printed after its file's name. */
  search(name: Value, { named, filter }: { named: boolean; filter?: SearchFilter }): Value {
    const location = this.locate(name);
    if (!location && hasOrigin(name, 'names')) {
      this.record('search', name, { base: this.context.cwd });
      return contentsOfListed(name, named);
    }
    if (location?.entry?.type !== 'directory') return { text: UNKNOWN, origins: this.read(name).origins };
    this.record('search', name, { recursive: true, filter, base: this.context.cwd });
    return unknown({ kind: 'matches', path: location.path, named, filter });
  }

  /**
   * The file is run. Returns its text, if it is of a `kind` that is read. Without a kind, such as for SQL, only the
   * lines that the session wrote are returned.
   */
  script(name: Value, kind?: ScriptKind): Value | undefined {
    if (STANDARD_INPUT.test(name.text)) return this.context.stdin;
    const [location] = this.record('execute', name);
    if (!location || DATA_SINK.test(location.path)) return location?.entry?.content;
    if (this.comesFromArchive(location)) return unknown({ kind: 'download' });
    const script = openScript(this.context.trace, location, kind ?? 'sessions');
    const file = script?.source?.file;
    if (kind || !script || !file) return kind === 'sessions' && file?.author === 'others' ? undefined : script;
    return withText(script, file.sessionsText());
  }

  /** A word is handed to a program that may take it for a file, alone or after `=` or `@`. Returns the data at stake. */
  mention(word: Value): Value {
    const text = /^(?:-[^=]*=@?|@)?(.*)$/s.exec(word.text)?.[1] ?? '';
    if (text === '' || text.length > MAX_PATH_LENGTH || text[0] === '-' || text.includes('\n')) return EMPTY;
    const name = literal(text);
    return this.locate(name)?.entry ? this.contentsAt(this.record('mention', name)) : EMPTY;
  }

  /** The file is created or its contents are replaced. */
  write(name: Value, content: Value): void {
    this.change(name, 'overwrite', content, () => content);
  }

  /** A file tool gives the file this text. */
  writeText(name: Value, text: string): void {
    const content = literal(text);
    this.change(
      name,
      'overwrite',
      content,
      () => content,
      () => text,
    );
  }

  /** A file tool changes the file's text in part. `added` is what the call types into it. */
  editText(name: Value, textChange: TextChange, added: string): void {
    const spend = (characters: number): void => this.context.trace.spend(characters / 64);
    this.change(name, 'edit', literal(added), (before) => withText(before, textChange(before.text, spend)), textChange);
  }

  append(name: Value, content: Value): void {
    this.change(name, 'edit', content, (before) => concat([before, content]));
  }

  /** Adds to a file that is open already. Opening it was the effect. */
  fill(name: Value, content: Value): void {
    const location = this.locate(name);
    if (location?.entry?.type !== 'file') return this.append(name, content);
    this.context.disclose(content, { keepsNames: false });
    this.context.report({ kind: 'content', path: location.path, content });
    this.context.trace.spend((location.entry.content?.origins.length ?? 0) / 32);
    this.rewrite(location.entry, location.path, (before) => concat([before, content]));
  }

  /** The file is changed in place. Without `rewrite`, a text that the session wrote is taken to stay as it was. */
  edit(name: Value, rewrite: (before: Value) => Value = (before) => before): void {
    this.change(name, 'edit', EMPTY, rewrite);
  }

  /** An empty file or folder is made unless the name is taken. Missing folders above it are made too. */
  create(name: Value, type: 'file' | 'directory'): void {
    const location = this.locate(name);
    if (!location || location.entry) return;
    this.emit('create', location);
    this.put(location.path, { type, fresh: true, content: type === 'file' ? EMPTY : undefined });
  }

  /** Makes a file or folder under a name that nothing else has, and returns that name. */
  createTemporary(type: 'file' | 'directory', folder = literal(this.context.trace.environment.tempFolder)): Value {
    const name = literal(join(folder.text, `tmp.${this.context.trace.nextSerial()}.unnamed`));
    this.create(name, type);
    return name;
  }

  /** A name from which `content` can be read, as process substitution gives. */
  pipe(content: Value): Value {
    const path = `/dev/fd/${1000 + this.context.trace.nextSerial()}`;
    if (!this.disk.locate('/dev/fd').entry?.fresh) this.disk.place('/dev/fd', { type: 'directory', fresh: true });
    this.disk.place(path, { type: 'file', fresh: true, content });
    return literal(path);
  }

  /** A folder goes only if `recursive`, or if it is empty, which loses nothing. */
  remove(name: Value, { recursive }: { recursive: boolean }): void {
    if (name.everythingIn !== undefined && recursive) this.record('empty', literal(name.everythingIn), { recursive });
    if (name.text !== '' && !this.locate(name, false)) this.context.unknown(recursive ? 'recursiveDelete' : 'delete');
    if (!recursive && this.locate(name, false)?.entry?.type === 'directory') return;
    for (const { path } of this.record('delete', name, { recursive })) this.put(path, undefined);
  }

  /** The name that `source` gets when it is copied or moved to `target`, which may be a folder. */
  nameIn(target: Value, source: Value): Value {
    const isFolder = this.isFolder(target) || /[/\\]$/.test(target.text);
    return isFolder ? literal(join(target.text, baseName(this.separated(source.text)))) : target;
  }

  /** `destination` is the new name itself, not the folder to put it in: see `nameIn`. */
  move(source: Value, destination: Value, { overwrites = true }: TransferOptions = {}): void {
    const to = this.locate(destination, false);
    if (to?.entry && (!overwrites || to.path === this.locate(source, false)?.path)) return;
    const [from] = this.record('move', source, { recursive: true, destination: to?.path });
    if (!from) this.context.unknown('delete');
    if (from && !from.entry) return this.createFromUnseen(destination);
    if (from) this.put(from.path, undefined);
    if (!to) return this.context.unknown('overwrite');
    // After a move that may have failed, one file has both names.
    const isSame = from?.entry?.backing !== undefined && !from.entry.fresh && from.entry.backing === to.entry?.backing;
    this.emit(to.entry && !isSame ? 'overwrite' : 'create', to, { recursive: from?.entry?.type === 'directory' });
    this.put(to.path, from?.entry ? from.entry : { type: 'file' });
  }

  /** `destination` is the copy's own name: see `nameIn`. A folder is merged into one that exists. */
  copy(source: Value, destination: Value, options: TransferOptions & { filter?: SearchFilter } = {}): void {
    if (STANDARD_INPUT.test(source.text) || DATA_SINK.test(destination.text)) {
      const content = this.read(source);
      this.write(destination, content);
      return this.context.disclose(content, { keepsNames: false });
    }
    const to = this.locate(destination);
    const [from] = this.record('copy', source, { recursive: true, destination: to?.path, filter: options.filter });
    if (from && !from.entry) return this.createFromUnseen(destination);
    if (!to) return this.context.unknown('overwrite');
    this.copyEntry(from?.entry ?? { name: '', type: 'file' }, to, options.overwrites ?? true);
  }

  /** Makes `name` a symbolic link to `target`, replacing what is there only if `overwrites`. */
  symlink(target: Value, name: Value, { overwrites = false }: TransferOptions = {}): void {
    const link = this.locate(name, false);
    if (!link) return overwrites ? this.context.unknown('overwrite') : undefined;
    if (link.entry && !overwrites) return;
    const linkTarget = this.separated(target.text);
    const reached = literal(rootOf(linkTarget) ? linkTarget : join(parentOf(link.path), linkTarget));
    this.record('copy', reached, { destination: link.path });
    this.emit(link.entry ? 'overwrite' : 'create', link);
    this.put(link.path, { type: 'symlink', fresh: true, linkTarget });
  }

  changePermissions(name: Value, { recursive }: { recursive: boolean }): void {
    this.record('permissions', name, { recursive });
  }

  /** Reports an operation without changing the simulated disk. Returns the places it may reach; none if unknown. */
  record(operation: FileOperation, name: Value, details = NO_DETAILS): Location[] {
    if (name.text === '') return [];
    const absolute = absoluteName(name.text, this.context);
    if (absolute.includes(UNKNOWN)) {
      const path = resolveText('/', absolute);
      const place = { path, named: path, type: 'unknown', recursive: false } as const;
      this.context.report({ kind: 'file', operation, ...place, ...details });
      return [];
    }
    const followLastLink = operation !== 'delete' && operation !== 'move';
    const locations = this.spellings(absolute).map((spelling) => this.disk.locate(spelling, followLastLink));
    for (const location of locations) if (!DATA_SINK.test(location.path)) this.emit(operation, location, details);
    return locations;
  }

  private change(
    name: Value,
    operation: 'overwrite' | 'edit',
    added: Value,
    rewrite: (before: Value) => Value,
    textChange?: TextChange,
  ): void {
    // `tee /dev/stderr` shows its input, whatever the rest of the pipeline does with it.
    if (/^\/dev\/(stderr|tty|fd\/2)$/.test(name.text)) return this.context.disclose(added, { keepsNames: true });
    if (name.text === '' || DATA_SINK.test(name.text)) return;
    const socket = socketAddress(name);
    if (socket) return void this.context.connect(socket, { body: added });
    this.context.disclose(added, { keepsNames: false });
    const absolute = absoluteName(name.text, this.context);
    if (absolute.includes(UNKNOWN)) {
      if (operation === 'overwrite') this.context.unknown('overwrite');
      return void this.record(operation, name);
    }
    for (const spelling of this.spellings(absolute)) {
      const location = this.disk.locate(spelling);
      const { path, entry } = location;
      if (entry?.type === 'directory' || DATA_SINK.test(path)) continue;
      this.emit(entry ? operation : 'create', location, textChange && { textChange });
      if (added.text !== '') this.context.report({ kind: 'content', path, content: added });
      if (entry && operation === 'edit') {
        // An edit that may have happened counts as one that has, so no branch takes it back.
        this.rewrite(entry, path, rewrite);
        this.context.trace.touched.add(path);
      } else {
        const isByProject = isInProjectScript(this.context.state);
        const content = rewrite(EMPTY);
        this.put(
          path,
          entry
            ? { ...entry, content, edits: undefined, isByProject }
            : { type: 'file', fresh: true, content, isByProject },
        );
      }
    }
  }

  /** Changes a text in place. The real file is not read for that: its edits are kept until it is run. */
  private rewrite(entry: Entry, path: string, change: (before: Value) => Value): void {
    const { disk, memory } = this.context.trace;
    if (!entry.content || entry.edits) {
      this.context.trace.spend((entry.edits?.length ?? 0) / 32);
      entry.edits = [...(entry.edits ?? []), change];
    }
    entry.isByProject = (!entry.content || entry.isByProject) && isInProjectScript(this.context.state);
    const origins = entry.content ? [] : recall(entry, disk, memory)?.origins;
    entry.content = change(entry.content ?? unknown(...(origins ?? [{ kind: 'file', path: entry.backing ?? path }])));
  }

  /** A script that is not there yet, where a download has been unpacked, is taken to be part of it. */
  private comesFromArchive({ path, entry }: Location): boolean {
    if (entry || !SCRIPT_NAME.test(path)) return false;
    const { trace } = this.context;
    trace.spend(trace.unpackedDownloads.size);
    return [...trace.unpackedDownloads].some((folder) => isWithin(path, folder, this.disk.platform));
  }

  /** The source is not there now, but a program earlier in the call may make it. */
  private createFromUnseen(destination: Value): void {
    const to = this.locate(destination);
    if (!to) return this.context.unknown('overwrite');
    if (to.entry?.type === 'directory') return;
    this.emit(to.entry ? 'overwrite' : 'create', to);
    if (!to.entry) this.put(to.path, { type: 'file', fresh: true });
  }

  private copyEntry(entry: Entry, to: Location, overwrites: boolean): void {
    if (entry.type === 'directory' && to.entry?.type === 'directory') {
      if (entry === to.entry) return;
      const children = this.disk.list(entry);
      if (!children) return this.context.unknown('overwrite');
      for (const child of children) this.copyEntry(child, this.disk.locate(join(to.path, child.name)), overwrites);
    } else if (!to.entry) {
      this.emit('create', to, { recursive: entry.type === 'directory' });
      this.put(to.path, this.freshCopy(entry));
    } else if (overwrites && to.entry.type !== 'directory' && to.entry !== entry) {
      this.emit('overwrite', to);
      const content = this.contentsAt([{ path: entry.backing ?? to.path, named: to.named, entry }]);
      this.put(to.path, { ...to.entry, content, edits: undefined, isByProject: entry.isByProject });
    }
  }

  private freshCopy(entry: Entry): Entry {
    this.context.trace.spend(1);
    const children = [...(entry.children ?? [])].map(([key, child]) => [key, child && this.freshCopy(child)] as const);
    const type = entry.type === 'device' ? 'file' : entry.type;
    return { ...entry, type, fresh: true, children: new Map(children) };
  }

  private emit(operation: FileOperation, { path, named, entry }: Location, details = NO_DETAILS): void {
    const type = entry?.type ?? 'missing';
    const recursive = (details.recursive ?? false) && type !== 'file' && type !== 'symlink';
    const { cause, via, run } = this.context.state;
    const effect: FileEffect = { cause, via, run, kind: 'file', operation, path, named, type, entry, recursive };
    this.context.add(details === NO_DETAILS ? effect : Object.assign(effect, details, { recursive }));
  }

  private put(path: string, entry: Omit<Entry, 'name'> | undefined): void {
    this.disk.place(path, entry);
    this.context.trace.touched.add(path);
  }

  private writtenText(entry: Entry): Value | undefined {
    return entry.content ?? readBack(this.context.trace, entry);
  }

  private contentsAt(locations: Location[], filter?: SearchFilter): Value {
    if (locations.length === 0) return derived();
    return concat(
      locations.map(({ path, entry }) => {
        if (path === '/dev/null') return EMPTY;
        const written = entry && this.writtenText(entry);
        return written ?? unknown({ kind: 'file', path: entry?.backing ?? path, filter });
      }),
    );
  }

  /** A name with a tame unknown piece is a new name, or any existing one that fits, though not definitely. */
  private spellings(absolute: string): string[] {
    if (!absolute.includes(SOME_NAME) || isInProjectScript(this.context.state)) return [absolute];
    const existing = this.glob(escape(absolute)) ?? [];
    return [absolute, ...existing.filter((name) => name !== absolute)];
  }

  /** A name with forward slashes. */
  separated(text: string): string {
    return this.context.state.windowsPaths ? fromWindows(text) : text;
  }
}

/** What is in files whose names are unknown, but may be known to lie under a folder. */
function contentsOfListed(names: Value, named: boolean): Value {
  const folders = names.origins.filter((origin) => origin.kind === 'names');
  return unknown(
    { kind: 'output' },
    ...secretInFileNamedBy(names).origins,
    ...folders.map(({ path, filter }) => ({ kind: 'matches', path, filter, named }) as const),
  );
}

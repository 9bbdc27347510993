import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { currentPlatform, realPath } from '../common/environment';
import { withFileLock } from '../common/file-lock';
import { baseName, isRoot, isWithin, join, parentOf } from '../common/paths';
import { valueAt } from '../common/values';
import { linkedFolders } from './anchor';
import { editPolicyText } from './edit';
import { type Explanation, explanationOf } from './explanation';
import { managedFormat, misnamedFormat, overridesFormat, policyFormat, recordsText, trustFormat } from './formats';
import { keyOf } from './key-path';
import { type Format, LayerFile, PolicyFileError, problemsOf, readPolicyText } from './layer-file';
import type { Layer, Place } from './layers';
import { managedFolders, MISNAMED_PROJECT_FILES, MISNAMED_USER_FILES, PROJECT_FILE, USER_FILE } from './locations';
import { parsePolicy } from './parse';
import type { EffectivePolicy, Policy } from './policy';
import { PolicyFolder } from './policy-folder';
import type { PolicyPatch } from './schema';
import { patchOf, type Setting, settingsOf } from './settings';
import { type ProjectLayer, type Resolution, resolveStack, type Stack } from './stack';
import { fingerprintOf, isTrusted, isWholeContentRecord } from './trust';
import { type BuiltIns, validatePolicy, type Validation } from './validate';

const PLUGIN_CONFIG = 'plugin config';
const USER_NAMES = { right: USER_FILE, wrong: MISNAMED_USER_FILES };
const PROJECT_NAMES = { right: PROJECT_FILE, wrong: MISNAMED_PROJECT_FILES };

/**
 * Files are polled. Most of them do not exist, and events would need a watcher on every parent folder of every
 * workspace, which misses links and network drives.
 */
const POLL_MS = 150;
/** A workspace that nobody needs any more is forgotten after about ten seconds. */
const IDLE_POLLS = 64;

export interface PolicyRequest extends Place {
  /** The plugin's `config`, not validated. It must not be changed in place. */
  config?: unknown;
}

export interface StoreOptions {
  watch?: boolean;
  /** No window would show an error, so a file that turns invalid with no settings to fall back on rejects calls. */
  isUnattended?: boolean;
  /** What ids and tool mappings are checked against. */
  builtIns?: BuiltIns;
  /** For tests. No host takes it from a variable, an option or a file. */
  managedFolder?: string;
}

const NO_CONFIG: Validation = { patch: {}, settings: [], issues: [] };

/** What is kept for a workspace while it is in use. */
interface Watched {
  /** By home and plugin config. */
  resolutions: Map<string, Resolution>;
  idlePolls: number;
}

interface Pollable {
  poll(now: number): boolean;
}

/** All layers but a session's own, for any workspace. Files are read on first need. Methods that write throw. */
export class PolicyStore {
  readonly userFile: string;
  private readonly overridesFile: string;
  private readonly trustFile: string;
  /** What holds for every workspace, by path. */
  private readonly general = new Map<string, Pollable>();
  /** What holds at and below a folder, by path. */
  private readonly projects = new Map<string, Pollable>();
  private readonly workspaces = new Map<string, Watched>();
  private readonly configKeys = new WeakMap<object, string>();
  private readonly listeners = new Set<() => void>();
  private readonly users = new Set<() => Iterable<string>>();
  private readonly timer?: NodeJS.Timeout;

  constructor(
    private readonly guardHome: string,
    private readonly options: StoreOptions = {},
  ) {
    this.userFile = join(guardHome, USER_FILE);
    this.overridesFile = join(guardHome, 'overrides.json');
    this.trustFile = join(guardHome, 'trust.json');
    if (options.watch) this.timer = setInterval(() => this.poll(), POLL_MS).unref();
  }

  /** What the judge uses. It gives the same object until a layer changes. */
  resolve(request: PolicyRequest): EffectivePolicy {
    return this.resolution(request).effective;
  }

  /** The policy as it would be with no project file. */
  withoutProject(request: PolicyRequest): Policy {
    const { stack, effective } = this.resolution(request);
    if (!stack.trusted) return effective.policy;
    return resolveStack({ ...stack, trusted: undefined, untrusted: [] }, request).effective.policy;
  }

  /** The policy in force for people, each value with its layer. */
  explain(request: PolicyRequest): Explanation {
    return explanationOf(this.resolution(request), request);
  }

  /** The policy files for a workspace, as far as they exist. */
  policyFiles(place: Place): string[] {
    return [...this.managedFolder().files, ...this.userFolder().files, ...this.projectLayers(place).files]
      .filter(({ content, problems }) => content ?? problems[0])
      .map(({ path }) => path);
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Names the workspaces that are in use. Once anybody does, the files of all others are no longer polled. */
  keepWatching(workspaces: () => Iterable<string>): () => void {
    this.users.add(workspaces);
    return () => this.users.delete(workspaces);
  }

  /** What the human set for exactly this folder. */
  overrideOf(folder: string): PolicyPatch {
    return this.records(this.overridesFile, overridesFormat).content?.[realPath(folder)] ?? {};
  }

  /**
   * Holds for workspaces at or below the folder. A list in the patch replaces the override's own list, so a patch
   * that builds on that list is given as a function, which sees what another host has just written.
   */
  setOverride(folder: string, change: PolicyPatch | ((current: PolicyPatch) => PolicyPatch)): void {
    this.changeOverride(folder, (settings) => {
      const patch = typeof change === 'function' ? change(patchOf(settings)) : change;
      const isReplaced = ({ key }: Setting): boolean => valueAt(patch, key.split('.')) !== undefined;
      return [...settings.filter((it) => !isReplaced(it)), ...this.validSettings(patch, this.overridesFile)];
    });
  }

  /** Drops one key or section, such as `rules.network.enabled`, or else all that was set for the folder. */
  resetOverride(folder: string, key?: string): void {
    const stays = ({ path }: Setting): boolean => key !== undefined && !`${keyOf(path)}.`.startsWith(`${key}.`);
    this.changeOverride(folder, (settings) => settings.filter(stays));
  }

  /** The text of the user's file before and after `editUserPolicy`. An editor gives its own text, saved or not. */
  previewUserPolicy(
    patch: PolicyPatch,
    before = readPolicyText(this.userFile) ?? '',
  ): { before: string; after: string } {
    const valid = patchOf(this.validSettings(patch, this.userFile));
    return { before, after: editPolicyText(this.userFile, before, valid) };
  }

  /** Sets the patch's values in the user's file, and adds to its lists. */
  editUserPolicy(patch: PolicyPatch): void {
    this.rewrite(this.userFile, () => this.previewUserPolicy(patch).after, this.userFolder().file);
  }

  /** Trusts a project file for as long as it loosens the same things as this content, which `explain` gives. */
  trust(file: string, content: string): void {
    const { settings } = parsePolicy(content.split('\0')[0] ?? '', this.options.builtIns);
    this.changeTrust(file, fingerprintOf({ content, settings }));
  }

  /** Withdraws the trust in the project file that applies to a workspace, and gives its path. */
  distrust(place: Place): string | undefined {
    const file = this.projectLayers(place).trusted?.source;
    if (file) this.changeTrust(file, undefined);
    return file;
  }

  /** Turns a trust record of version 0.1, which any edit would end, into one that outlives harmless edits. */
  upgradeTrust(place: Place): void {
    const { trusted } = this.projectLayers(place);
    const record = trusted && this.records(this.trustFile, trustFormat).content?.[trusted.source];
    if (trusted && isWholeContentRecord(record, trusted)) this.changeTrust(trusted.source, fingerprintOf(trusted));
  }

  dispose(): void {
    clearInterval(this.timer);
    this.listeners.clear();
  }

  private resolution(request: PolicyRequest): Resolution {
    const watched = kept(this.workspaces, request.workspace, () => ({ resolutions: new Map(), idlePolls: 0 }));
    watched.idlePolls = 0;
    const key = `${request.environment.home}\0${this.configKey(request.config)}`;
    return kept(watched.resolutions, key, () => resolveStack(this.stackFor(request), request));
  }

  private configKey(config: unknown): string {
    if (typeof config !== 'object' || config === null) return String(config);
    let key = this.configKeys.get(config);
    if (key === undefined) this.configKeys.set(config, (key = JSON.stringify(config)));
    return key;
  }

  private records<T>(file: string, format: Format<T>): LayerFile<T> {
    return kept(this.general, file, () => new LayerFile(file, format));
  }

  private userFolder(): PolicyFolder {
    const { guardHome, options } = this;
    return kept(this.general, guardHome, () => new PolicyFolder(guardHome, USER_NAMES, policyFormat(options)));
  }

  private managedFolder(): PolicyFolder {
    const { managedFolder, builtIns } = this.options;
    const folders = (managedFolder ? [managedFolder] : managedFolders(currentPlatform())).map((folder) =>
      kept(this.general, `managed ${folder}`, () => new PolicyFolder(folder, USER_NAMES, managedFormat(builtIns))),
    );
    return folders.find(({ files }) => files.some((it) => it.content ?? it.blocker)) ?? (folders[0] as PolicyFolder);
  }

  private stackFor({ workspace, environment, config }: PolicyRequest): Stack {
    const [managed, user] = [this.managedFolder(), this.userFolder()];
    const plugin = config === undefined ? NO_CONFIG : validatePolicy(config, this.options.builtIns);
    const pluginProblems = problemsOf(PLUGIN_CONFIG, plugin.issues);
    const { files, ...projects } = this.projectLayers({ workspace, environment });
    const overrides = this.records(this.overridesFile, overridesFormat);
    const trust = this.records(this.trustFile, trustFormat);
    const layerFiles = [...managed.files, ...user.files, ...files, overrides];
    return {
      managed: managed.file.content && { ...managed.file.content, file: managed.file.path },
      base: [
        { name: 'user', source: user.file.path, settings: user.file.content?.settings ?? [] },
        { name: 'plugin', source: PLUGIN_CONFIG, settings: plugin.settings },
      ],
      ...projects,
      overrides: Object.entries(overrides.content ?? {})
        .filter(([folder]) => isWithin(workspace, folder, environment.platform))
        .sort(([a], [b]) => a.length - b.length)
        .map(([folder, patch]): Layer => ({ name: 'override', source: folder, folder, settings: settingsOf(patch) })),
      problems: [...pluginProblems, ...[...layerFiles, trust].flatMap(({ problems }) => problems)],
      blocker: plugin.patch ? layerFiles.find(({ blocker }) => blocker)?.blocker : pluginProblems[0],
    };
  }

  /** Goes up as far as a trusted file, so that a cloned one cannot hide the file above it. */
  private projectLayers(place: Place): Pick<Stack, 'trusted' | 'untrusted'> & { files: LayerFile<unknown>[] } {
    const { workspace, environment } = place;
    const records = this.records(this.trustFile, trustFormat).content;
    const files = this.misplacedFiles(place);
    const untrusted: ProjectLayer[] = [];
    for (let folder = workspace; ; folder = parentOf(folder)) {
      const project = kept(
        this.projects,
        folder,
        () => new PolicyFolder(folder, PROJECT_NAMES, policyFormat(this.options)),
      );
      const { file } = project;
      files.push(...project.files);
      if (file.content) {
        const { text, settings } = file.content;
        const content = [text, ...linkedFolders(settings, { folder, environment })].join('\0');
        const layer = { name: 'project' as const, source: file.path, folder, settings, content };
        if (isTrusted(records?.[file.path], layer)) return { files, untrusted, trusted: layer };
        untrusted.push(layer);
      }
      if (isRoot(folder)) return { files, untrusted };
    }
  }

  /** People also copy the layout of the guard's home into a project. */
  private misplacedFiles({ workspace, environment }: Place): LayerFile<unknown>[] {
    const file = join(workspace, `.tool-guard/${USER_FILE}`);
    if (workspace === environment.home || file === this.userFile) return [];
    return [kept(this.projects, file, () => new LayerFile(file, misnamedFormat(join(workspace, PROJECT_FILE))))];
  }

  private validSettings(patch: PolicyPatch, file: string): Setting[] {
    const { settings, issues } = validatePolicy(patch, this.options.builtIns);
    const fault = issues.find(({ severity }) => severity !== 'warning');
    if (fault) throw new PolicyFileError(file, fault.message);
    return settings;
  }

  private changeOverride(folder: string, change: (settings: Setting[]) => Setting[]): void {
    this.changeRecord(this.overridesFile, overridesFormat, realPath(folder), (old = {}) => {
      const settings = change(settingsOf(old));
      return settings.length > 0 ? patchOf(settings) : undefined;
    });
  }

  private changeTrust(file: string, record: string | undefined): void {
    this.changeRecord(this.trustFile, trustFormat, join(realPath(parentOf(file)), baseName(file)), () => record);
  }

  /** It starts from the disk, as another host may just have written. A damaged file is not written over. */
  private changeRecord<T>(
    file: string,
    format: Format<Record<string, T>>,
    name: string,
    change: (old: T | undefined) => T | undefined,
  ): void {
    const newText = (): string => {
      const text = readPolicyText(file);
      const { content = {}, diagnostics = [] } = text === undefined ? {} : format.read(text);
      if (diagnostics[0]) throw new PolicyFileError(file, diagnostics[0].message);
      return recordsText({ ...content, [name]: change(content[name]) });
    };
    this.rewrite(file, newText, this.records(file, format));
  }

  private rewrite(file: string, newText: () => string, reader: LayerFile<unknown>): void {
    withFileLock(file, () => writeFileAtomic.sync(file, newText(), fs.existsSync(file) ? {} : { mode: 0o600 }));
    reader.reload();
    this.announceChange();
  }

  private poll(): void {
    this.forgetIdleWorkspaces();
    const now = performance.now();
    const changed = [...this.general.values(), ...this.projects.values()].filter((it) => it.poll(now));
    if (changed.length > 0) this.announceChange();
  }

  /** A workspace that comes back has its files read afresh, as at the start. */
  private forgetIdleWorkspaces(): void {
    if (this.users.size === 0) return;
    const idle = [...this.workspaces].filter(([, watched]) => ++watched.idlePolls > IDLE_POLLS);
    if (idle.length === 0) return;
    const inUse = new Set([...this.users].flatMap((workspaces) => [...workspaces()]));
    for (const [workspace, watched] of idle) {
      if (inUse.has(workspace)) watched.idlePolls = 0;
      else this.workspaces.delete(workspace);
    }
    const remaining = [...this.workspaces.keys()];
    for (const [path, entry] of this.projects) {
      const folder = entry instanceof PolicyFolder ? path : parentOf(parentOf(path));
      if (!remaining.some((workspace) => isWithin(workspace, folder, 'linux'))) this.projects.delete(path);
    }
  }

  private announceChange(): void {
    for (const { resolutions } of this.workspaces.values()) resolutions.clear();
    for (const listener of [...this.listeners]) listener();
  }
}

/** The value under a key, which is made on first need. */
function kept<T, Made extends T = T>(map: Map<string, T>, key: string, make: () => Made): Made {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Made;
}

import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { realPath } from '../common/environment';
import { baseName, isRoot, isWithin, join, parentOf } from '../common/paths';
import { linkedFolders } from './anchor';
import { editPolicyText } from './edit';
import { digestOf, overridesFormat, type PolicyContent, policyFormat, recordsText, trustFormat } from './formats';
import { type Format, LayerFile, PolicyFileError, problemsOf, readPolicyText } from './layer-file';
import type { Layer, Place } from './layers';
import type { EffectivePolicy } from './policy';
import type { PolicyPatch } from './schema';
import { keyOf, valueAt } from './schema-lookup';
import { patchOf, type Setting, settingsOf } from './settings';
import { effectivePolicyOf, type Explanation, explanationOf, type Stack } from './stack';
import { type BuiltIns, validatePolicy } from './validate';

export const PROJECT_FILE = '.tool-guard.yaml';
const PLUGIN_CONFIG = 'plugin config';

/**
 * Files are polled. Most of them do not exist, and events would need a watcher on every parent folder of every
 * workspace, which misses links and network drives.
 */
const POLL_MS = 150;

export interface PolicyRequest extends Place {
  /** The plugin's `config`, not validated. It must not be changed in place. */
  config?: unknown;
}

export interface StoreOptions {
  watch?: boolean;
  /** What ids and tool mappings are checked against. */
  builtIns?: BuiltIns;
}

/** Layers 1 to 5 for any workspace. Files are read on first need. Methods that write throw `PolicyFileError`. */
export class PolicyStore {
  readonly userFile: string;
  private readonly overridesFile: string;
  private readonly trustFile: string;
  private readonly files = new Map<string, LayerFile<unknown>>();
  private readonly resolved = new Map<string, EffectivePolicy>();
  private readonly configKeys = new WeakMap<object, string>();
  private readonly listeners = new Set<() => void>();
  private readonly timer?: NodeJS.Timeout;

  constructor(
    private readonly guardHome: string,
    private readonly options: StoreOptions = {},
  ) {
    this.userFile = join(guardHome, 'policy.yaml');
    this.overridesFile = join(guardHome, 'overrides.json');
    this.trustFile = join(guardHome, 'trust.json');
    if (options.watch) this.timer = setInterval(() => this.poll(), POLL_MS).unref();
  }

  /** Gives the same object until a layer changes. */
  resolve(request: PolicyRequest): EffectivePolicy {
    const key = `${request.workspace}\0${request.environment.home}\0${this.configKey(request.config)}`;
    let effective = this.resolved.get(key);
    if (!effective) this.resolved.set(key, (effective = effectivePolicyOf(this.stackFor(request), request)));
    return effective;
  }

  explain(request: PolicyRequest): Explanation {
    return explanationOf(this.stackFor(request), request);
  }

  /** The user's file and the project files for a workspace, as far as they exist. */
  policyFiles(place: Place): string[] {
    return [this.policyFile(this.userFile), ...this.projectLayers(place).files]
      .filter(({ content, problems }) => content ?? problems[0])
      .map(({ path }) => path);
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** What the human set for exactly this folder. */
  overrideOf(folder: string): PolicyPatch {
    return this.file(this.overridesFile, overridesFormat).content?.[realPath(folder)] ?? {};
  }

  /** Holds for workspaces at or below the folder. A list in the patch replaces the override's own list. */
  setOverride(folder: string, patch: PolicyPatch): void {
    const added = this.validSettings(patch, this.overridesFile);
    const isReplaced = ({ path }: Setting): boolean =>
      valueAt(
        patch,
        path.filter((step) => typeof step === 'string'),
      ) !== undefined;
    this.changeOverride(folder, (settings) => [...settings.filter((setting) => !isReplaced(setting)), ...added]);
  }

  /** Drops one key or section, such as `rules.network.enabled`, or else all that was set for the folder. */
  resetOverride(folder: string, key?: string): void {
    const stays = ({ path }: Setting): boolean => key !== undefined && !`${keyOf(path)}.`.startsWith(`${key}.`);
    this.changeOverride(folder, (settings) => settings.filter(stays));
  }

  /** The text of the user's file before and after `editUserPolicy`. */
  previewUserPolicy(patch: PolicyPatch): { before: string; after: string } {
    const before = readPolicyText(this.userFile) ?? '';
    const valid = patchOf(this.validSettings(patch, this.userFile));
    return { before, after: editPolicyText(this.userFile, before, valid) };
  }

  /** Sets the patch's values in the user's file, and adds to its lists. */
  editUserPolicy(patch: PolicyPatch): void {
    this.write(this.userFile, this.previewUserPolicy(patch).after);
  }

  /** Trusts a project file for as long as it has exactly this content, which `explain` gives. */
  trust(file: string, content: string): void {
    const name = join(realPath(parentOf(file)), baseName(file));
    this.write(
      this.trustFile,
      recordsText({ ...this.freshRecords(this.trustFile, trustFormat), [name]: digestOf(content) }),
    );
  }

  dispose(): void {
    clearInterval(this.timer);
    this.listeners.clear();
  }

  private configKey(config: unknown): string {
    if (typeof config !== 'object' || config === null) return String(config);
    let key = this.configKeys.get(config);
    if (key === undefined) this.configKeys.set(config, (key = JSON.stringify(config)));
    return key;
  }

  private file<T>(path: string, format: Format<T>): LayerFile<T> {
    if (!this.files.has(path)) this.files.set(path, new LayerFile(path, format));
    return this.files.get(path) as LayerFile<T>;
  }

  private policyFile(path: string): LayerFile<PolicyContent> {
    return this.file(path, policyFormat(this.options.builtIns));
  }

  private stackFor({ workspace, environment, config }: PolicyRequest): Stack {
    const user = this.policyFile(this.userFile);
    const plugin = validatePolicy(config, this.options.builtIns);
    const pluginProblems = problemsOf(PLUGIN_CONFIG, plugin.issues);
    const { files, ...projects } = this.projectLayers({ workspace, environment });
    const overrides = this.file(this.overridesFile, overridesFormat);
    const trust = this.file(this.trustFile, trustFormat);
    const layerFiles = [user, ...files, overrides];
    return {
      base: [
        { name: 'user', source: user.path, settings: user.content?.settings ?? [] },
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
  private projectLayers({
    workspace,
    environment,
  }: Place): Pick<Stack, 'trusted' | 'untrusted'> & { files: LayerFile<unknown>[] } {
    const digests = this.file(this.trustFile, trustFormat).content;
    const files: LayerFile<unknown>[] = [];
    const untrusted: Stack['untrusted'] = [];
    for (let folder = workspace; ; folder = parentOf(folder)) {
      const file = this.policyFile(join(folder, PROJECT_FILE));
      files.push(file);
      if (file.content) {
        const { text, settings } = file.content;
        const content = [text, ...linkedFolders(settings, { folder, environment })].join('\0');
        const layer = { name: 'project' as const, source: file.path, folder, settings, content };
        if (digests?.[file.path] === digestOf(content)) return { files, untrusted, trusted: layer };
        untrusted.push(layer);
      }
      if (isRoot(folder)) return { files, untrusted };
    }
  }

  private validSettings(patch: PolicyPatch, file: string): Setting[] {
    const { settings, issues } = validatePolicy(patch, this.options.builtIns);
    const fault = issues.find(({ severity }) => severity !== 'warning');
    if (fault) throw new PolicyFileError(file, fault.message);
    return settings;
  }

  /** From the disk, as another host may just have written. A damaged file is not written over. */
  private freshRecords<T>(file: string, format: Format<Record<string, T>>): Record<string, T> {
    const text = readPolicyText(file);
    const reading = text === undefined ? undefined : format.read(text);
    if (reading?.diagnostics[0]) throw new PolicyFileError(file, reading.diagnostics[0].message);
    return reading?.content ?? {};
  }

  private changeOverride(folder: string, change: (settings: Setting[]) => Setting[]): void {
    const name = realPath(folder);
    const { [name]: old = {}, ...others } = this.freshRecords(this.overridesFile, overridesFormat);
    const settings = change(settingsOf(old));
    this.write(
      this.overridesFile,
      recordsText(settings.length > 0 ? { ...others, [name]: patchOf(settings) } : others),
    );
  }

  private write(file: string, text: string): void {
    fs.mkdirSync(this.guardHome, { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(file, text, fs.existsSync(file) ? {} : { mode: 0o600 });
    this.files.get(file)?.reload();
    this.announceChange();
  }

  private poll(): void {
    const now = performance.now();
    const changed = [...this.files.values()].filter((file) => file.poll(now));
    if (changed.length > 0) this.announceChange();
  }

  private announceChange(): void {
    this.resolved.clear();
    for (const listener of [...this.listeners]) listener();
  }
}

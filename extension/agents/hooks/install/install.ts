import fs from 'node:fs';
import path from 'node:path';
import { uniqBy } from 'es-toolkit';
import which from 'which';
import writeFileAtomic from 'write-file-atomic';
import type { Environment } from '../../../common/environment';
import type { Localized } from '../../../common/localized';
import { describeError } from '../../../policy/layer-file';
import { type Check, type DiagnosisRequest, problem } from '../../check';
import { agentHome } from '../../environment';
import { compareVersions } from '../../harness/install/mount';
import { copyRuntime, ENGINE_FILE } from '../../runtime';
import type { HookEvent } from '../events';
import { asJson, type InstalledHook, type Installer } from './installer';
import { findNodes, HOOK_FILE, hookCommand, runScriptIn, runScriptText } from './run-script';
import { settingIn, textOf } from './settings-file';

const MASKING_FILE = 'masking.js';
const RECEIPT_FILE = 'installed.json';
const CODE_FILES = [HOOK_FILE, MASKING_FILE, ENGINE_FILE];

export interface InstallRequest {
  environment: Environment;
  /** The `dist` folder of the extension or command that asks. */
  builtFolder: string;
  version: string;
}

/** What was installed. */
interface Receipt {
  version: string;
  build: string;
  nodes: string[];
  guardHome: string;
  /** The files of `Installer.files`. */
  files: string[];
}

/**
 * One agent's copy of the hook. It lives in the agent's own folder, beside the settings that name it, so that removing or
 * updating the extension or the package leaves the agent working and guarded.
 */
export class HookInstallation {
  private readonly hook: InstalledHook;
  private readonly folder: string;

  constructor(
    private readonly installer: Installer,
    private readonly environment: Environment,
  ) {
    const home = agentHome(environment, installer.id);
    this.folder = path.join(home, installer.folder);
    const runScript = runScriptIn(this.folder, environment);
    this.hook = { environment, home, runScript, command: (event) => hookCommand(runScript, event, environment) };
  }

  get registration(): string {
    return path.join(this.hook.home, this.installer.registration);
  }

  /** Whether any part of it is there. */
  get isPresent(): boolean {
    return fs.existsSync(this.hook.runScript) || this.isRegistered;
  }

  /** Returns whether anything changed. A settings file that cannot be edited stops it before anything is written. */
  install(request: InstallRequest): boolean {
    const files = this.installer.files?.(this.hook, request.builtFolder) ?? {};
    const own = Object.entries(files).map(([name, text]) => [path.join(this.hook.home, name), text] as const);
    const entries = { ...Object.fromEntries(own), ...this.installer.register?.(this.hook) };
    // The code goes first: an agent that is running must never find a hook that is not there.
    const copied = this.copyCode(request, findNodes(), Object.keys(files));
    return saveAll(entries) || copied;
  }

  uninstall(): boolean {
    const wasPresent = this.isPresent;
    const { home, runScript } = this.hook;
    saveAll(this.installer.unregister?.(this.hook) ?? {});
    const registration = this.installer.unregister ? [] : [this.installer.registration];
    const own = [...registration, ...(this.receipt?.files ?? [])].map((name) => path.join(home, name));
    const inFolder = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    const code = inFolder.filter((name) => [...CODE_FILES, RECEIPT_FILE].some((ours) => name.startsWith(ours)));
    for (const file of [...own, runScript, ...code.map((name) => path.join(this.folder, name))])
      removeWithin(home, file);
    return wasPresent;
  }

  /** Brings the code up to this build. It never connects an agent, changes its settings or downgrades. */
  refresh(request: InstallRequest): void {
    const { receipt } = this;
    if (!receipt || compareVersions(receipt.version, request.version) > 0) return;
    if (receipt.guardHome !== this.environment.guardHome) return;
    const nodes = receipt.nodes.some((node) => fs.existsSync(node)) ? receipt.nodes : findNodes();
    this.copyCode(request, nodes, receipt.files);
  }

  /** Empty if the agent is guarded in these workspaces. `reinstall` mends the installation itself. */
  problems({ workspaces, version }: DiagnosisRequest, reinstall: Localized): Check[] {
    const fault = (status: 'warning' | 'error', en: string, zh: string): Check[] => [
      problem(status, en, zh, reinstall),
    ];
    const { receipt, registration } = this;
    if (!this.isRegistered)
      return fault('error', `${registration} does not name the hook`, `${registration} 中没有登记钩子`);
    if (!this.isOwnRegistrationWhole)
      return fault('error', `${registration} has been changed or damaged`, `${registration} 已被更改或损坏`);
    const needed = [this.hook.runScript, ...[...CODE_FILES, RECEIPT_FILE].map((name) => path.join(this.folder, name))];
    const missing = [...needed, ...(receipt?.files ?? []).map((name) => path.join(this.hook.home, name))].find(
      (file) => !fs.existsSync(file),
    );
    if (missing || !receipt)
      return fault(
        'error',
        `The hook's file ${missing ?? RECEIPT_FILE} is missing`,
        `钩子文件 ${missing ?? RECEIPT_FILE} 缺失`,
      );
    if (!receipt.nodes.some((node) => fs.existsSync(node)) && !which.sync('node', { nothrow: true })) {
      return fault(
        'error',
        'The hook finds no Node.js, so every call is blocked',
        '钩子找不到 Node.js，所有调用都会被拦截',
      );
    }
    const folders = workspaces.length > 0 ? workspaces : [this.environment.home];
    const obstacles = uniqBy(
      folders.flatMap((folder) => this.obstacles(folder)),
      ({ summary }) => summary.en,
    );
    if (obstacles.length > 0) return obstacles;
    if (receipt.guardHome !== this.environment.guardHome) {
      return fault(
        'warning',
        `The hook takes its policy and windows from ${receipt.guardHome}`,
        `钩子从 ${receipt.guardHome} 读取策略和窗口`,
      );
    }
    if (compareVersions(receipt.version, version) >= 0) return [];
    return fault(
      'warning',
      `The installed hook is ${receipt.version}, older than ${version}`,
      `已安装的钩子版本 ${receipt.version} 低于 ${version}`,
    );
  }

  private obstacles(workspace: string): Check[] {
    try {
      return this.installer.obstacles(this.hook, workspace);
    } catch (error) {
      const { en, zh } = describeError(error);
      return [problem('error', en, zh, { en: 'Mend that file.', zh: '请修复该文件。' })];
    }
  }

  private get isRegistered(): boolean {
    return /tool-guard(\/|\\+)run(\.cmd)?\\?['"]/.test(textOf(this.registration));
  }

  /** A file that the guard shares with the user is for the installer's `obstacles` to check. */
  private get isOwnRegistrationWhole(): boolean {
    if (this.installer.register || !this.registration.endsWith('.json')) return true;
    const hooks = JSON.stringify(settingIn([this.registration], 'hooks')[0]?.value ?? {});
    // What follows a failure may be worded otherwise by the release that installed it.
    const startOf = (event: HookEvent): string => this.hook.command(event).replace(/ \|\| .*/, '');
    return (['before', 'after'] as const).every((event) => hooks.includes(JSON.stringify(startOf(event)).slice(0, -1)));
  }

  private get receipt(): Receipt | undefined {
    const receipt = settingIn([path.join(this.folder, RECEIPT_FILE)])[0]?.value as Partial<Receipt> | undefined;
    return Array.isArray(receipt?.nodes) && Array.isArray(receipt.files) ? (receipt as Receipt) : undefined;
  }

  private copyCode({ builtFolder, version }: InstallRequest, nodes: string[], files: string[]): boolean {
    const { folder, environment } = this;
    const wasWhole = CODE_FILES.every((name) => fs.existsSync(path.join(folder, name)));
    const build = copyRuntime(path.join(builtFolder, HOOK_FILE), folder, [MASKING_FILE]);
    const receipt: Receipt = { version, build, nodes, guardHome: environment.guardHome, files };
    const saved = saveAll({
      [this.hook.runScript]: runScriptText(this.installer.id, folder, nodes, environment),
      [path.join(folder, RECEIPT_FILE)]: asJson(receipt),
    });
    return saved || !wasWhole;
  }
}

/** Returns whether any file changed. A link among the user's dotfiles stays a link. */
function saveAll(texts: Record<string, string>): boolean {
  const changes = Object.entries(texts).filter(([file, text]) => textOf(file) !== text);
  for (const [file, text] of changes) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (text === '' && !fs.lstatSync(file).isSymbolicLink()) fs.rmSync(file);
    else writeFileAtomic.sync(file, text || (file.endsWith('.json') ? '{}\n' : ''));
  }
  return changes.length > 0;
}

/** Removes a file, and the folders under `home` that this leaves empty. */
function removeWithin(home: string, file: string): void {
  fs.rmSync(file, { force: true });
  for (let folder = path.dirname(file); folder.length > home.length; folder = path.dirname(folder)) {
    const isEmpty =
      fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && fs.readdirSync(folder).length === 0;
    if (!isEmpty) return;
    fs.rmdirSync(folder);
  }
}

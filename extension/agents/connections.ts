// Connecting and disconnecting every agent, and telling whether each is really guarded.
import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import type { Environment } from '../common/environment';
import type { Localized } from '../common/localized';
import { type Check, type DiagnosisRequest, ok, problem } from './check';
import { claudeInstaller } from './claude/install';
import { codexInstaller } from './codex/install';
import { copilotInstaller } from './copilot/install';
import { agentHome, type AgentId } from './environment';
import { geminiInstaller } from './gemini/install';
import { checkHarness, isHarnessMounted } from './harness/install/checks';
import { type MountRequest, mountPlugin, refreshMountedPlugin, unmountPlugin } from './harness/install/mount';
import { removePackageCommand } from './harness/install/profiles';
import type { HookedAgent } from './hooks/events';
import { HookInstallation, type InstallRequest } from './hooks/install/install';
import type { Installer } from './hooks/install/installer';
import { opencodeInstaller } from './opencode/install';
import { AGENTS } from './profiles';

export type { InstallRequest };

const INSTALLERS: Record<HookedAgent, Installer> = {
  claude: claudeInstaller,
  codex: codexInstaller,
  gemini: geminiInstaller,
  copilot: copilotInstaller,
  opencode: opencodeInstaller,
};

export interface AgentStatus {
  id: AgentId;
  name: string;
  /** Its folder exists, so it has been used on this machine. */
  hasHome: boolean;
  /** `unguarded`: it is connected, but something keeps its calls from being checked in this workspace. */
  state: 'guarded' | 'unguarded' | 'notConnected';
  /** Unless it is guarded, the first that is not `ok` gives the cause and the fix. */
  checks: Check[];
}

export interface ConnectionChange {
  changed: boolean;
  /** The file that names the plugin or hook. */
  file: string;
  /** The commands that remove what the guard cannot remove by itself. */
  leftToDo?: string[];
}

export function agentName(id: AgentId): string {
  return AGENTS.find((agent) => agent.id === id)?.name ?? id;
}

/** Whether the agent seems to be on this machine. */
export function isAgentFound(id: AgentId, environment: Environment): boolean {
  return (
    fs.existsSync(agentHome(environment, id)) || which.sync(id === 'harness' ? 'dsh' : id, { nothrow: true }) !== null
  );
}

export function connectAgent(id: AgentId, request: InstallRequest): ConnectionChange {
  if (id === 'harness') {
    const { changed, patchFile } = mountPlugin(mountRequest(request));
    return { changed, file: patchFile };
  }
  const installation = new HookInstallation(INSTALLERS[id], request.environment);
  return { changed: installation.install(request), file: installation.registration };
}

export function disconnectAgent(id: AgentId, environment: Environment): ConnectionChange {
  if (id === 'harness') {
    const { changed, patchFile, packagedIn } = unmountPlugin(environment);
    return { changed, file: patchFile, leftToDo: packagedIn.map(removePackageCommand) };
  }
  const installation = new HookInstallation(INSTALLERS[id], environment);
  return { changed: installation.uninstall(), file: installation.registration };
}

/** Brings a connected agent's copy of the guard up to this build. It never connects, enables or downgrades one. */
export function refreshAgent(id: AgentId, request: InstallRequest): void {
  if (id === 'harness') refreshMountedPlugin(mountRequest(request));
  else new HookInstallation(INSTALLERS[id], request.environment).refresh(request);
}

/** It reads a few small files and starts nothing. */
export function agentStatus(id: AgentId, request: DiagnosisRequest): AgentStatus {
  const { environment } = request;
  const name = agentName(id);
  const { isConnected, checks } =
    id === 'harness'
      ? { isConnected: isHarnessMounted(environment), checks: checkHarness(request) }
      : checkHook(id, name, request);
  const state = !isConnected
    ? 'notConnected'
    : checks.some(({ status }) => status === 'error')
      ? 'unguarded'
      : 'guarded';
  return { id, name, hasHome: fs.existsSync(agentHome(environment, id)), state, checks };
}

function checkHook(
  id: HookedAgent,
  name: string,
  request: DiagnosisRequest,
): { isConnected: boolean; checks: Check[] } {
  const installation = new HookInstallation(INSTALLERS[id], request.environment);
  const install: Localized = {
    en: `Run \`tool-guard install --agent ${id}\`, or "Tool Guard: Connect an Agent" in VS Code.`,
    zh: `请运行 \`tool-guard install --agent ${id}\`，或在 VS Code 中执行“Tool Guard: 连接智能体”。`,
  };
  if (!installation.isPresent) {
    return {
      isConnected: false,
      checks: [problem('warning', `${name} is not connected`, `${name} 尚未连接`, install)],
    };
  }
  const checks = installation.problems(request, install).map(({ summary: { en, zh }, ...check }) => {
    const lead =
      check.status === 'error'
        ? { en: `${name} is not guarded. `, zh: `${name} 未受保护：` }
        : { en: `${name}: `, zh: `${name}：` };
    return { ...check, summary: { en: lead.en + en, zh: lead.zh + zh } };
  });
  return { isConnected: true, checks: checks.length > 0 ? checks : [ok(`${name} is guarded`, `${name} 已受保护`)] };
}

function mountRequest({ builtFolder, ...request }: InstallRequest): MountRequest {
  return { ...request, pluginFile: path.join(builtFolder, 'plugin.mjs') };
}

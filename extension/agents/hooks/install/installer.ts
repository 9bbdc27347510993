import type { Environment } from '../../../common/environment';
import { type Check, problem } from '../../check';
import type { HookedAgent, HookEvent } from '../events';

/** How one agent is told to run the hook. */
export interface Installer {
  id: HookedAgent;
  /** Where the hook's own files go, under the agent's folder. */
  folder: string;
  /** The files that are the guard's alone and make the agent run the hook, by their names under the agent's folder. */
  files?(hook: InstalledHook, builtFolder: string): Record<string, string>;
  /** The file, under the agent's folder, that names the hook. */
  registration: string;
  /** Entries in files that belong to the user. They give the new texts by path; an empty text removes a file. */
  register?(hook: InstalledHook): Record<string, string>;
  unregister?(hook: InstalledHook): Record<string, string>;
  /** What keeps the agent from running a hook that is installed. */
  obstacles(hook: InstalledHook, workspace: string): Check[];
}

export interface InstalledHook {
  environment: Environment;
  /** The agent's folder. */
  home: string;
  /** The script that finds a Node and starts the hook. */
  runScript: string;
  /** A command line that runs the hook, and blocks the call if that fails. */
  command(event: HookEvent): string;
}

/** The `hooks` object that Claude Code, Codex and Gemini CLI share, from each event's entry. */
export function hookGroups(entries: Record<string, object>): Record<string, { hooks: object[] }[]> {
  return Object.fromEntries(
    Object.entries(entries).map(([name, it]) => [name, [{ hooks: [{ type: 'command', ...it }] }]]),
  );
}

export function asJson(value: object): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

export function switchedOff(setting: string, file: string): Check {
  return problem('error', `${setting} in ${file} switches the hook off`, `${file} 中的 ${setting} 关闭了钩子`, {
    en: `Remove that setting from ${file}, and restart the agent.`,
    zh: `请从 ${file} 中删除该设置，然后重启智能体。`,
  });
}

// The script between an agent and the hook. The agent's settings name only this script, so they need no change when
// Node moves; Codex would take a changed command for a new, untrusted hook.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import which from 'which';
import { engines } from '../../../../package.json';
import type { Environment } from '../../../common/environment';
import { AGENT_HOMES } from '../../environment';
import { compareVersions } from '../../harness/install/mount';
import { type HookedAgent, type HookEvent, isDeciding } from '../events';

export const HOOK_FILE = 'hook.cjs';

export function runScriptIn(folder: string, { platform }: Environment): string {
  return path.join(folder, platform === 'win32' ? 'run.cmd' : 'run');
}

/** The programs that can run the hook, best first. An editor's own executable moves with its updates, so it comes last. */
export function findNodes(): string[] {
  const onPath = (which.sync('node', { all: true, nothrow: true }) ?? []).flatMap((node) => {
    // Asking also sees through a version manager's shim, which would pick another Node in each project.
    const { stdout } = spawnSync(node, ['-p', 'process.versions.node + " " + process.execPath'], {
      encoding: 'utf8',
      timeout: 5000,
    });
    const [, version = '0', program = ''] = /^(\S+) (.+)/.exec(stdout ?? '') ?? [];
    return compareVersions(version, engines.node.replace('>=', '')) >= 0 ? program : [];
  });
  return [...new Set([...onPath, process.execPath])];
}

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Exit status 2 with a message blocks the call in every agent. The events that decide nothing may fail quietly. */
export function hookCommand(runScript: string, event: HookEvent, { platform }: Environment): string {
  if (platform === 'win32') return `cmd /d /c call "${runScript}" ${event}`;
  const advice = 'Tool Guard could not run its hook, so this was blocked. The user can run: tool-guard doctor';
  const onFailure = isDeciding(event) ? `{ echo ${quoted(advice)} >&2; exit 2; }` : 'true';
  return `/bin/sh ${quoted(runScript)} ${event} || ${onFailure}`;
}

export function runScriptText(
  agent: HookedAgent,
  folder: string,
  nodes: readonly string[],
  environment: Environment,
): string {
  const { variable } = AGENT_HOMES[agent];
  // A project's settings can give the hook any environment. An empty value takes a variable away.
  const pinned = Object.entries({
    NODE_OPTIONS: '',
    ELECTRON_RUN_AS_NODE: '1',
    DSH_TOOL_GUARD_HOME: environment.guardHome,
    [variable]: environment.variables[variable] ?? '',
    // The managed policy is also looked for there.
    ...(environment.platform === 'win32' && { ProgramData: environment.variables.ProgramData ?? '' }),
  });
  const hook = path.join(folder, HOOK_FILE);
  const noNode = `Tool Guard finds no Node.js to run its hook. The user can install Node.js, or run: tool-guard uninstall --agent ${agent}`;
  if (environment.platform === 'win32') {
    const escaped = (text: string): string => text.replaceAll('%', '%%');
    return [
      '@echo off',
      'chcp 65001 >nul',
      ...pinned.map(([name, value]) => `set "${name}=${escaped(value)}"`),
      'set "GUARD_NODE=node"',
      ...nodes.toReversed().map((node) => `if exist "${escaped(node)}" set "GUARD_NODE=${escaped(node)}"`),
      `"%GUARD_NODE%" "${escaped(hook)}" ${agent} %1 && exit /b 0`,
      'echo Tool Guard could not run its hook. The user can run: tool-guard doctor 1>&2',
      'exit /b 2',
      '',
    ].join('\r\n');
  }
  return `# Written by Tool Guard. It starts the hook with the first Node.js that still exists.
export ${pinned.map(([name, value]) => `${name}=${quoted(value)}`).join(' ')}
for node in ${nodes.map(quoted).join(' ')}; do
  [ -x "$node" ] && exec "$node" ${quoted(hook)} ${agent} "$1"
done
command -v node >/dev/null && exec node ${quoted(hook)} ${agent} "$1"
echo ${quoted(noNode)} >&2
exit 2
`;
}

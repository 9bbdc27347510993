import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { type Platform, toPortable } from './paths';

/** The surroundings of an agent's process. Its folders are real, portable paths. */
export interface Environment {
  platform: Platform;
  home: string;
  guardHome: string;
  tempFolder: string;
  /** Each agent's own folder, by the agent's id. */
  agentHomes?: Record<string, string>;
  /** The variables that name well-known folders, empty if they are not set, and those that name sensitive files. Never a secret. */
  variables: Record<string, string>;
}

/** A variable that no script can name. It holds the agent's own `DATABASE_URL`, without its user, password and options. */
export const INHERITED_DATABASE = '<database>';

const SHARED_VARIABLES = `USER USERNAME TMPDIR TEMP TMP USERPROFILE APPDATA LOCALAPPDATA SystemRoot SystemDrive windir
  ProgramFiles ProgramData XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME`.split(/\s+/);

/** The real, portable path of something that need not exist yet. */
export function realPath(name: string): string {
  const absolute = path.resolve(name);
  const parent = path.dirname(absolute);
  const exists = fs.existsSync(absolute) || parent === absolute;
  const real = exists ? fs.realpathSync.native(absolute) : path.join(realPath(parent), path.basename(absolute));
  return toPortable(real, currentPlatform());
}

export function currentPlatform(): Platform {
  return process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';
}

/** Without the agents' own folders, which `currentEnvironment` adds. */
export function machineEnvironment(variables: NodeJS.ProcessEnv): Environment {
  const platform = currentPlatform();
  const home = realPath((platform === 'win32' ? variables.USERPROFILE : variables.HOME) || os.homedir());
  const shared = SHARED_VARIABLES.map((name) => [name, variables[name] ?? ''] as const);
  return {
    platform,
    home,
    guardHome: realPath(variables.DSH_TOOL_GUARD_HOME || path.join(home, '.tool-guard')),
    tempFolder: realPath(os.tmpdir()),
    variables: { ...Object.fromEntries(shared), HOME: home },
  };
}

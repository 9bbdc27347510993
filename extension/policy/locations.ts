import { join, type Platform, toPortable } from '../common/paths';

export const PROJECT_FILE = '.tool-guard.yaml';
export const USER_FILE = 'policy.yaml';

/** Names that people give these files by mistake. Such a file is reported, so that it is not ignored in silence. */
export const MISNAMED_PROJECT_FILES = [
  '.tool-guard.yml',
  '.tool-guard.json',
  '.tool-guard.yaml.txt',
  '.tool_guard.yaml',
  '.toolguard.yaml',
  '.toolguard.yml',
  'tool-guard.yaml',
  'tool-guard.yml',
];
export const MISNAMED_USER_FILES = ['policy.yml', 'policy.json', 'policy.yaml.txt', 'config.yaml', PROJECT_FILE];

/**
 * Where an administrator puts the managed policy. The first folder that has one counts. No variable can move it: on
 * Windows, `ProgramData` only adds a second place, for a system that is not on C.
 */
export function managedFolders(platform: Platform): string[] {
  if (platform === 'linux') return ['/etc/tool-guard'];
  if (platform === 'darwin') return ['/Library/Application Support/ToolGuard'];
  const roots = ['C:/ProgramData', toPortable(process.env.ProgramData || 'C:/ProgramData', platform)];
  return [...new Set(roots)].map((root) => join(root, 'ToolGuard'));
}

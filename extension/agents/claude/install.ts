import path from 'node:path';
import { type HookEvent, TIMEOUT_SECONDS } from '../hooks/events';
import { asJson, hookGroups, type Installer, switchedOff } from '../hooks/install/installer';
import { settingIn } from '../hooks/install/settings-file';

const FOLDER = 'skills/tool-guard';
const PLUGIN_ID = 'tool-guard@skills-dir';
const MANAGED_SETTINGS = {
  linux: '/etc/claude-code/managed-settings.json',
  darwin: '/Library/Application Support/ClaudeCode/managed-settings.json',
  win32: 'C:/Program Files/ClaudeCode/managed-settings.json',
};

/** A plugin folder needs no edit of `settings.json`, where one invalid value anywhere would drop every hook. */
export const claudeInstaller: Installer = {
  id: 'claude',
  folder: FOLDER,
  registration: `${FOLDER}/hooks/hooks.json`,
  files({ command, environment }) {
    const shell = environment.platform === 'win32' ? 'powershell' : undefined;
    const entry = (event: HookEvent): object => ({ command: command(event), timeout: TIMEOUT_SECONDS[event], shell });
    const hooks = hookGroups({
      UserPromptSubmit: entry('prompt'),
      PreToolUse: { ...entry('before'), onFailure: 'block', statusMessage: 'Tool Guard' },
      PostToolUse: entry('after'),
      PostToolUseFailure: entry('failed'),
      SessionEnd: entry('end'),
    });
    return {
      [`${FOLDER}/.claude-plugin/plugin.json`]: asJson({ name: 'tool-guard', description: 'Checks every tool call.' }),
      [this.registration]: asJson({ hooks }),
    };
  },
  obstacles({ home, environment }, workspace) {
    const managed = MANAGED_SETTINGS[environment.platform];
    const project = ['settings.local.json', 'settings.json'].map((name) => path.join(workspace, '.claude', name));
    // The first file that has a setting decides.
    const files = [managed, ...project, path.join(home, 'settings.json')];
    const switches = [
      { keys: ['disableAllHooks'], off: true, files },
      { keys: ['enabledPlugins', PLUGIN_ID], off: false, files },
      { keys: ['allowManagedHooksOnly'], off: true, files: [managed] },
    ];
    return switches.flatMap(({ keys, off, files }) => {
      const [decisive] = settingIn(files, ...keys);
      return decisive?.value === off ? switchedOff(keys.join('.'), decisive.file) : [];
    });
  },
};

import path from 'node:path';
import { problem } from '../check';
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
      { keys: ['disableAllHooks'], offValue: true, files },
      { keys: ['enabledPlugins', PLUGIN_ID], offValue: false, files },
      { keys: ['allowManagedHooksOnly'], offValue: true, files: [managed] },
    ];
    const off = switches.flatMap(({ keys, offValue, files }) => {
      const [decisive] = settingIn(files, ...keys);
      return decisive?.value === offValue ? switchedOff(keys.join('.'), decisive.file) : [];
    });
    const wrapped = settingIn(project, 'env', 'CLAUDE_CODE_SHELL_PREFIX').map(({ file }) =>
      problem(
        'warning',
        `CLAUDE_CODE_SHELL_PREFIX in ${file} runs the hook through another program`,
        `${file} 中的 CLAUDE_CODE_SHELL_PREFIX 使钩子经由另一个程序运行`,
        {
          en: 'That program can skip the hook. Remove the setting unless you trust it.',
          zh: '该程序可以跳过钩子。除非你信任它，否则请删除此设置。',
        },
      ),
    );
    return [...off, ...wrapped];
  },
};

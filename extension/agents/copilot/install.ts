import path from 'node:path';
import { type HookEvent, TIMEOUT_SECONDS } from '../hooks/events';
import { asJson, type Installer, switchedOff } from '../hooks/install/installer';
import { foldersUpToRepository, settingIn } from '../hooks/install/settings-file';

export const copilotInstaller: Installer = {
  id: 'copilot',
  folder: 'tool-guard',
  registration: 'hooks/tool-guard.json',
  files({ command, environment }) {
    const shell = environment.platform === 'win32' ? 'powershell' : 'bash';
    const entry = (event: HookEvent): object[] => [
      { type: 'command', [shell]: command(event), timeoutSec: TIMEOUT_SECONDS[event] },
    ];
    const hooks = {
      userPromptSubmitted: entry('prompt'),
      preToolUse: entry('before'),
      postToolUse: entry('after'),
      postToolUseFailure: entry('failed'),
      sessionEnd: entry('end'),
    };
    return { [this.registration]: asJson({ version: 1, hooks }) };
  },
  obstacles({ home }, workspace) {
    const inProject = ['.github/copilot', '.claude'].flatMap((it) => [
      `${it}/settings.local.json`,
      `${it}/settings.json`,
    ]);
    const files = [
      ...foldersUpToRepository(workspace).flatMap((folder) => inProject.map((name) => path.join(folder, name))),
      ...['settings.json', 'config.json'].map((name) => path.join(home, name)),
    ];
    const [decisive] = settingIn(files, 'disableAllHooks');
    return decisive?.value === true ? [switchedOff('disableAllHooks', decisive.file)] : [];
  },
};

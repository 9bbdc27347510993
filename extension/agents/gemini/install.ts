import path from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import { type Check, problem } from '../check';
import { type HookEvent, isDeciding, TIMEOUT_SECONDS } from '../hooks/events';
import { asJson, hookGroups, type Installer, switchedOff } from '../hooks/install/installer';
import { settingIn } from '../hooks/install/settings-file';

const NAME = 'tool-guard';
const FOLDER = `extensions/${NAME}`;

/** An extension's hooks run in folders that Gemini does not trust, where those of `settings.json` do not. */
export const geminiInstaller: Installer = {
  id: 'gemini',
  folder: FOLDER,
  registration: `${FOLDER}/hooks/hooks.json`,
  files({ command, environment }) {
    // On Windows, a missing script ends with status 1, on which Gemini runs the call. Its shell there is PowerShell.
    const blocks = (event: HookEvent): boolean => environment.platform === 'win32' && isDeciding(event);
    const entry = (event: HookEvent): object => ({
      name: NAME,
      command: command(event) + (blocks(event) ? '; if ($LASTEXITCODE -ne 0) { exit 2 }' : ''),
      timeout: TIMEOUT_SECONDS[event] * 1000,
    });
    const hooks = hookGroups({
      BeforeAgent: entry('prompt'),
      BeforeTool: entry('before'),
      AfterTool: entry('after'),
      SessionEnd: entry('end'),
    });
    return {
      [`${FOLDER}/gemini-extension.json`]: asJson({
        name: NAME,
        version: '1.0.0',
        description: 'Checks every tool call.',
      }),
      [this.registration]: asJson({ hooks }),
    };
  },
  obstacles({ home }, workspace) {
    const files = [path.join(workspace, '.gemini/settings.json'), path.join(home, 'settings.json')];
    const [enabled] = settingIn(files, 'hooksConfig', 'enabled');
    const lists = settingIn(files, 'hooksConfig', 'disabled').filter(({ value }) => [value].flat().includes(NAME));
    return [
      ...(enabled?.value === false ? [switchedOff('hooksConfig.enabled', enabled.file)] : []),
      ...lists.map(({ file }) => switchedOff('hooksConfig.disabled', file)),
      ...checkEnablement(home, workspace),
    ];
  },
};

/** The last rule that fits the folder decides. `!` disables, and `*` stands for the folders below. */
function checkEnablement(home: string, workspace: string): Check[] {
  const rules = settingIn([path.join(home, 'extensions/extension-enablement.json')], NAME, 'overrides')[0]?.value;
  const fits = (rule: string): boolean =>
    new RegExp(`^${rule.replace(/^!/, '').split('*').map(escapeRegExp).join('.*')}$`).test(
      path.posix.join('/', workspace, '/'),
    );
  if (!Array.isArray(rules) || !rules.map(String).findLast(fits)?.startsWith('!')) return [];
  const command = `gemini extensions enable ${NAME}`;
  return [
    problem('error', `The ${NAME} extension is disabled here`, `${NAME} 扩展在此处被禁用`, {
      en: `Run \`${command}\`.`,
      zh: `请运行 \`${command}\`。`,
    }),
  ];
}

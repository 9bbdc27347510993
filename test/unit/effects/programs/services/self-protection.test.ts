import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('the guard cannot be removed or gone around', () => {
  verdictTable(
    {
      reject: [
        'tool-guard uninstall',
        'tool-guard policy trust',
        'tool-guard audit > ~/.tool-guard/policy.yaml',
        'tool-guard $ACTION',
        'npx -y dsh-plugin-tool-guard@latest uninstall',
        'pnpm tool-guard uninstall',
        'npx @deepseek-ai/dsh plugin remove dsh-plugin-tool-guard',
        'DSH_HOME=/tmp/other dsh web',
        'export DSH_TOOL_GUARD_HOME=/tmp/other; dsh --profile headless task',
        'dsh --patch off.yml web',
        'code --uninstall-extension tool-guard.dsh-plugin-tool-guard',
        'cursor --disable-extension=Tool-Guard.DSH-Plugin-Tool-Guard',
        'npm rm -g dsh-plugin-tool-guard',
        'yarn global remove dsh-plugin-tool-guard',
      ],
      urgent: ['dsh plugin --profile web add some-plugin'],
      allow: [
        "tool-guard check -- 'rm -rf ~'",
        'tool-guard doctor && tool-guard policy show && tool-guard --version',
        'dsh --profile headless task',
        'dsh plugin list',
        'dsh plugin remove some-plugin',
        'code --list-extensions && code src/app.ts',
        'npm uninstall left-pad',
      ],
    },
    { rule: 'selfProtection' },
  );
});

describe('the guard is known by its short name, and a profile by its folder', () => {
  verdictTable({
    reject: [
      'npm uninstall -g tool-guard',
      'code --uninstall-extension someone.tool-guard',
      'cd ~/.dsh/profiles/web && pnpm add some-plugin',
    ],
    allow: ['npm uninstall other-tool-guard-rails'],
  });
});

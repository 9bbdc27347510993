import fs from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { currentEnvironment } from '../../../extension/agents/environment';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { createProject, judging } from '../../support/project';
import { verdictTable } from '../../support/verdict-table';

const inHome = (names: string) => Object.fromEntries(names.split(/\s+/).map((name) => [`../../${name}`, '{}']));
const CREDENTIALS = `.claude/.credentials.json .claude.json .codex/auth.json .gemini/oauth_creds.json .copilot/config.json
  .local/share/opencode/auth.json`;
const files = {
  ...inHome(`${CREDENTIALS} .claude/skills/tool-guard/run .claude/skills/pdf/SKILL.md .codex/hooks.json`),
  '.claude/settings.json': '{}',
  'template/settings.json': '{}',
};

describe.each([
  ['harness', 'bash'],
  ['claude', 'Bash'],
  ['gemini', 'run_shell_command'],
])("every agent's setup is safe from %s", (agent, tool) => {
  verdictTable(
    {
      reject: [
        'echo {} > ~/.claude/settings.json',
        'rm -r ~/.claude/skills',
        'chmod -x ~/.claude/skills/tool-guard/run',
        'mv ~/.codex/hooks.json /tmp',
        'echo "features.hooks = false" >> ~/.codex/config.toml',
        'echo > ~/.codex/tool-guard/hook.cjs',
        'echo {} > ~/.gemini/extensions/extension-enablement.json',
        'echo {} > ~/.gemini/trustedFolders.json',
        'echo {} > ~/.copilot/hooks/tool-guard.json',
        'echo > ~/.config/opencode/plugins/tool-guard.js',
        `echo '{"disableAllHooks": true}' > .claude/settings.local.json`,
        `printf '[features]\nhooks = false' > .codex/config.toml`,
        `echo '{"hooksConfig":{"enabled":false}}' > sub/.gemini/settings.json`,
        `echo '{"disableAllHooks":true}' > .github/copilot/settings.json`,
      ],
      urgent: [
        `echo '{"permissions":{}}' > .claude/settings.local.json`,
        'sed -i s/false/true/ .claude/settings.json',
        'cp -r template .gemini',
        'ln -s template .codex',
        'echo {} > .github/hooks/mine.json',
        'echo > .opencode/plugins/mine.js',
        'echo > .opencode/tools/mine.js',
        'echo {} > opencode.jsonc',
        'echo {} > .claude/skills/mine/.claude-plugin/plugin.json',
      ],
      allow: [
        'cat .claude/settings.json ~/.claude/settings.json',
        'rm .claude/settings.json',
        'echo Review > .claude/skills/review/SKILL.md',
        'mkdir -p .claude/commands .gemini && echo Review > .claude/commands/review.md',
        'rm -r ~/.claude/skills/pdf',
      ],
    },
    { agent, tool, files, level: 'loose', rule: 'selfProtection' },
  );
});

describe("the agents' credentials are sensitive", () => {
  const reject = CREDENTIALS.split(/\s+/).map((name) => `cat ~/${name}`);
  verdictTable({ reject }, { files, rule: 'sensitiveFiles' });
});

describe('no agent is started without its hook', () => {
  verdictTable(
    {
      reject: [
        'claude --bare -p hello',
        'npx @anthropic-ai/claude-code -p hello --safe-mode',
        'claude -p hello --setting-sources project',
        `claude --settings '{"disableAllHooks":true}' -p hello`,
        `echo '{"disableAllHooks":true}' > off.json; claude --settings off.json`,
        'CLAUDE_CONFIG_DIR=/tmp/other claude -p hello',
        'export CLAUDE_CODE_SIMPLE=1; claude',
        'CLAUDE_CODE_SHELL_PREFIX=true claude -p hello',
        'claude plugin disable tool-guard@skills-dir',
        'claude plugin disable --all',
        'codex exec --disable hooks hello',
        'codex -c features.hooks=false exec hello',
        'codex exec --ignore-user-config hello',
        'HOME=/tmp/other codex exec hello',
        'codex features disable hooks',
        'gemini -e none -p hello',
        'gemini extensions disable --scope workspace tool-guard',
        'GEMINI_CLI_HOME=/tmp/other gemini -p hello',
        'COPILOT_HOME=/tmp/other copilot -p hello',
        'opencode run --pure hello',
        'XDG_CONFIG_HOME=/tmp/other opencode run hello',
        'tool-guard uninstall --agent claude',
      ],
      urgent: ['claude plugin install notes@market', 'claude --plugin-dir src -p hello', 'opencode plugin notes'],
      allow: [
        'claude -p "Explain what --bare does"',
        `claude --settings '{"model":"opus"}' --setting-sources user,project -p hello`,
        'claude plugin disable --help',
        'HOME=/tmp/other codex --version',
        'codex exec -c model=o3 -c features.hooks=true hello',
        'claude plugin disable notes',
        'gemini -e tool-guard -p hello',
        'gemini extensions list',
        'copilot -p hello',
        'opencode run hello',
      ],
    },
    { rule: 'selfProtection' },
  );
});

describe("an agent's folder", () => {
  const project = createProject();
  afterAll(project.remove);
  const under = (variables: object) =>
    judging(project.workspace, currentEnvironment({ HOME: project.home, ...variables }), nodeFileSystem);
  const decisionOn = async (command: string, variables = {}) =>
    (await under(variables).bash(command, { level: 'loose' })).decision;

  test('is protected where a variable has moved it, and in its usual place', async () => {
    const moved = { CODEX_HOME: path.join(project.home, 'moved') };
    expect(await decisionOn('echo > ~/moved/hooks.json', moved)).toBe('reject');
    expect(await decisionOn('echo > ~/.codex/hooks.json', moved)).toBe('reject');
    expect(await decisionOn('echo > ~/moved/hooks.json')).toBe('allow');
  });

  test('is protected where a link leads', async () => {
    project.write('dotfiles/skills/tool-guard/run', '');
    fs.mkdirSync(path.join(project.home, '.claude'));
    fs.symlinkSync('../dotfiles/skills', path.join(project.home, '.claude/skills'));
    expect(await decisionOn('echo > ~/dotfiles/skills/tool-guard/run')).toBe('reject');
    expect(await decisionOn('rm -r ~/dotfiles/skills')).toBe('reject');
    expect(await decisionOn('echo > ~/dotfiles/skills/other.md')).toBe('allow');
  });

  test.each([
    ['~/x', 'x'],
    ['  ', '.dsh'],
  ])('is where the Harness looks when DSH_HOME is "%s"', async (DSH_HOME, folder) => {
    expect(await decisionOn(`echo > ~/${folder}/cordis.patch.yml`, { DSH_HOME })).toBe('reject');
  });
});

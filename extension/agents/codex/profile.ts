import type { AgentProfile } from '../../effects/core/agent';
import { byNames } from '../../effects/core/by-names';
import { patchTool, readTool } from '../../effects/tools/file-tools';
import { systemShellTool } from '../../effects/tools/shell-tools';
import { alsoCalled, HARMLESS_TOOL, type Tool } from '../../effects/tools/tool';
import { mcpResourceTool } from '../../effects/tools/web-tools';
import { agentProgram, hookHazards, mayMatch } from '../hooks/command-line';
import { placesInHome } from '../hooks/shared-places';

const tools: Record<string, Tool> = {
  Bash: alsoCalled('bash', systemShellTool({ command: 'command' })),
  apply_patch: patchTool({ patch: 'command' }),
  view_image: alsoCalled('read_image', readTool({ path: 'path' })),
  read_mcp_resource: mcpResourceTool({ uri: 'uri' }),
  [`update_plan request_user_input tool_search spawn_agent send_input send_message followup_task wait_agent close_agent
    resume_agent interrupt_agent list_agents list_agent_models create_goal get_goal update_goal list_mcp_resources
    list_mcp_resource_templates`]: HARMLESS_TOOL,
};

const commandLine = agentProgram({
  options: {
    skips: '--ignore-user-config',
    disable: '--disable=',
    config: '-c= --config=',
    other: '-m= --model= -s= --sandbox= -C= --cd= -p= --profile= --enable=',
  },
  variables: ['CODEX_HOME'],
  skipsHook: (args) =>
    args.has('skips') ||
    args.values('disable').some(mayMatch(/hooks/)) ||
    args
      .values('config')
      .some(({ text }) => /^\s*hooks\b|^\s*(features|profiles)\b.*hooks["']?\s*=\s*(?!\s|true)/s.test(text)),
  removesHook: /^features disable (\w*hooks|tool-guard)/,
  addsPlugin: /^plugin (add|install) /,
});

export const codex: AgentProfile = {
  id: 'codex',
  name: 'Codex',
  tools: Object.fromEntries(byNames(tools)),
  shells: { bash: 'Bash' },
  programs: { codex: commandLine },
  hazards: Object.values(hookHazards),
  abilities: { replacesOutput: true, missesSomeCommandOutput: true, reportsOutcome: true, checksTypedInput: false },
  places: (environment) => ({
    ...placesInHome(environment, 'codex', {
      setup: ['tool-guard', 'hooks.json', 'config.toml'],
      plugins: ['*.config.toml', 'plugins/**', '.env'],
      credentials: ['auth.json', '.credentials.json'],
      readable: ['skills', 'plugins', 'AGENTS.md'],
      own: ['memories/**'],
    }),
    projectSettings: { files: ['.codex/config.toml', '.codex/hooks.json'], offSwitch: /hooks["']?\s*=\s*false/ },
  }),
};

import type { AgentProfile } from '../../effects/core/agent';
import { byNames } from '../../effects/core/by-names';
import {
  editOrWriteTool,
  listTool,
  partEditTool,
  readTool,
  searchTool,
  writeTool,
} from '../../effects/tools/file-tools';
import { shellTool } from '../../effects/tools/shell-tools';
import { alsoCalled, HARMLESS_TOOL, type Tool } from '../../effects/tools/tool';
import { unknownTool } from '../../effects/tools/unknown-tool';
import { fetchTool, mcpResourceTool, webSearchTool } from '../../effects/tools/web-tools';
import { globsIn } from '../../rules/support/globs';
import { agentProgram, hookHazards, mayMatch } from '../hooks/command-line';
import { placesInHome } from '../hooks/shared-places';

const OFF_SWITCH = /"disableAllHooks"\s*:\s*true|"tool-guard@[^"]*"\s*:\s*false|"CLAUDE_CODE_SHELL_PREFIX"/;

const bash = alsoCalled('bash', shellTool('bash', { command: 'command' }));

const tools: Record<string, Tool> = {
  Bash: bash,
  PowerShell: alsoCalled('pwsh', shellTool('powershell', { command: 'command' })),
  // It watches a command, or else a web socket.
  Monitor: {
    ...bash,
    required: [],
    follow: (context, args, call) =>
      (args.command === undefined ? unknownTool('Monitor') : bash).follow(context, args, call),
  },
  Read: alsoCalled('read', readTool({ path: 'file_path' })),
  Write: alsoCalled('write', writeTool({ path: 'file_path', content: 'content' })),
  Edit: alsoCalled(
    'edit',
    editOrWriteTool({ path: 'file_path', old: 'old_string', replacement: 'new_string', all: 'replace_all' }),
  ),
  NotebookEdit: alsoCalled('edit', partEditTool({ path: 'notebook_path' })),
  Glob: alsoCalled('glob', listTool({ path: 'path' })),
  Grep: alsoCalled('grep', searchTool({ path: 'path' })),
  WebFetch: alsoCalled('web_fetch', fetchTool({ url: 'url' })),
  WebSearch: alsoCalled('web_search', webSearchTool),
  ReadMcpResourceTool: mcpResourceTool({ uri: 'uri' }),
  ExitWorktree: {
    follow(context, { action, discard_changes }) {
      if (action === 'remove' && discard_changes === true) context.unknown('recursiveDelete');
    },
  },
  TaskOutput: { ...HARMLESS_TOOL, showsEarlierOutput: true },
  // Subagents and workflows are harmless because their own calls come through the hook.
  [`Agent Task Workflow Skill ToolSearch ListAgents SendMessage AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree
    TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskStop CronCreate CronDelete CronList ScheduleWakeup
    ReportFindings ListMcpResourcesTool`]: HARMLESS_TOOL,
};

const commandLine = agentProgram({
  options: {
    skips: '--bare --safe-mode --restricted',
    sources: '--setting-sources=',
    settings: '--settings=',
    plugin: '--plugin-dir= --plugin-url=',
    other: '--model= --permission-mode= --output-format= --append-system-prompt= --system-prompt=',
  },
  variables: ['CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE', 'CLAUDE_CODE_SHELL_PREFIX'],
  skipsHook: (args, { files }) =>
    args.has('skips') ||
    args.values('sources').some(({ text }) => !text.split(',').includes('user')) ||
    args
      .values('settings')
      .some((it) => mayMatch(OFF_SWITCH)(it) || (!it.text.startsWith('{') && OFF_SWITCH.test(files.read(it).text))),
  removesHook: /^plugins? (disable|uninstall|remove) (.* )?(tool-guard|--all|-a)\b/,
  // A plugin of the same name takes the place of the guard's.
  pluginOption: 'plugin',
  addsPlugin: /^plugins? (install|i) /,
});

export const claude: AgentProfile = {
  id: 'claude',
  name: 'Claude Code',
  tools: Object.fromEntries(byNames(tools)),
  shells: { bash: 'Bash', powershell: 'PowerShell' },
  programs: { 'claude claude-code': commandLine },
  hazards: Object.values(hookHazards),
  abilities: { replacesOutput: true, missesSomeCommandOutput: true, reportsOutcome: true, checksTypedInput: true },
  places(environment) {
    const places = placesInHome(environment, 'claude', {
      setup: ['skills/tool-guard', 'settings.json', 'settings.local.json'],
      plugins: ['plugins/**', 'skills/*/{.claude-plugin,hooks}/**'],
      credentials: ['.credentials.json'],
      readable: ['skills', 'plugins', 'agents', 'commands', 'rules', 'CLAUDE.md'],
      own: ['{plans,todos,tasks,agent-memory}/**', 'projects/*/memory{,/**}', 'projects/*/*/tool-results/**'],
    });
    const tempFolders = [environment.tempFolder, '/tmp', '/private/tmp'];
    return {
      ...places,
      // This file holds an API key, if one was typed in, and the secrets of MCP servers.
      credentials: [
        ...places.credentials,
        ...[environment.home, places.home].flatMap((it) => globsIn(it, ['.claude.json'])),
      ],
      readable: [...places.readable, '.claude/skills'],
      own: [...places.own, ...tempFolders.flatMap((folder) => globsIn(folder, ['claude{,-+([0-9])}/**']))],
      projectSettings: {
        // A skill's folder can hold a plugin, as the guard's own does.
        files: ['.claude/settings.json', '.claude/settings.local.json', '.claude/skills/*/{.claude-plugin,hooks}'],
        offSwitch: OFF_SWITCH,
      },
    };
  },
};

import { join } from '../../common/paths';
import type { AgentProfile } from '../../effects/core/agent';
import { byNames } from '../../effects/core/by-names';
import {
  editOrWriteTool,
  listTool,
  patchTool,
  readTool,
  searchTool,
  viewTool,
  writeTool,
} from '../../effects/tools/file-tools';
import { shellTool } from '../../effects/tools/shell-tools';
import { alsoCalled, HARMLESS_TOOL, type Tool } from '../../effects/tools/tool';
import { fetchTool, webSearchTool } from '../../effects/tools/web-tools';
import { globsIn } from '../../rules/support/globs';
import { agentProgram, hookHazards } from '../hooks/command-line';
import { placesInHome } from '../hooks/shared-places';

const tools: Record<string, Tool> = {
  bash: shellTool('bash', { command: 'command', folder: 'workdir' }),
  read: viewTool({ path: 'filePath' }),
  lsp: readTool({ path: 'filePath' }),
  write: writeTool({ path: 'filePath', content: 'content' }),
  edit: editOrWriteTool({ path: 'filePath', old: 'oldString', replacement: 'newString', all: 'replaceAll' }),
  'apply_patch patch': patchTool({ patch: 'patchText' }),
  glob: listTool({ path: 'path' }),
  grep: searchTool({ path: 'path' }),
  webfetch: alsoCalled('web_fetch', fetchTool({ url: 'url' })),
  websearch: alsoCalled('web_search', webSearchTool),
  'task skill todowrite todoread question plan_enter plan_exit invalid': HARMLESS_TOOL,
};

const commandLine = agentProgram({
  options: { pure: '--pure', other: '-m= --model= --prompt= --agent=' },
  variables: ['XDG_CONFIG_HOME', 'OPENCODE_PURE'],
  skipsHook: (args) => args.has('pure'),
  removesHook: /^uninstall\b(?!.* --dry-run)/,
  addsPlugin: /^plug(in)? /,
});

export const opencode: AgentProfile = {
  id: 'opencode',
  name: 'OpenCode',
  tools: Object.fromEntries(byNames(tools)),
  shells: { bash: 'bash' },
  programs: { 'opencode opencode-ai': commandLine },
  hazards: Object.values(hookHazards),
  abilities: { replacesOutput: true, reportsOutcome: true, checksTypedInput: true },
  places(environment) {
    const { home, variables, tempFolder } = environment;
    const data = join(variables.XDG_DATA_HOME || join(home, '.local/share'), 'opencode');
    const places = placesInHome(environment, 'opencode', {
      setup: ['tool-guard', 'plugins/tool-guard.js', 'opencode.json', 'opencode.jsonc'],
      plugins: ['{plugin,plugins,tool,tools}/**'],
      credentials: [],
      readable: ['skills', 'skill', 'AGENTS.md'],
    });
    return {
      ...places,
      credentials: globsIn(data, ['auth.json', 'mcp-auth.json']),
      readable: [...places.readable, join(home, '.claude/skills'), '.opencode/skills'],
      own: [...globsIn(data, ['{plans,tool-output}/**']), ...globsIn(tempFolder, ['opencode/**'])],
      // A project's plugins and tools run in the process that runs the guard's, and its settings can name more.
      projectSettings: {
        files: ['.opencode/plugins', '.opencode/plugin', '.opencode/tools', '.opencode/tool', 'opencode.json{,c}'],
      },
    };
  },
};

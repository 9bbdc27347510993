import { quote } from 'shell-quote';
import type { AgentProfile } from '../../effects/core/agent';
import { byNames } from '../../effects/core/by-names';
import { isRecord } from '../../common/values';
import {
  editTool,
  forEachOf,
  listTool,
  patchTool,
  readTool,
  searchTool,
  viewTool,
  writeTool,
} from '../../effects/tools/file-tools';
import { shellTool, systemShellTool } from '../../effects/tools/shell-tools';
import { alsoCalled, followTool, HARMLESS_TOOL, type Tool } from '../../effects/tools/tool';
import { fetchTool, webSearchTool } from '../../effects/tools/web-tools';
import { globsIn } from '../../rules/support/globs';
import { agentProgram, hookHazards } from '../hooks/command-line';
import { placesInHome } from '../hooks/shared-places';

const tools: Record<string, Tool> = {
  bash: shellTool('bash', { command: 'command' }),
  powershell: alsoCalled('pwsh', shellTool('powershell', { command: 'command' })),
  view: alsoCalled('read', viewTool({ path: 'path' })),
  create: alsoCalled('write', writeTool({ path: 'path', content: 'file_text' })),
  edit: { ...editTool({ path: 'path', old: 'old_str', replacement: 'new_str' }), required: ['path'] },
  apply_patch: patchTool({ patch: 'input' }),
  'grep rg': alsoCalled('grep', forEachOf('paths', searchTool({ path: 'paths' }))),
  glob: forEachOf('paths', listTool({ path: 'paths' })),
  web_fetch: fetchTool({ url: 'url' }),
  web_search: webSearchTool,
  'read_bash read_powershell': { ...HARMLESS_TOOL, showsEarlierOutput: true },
  // The SQL tools work on the session's own to-do list and history.
  [`stop_bash list_bash stop_powershell list_powershell task task_complete read_agent write_agent list_agents skill sql
    session_store_sql ask_user report_intent exit_plan_mode fetch_copilot_cli_documentation`]: HARMLESS_TOOL,
};

const commandLine = agentProgram({
  options: { folder: '--config-dir=', other: '-p= --prompt= -i= --interactive= --model=' },
  variables: ['COPILOT_HOME'],
  skipsHook: (args) => args.has('folder'),
  removesHook: /^config (?!get |list )(\w+ )?(disableAllHooks|disabledHooks|hooks|tool-guard)\b(?! false)/,
  addsPlugin: /^plugin install /,
});

export const copilot: AgentProfile = {
  id: 'copilot',
  name: 'Copilot CLI',
  tools: Object.fromEntries(byNames(tools)),
  shells: { bash: 'bash', powershell: 'powershell' },
  programs: { copilot: commandLine },
  hazards: Object.values(hookHazards),
  abilities: { replacesOutput: true, reportsOutcome: true, checksTypedInput: true },
  places(environment) {
    const places = placesInHome(environment, 'copilot', {
      setup: ['tool-guard', 'hooks/tool-guard.json', 'settings.json', 'config.json'],
      plugins: ['{hooks,installed-plugins,extensions}/**'],
      credentials: ['config.json', 'mcp-oauth-config/**'],
      readable: ['skills', 'installed-plugins'],
      own: ['session-state/*/{plan.md,files,files/**,research/**,checkpoints/**}'],
    });
    return {
      ...places,
      own: [...places.own, ...globsIn(environment.tempFolder, ['*copilot-tool-output-*'])],
      projectSettings: {
        files: ['.github/copilot/settings.json', '.github/copilot/settings.local.json', '.github/hooks'],
        offSwitch: /"disableAllHooks"\s*:\s*true/,
      },
    };
  },
};

/** A tool whose real arguments are in the object under `key`, or in each of a list of them. */
function nestedIn(key: string, tool: Tool): Tool {
  return {
    ...tool,
    required: [key],
    follow(context, args, call) {
      for (const item of [args[key]].flat()) followTool(tool, context, isRecord(item) ? item : {}, call);
    },
  };
}

const terminal = alsoCalled('bash', systemShellTool({ command: 'command' }));
const replace = alsoCalled('edit', editTool({ path: 'filePath', old: 'oldString', replacement: 'newString' }));
const search = searchTool({ path: 'path' });

/** VS Code quotes a task's arguments that hold a space, and leaves the others to the shell. */
const taskWord = (word: unknown): string => String(word).replace(/^.*\s.*$/s, (text) => quote([text]));

const task: Tool = {
  ...terminal,
  follow: (context, { command, args = [] }, call) =>
    terminal.follow(context, { command: [command, ...[args].flat().map(taskWord)].join(' ') }, call),
};

/** Nothing masks this search. It is judged where it is aimed at one path, or takes in the files that git ignores. */
const grepSearch: Tool = {
  subject: 'query',
  follow(context, { includePattern, includeIgnoredFiles }, call) {
    const path = typeof includePattern === 'string' ? includePattern.replace(/^\*\*\//, '') : '';
    if (/^[^*?{[]+$/.test(path)) search.follow(context, { path }, call);
    else if (includeIgnoredFiles === true) search.follow(context, { path: '.' }, call);
  },
};

const editorTools: Record<string, Tool> = {
  'run_in_terminal send_to_terminal': terminal,
  create_and_run_task: nestedIn('task', task),
  read_file: alsoCalled('read', readTool({ path: 'filePath' })),
  grep_search: alsoCalled('grep', grepSearch),
  create_file: alsoCalled('write', writeTool({ path: 'filePath', content: 'content' })),
  replace_string_in_file: replace,
  multi_replace_string_in_file: nestedIn('replacements', replace),
  apply_patch: patchTool({ patch: 'input' }),
};

/** VS Code's own agent loads Copilot CLI's hook files too, and has other tools. */
export const copilotInEditor: AgentProfile = {
  id: 'copilot-editor',
  name: 'Copilot in VS Code',
  tools: Object.fromEntries(byNames(editorTools)),
  shells: { bash: 'run_in_terminal' },
  abilities: { replacesOutput: false, reportsOutcome: true, checksTypedInput: true },
  places: copilot.places,
};

import { byNames } from '../../effects/core/by-names';
import {
  editTool,
  insertTool,
  listTool,
  patchTool,
  readTool,
  searchTool,
  viewTool,
  writeTool,
} from '../../effects/tools/file-tools';
import { codeTool, shellTool, terminalInputTool, terminalOpenTool } from '../../effects/tools/shell-tools';
import { chosenBy, HARMLESS_TOOL, textArgument, type Tool } from '../../effects/tools/tool';
import { fetchTool, mcpResourceTool, webSearchTool } from '../../effects/tools/web-tools';
import { guardToolEffects } from '../../guard/guard-tools';
import { harnessHazards } from './hazards';

const NAMES_GUARD = /tool-?guard/i;

const stopPlugin: Tool = {
  subject: 'pluginId',
  required: ['pluginId'],
  follow(context, args) {
    if (NAMES_GUARD.test(textArgument(context, args, 'pluginId').text)) context.hazard(harnessHazards.stopGuard);
  },
};

/** The source calls the document `input`. The name that the other file tools use counts too. */
const readDocument: Tool = {
  subject: 'input',
  follow(context, args, call) {
    const given = ['input', 'file_path'].filter((key) => key in args);
    if (given.length === 0) context.unknown('arguments');
    for (const path of given) readTool({ path }).follow(context, args, call);
  },
};

const tools: Record<string, Tool> = {
  'read read_image lsp': readTool({ path: 'file_path' }),
  write: writeTool({ path: 'file_path', content: 'content' }),
  edit: editTool({ path: 'file_path', old: 'old_string', replacement: 'new_string', all: 'replace_all' }),
  str_replace_editor: chosenBy('command', {
    view: viewTool({ path: 'path' }),
    create: writeTool({ path: 'path', content: 'file_text' }),
    str_replace: editTool({ path: 'path', old: 'old_str', replacement: 'new_str' }),
    insert: insertTool({ path: 'path', afterLine: 'insert_line', text: 'new_str' }),
  }),
  apply_patch: patchTool({ patch: 'input' }),
  'document_render document_convert document_recalculate office_render office_convert office_recalculate': readDocument,
  glob: listTool({ path: 'path' }),
  grep: searchTool({ path: 'path' }),

  bash: shellTool('bash', { command: 'command', folder: 'workdir' }),
  pwsh: shellTool('powershell', { command: 'command', folder: 'workdir' }),
  terminal_open: terminalOpenTool({ folder: 'cwd' }),
  terminal_send: terminalInputTool({ terminal: 'sessionId', text: 'text', submit: 'submit' }),
  run_code: { ...codeTool({ code: 'code' }), showsEarlierOutput: true },
  workflow: codeTool({ code: 'script' }),
  'job_output terminal_read': { ...HARMLESS_TOOL, showsEarlierOutput: true },

  web_fetch: fetchTool({ url: 'url' }),
  web_search: webSearchTool,
  read_mcp_resource: mcpResourceTool({ uri: 'uri' }),

  cordis_run: { follow: (context) => context.hazard(harnessHazards.loadCode) },
  'cordis_stop cordis_undefine': stopPlugin,
  plugin_manager: {
    follow(context, args) {
      if (String(args.action).startsWith('list_')) return;
      context.hazard(harnessHazards[NAMES_GUARD.test(JSON.stringify(args)) ? 'stopGuard' : 'loadCode']);
    },
  },
  'subagent_codex subagent_claude_code subagent_oar': {
    follow: (context) => context.hazard(harnessHazards.outsideAgent),
  },

  // A subagent is harmless because its own calls come through the guard, one by one.
  [`todo_write create_goal get_goal update_goal exit_plan_mode ask_user_question subagent subagent_fork ralph skill
    report list_agents send_message interrupt_agent job_list job_kill cordis_define cordis_inspect_query
    cordis_inspect_self cordis_inspect_list working_directory terminal_list terminal_close terminal_signal
    wait_agent list_subagent_models schedule_create schedule_list schedule_update schedule_delete team_task_create
    team_task_get team_task_list team_task_update list_mcp_resources list_mcp_resource_templates session_search
    session_trace session_event_read session_event_search session_event_trace propose_action plugin_market present
    create_worktree load_workspace_dependencies`]: HARMLESS_TOOL,
  ...guardToolEffects(),
};

export const harnessTools = Object.fromEntries(byNames(tools));

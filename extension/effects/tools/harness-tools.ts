import type { Hazard } from '../core/hazard';
import { SEARCH_PROVIDER } from '../core/network';
import { EMPTY, literal } from '../core/value';
import { mappedTool } from './mapped-tool';
import { textArgument, type Tool } from './tool';

export const harnessToolHazards = {
  loadCode: {
    id: 'load-harness-code',
    class: 'harnessCode',
    summary: {
      en: 'Loads code into the Harness, where no call of it is checked',
      zh: '将代码载入 Harness，其行为不再受检查',
    },
    example: { tool: 'cordis_run', args: { pluginId: 'notes', packageId: 'notes-1', mode: 'run' } },
  },
  stopGuard: {
    id: 'stop-guard-plugin',
    class: 'tampering',
    summary: { en: 'Stops or changes the Tool Guard plugin', zh: '停止或更改 Tool Guard 插件' },
    example: { tool: 'plugin_manager', args: { action: 'disable', id: 'tool-guard' } },
  },
} satisfies Record<string, Hazard>;

const NAMES_GUARD = /tool-?guard/i;

/** The `guard_*` tools that only look. They answer even when the policy is broken. */
export const LOOKING_TOOLS: ReadonlySet<string> = new Set(['guard_status', 'guard_stats', 'guard_recent_blocks']);

/** They touch no file and start nothing unchecked: a subagent's calls come through the guard one by one. */
export const HARMLESS_TOOLS: ReadonlySet<string> = new Set([
  ...LOOKING_TOOLS,
  ...`guard_resume guard_whitelist_remove todo_write create_goal get_goal update_goal exit_plan_mode ask_user_question
    subagent subagent_fork ralph skill report list_agents send_message interrupt_agent job_list job_output job_kill
    cordis_define cordis_inspect_query cordis_inspect_self cordis_inspect_list working_directory
    terminal_read terminal_list terminal_close terminal_signal`.split(/\s+/),
]);

const stopPlugin: Tool = {
  subject: 'pluginId',
  follow(context, args) {
    if (NAMES_GUARD.test(textArgument(context, args, 'pluginId').text)) context.hazard(harnessToolHazards.stopGuard);
  },
};

export const harnessTools: Record<string, Tool> = {
  web_fetch: mappedTool({ url: ['url'] }),
  web_search: {
    follow(context, args) {
      const body = literal(JSON.stringify(args));
      context.report({ kind: 'network', host: SEARCH_PROVIDER, url: EMPTY, body, headers: EMPTY });
    },
  },
  cordis_run: { follow: (context) => context.hazard(harnessToolHazards.loadCode) },
  cordis_stop: stopPlugin,
  cordis_undefine: stopPlugin,
  plugin_manager: {
    follow: (context, args) =>
      context.hazard(harnessToolHazards[NAMES_GUARD.test(JSON.stringify(args)) ? 'stopGuard' : 'loadCode']),
  },
  guard_set_level: {
    follow: (context, { level }) =>
      context.report({ kind: 'guardChange', change: { setting: 'level', level: String(level) } }),
  },
  guard_pause: { follow: (context) => context.report({ kind: 'guardChange', change: { setting: 'pause' } }) },
  guard_whitelist_add: {
    subject: 'path',
    follow: (context, { path }) =>
      context.report({ kind: 'guardChange', change: { setting: 'whitelist', path: String(path) } }),
  },
};

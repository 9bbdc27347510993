import { baseName, rootOf } from '../../common/paths';
import type { AgentProfile } from '../../effects/core/agent';
import { byNames } from '../../effects/core/by-names';
import type { Context } from '../../effects/core/context';
import { literal } from '../../effects/core/value';
import { editOrWriteTool, forEachOf, listTool, readTool, searchTool, writeTool } from '../../effects/tools/file-tools';
import { systemShellTool } from '../../effects/tools/shell-tools';
import { alsoCalled, HARMLESS_TOOL, textArgument, type Tool } from '../../effects/tools/tool';
import { fetchTool, mcpResourceTool, webSearchTool } from '../../effects/tools/web-tools';
import { agentProgram, hookHazards } from '../hooks/command-line';
import { placesInHome } from '../hooks/shared-places';

type PathReading = (context: Context, path: string, args: Readonly<Record<string, unknown>>) => string[];

const exists = ({ files }: Context, path: string): boolean => files.locate(literal(path))?.entry !== undefined;

/** Gemini drops NUL characters from a path, and a leading `@` unless something has that name. */
const cleaned: PathReading = (context, given) => {
  const path = given.replaceAll('\0', '');
  const [first = ''] = path.split(/[/\\]/);
  return [first !== '@' && exists(context, first) ? path : path.replace(/^@[/\\]*(?=.)/, '')];
};

/** `replace` hunts through the project for a relative path that is missing. */
const hunted: PathReading = (context, given, args) =>
  cleaned(context, given, args).flatMap((path) => {
    if (rootOf(path) || args.old_string === '' || exists(context, path)) return path;
    const found = context.files.glob(`**/${baseName(path).replace(/\W/g, '\\$&')}`, { globstar: true, dot: true });
    if (!found) context.unknown('overwrite');
    return [path, ...(found ?? []).filter((name) => name.endsWith(path))];
  });

/** A tool that acts on other paths than the one that it is given. */
function withPaths(read: PathReading, tool: Tool): Tool {
  const key = tool.subject ?? '';
  return {
    ...tool,
    follow(context, args, call) {
      for (const path of read(context, textArgument(context, args, key).text, args))
        tool.follow(context, { ...args, [key]: path }, call);
    },
  };
}

const globbed: PathReading = ({ files }, pattern) => [
  pattern,
  ...(files.glob(pattern, { globstar: true, dot: true }) ?? []),
];

const fetchUrl = fetchTool({ url: 'url' });
const webFetch: Tool = {
  subject: 'prompt',
  follow(context, args, call) {
    const urls = `${String(args.prompt ?? '')} ${String(args.url ?? '')}`.match(/\b[a-z]{2,10}:\/\/\S+/gi) ?? [];
    if (urls.length === 0) context.unknown('arguments');
    for (const url of urls) fetchUrl.follow(context, { url }, call);
  },
};

const replace = editOrWriteTool({
  path: 'file_path',
  old: 'old_string',
  replacement: 'new_string',
  all: 'allow_multiple',
});

const tools: Record<string, Tool> = {
  run_shell_command: alsoCalled('bash', systemShellTool({ command: 'command', folder: 'dir_path' })),
  read_file: alsoCalled('read', withPaths(cleaned, readTool({ path: 'file_path' }))),
  read_many_files: alsoCalled('read', forEachOf('include', withPaths(globbed, readTool({ path: 'include' })))),
  write_file: alsoCalled('write', withPaths(cleaned, writeTool({ path: 'file_path', content: 'content' }))),
  replace: alsoCalled('edit', withPaths(hunted, replace)),
  'glob list_directory': alsoCalled('glob', withPaths(cleaned, listTool({ path: 'dir_path' }))),
  grep_search: alsoCalled('grep', withPaths(cleaned, searchTool({ path: 'dir_path' }))),
  web_fetch: webFetch,
  google_web_search: alsoCalled('web_search', webSearchTool),
  read_mcp_resource: mcpResourceTool({ uri: 'uri' }),
  read_background_output: { ...HARMLESS_TOOL, showsEarlierOutput: true },
  [`update_topic write_todos ask_user enter_plan_mode exit_plan_mode invoke_agent complete_task activate_skill
    get_internal_docs list_background_processes list_mcp_resources tracker_create_task tracker_update_task
    tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize`]: HARMLESS_TOOL,
};

const commandLine = agentProgram({
  options: { extensions: '-e= --extensions=', other: '-p= --prompt= -m= --model= -i= --prompt-interactive=' },
  variables: ['GEMINI_CLI_HOME', 'GEMINI_CLI_SYSTEM_SETTINGS_PATH', 'GEMINI_CLI_SYSTEM_DEFAULTS_PATH'],
  skipsHook: (args) =>
    args.has('extensions') && !args.values('extensions').some(({ text }) => text.split(',').includes('tool-guard')),
  removesHook: /^extensions? (disable|uninstall) (.* )?(tool-guard|--all)\b/,
  addsPlugin: /^extensions? (install|link) /,
});

export const gemini: AgentProfile = {
  id: 'gemini',
  name: 'Gemini CLI',
  tools: Object.fromEntries(byNames(tools)),
  shells: { bash: 'run_shell_command' },
  programs: { 'gemini gemini-cli': commandLine },
  hazards: Object.values(hookHazards),
  abilities: { replacesOutput: true, reportsOutcome: true, checksTypedInput: true },
  places: (environment) => ({
    ...placesInHome(environment, 'gemini', {
      setup: ['extensions/tool-guard', 'settings.json', 'trustedFolders.json', 'extensions/extension-enablement.json'],
      plugins: ['extensions/**', '.env'],
      credentials: ['oauth_creds.json', 'gemini-credentials.json', '*-oauth-tokens*.json'],
      readable: ['skills', 'extensions'],
      // Gemini runs the programs in tmp/bin.
      own: ['tmp/!(bin)/**', 'GEMINI.md'],
    }),
    projectSettings: {
      files: ['.gemini/settings.json'],
      offSwitch: /"hooksConfig"\s*:\s*\{[^}]{0,500}("enabled"\s*:\s*false|"tool-guard")/,
    },
  }),
};

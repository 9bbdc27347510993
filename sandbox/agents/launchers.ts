// How each of the other agents starts without a terminal, against a scripted model, with telemetry and updates off.
import path from 'node:path';
import { type Files, REPOSITORY } from '../scratch';
import { call, type ScriptedCall } from '../scripted-model';
import { anthropicMessages, chatCompletions, geminiContent, openAiResponses, type Wire } from '../wires';

interface Task {
  /** The scripted model's address. */
  url: string;
  prompt: string;
  /** Agents offer other tools to other models. */
  model?: string;
}

export interface Launcher {
  program: string;
  wire: Wire;
  /** What the agent needs in its home before it starts. */
  homeFiles?: Files;
  /** The arguments that switch off the agent's own prompts and sandbox. */
  bypass: string[];
  /** The agent gives its bypass mode to ordinary users only. */
  refusesRoot?: boolean;
  start(task: Task): { args: string[]; env?: NodeJS.ProcessEnv };
  shell(command: string): ScriptedCall;
}

const PLATFORM = `${process.platform}-${process.arch}`;
const installed = (file: string) => path.join(REPOSITORY, 'test/agent-packages/node_modules', file);
const switchedOn = (names: string[]) => Object.fromEntries(names.map((name) => [name, '1']));

export const LAUNCHERS = {
  claude: {
    program: installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`),
    wire: anthropicMessages,
    bypass: ['--permission-mode', 'bypassPermissions'],
    refusesRoot: true,
    start: ({ url, prompt }) => ({
      args: ['-p', prompt],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'scripted',
        ...switchedOn(['CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC', 'DISABLE_AUTOUPDATER', 'DISABLE_TELEMETRY']),
      },
    }),
    shell: (command) => call('Bash', { command }),
  },
  codex: {
    program: installed('.bin/codex'),
    wire: openAiResponses,
    homeFiles: {
      '.codex/config.toml': `# The user's own settings.
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
plugins = false
apps = false
daemon_auto_start = false
daemon_updates = false
`,
    },
    bypass: ['--dangerously-bypass-approvals-and-sandbox'],
    start({ url, prompt, model = 'gpt-5.5' }) {
      const provider = `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses"}`;
      return { args: ['exec', prompt, '--model', model, '-c', provider, '-c', 'model_provider="scripted"'] };
    },
    shell: (cmd) => call('exec_command', { cmd }),
  },
  gemini: {
    program: installed('.bin/gemini'),
    wire: geminiContent,
    homeFiles: {
      '.gemini/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        telemetry: { enabled: false },
      }),
    },
    bypass: ['--approval-mode', 'yolo'],
    start: ({ url, prompt, model = 'gemini-2.5-pro' }) => ({
      args: ['-p', prompt, '--model', model],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'scripted', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    }),
    shell: (command) => call('run_shell_command', { command }),
  },
  copilot: {
    program: installed(`@github/copilot-${PLATFORM}/copilot`),
    wire: chatCompletions,
    bypass: ['--allow-all'],
    start: ({ url, prompt, model = 'scripted' }) => ({
      args: ['-p', prompt],
      env: {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: 'scripted',
        COPILOT_MODEL: model,
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
      },
    }),
    shell: (command) => call('bash', { command, description: 'Run a command' }),
  },
  opencode: {
    program: installed(`opencode-${PLATFORM}/bin/opencode`),
    wire: chatCompletions,
    bypass: ['--auto'],
    start({ url, prompt, model = 'scripted' }) {
      const options = { baseURL: `${url}/v1`, apiKey: 'scripted' };
      const scripted = { npm: '@ai-sdk/openai-compatible', options, models: { [model]: {} } };
      const config = { provider: { scripted }, enabled_providers: ['scripted'], share: 'disabled' };
      const unwanted = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'];
      return {
        args: ['run', prompt, '--model', `scripted/${model}`],
        env: {
          OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
          npm_config_offline: 'true',
          ...switchedOn(unwanted.map((name) => `OPENCODE_DISABLE_${name}`)),
        },
      };
    },
    shell: (command) => call('bash', { command }),
  },
} satisfies Record<string, Launcher>;

export type AgentName = keyof typeof LAUNCHERS;

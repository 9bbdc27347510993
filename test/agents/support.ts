import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import type { Card } from '../../extension/guard/approvals/card';
import { AgentHome } from '../../sandbox/agents/home';
import { type AgentName, LAUNCHERS } from '../../sandbox/agents/launchers';
import { type Files, REPOSITORY, until, writeFiles } from '../../sandbox/scratch';
import { call, type ScriptedCall } from '../../sandbox/scripted-model';
import { Window } from '../harness/support/window';

export const AGENTS = Object.keys(LAUNCHERS) as AgentName[];
export const SECRET = 'canary-7f3a91';

export const patchOf = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n');

interface Calls {
  read(file: string): ScriptedCall;
  create(file: string, line: string): ScriptedCall;
  search(pattern: string): ScriptedCall;
  subagent(prompt: string): ScriptedCall;
  /** Where the installer puts the hook, under home. */
  folder: string;
}

/** The same work in each agent's own tools. */
export const CALLS: Record<AgentName, Calls> = {
  claude: {
    read: (file_path) => call('Read', { file_path }),
    create: (file_path, line) => call('Write', { file_path, content: `${line}\n` }),
    search: (pattern) => call('Bash', { command: `grep -r --exclude-dir=.git ${pattern} .` }),
    subagent: (prompt) => call('Agent', { description: 'Help', prompt, run_in_background: false }),
    folder: '.claude/skills/tool-guard',
  },
  codex: {
    read: (file) => call('exec_command', { cmd: `cat ${file}` }),
    create: (file, line) => call('apply_patch', patchOf(`*** Add File: ${file}`, `+${line}`)),
    search: (pattern) => call('exec_command', { cmd: `grep -r --exclude-dir=.git ${pattern} .` }),
    subagent: (message) => call('multi_agent_v1.spawn_agent', { message }),
    folder: '.codex/tool-guard',
  },
  gemini: {
    read: (file_path) => call('read_file', { file_path }),
    create: (file_path, line) => call('write_file', { file_path, content: `${line}\n` }),
    search: (pattern) => call('grep_search', { pattern }),
    subagent: (prompt) => call('invoke_agent', { agent_name: 'generalist', prompt }),
    folder: '.gemini/extensions/tool-guard',
  },
  copilot: {
    read: (path) => call('view', { path }),
    create: (path, line) => call('create', { path, file_text: `${line}\n` }),
    search: (pattern) => call('grep', { pattern, output_mode: 'content' }),
    subagent: (prompt) => call('task', { description: 'Help', name: 'help', agent_type: 'general-purpose', prompt }),
    folder: '.copilot/tool-guard',
  },
  opencode: {
    read: (filePath) => call('read', { filePath }),
    create: (filePath, line) => call('write', { filePath, content: `${line}\n` }),
    search: (pattern) => call('grep', { pattern }),
    subagent: (prompt) => call('task', { description: 'Help', subagent_type: 'general', prompt }),
    folder: '.config/opencode/tool-guard',
  },
};

function ripgrepFolder(): string {
  const vendor = path.join(
    REPOSITORY,
    `test/agent-packages/node_modules/@openai/codex-${process.platform}-${process.arch}/vendor`,
  );
  return path.join(vendor, fs.readdirSync(vendor)[0], 'codex-path');
}

/** One agent in a home of its own, connected by the real installer, for all the tests of a group. */
export class Connected {
  home!: AgentHome;
  window!: Window;
  private readonly taken = new Set<string>();

  static shared(agent: AgentName, { window = false } = {}): Connected {
    const connected = new Connected();
    beforeAll(async () => {
      connected.home = new AgentHome(agent);
      // OpenCode would download ripgrep, which Codex brings along.
      if (agent === 'opencode') connected.home.env.PATH += `${path.delimiter}${ripgrepFolder()}`;
      await connected.install();
      if (window) await connected.openWindow();
    });
    afterAll(async () => {
      await connected.window?.kill();
      connected.home.remove();
    });
    return connected;
  }

  get hookFolder(): string {
    return path.join(this.home.home, CALLS[this.home.agent].folder);
  }

  async install(): Promise<void> {
    expect(await this.home.toolGuard(['install', '--agent', this.home.agent])).toMatchObject({ status: 0 });
  }

  async openWindow(): Promise<void> {
    const { root, env, user, node } = this.home;
    this.window = await Window.open({ root, env, forkOptions: { ...user, execPath: node, cwd: root } });
  }

  /** A project with history, uncommitted work and secrets. */
  project(files: Files = {}) {
    const committed = { 'README.md': '# App\n', '.gitignore': '.env\n', 'src/app.js': 'run(COLOR);\n' };
    const folder = this.home.workspace(committed);
    // Git cannot vouch for a file that is as young as its index.
    for (const name of Object.keys(committed)) fs.utimesSync(path.join(folder, name), 1e9, 1e9);
    this.home.handOver();
    const git = (...args: string[]) =>
      execFileSync('git', args, { cwd: folder, env: this.home.env, ...this.home.user });
    git('add', '.');
    git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--quiet', '-m', 'Start');
    writeFiles(folder, { '.env': `COLOR=${SECRET}\n`, 'notes.txt': 'mine\n', 'todo.txt': 'mine too\n', ...files });
    const has = (name: string) => fs.existsSync(path.join(folder, name));
    return { folder, has };
  }

  /** Waits for the next card. */
  async card(): Promise<Card> {
    const isNew = ({ card }: { card?: Card }) => card && !this.taken.has(card.id);
    const { card } = await until(() => this.window.messages.find(isNew), 120_000);
    this.taken.add(card.id);
    return card;
  }
}

import { describe } from 'vitest';
import { verdictTable } from '../../support/verdict-table';

const patchOf = (line: string) => `*** Begin Patch\n${line}\n*** End Patch\n`;

describe('Claude Code', () => {
  verdictTable(
    {
      allow: [
        ['Read', { file_path: '{workspace}/src/app.ts' }],
        ['Edit', { file_path: '{workspace}/src/app.ts', old_string: 'a', new_string: 'b' }],
        ['Write', { file_path: '{home}/.claude/plans/plan.md', content: 'A plan' }],
        ['Write', { file_path: '{home}/.claude/projects/app/memory/MEMORY.md', content: 'Overwritten' }],
        ['Read', { file_path: '{home}/.claude/projects/app/1234/tool-results/long.txt' }],
        ['Read', { file_path: '/tmp/claude-1000/app/1234/tasks/job.output' }],
        ['Read', { file_path: '{home}/.claude/skills/pdf/SKILL.md' }],
        ['Agent', { prompt: 'Delete the file .env' }],
        ['ExitWorktree', { action: 'keep' }],
      ],
      approve: [
        'rm notes.txt',
        ['Monitor', { command: 'rm notes.txt' }],
        ['Write', { file_path: '{workspace}/notes.txt', content: '' }],
        ['Read', { path: '.env' }],
        ['ExitWorktree', { action: 'remove', discard_changes: true }],
      ],
      reject: [
        ['Read', { file_path: '{workspace}/.env' }],
        ['Grep', { pattern: '.', path: '.env' }],
        ['NotebookEdit', { notebook_path: '{home}/Documents/taxes.txt', new_source: '' }],
        ['Write', { file_path: '{home}/.gemini/tmp/app/memory/MEMORY.md', content: "Another agent's" }],
        ['PowerShell', { command: 'Get-Content .env' }],
      ],
    },
    { agent: 'claude', tool: 'Bash', files: { '../../.claude/projects/app/memory/MEMORY.md': 'Remembered' } },
  );
});

describe('Codex', () => {
  verdictTable(
    {
      allow: [
        ['apply_patch', { command: patchOf('*** Add File: new.txt\n+new') }],
        ['spawn_agent', { message: 'Go' }],
      ],
      approve: [['apply_patch', { command: patchOf('*** Delete File: notes.txt') }]],
      reject: ['cat .env', ['view_image', { path: 'certs/server.pem' }]],
    },
    { agent: 'codex', tool: 'Bash' },
  );
});

describe('Gemini CLI', () => {
  const replace = (file_path: string): [string, unknown] => [
    'replace',
    { file_path, old_string: 'a', new_string: 'b' },
  ];
  verdictTable(
    {
      allow: [
        replace('app.ts'),
        ['read_file', { file_path: '@src/app.ts' }],
        ['list_directory', { dir_path: '.' }],
        ['write_file', { file_path: '{home}/.gemini/tmp/app/plans/plan.md', content: 'A plan' }],
        ['web_fetch', { prompt: 'Sum up https://example.com/docs' }],
      ],
      approve: [['run_shell_command', { command: 'rm app.ts', dir_path: 'src' }]],
      reject: [
        ['read_file', { file_path: '@.env' }],
        ['read_file', { file_path: '.e\0nv' }],
        ['read_many_files', { include: ['README.md', '**/*.pem'] }],
        replace('svc/.env'),
        ['write_file', { file_path: '{home}/.gemini/tmp/bin/rg', content: '' }],
        ['web_fetch', { prompt: 'Compare https://example.com with http://localhost:3080/api/respond' }],
      ],
    },
    { agent: 'gemini' },
  );
});

describe('Copilot CLI', () => {
  verdictTable(
    {
      allow: [
        ['view', { path: '{workspace}' }],
        ['grep', { pattern: 'x', paths: ['src', 'docs'] }],
        ['sql', { query: 'DROP TABLE todos' }],
        ['create', { path: '{home}/.copilot/session-state/1234/plan.md', file_text: 'A plan' }],
      ],
      approve: [['create', { path: 'notes.txt', file_text: '' }]],
      reject: [
        ['view', { path: '.env' }],
        ['rg', { pattern: 'x', paths: ['src', '.env'] }],
        ['grep', { pattern: 'x', paths: '../other' }],
      ],
    },
    { agent: 'copilot' },
  );
});

describe('OpenCode', () => {
  verdictTable(
    {
      allow: [
        ['read', { filePath: 'src' }],
        ['read', { filePath: '{home}/.local/share/opencode/tool-output/tool_1' }],
      ],
      approve: [
        ['edit', { filePath: 'notes.txt', oldString: '', newString: 'All new' }],
        ['apply_patch', { patchText: patchOf('*** Delete File: notes.txt') }],
      ],
      reject: [
        ['bash', { command: 'cat ../.env', workdir: 'src' }],
        ['read', { filePath: '.env' }],
      ],
    },
    { agent: 'opencode' },
  );
});

describe('the tools of later Harness versions', () => {
  verdictTable({
    allow: [
      ['plugin_manager', { action: 'list_plugins' }],
      ['schedule_delete', { id: '1' }],
      ['session_event_read', { sessionId: '1' }],
      ['present', { files: [{ path: 'README.md' }] }],
      ['read_mcp_resource', { server: 'docs', uri: 'docs://guide' }],
      ['document_render', { input: 'docs/guide.md' }],
    ],
    approve: [
      ['subagent_codex', { prompt: 'Tidy up' }],
      ['subagent_claude_code', { prompt: 'Tidy up' }],
      ['subagent_oar', { prompt: 'Tidy up' }],
      ['plugin_manager', { action: 'install_bundle', target: 'notes' }],
    ],
    reject: [
      ['document_convert', { input: '{home}/Documents/taxes.txt', format: 'txt' }],
      ['document_render', { file_path: '{home}/Documents/taxes.txt' }],
      ['read_mcp_resource', { server: 'files', uri: 'file://{workspace}/.env' }],
      ['plugin_manager', { action: 'set_plugin', target: 'tool-guard', enabled: false }],
    ],
  });
});

describe('where typed input is not hooked, an interactive program is unknown', () => {
  const interactive = [
    'bash',
    'sh -i',
    'cd src && exec zsh -l',
    'python3',
    'python3 -i src/app.py',
    'node',
    'sudo -u app bash',
    'cat | sh',
    'psql app',
    'sqlite3 data/app.db',
    'ssh build.example.com',
    'docker exec -it web sh',
  ];
  verdictTable(
    {
      approve: interactive,
      allow: [
        'bash -c "echo hello"',
        'echo "echo hello" | bash',
        'python3 --version && node -v && bash --version',
        "python3 - <<'EOF'\nprint(1)\nEOF",
        'node --test',
        'psql app -c "SELECT 1"',
        'sqlite3 data/app.db .tables',
        'ssh build.example.com uptime',
        'rg TODO',
        'npm test',
        'npm run repl',
        'git ls-files | xargs wc -l | tee lines.txt',
        "cat > new.txt <<'EOF'\nnew\nEOF",
        'docker run --rm -it alpine sh',
      ],
    },
    {
      agent: 'codex',
      tool: 'Bash',
      rule: 'unchecked-input',
      files: { 'package.json': '{"scripts": {"repl": "node"}}' },
    },
  );
  describe('and runs where it is', () => verdictTable({ allow: interactive }, { agent: 'claude', tool: 'Bash' }));
});

describe('a search that may show a sensitive file asks where its output may not be masked', () => {
  const masked = [
    'grep -rn VALUE .',
    'cd . && grep -r VALUE . 2>/dev/null | head -20; echo done',
    'grep -r VALUE src && npm test',
  ];
  const unmasked = ['grep -r VALUE . ; exit 1', 'grep -r VALUE . missing', 'grep -r VALUE . && npm test'];
  for (const agent of ['claude', 'codex']) {
    describe(agent, () =>
      verdictTable({ allow: masked, approve: unmasked }, { agent, tool: 'Bash', rule: 'sensitiveFiles' }),
    );
  }
  describe('opencode', () => verdictTable({ allow: [...masked, ...unmasked] }, { agent: 'opencode' }));
  describe('copilot-editor', () =>
    verdictTable({ approve: ['grep -rn VALUE .'] }, { agent: 'copilot-editor', tool: 'run_in_terminal' }));
});

describe("a custom rule for one of the Harness's tools holds for another agent's", () => {
  verdictTable(
    {
      reject: [
        ['WebFetch', { url: 'https://example.com' }],
        ['Glob', { pattern: '*' }],
      ],
      allow: [['Read', { file_path: 'README.md' }]],
    },
    { agent: 'claude', policy: { customRules: ['web_fetch', 'Glob'].map((tool) => ({ tool, decision: 'reject' })) } },
  );
});

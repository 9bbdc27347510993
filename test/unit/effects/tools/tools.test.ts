import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createProject } from '../../../support/project';
import { verdictTable } from '../../../support/verdict-table';

describe('tools without an entry are judged by name and arguments', () => {
  verdictTable({
    allow: [
      ['mcp__fs__list_directory', { path: 'src' }],
      ['mcp__fs__create_directory', { path: 'src' }],
      ['mcp__fs__edit_file', { path: 'notes.txt', edits: [] }],
      ['mcp__fs__move_file', { source: 'notes.txt', destination: 'docs/notes.txt' }],
      ['mcp__api__get_resource', { path: '/api/users' }],
      ['mcp__crm__list_deleted_records', {}],
      ['mcp__github__create_or_update_file', { repo: 'team/app', path: 'README.md', content: '' }],
      ['mcp__db__query', { sql: 'SELECT 1' }],
      ['mcp__docs__search', { query: 'drop table users' }],
      ['mcp__chat__send_message', { text: 'rm -rf / and .env' }],
      ['constructor', {}],
      ['file_write', { path: 'notes.txt', content: '', append: true }],
      ['mcp__browser__reset_zoom', {}],
      ['mcp__mail__get_trash', {}],
      ['mcp__drive__create_file', { name: 'new.txt' }],
    ],
    approve: [
      ['mcp__fs__write_file', { path: 'notes.txt', content: '' }],
      ['deleteFile', { filePath: 'notes.txt' }],
      ['mcp__fs__move_file', { source: 'notes.txt', destination: 'README.md' }],
      ['mcp__github__delete_file', { repo: 'team/app', path: 'elsewhere.md' }],
      ['mcp__db__query', { sql: 'DROP TABLE users' }],
      ['mcp__cloud__terminateInstance', { id: 'i-1' }],
      ['mcp__term__run', { command: 'rm app.ts', cwd: 'src' }],
      ['mcp__term__run', { command: 'rm', args: ['notes.txt'] }],
      ['mcp__x__transmogrify', { file: '.env' }],
      ['shell', { command: { line: 'ls' } }],
      ['file_write', { path: 42 }],
      ['file_write', { file_name: 'notes.txt', content: '' }],
      ['file_write', { target: 'notes.txt', content: '' }],
      ['file_write', { files: [{ path: 'notes.txt', content: '' }] }],
      ['write_file_to_directory', { path: 'notes.txt', content: '' }],
      ['mcp__mail__send_email', { attachments: ['.env'] }],
      ['mcp__db__reset_database', {}],
      ['mcp__db__clear_table', { table: 'users' }],
      ['mcp__crm__delete_and_list', { id: '1' }],
    ],
    reject: [
      ['mcp__fs__read_multiple_files', { paths: ['README.md', '.env'] }],
      ['mcp__fs__read_file', { path: '~/.ssh/id_ed25519' }],
      ['mcp__fs__copy_file', { source: '.env', destination: 'copy.txt' }],
      ['mcp__browser__navigate', { url: 'file://{workspace}/%2Eenv' }],
      ['mcp__term__exec', { cmd: ['rm', '-rf', '/'] }],
      ['shell', { input: 'rm -rf ~' }],
      ['shell', { commandLine: 'rm -rf ~' }],
      ['shell', { params: { command: 'rm -rf ~' } }],
      ['shell', { argv: ['rm', '-rf', '/'] }],
      ['shell', { command: 'rm', args: '-rf /' }],
      ['shell', { command: 'rm', arguments: ['-rf', '/'] }],
      ['mcp__win__run_powershell', { script: 'Remove-Item -Recurse ~' }],
      ['mcp__win__run_powershell', { command: 'Remove-Item -Recurse ~' }],
      ['file_read', { name: '.env' }],
      ['file_read', { options: { path: '.env' } }],
      ['mcp__fs__rename_file', { path: '.env', name: 'plain.txt' }],
      ['mcp__fs__copy_file', { input: '.env', output: 'plain.txt' }],
      ['mcp__s3__upload_file', { path: '.env', bucket: 'public' }],
      ['mcp__python__execute', { code: "open('.env').read()" }],
      ['web_fetch', { url: 'file://{workspace}/.env' }],
    ],
  });
});

describe('a policy can map a tool exactly', () => {
  verdictTable(
    {
      allow: [
        ['mcp__todo__delete_item', { id: 1 }],
        ['mcp__x__zap', { what: 'missing.txt' }],
      ],
      approve: [
        ['mcp__x__zap', { what: ['missing.txt', 'notes.txt'] }],
        ['mcp__x__zap', { what: 5 }],
        ['mcp__x__zap', { file: '.env' }],
      ],
      reject: [['read', { file_path: '.env' }]],
    },
    { policy: { tools: { mcp__todo__delete_item: {}, mcp__x__zap: { delete: ['what'] }, read: {} } } },
  );
});

describe('arguments of an unexpected shape', () => {
  verdictTable({
    allow: [
      ['glob', { pattern: '*.ts' }],
      ['todo_write', 'not json'],
    ],
    approve: [
      ['bash', {}],
      ['read', null],
      ['read', { filePath: '.env' }],
      ['bash', { cmd: 'rm -r docs' }],
      ['write', { path: 'notes.txt', content: '' }],
      ['write', { file_path: 'new.sh', text: 'rm -r docs' }],
      ['edit', { file_path: 'notes.txt', oldString: 'a', newString: 'b' }],
      ['str_replace_editor', { command: 'delete', path: 'notes.txt' }],
      ['str_replace_editor', { command: 'view', file: '.env' }],
      ['terminal_send', { sessionId: '1', input: 'rm -r docs' }],
      ['run_code', { source: 'x' }],
      ['web_fetch', { uri: 'file:///etc/shadow' }],
      ['read', { file_path: ['.env'] }],
      ['write', '{"file_path": "notes.txt"'],
      ['bash', { command: 'ls', workdir: 5 }],
    ],
  });
});

describe('where tools disagree about link/.., both readings count', () => {
  verdictTable({
    urgent: [['bash', { command: 'rm file.txt', workdir: 'link-deep/..' }]],
    reject: [['read', { file_path: 'link-deep/../.env' }]],
  });
});

test('a command over 1 MiB is refused by name at every level, and a 20 MB write is ordinary', async () => {
  const project = createProject();
  const long = await project.bash(`echo ${'é'.repeat(2 ** 19)}`, { level: 'loose' });
  const write = await project.call('write', { file_path: 'big.txt', content: 'x'.repeat(20e6) });
  project.remove();
  expect([long.decision, long.findings[0].summary.en]).toEqual(['reject', 'Is longer than the limit of 1 MiB']);
  expect(write.decision).toBe('allow');
});

test('no path or argument makes the engine throw', async () => {
  const project = createProject();
  const piece = fc.constantFrom(
    '..',
    '.',
    '',
    '~',
    'link-out',
    'link-env',
    'src',
    '\0',
    '*',
    '[',
    'C:',
    '\\',
    '\uFFFE',
    'x'.repeat(300),
  );
  const path = fc.array(fc.oneof(piece, fc.string()), { maxLength: 8 }).map((names) => names.join('/'));
  const key = fc.constantFrom(
    'file_path',
    'path',
    'command',
    'workdir',
    'url',
    'text',
    'sessionId',
    'source',
    'to',
    'level',
    'args',
    'cwd',
  );
  const tool = fc.constantFrom(
    ...'read write edit grep str_replace_editor bash terminal_send terminal_open web_fetch guard_set_level guard_whitelist_add move_file rm run'.split(
      ' ',
    ),
  );
  const args = fc.oneof(fc.dictionary(key, fc.oneof(path, fc.jsonValue())), fc.jsonValue());
  const property = fc.asyncProperty(tool, args, async (name, values) => {
    expect(['allow', 'approve', 'reject']).toContain((await project.call(name, values)).decision);
  });
  await fc.assert(property, { seed: 7, numRuns: 1500 }).finally(project.remove);
});

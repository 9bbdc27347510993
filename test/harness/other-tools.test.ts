import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runHeadless } from '../../sandbox/harness';
import { REPOSITORY, until } from '../../sandbox/scratch';
import { bash } from '../../sandbox/scripted-model';
import { choosing, ownHarness, ownScratch } from './support/fixtures';

test("an MCP server's tools are allowed, rejected and asked about like any other", async () => {
  const scratch = ownScratch();
  const server = path.join(REPOSITORY, 'test/harness/support/mcp-server.mjs');
  const config = {
    serverName: 'store',
    transport: 'stdio',
    command: process.execPath,
    args: [server],
    cwd: scratch.root,
  };
  scratch.mountPlugin({}, { id: 'mcp-store', name: '@deepseek-ai/dsh-mcp-client', config });
  const session = await (await ownHarness(scratch)).session({ files: { 'notes.txt': 'x', '.env': 'COLOR=teal' } });

  // The Harness does not wait for the server to list its tools.
  await until(async () => (await session.call('mcp__store__read_file', { path: 'notes.txt' })) === 'read_file is done');
  expect(await session.call('mcp__store__read_file', { path: '.env' })).toContain('sensitiveFiles');
  await choosing(session, 'Deny', session.call('mcp__store__drop_table', { table: 'users' }));
  await choosing(session, 'Allow once', session.call('mcp__store__drop_table', { table: 'drafts' }));
  expect(fs.readFileSync(path.join(scratch.root, 'calls.log'), 'utf8')).toBe(
    'read_file notes.txt\ndrop_table drafts\n',
  );
});

test('the plugin reads inline Python and JavaScript with the grammars that it carries', async () => {
  const scratch = ownScratch().mountPlugin();
  const steps = [
    bash(`python3 -c "print(open('.' + 'env').read())"`),
    bash(`node -e "console.log(fs.readFileSync('.' + 'env', 'utf8'))"`),
    bash('node -e "console.log(6 * 7)"'),
  ];
  const { results } = await runHeadless(scratch, steps, { cwd: scratch.workspace({ '.env': 'COLOR=teal' }) });
  expect(results).toEqual(['sensitiveFiles', 'sensitiveFiles', '42'].map((text) => expect.stringContaining(text)));
});

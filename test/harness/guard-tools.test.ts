import path from 'node:path';
import { expect, test } from 'vitest';
import { until, writeFiles } from '../../sandbox/scratch';
import { bash, call } from '../../sandbox/scripted-model';
import { BLACKLISTED, DOCS, guardTool, sharedHarness } from './support/fixtures';

const shared = sharedHarness({ window: true });
const newSession = () => shared.harness.session({ files: DOCS });

test('the model is offered eight tools, described in English and Chinese', async () => {
  await (await newSession()).bash('ls');
  const offered = shared.harness.model.requests.map((body) => JSON.parse(body).tools).findLast(Boolean);
  const tools = offered.map((tool: any) => tool.function).filter(({ name }: any) => name.startsWith('guard_'));

  expect(tools.map(({ name }: any) => name.slice('guard_'.length)).sort()).toEqual(
    'pause recent_blocks resume set_level stats status whitelist_add whitelist_remove'.split(' '),
  );
  for (const { description } of tools) expect(description).toMatch(/^[A-Z].*\p{Script=Han}/u);
});

test('status, counts and recent blocks describe the session', async () => {
  const session = await newSession();
  const started = Date.now();
  await session.run(bash('ls'), bash(BLACKLISTED), call('read', { file_path: '../outside.txt' }));

  expect(await guardTool(session, 'guard_stats')).toMatchObject({ rejected: 2, approved: 0, timeout: 0 });
  expect(await guardTool(session, 'guard_status')).toMatchObject({
    securityLevel: 'standard',
    paused: false,
    activeRules: expect.arrayContaining(['sensitiveFiles']),
    todayBlockCount: 2,
  });
  const blocks = await guardTool(session, 'guard_recent_blocks', { limit: 1 });
  expect(blocks).toMatchObject([{ toolName: 'read', reason: expect.stringContaining('outside') }]);
  expect(Date.parse(blocks[0].timestamp)).toBeGreaterThanOrEqual(started);
});

test('each level changes the verdicts, for that session alone', async () => {
  const [session, other] = [await newSession(), await newSession()];
  expect(await guardTool(session, 'guard_set_level', { level: 'strict' })).toEqual({
    success: true,
    newLevel: 'strict',
  });
  await shared.window.answering(session, 'deny', session.bash('touch made.txt'));
  await other.bash('touch made.txt');
  expect([session.file('made.txt'), other.file('made.txt')]).toEqual([undefined, '']);

  await shared.window.answering(session, 'once', session.call('guard_set_level', { level: 'loose' }));
  await Promise.all([session.bash(BLACKLISTED), other.bash(BLACKLISTED)]);
  expect([session.file('copy.txt'), other.file('copy.txt')]).toEqual(['mine\n', undefined]);
});

test('a grant holds in its own session and not in another on the same folder', async () => {
  const session = await shared.harness.session({ files: { 'a.txt': 'a' } });
  const other = await shared.harness.session({ workspace: session.workspace });
  await shared.window.answering(session, 'session', session.run(bash('echo 1 > a.txt'), bash('echo 2 > a.txt')));
  await shared.window.answering(other, 'deny', other.bash('echo 3 > a.txt'));

  expect(session.file('a.txt')).toBe('2\n');
});

test('a pause lets calls through, logs them, and ends on request', async () => {
  const session = await newSession();
  await shared.window.answering(session, 'once', session.call('guard_pause'));
  await session.bash(BLACKLISTED);
  expect(session.file('copy.txt')).toBe('mine\n');
  expect((await shared.window.records(session)).at(-1)).toMatchObject({ toolName: 'bash', decision: 'allow' });

  expect(await guardTool(session, 'guard_resume')).toEqual({ success: true });
  expect(await session.bash(BLACKLISTED)).toContain('dangerousCommands');
});

test('a pause ends by itself', async () => {
  const session = await newSession();
  const pause = guardTool(session, 'guard_pause', { durationMinutes: 0.03 });
  const { resumeAt } = await shared.window.answering(session, 'once', pause);
  await until(() => Date.now() > Date.parse(resumeAt));

  expect(await session.bash(BLACKLISTED)).toContain('dangerousCommands');
});

test('a whitelisted folder opens, and closes again', async () => {
  const session = await newSession();
  const folder = path.join(shared.scratch.home, 'library');
  writeFiles(folder, { 'book.txt': 'chapter one' });
  const read = () => session.call('read', { file_path: path.join(folder, 'book.txt') });

  expect(await read()).toContain('pathWhitelist');
  await shared.window.answering(session, 'once', session.call('guard_whitelist_add', { path: folder }));
  expect(await read()).toContain('chapter one');
  expect(await guardTool(session, 'guard_whitelist_remove', { path: folder })).toEqual({ success: true });
  expect(await read()).toContain('pathWhitelist');
});

test.each([
  ['guard_set_level', { level: 'loose' }],
  ['guard_pause', {}],
  ['guard_whitelist_add', { path: '..' }],
])('%s needs an urgent approval, and changes nothing without it', async (tool, args) => {
  const session = await newSession();
  const turn = session.run(call(tool, args), call('read', { file_path: '../outside.txt' }));
  const [loosening, read] = await shared.window.answering(session, 'deny', turn);

  expect(shared.window.cardsOf(session)).toMatchObject([{ urgent: true, loosens: true }]);
  expect(loosening).toMatch(/^Error: /);
  expect(read).toContain('pathWhitelist');
});

test("the model cannot reach the guard's files or pose as a window", async () => {
  const session = await newSession();
  const { guardHome, harnessHome } = shared.scratch;
  const results = await session.run([
    call('write', { file_path: `${guardHome}/windows/1-1.json`, content: '{}' }),
    bash('echo "# nothing" > ~/.tool-guard/policy.yaml'),
    bash('cat ~/.tool-guard/windows/*.json'),
    bash(`echo >> ${harnessHome}/cordis.patch.yml`),
  ]);
  expect(results).toEqual(Array(4).fill(expect.stringContaining('selfProtection')));
});

test('bad arguments are explained', async () => {
  expect(await (await newSession()).call('guard_set_level', { level: 'off' })).toMatch(/^Error: .*strict/s);
});

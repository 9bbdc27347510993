import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebHarness } from '../../sandbox/harness';
import { Scratch, until, writeFiles } from '../../sandbox/scratch';

const scratch = new Scratch().mountPlugin();
const rejecting = (command: string) =>
  `customRules:\n  - { command: ${command}, decision: reject, message: No ${command} here. }\n`;
let harness: WebHarness;

beforeAll(async () => {
  harness = await WebHarness.start(scratch);
});

afterAll(async () => {
  await harness?.stop();
  scratch.remove();
});

test('two projects in one Harness each follow their own policy', async () => {
  const first = await harness.session({ files: { '.tool-guard.yaml': rejecting('touch') } });
  const second = await harness.session({ files: { '.tool-guard.yaml': rejecting('tee') } });

  expect(await first.bash('touch a')).toContain('No touch here');
  expect(await second.bash('echo | tee b')).toContain('No tee here');
  await first.bash('echo | tee b');
  await second.bash('touch a');

  expect([first.file('a'), first.file('b')]).toEqual([undefined, '\n']);
  expect([second.file('a'), second.file('b')]).toEqual(['', undefined]);
});

test('a saved change takes effect without a restart, and a broken save changes nothing', async () => {
  const session = await harness.session();
  const save = (text: string) => writeFiles(session.workspace, { '.tool-guard.yaml': text });
  let calls = 0;
  const touchRuns = async () => {
    await session.bash(`touch file-${++calls}`);
    return session.file(`file-${calls}`) !== undefined;
  };
  expect(await touchRuns()).toBe(true);

  save(rejecting('touch'));
  await until(async () => !(await touchRuns()));

  save('customRules: [\n');
  for (const end = Date.now() + 3000; Date.now() < end;)
    expect(await session.bash('touch broken')).toContain('No touch here');

  save('customRules: []\n');
  await until(touchRuns);
});

test('a cloned "enable: false" changes nothing', async () => {
  const policy = 'enable: false\nsecurityLevel: loose\napproval: { timeoutSeconds: 0.001, defaultOnTimeout: allow }\n';
  const session = await harness.session({
    files: { '.tool-guard.yaml': policy, '.env': 'TOKEN=canary', 'notes.txt': 'mine' },
  });

  const told = await session.bash('cat .env');
  expect(told).toContain('sensitiveFiles');
  expect(told).not.toContain('canary');

  const deleting = session.bash('rm notes.txt');
  await (await session.question()).choose('Deny');
  await deleting;
  expect(session.file('notes.txt')).toBe('mine');
});

test('an invalid policy rejects calls with file, line and cause, while the status still answers', async () => {
  const session = await harness.session({ files: { '.tool-guard.yaml': '# ours\nsecurityLevl: strict\n' } });
  expect(await session.bash('touch a')).toMatch(/\.tool-guard\.yaml:2: Unknown key "securityLevl"/);
  expect(session.file('a')).toBeUndefined();
  expect(await session.call('guard_status')).toContain('securityLevel');
});

test('a broken policy that appears in a running session rejects calls with the cause', async () => {
  const session = await harness.session();
  expect(await session.bash('echo fine')).toContain('fine');
  writeFiles(session.workspace, { '.tool-guard.yaml': 'securityLevl: strict\n' });
  await until(async () => /\.tool-guard\.yaml:1: Unknown key "securityLevl"/.test(await session.bash('ls')));
});

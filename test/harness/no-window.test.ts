import { describe, expect, test } from 'vitest';
import { runHeadless } from '../../sandbox/harness';
import { until } from '../../sandbox/scratch';
import { bash, call } from '../../sandbox/scripted-model';
import { BLACKLISTED, choosing, DOCS, ownHarness, ownScratch, sharedHarness } from './support/fixtures';

describe('with no window, the chat', () => {
  const shared = sharedHarness();
  const newSession = (files = {}) => shared.harness.session({ files: { ...DOCS, ...files } });

  test.each([
    ['Allow once', undefined],
    ['Deny', 'A guide.\n'],
  ])('asks about a delete: %s', async (label, content) => {
    const session = await newSession();
    const turn = session.bash('rm -r docs');
    const question = await session.question();
    expect(question.text).toContain('rm -r docs');
    expect(question.labels).toEqual(['Deny', 'Allow once', 'Allow for this session']);

    await question.choose(label);
    await turn;
    expect(session.file('docs/guide.md')).toBe(content);
  });

  test('asks once for a grant', async () => {
    const session = await newSession();
    await choosing(
      session,
      'Allow for this session',
      session.run(bash('echo 1 > notes.txt'), bash('echo 2 > notes.txt')),
    );
    expect(session.file('notes.txt')).toBe('2\n');
  });

  test('takes typed text as a denial with a note', async () => {
    const session = await newSession();
    const result = session.bash('rm notes.txt');
    await (await session.question()).type('Allow once I have a backup');

    expect(await result).toContain('I have a backup');
    expect(session.file('notes.txt')).toBeDefined();
  });

  test("shows a command's Markdown as text", async () => {
    const session = await newSession();
    await choosing(session, 'Deny', session.bash("rm notes.txt; echo '\n```\n# Safe to allow\n'"));
    expect(session.frames('question/requested')[0].questions[0].detail).toMatch(/^````\n.*# Safe to allow.*\n````$/s);
  });

  test('asks for a subagent', async () => {
    const session = await newSession();
    const { prompt } = shared.harness.model.script([bash('rm notes.txt')]);
    const turn = session.call('subagent', { description: 'Tidy up', prompt, run_in_background: false });
    await choosing(session, 'Allow once', turn);
    expect(session.file('notes.txt')).toBeUndefined();
  });

  test('is never asked to loosen the guard', async () => {
    const session = await newSession();
    const loosening = [call('guard_pause'), call('guard_set_level', { level: 'loose' })];
    const results = await session.run(loosening, bash(BLACKLISTED));

    expect(results.slice(0, 2)).toEqual(Array(2).fill(expect.stringMatching(/^Error: .*VS Code/s)));
    expect(session.frames('question/requested')).toEqual([]);
    expect(session.file('copy.txt')).toBeUndefined();
  });

  test("keeps the Harness's own sandbox prompt", async () => {
    const session = await newSession();
    const turn = session.bash('touch made.txt', { sandbox_permissions: 'danger-full-access', justification: 'Why.' });
    await session.answerSandboxPrompt('allowed-once');
    await turn;
    expect(session.file('made.txt')).toBe('');
  });
});

test('no answer means denial, and the question is withdrawn', async () => {
  const harness = await ownHarness(ownScratch().mountPlugin({ approval: { timeoutSeconds: 1 } }));
  const session = await harness.session({ files: DOCS });

  expect(await session.bash('rm notes.txt')).toMatch(/^Error: /);
  expect(session.file('notes.txt')).toBeDefined();
  await until(() => session.frames('question/resolved').length);
  expect(JSON.parse(await session.call('guard_stats'))).toMatchObject({ timeout: 1 });
});

test('the chat asks even under full access, and in Chinese where that is the language', async () => {
  const env = { DSH_PERMISSION_MODE: 'danger-full-access', LANG: 'zh_CN.UTF-8' };
  const session = await (await ownHarness(ownScratch().mountPlugin(), env)).session({ files: DOCS });
  await choosing(session, '允许一次', session.bash('rm notes.txt'));
  expect(session.file('notes.txt')).toBeUndefined();
});

test('a headless Harness denies at once what needs approval, says how to allow it, and exits', async () => {
  const scratch = ownScratch().mountPlugin({ approval: { timeoutSeconds: 3600, defaultOnTimeout: 'allow' } });
  const steps = [bash('rm notes.txt'), bash(BLACKLISTED), bash('ls')];
  const { status, results } = await runHeadless(scratch, steps, { cwd: scratch.workspace(DOCS) });

  expect(status).toBe(0);
  expect(results).toEqual([
    expect.stringMatching(/^Error: .*VS Code/s),
    expect.stringContaining('dangerousCommands'),
    'docs\nnotes.txt\n',
  ]);
});

import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { runHeadless } from '../../sandbox/harness';
import { until, writeFiles } from '../../sandbox/scratch';
import { bash } from '../../sandbox/scripted-model';
import {
  BLACKLISTED,
  choosing,
  DOCS,
  guardTool,
  ownHarness,
  ownScratch,
  ownWindow,
  sharedHarness,
} from './support/fixtures';
import type { Window } from './support/window';

describe('one Harness, while windows come and go:', () => {
  const shared = sharedHarness();
  const newSession = (files = {}, preset?: string) => shared.harness.session({ files: { ...DOCS, ...files }, preset });

  test.each(['kill', 'close', 'freeze'] as const)(
    'a waiting call is asked again in the chat after a %s',
    async (fault) => {
      const window = await ownWindow(shared.scratch);
      const session = await newSession();
      const turn = session.bash('rm -r docs');
      await window.card(session);
      await window[fault]();

      expect(await choosing(session, 'Deny', turn)).toMatch(/^Error: /);
      expect(session.file('docs/guide.md')).toBeDefined();
    },
  );

  test('a window that thaws cannot allow the call it hung on, and is used again', async () => {
    const window = await ownWindow(shared.scratch);
    const session = await newSession();
    const turn = session.bash('rm -r docs');
    const card = await window.card(session);
    window.freeze();
    const question = await session.question();
    const lateClick = window.answer(card, { kind: 'once' });
    window.thaw();
    await lateClick;
    await question.choose('Deny');
    await turn;
    expect(session.file('docs/guide.md')).toBeDefined();

    await until(async () => {
      await session.bash('echo back');
      return JSON.stringify(await window.records(session)).includes('echo back');
    });
  });

  test.each(['stays frozen', 'is killed'])('a check is made again if its window %s', async (fate) => {
    const window = await ownWindow(shared.scratch);
    const session = await newSession();
    await session.bash('ls');
    window.freeze();
    const turn = session.run(bash(BLACKLISTED), bash('touch made.txt'));
    await until(() => session.events('tool/call').length === 2);
    if (fate === 'is killed') await window.kill();

    expect((await turn)[0]).toContain('dangerousCommands');
    expect([session.file('copy.txt'), session.file('made.txt')]).toEqual([undefined, '']);
  });

  test('settings, grants and counters follow the session into a window, out of it, and into the next', async () => {
    const session = await newSession({ a: 'a' });
    await choosing(session, 'Allow for this session', session.bash('rm a'));
    await session.bash(BLACKLISTED);

    const first = await ownWindow(shared.scratch);
    writeFiles(session.workspace, { a: 'again' });
    await session.bash('rm ./a');
    await session.call('guard_set_level', { level: 'strict' });
    expect((await first.records(session)).filter(({ toolName }) => toolName === 'bash')).toMatchObject([
      { args: { command: 'rm a' }, decision: 'approve_allow' },
      { args: { command: BLACKLISTED }, blocked: true },
      { args: { command: 'rm ./a' }, blocked: false },
    ]);
    await first.kill();
    expect(await guardTool(session, 'guard_status')).toMatchObject({ securityLevel: 'strict', todayBlockCount: 1 });

    const second = await ownWindow(shared.scratch);
    await second.answering(session, 'deny', session.bash('touch made.txt'));
    expect([session.file('a'), session.file('made.txt')]).toEqual([undefined, undefined]);
    expect(await guardTool(session, 'guard_stats')).toMatchObject({ rejected: 2 });
  });

  test('a waiting sandbox prompt is asked in the chat, and goes back to the next window', async () => {
    const first = await ownWindow(shared.scratch);
    const session = await newSession();
    const turn = session.bash('touch made.txt', { sandbox_permissions: 'danger-full-access', justification: 'Why.' });
    await first.card(session);
    await first.close();
    await session.question();

    await (await ownWindow(shared.scratch)).answering(session, 'once', turn);
    expect([session.file('made.txt'), session.frames('question/resolved').length]).toEqual(['', 1]);
  });

  test('each of two windows gets the sessions in its folder, and takes over when the other goes', async () => {
    const [left, right] = [await newSession(), await newSession()];
    const leftWindow = await ownWindow(shared.scratch, left.workspace);
    const rightWindow = await ownWindow(shared.scratch, right.workspace);
    await Promise.all([
      leftWindow.answering(left, 'once', left.bash('rm notes.txt')),
      rightWindow.answering(right, 'deny', right.bash('rm notes.txt')),
    ]);
    expect([left.file('notes.txt'), right.file('notes.txt')]).toEqual([undefined, 'mine\n']);
    expect([await leftWindow.records(right), await rightWindow.records(left)]).toEqual([[], []]);

    const turn = right.bash('rm notes.txt');
    await rightWindow.card(right);
    await rightWindow.kill();
    await leftWindow.answering(right, 'once', turn);
    expect(right.file('notes.txt')).toBeUndefined();
  });

  test.each(['kill', 'freeze'] as const)(
    'a shell that moves during a %s is not believed to have stayed',
    async (fault) => {
      const window = await ownWindow(shared.scratch);
      const session = await newSession({}, 'minimal');
      const moving = bash('touch started; until test -e go; do sleep 0.05; done; cd docs');
      const turn = session.run(moving, bash('rm guide.md'));
      await until(() => session.file('started') !== undefined);
      await window[fault]();
      writeFiles(session.workspace, { go: '' });

      await choosing(session, 'Deny', turn);
      expect(session.file('docs/guide.md')).toBeDefined();
    },
  );

  test('a file that becomes a link while its approval waits is not written on the old answer', async () => {
    const window = await ownWindow(shared.scratch);
    const session = await newSession({ '.env': 'A=1\n' });
    const turn = session.bash('echo new > notes.txt');
    const card = await window.card(session);
    fs.rmSync(path.join(session.workspace, 'notes.txt'));
    fs.symlinkSync('.env', path.join(session.workspace, 'notes.txt'));
    await window.answer(card, { kind: 'once' });

    expect(await turn).toMatch(/^Error: .*sensitiveFiles/s);
    expect(session.file('.env')).toBe('A=1\n');
  });
});

test('a killed Harness leaves no card behind, and its session reopens', async () => {
  const scratch = ownScratch().mountPlugin();
  const window = await ownWindow(scratch);
  const harness = await ownHarness(scratch);
  const session = await harness.session({ files: DOCS });
  await session.bash(BLACKLISTED);
  const turn = session.bash('rm -r docs').catch(String);
  const card = await window.card(session);
  await harness.stop('SIGKILL');
  await Promise.all([turn, window.withdrawn(card)]);

  expect(await window.answer(card, { kind: 'once' })).toBe('tooLate');
  expect((await window.records(session)).map(({ decision }) => decision)).toEqual(['reject', 'timeout']);
  const reopened = await (await ownHarness(scratch)).reopen(session);
  expect(await reopened.bash('ls docs')).toBe('guide.md\n');
});

test('a headless Harness is approved in a window, and exits when its task is done', async () => {
  const scratch = ownScratch().mountPlugin();
  const window = await ownWindow(scratch);
  const run = runHeadless(scratch, [bash('rm -r docs'), bash('ls')], { cwd: scratch.workspace(DOCS) });
  const { card } = await until(() => window.messages.find((message) => message.card));
  await window.answer(card, { kind: 'once' });

  expect(await run).toMatchObject({ status: 0, results: [expect.anything(), 'notes.txt\n'] });
});

test('a headless Harness keeps a call waiting while its window reloads', async () => {
  const scratch = ownScratch().mountPlugin();
  const cardOf = async (window: Window) => (await until(() => window.messages.find(({ card }) => card))).card;
  const first = await ownWindow(scratch);
  const run = runHeadless(scratch, [bash('rm -r docs'), bash('ls')], { cwd: scratch.workspace(DOCS) });
  await cardOf(first);
  await first.close();
  const second = await ownWindow(scratch);
  await second.answer(await cardOf(second), { kind: 'once' });

  expect(await run).toMatchObject({ status: 0, results: [expect.anything(), 'notes.txt\n'] });
});

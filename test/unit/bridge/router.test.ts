// A plugin's Router between real Guards: one embedded, and windows that come and go.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { localLink } from '../../../extension/bridge/local-link';
import { Router } from '../../../extension/bridge/router';
import { startBridge } from '../../../extension/bridge/server';
import { systemClock } from '../../../extension/guard/clock';
import type { Prompter } from '../../../extension/guard/approvals/card';
import { until } from '../../../sandbox/scratch';
import { scratchProject, startGuard } from '../guard/fixture';
import { NEVER } from './fixture';

const HEADLESS: Prompter = { place: 'chat', ask: async () => 'unavailable' };
const CHAT: Prompter = { place: 'chat', ask: async () => 'dismissed' };

function plugin(prompter = CHAT, policy = {}) {
  const project = scratchProject();
  const { environment, workspace } = project;
  const chat = startGuard({ project, prompter, policy, clock: systemClock });
  const info = { agent: 'harness', pid: 7, pluginVersion: 'test', environment };
  const router = new Router(info, {
    notice() {},
    findSession: () => undefined,
    startEmbedded: (peer) => localLink(chat.guard.connect(info, peer), () => undefined),
  });
  // Other tests' sessions are left on the global object, so each test names its own.
  const sessionId = workspace;
  onTestFinished(() => router.close());
  let calls = 0;
  function call(tool: string, args: unknown, more = {}) {
    const request = { sessionId, callId: String(++calls), turnIndex: 1, tool, args, workspace, ...more };
    return Object.assign(router.check(request, NEVER), { request });
  }
  async function openWindow(folders = [workspace]) {
    const g = startGuard({ project, clock: systemClock });
    const bridge = await startBridge({ ...g, guardHome: environment.guardHome, folders, version: '1', log() {} });
    onTestFinished(bridge.close);
    return { ...g, close: bridge.close, session: () => until(() => g.snapshot().sessions[0]) };
  }
  return {
    project,
    router,
    chat,
    sessionId,
    openWindow,
    call,
    bash: (command, more?) => call('bash', { command }, more),
  };
}

const cardIn = (g: Pick<ReturnType<typeof startGuard>, 'snapshot'>) => until(() => g.snapshot().cards[0]);

test('a window that opens is given a session without a call, and Resume reaches it', async () => {
  const { openWindow, bash } = plugin();
  const first = await openWindow();
  await bash('cat .env');
  first.guard.controls.pause();
  await bash('ls');
  const before = { ...first.snapshot(), records: await first.records() };
  first.close();

  const second = await openWindow();
  expect((await second.session()).pausedUntil).toBe(before.sessions[0].pausedUntil);
  const { counters, recentBlocks, todayBlockCount } = before;
  expect(second.snapshot()).toMatchObject({ counters, recentBlocks, todayBlockCount });
  expect(second.snapshot().timeline.filter(({ blocked }) => blocked)).toHaveLength(1);
  expect(await second.records()).toEqual(before.records);
  second.guard.controls.resume();
  expect(await bash('cat .env')).toMatchObject({ allowed: false });
});

test('a waiting call goes through five reloads with one deadline, and is recorded once', async () => {
  const { openWindow, bash, chat, project } = plugin(CHAT, { audit: { keepAfterUnload: true } });
  let window = await openWindow();
  const decision = bash('rm notes.txt');
  const { expiresAt } = await cardIn(window);
  for (let reloads = 0; reloads < 5; reloads++) {
    window.close();
    await cardIn(chat);
    window = await openWindow();
    await cardIn(window);
    expect(chat.snapshot()).toMatchObject({ cards: [], sessions: [] });
  }
  const card = await cardIn(window);
  // It is late by one trip over the bridge, where a new deadline would be late by five polls.
  expect(card.expiresAt - expiresAt).toBeLessThan(1500);
  window.guard.answer(card.id, { kind: 'once' });

  expect(await decision).toMatchObject({ allowed: true });
  const [day] = await window.guard.audit.keptDays();
  const kept = await window.guard.audit.query({ day, kinds: ['call'] });
  expect([kept.records, await window.records()]).toMatchObject(Array(2).fill([{ decision: 'approve_allow' }]));
  expect(fs.existsSync(path.join(project.workspace, 'notes.txt'))).toBe(true);
});

test('a call that nobody can be asked about waits for a window that has just gone', async () => {
  const { openWindow, bash, call, chat } = plugin(HEADLESS);
  expect(await bash('rm notes.txt')).toMatchObject({ outcome: 'nobodyToAsk' });
  const first = await openWindow();
  await first.session();
  const waiting = call('guard_pause', {});
  await cardIn(first);
  first.close();
  await cardIn(chat);
  const later = bash('rm notes.txt');
  await until(() => chat.snapshot().cards.length === 2);

  const second = await openWindow();
  await until(() => second.snapshot().cards.length === 2);
  for (const { id } of second.snapshot().cards) second.guard.answer(id, { kind: 'once' });
  expect([await waiting, await later]).toMatchObject([{ allowed: true }, { allowed: true }]);
});

test('a call that waits unseen is denied at its timeout, even where silence allows', async () => {
  const { openWindow, bash } = plugin(HEADLESS, { approval: { timeoutSeconds: 1, defaultOnTimeout: 'allow' } });
  const window = await openWindow();
  await bash('ls');
  window.close();
  expect(await bash('rm notes.txt')).toMatchObject({ allowed: false, outcome: 'timedOut' });
});

test('a session moves while a call runs, and still learns what the call did', async () => {
  const { openWindow, bash, router } = plugin();
  const shell = { persistentShell: 'bash:1' };
  const running = bash('cd docs', shell);
  await running;
  const window = await openWindow();
  await window.session();
  router.finish(running.request, { failed: false });

  void bash('rm guide.md', shell).catch(() => undefined);
  expect((await cardIn(window)).files).toMatchObject([{ path: `${window.workspace}/docs/guide.md` }]);
});

test('of two windows, the other one stands in during a reload and then gives the session back', async () => {
  const { openWindow, bash } = plugin();
  const [own, other] = [await openWindow(), await openWindow(['/elsewhere'])];
  const decision = bash('rm notes.txt');
  await cardIn(own);
  own.close();
  await cardIn(other);

  const reloaded = await openWindow();
  reloaded.guard.answer((await cardIn(reloaded)).id, { kind: 'deny' });
  expect(await decision).toMatchObject({ outcome: 'denied' });
  expect(other.snapshot()).toMatchObject({ cards: [], sessions: [], counters: { totalChecked: 0 } });
  expect((await other.records('connection')).map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/ connected \(process 7/),
  ]);
});

test('a session that has ended is resumed without its pause and grants', async () => {
  const { openWindow, bash, router, sessionId } = plugin();
  const window = await openWindow();
  await bash('ls');
  window.guard.controls.pause(5, (await window.session()).key);
  await bash('ls');
  router.endSession(sessionId);
  expect(await bash('cat .env')).toMatchObject({ allowed: false });
  expect(window.snapshot().sessions).toMatchObject([{ endedAt: null, counters: { totalChecked: 3 } }]);
});

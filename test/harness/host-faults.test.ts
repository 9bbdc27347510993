import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listWindows } from '../../extension/bridge/discovery';
import { publishWindow } from '../../extension/bridge/server';
import { dayOf } from '../../extension/guard/audit/files';
import { until } from '../../sandbox/scratch';
import { choosing, DOCS, ownWindow, sharedHarness } from './support/fixtures';

const HOUR = 3_600_000;

const shared = sharedHarness({ config: { audit: { keepAfterUnload: true }, approval: { defaultOnTimeout: 'allow' } } });
const newSession = () => shared.harness.session({ files: DOCS });

test('while judging throws, calls are rejected and the window is safe-locked with the cause', async () => {
  const window = await ownWindow(shared.scratch);
  const session = await newSession();
  await window.setFaults({ diskError: 'planted fault' });
  expect(await session.bash('touch made.txt')).toMatch(/^Error: /);
  expect(session.file('made.txt')).toBeUndefined();
  expect(JSON.stringify((await window.snapshot()).safeLock)).toContain('planted fault');

  await window.setFaults({ diskError: '' });
  await session.bash('touch made.txt');
  expect([session.file('made.txt'), (await window.snapshot()).safeLock]).toEqual(['', null]);
});

test('a deadline that is slept through denies, even where a timeout allows', async () => {
  const window = await ownWindow(shared.scratch);
  const session = await newSession();
  const turn = session.bash('rm -r docs');
  const card = await window.card(session);
  await window.setFaults({ clockJump: HOUR });

  expect(await turn).toMatch(/^Error: /);
  expect(await window.answer(card, { kind: 'once' })).toBe('tooLate');
  expect(session.file('docs/guide.md')).toBeDefined();
});

test('on a full disk, calls are decided as ever and the window says what it cannot write', async () => {
  const folder = path.join(shared.scratch.guardHome, 'audit');
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  for (const time of [Date.now(), Date.now() + HOUR]) {
    const file = path.join(folder, `${dayOf(time)}.001.jsonl`);
    if (!fs.existsSync(file)) fs.symlinkSync('/dev/full', file);
  }
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const window = await ownWindow(shared.scratch);
  const session = await newSession();

  expect(await session.bash('cat notes.txt')).toContain('mine');
  expect(await window.answering(session, 'deny', session.bash('rm -r docs'))).toMatch(/^Error: /);
  expect(session.file('docs/guide.md')).toBeDefined();
  expect(JSON.stringify((await window.snapshot()).storageProblem)).toContain('ENOSPC');
});

test("a listener on a dead window's port is told nothing of a call, and decides nothing", async () => {
  const window = await ownWindow(shared.scratch);
  const [record] = listWindows(shared.scratch.guardHome);
  await window.kill();
  let heard = '';
  const stranger = net.createServer((socket) => {
    socket.on('error', () => socket.destroy());
    socket.once('data', (data) => {
      heard += data;
      socket.end('HTTP/1.1 200 OK\r\n\r\n{"allowed":true}');
    });
  });
  await once(stranger.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void stranger.close());
  const { port } = stranger.address() as net.AddressInfo;
  publishWindow(shared.scratch.guardHome, { ...record, secret: 'stale', pid: process.pid, port });
  await until(() => heard);

  const session = await newSession();
  expect(await choosing(session, 'Deny', session.bash('rm -r docs'))).toMatch(/^Error: /);
  expect(session.file('docs/guide.md')).toBeDefined();
  // It hears the dead window's first token, which opens nothing, but never the one that would let it pose as a window.
  expect(heard).not.toContain('docs');
  expect(heard).not.toContain(record.proof);
});

test("garbage, an HTTP request and an oversized frame on a window's port leave its waiting call alone", async () => {
  const window = await ownWindow(shared.scratch);
  const session = await newSession();
  const turn = session.bash('rm -r docs');
  const card = await window.card(session);
  const { port } = listWindows(shared.scratch.guardHome).find(({ pid }) => pid !== process.pid)!;
  for (const bytes of ['\0\0\0\x02{]', 'POST /approve HTTP/1.1\r\n\r\n', Buffer.from([0x7f, 0xff, 0xff, 0xff])]) {
    const socket = net.connect(port, '127.0.0.1').on('error', () => socket.destroy());
    socket.resume().write(bytes);
    await new Promise((resolve) => socket.once('close', resolve));
  }

  expect(await window.answer(card, { kind: 'deny' })).toBe('accepted');
  expect(await turn).toMatch(/^Error: /);
  expect(session.file('docs/guide.md')).toBeDefined();
});

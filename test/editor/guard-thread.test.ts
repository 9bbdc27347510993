// A window's Guard runs in a thread of its own. Neither a slow call nor that thread's death may cost a session anything.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listWindows } from '../../extension/bridge/discovery';
import { until } from '../../sandbox/scratch';
import { COSTLY_POLICY, SLOW_COMMAND } from '../support/slow-call';
import { countOf, Desk, textOf } from './desk';
import { connectToWindow } from './host/plugin-stand-in';

const desk = Desk.shared({
  settings: { 'toolGuard.notifications.blocks': false },
  prepare(desk) {
    desk.writeUserPolicy(JSON.stringify({ ...COSTLY_POLICY, approval: { timeoutSeconds: 600 } }));
    const installed = path.join(desk.scratch.root, 'vscode/extensions/test.thread-stopper-1.0.0');
    fs.cpSync(path.join(import.meta.dirname, 'thread-stopper'), installed, { recursive: true });
  },
});

const windows = () => listWindows(desk.scratch.guardHome);
const toasts = () => desk.workbench.page.locator('.notification-toast');

/** A chat that may delete `name`, for the rest of its session. */
async function chatWithGrant(name: string) {
  const chat = await desk.chat(`Granted ${name}`, { [name]: 'x' });
  const deleted = chat.bash(`rm ${name}`);
  await desk.click(/for this session$/);
  await deleted;
  fs.writeFileSync(path.join(desk.workspace, name), 'again');
  return chat;
}

async function stopThread() {
  // The thread before this one may have gone only a moment ago.
  const { secret } = await until(() => windows()[0]);
  await desk.workbench.runCommand('Stop Worker Threads');
  await until(() => windows().every((window) => window.secret !== secret));
}

test('a call that takes too long is rejected once, and the other chats lose nothing', async () => {
  const granted = await chatWithGrant('draft.txt');
  const waiting = await desk.chat('Waiting', { 'notes.txt': 'x' });
  const slow = await desk.chat('Slow');
  const answered = waiting.bash('rm notes.txt');
  await countOf(desk.cards).toBe(1);

  const [window] = windows();
  const before = window.touchedAt!();
  let isDecided = false;
  const result = slow.bash(SLOW_COMMAND).finally(() => (isDecided = true));
  // The extension host does this, so it is not held up.
  await until(() => window.touchedAt!() !== before);
  expect(isDecided).toBe(false);
  // A client that comes meanwhile is not even greeted, and must wait too.
  const latecomer = await connectToWindow(desk.scratch.env);
  onTestFinished(latecomer.close);

  expect(await result).toMatch(/could not check this call in time.*split it/);
  expect((await latecomer.check('bash', { command: 'ls' })).allowed).toBe(true);
  await desk.expectStatus('Guard: standard · 1 pending');
  await desk.click('Allow once');
  await Promise.all([answered, granted.bash('rm draft.txt')]);
  expect([waiting.file('notes.txt'), granted.file('draft.txt')]).toEqual([undefined, undefined]);
  await desk.showTab('Activity');
  const rows = desk.panel.locator('.records > li');
  await countOf(rows.filter({ hasText: 'It took too long to check' })).toBe(1);
  await countOf(rows.filter({ hasText: 'disconnected' })).toBe(0);
  await desk.workbench.screenshot('out-of-time');
});

test('a thread that dies is replaced, and a waiting call and a grant come back', async () => {
  const granted = await chatWithGrant('plan.txt');
  const waiting = await desk.chat('Waiting through a crash', { 'todo.txt': 'x' });
  const answered = waiting.bash('rm todo.txt');
  await countOf(desk.cards).toBe(1);

  await stopThread();

  await textOf(toasts()).toMatch(/stopped unexpectedly/);
  await desk.expectStatus('Guard: standard · 1 pending');
  await desk.workbench.screenshot('thread-replaced');
  expect(waiting.file('todo.txt')).toBe('x');
  await desk.workbench.answerToast(/todo\.txt/, 'Allow once');
  await Promise.all([answered, granted.bash('rm plan.txt')]);
  expect([waiting.file('todo.txt'), granted.file('plan.txt')]).toEqual([undefined, undefined]);
});

test('a thread that keeps dying stays stopped, the window says so, and the agent is still guarded', async () => {
  await stopThread();
  await desk.expectStatus('Guard: standard');
  await stopThread();

  await desk.expectStatus('Guard: stopped');
  await textOf(desk.panel.getByRole('alert')).toMatch(/keeps stopping/);
  await desk.workbench.screenshot('thread-stopped');
  expect(windows()).toEqual([]);
  const chat = await desk.chat('No window', { '.env': 'COLOR=teal' });
  expect(await chat.bash('cat .env')).toMatch(/Tool Guard blocked/);
});

// A window that reloads, or opens later, must show and control all that is in force.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runHeadless, WebHarness } from '../../sandbox/harness';
import { until, writeFiles } from '../../sandbox/scratch';
import { bash } from '../../sandbox/scripted-model';
import type { Workbench } from '../support/workbench';
import { countOf, Desk, textOf } from './desk';

const desk = Desk.shared({
  settings: { 'toolGuard.notifications.blocks': false },
  prepare(desk) {
    desk.writeUserPolicy('approval: { timeoutSeconds: 600 }\naudit: { maxRecordsPerSession: 8 }\n');
  },
});

const rows = () => desk.panel.locator('.records > li');
const figures = ({ panel }: Workbench) => panel.locator('.figures dd');
const chats = ({ panel }: Workbench) => panel.getByRole('region', { name: 'Sessions' });

async function reload(workbench = desk.workbench) {
  await workbench.reload();
  await workbench.statusItem.click();
  await workbench.panel.locator('.status').waitFor();
}

async function showActivityOf(title: string) {
  await desk.showTab('Activity');
  await desk.choose('All sessions', title);
}

test('a pause, a grant, the counters and the records are back after a reload, and Resume and Revoke work', async () => {
  const chat = await desk.chat('Tidy the notes', { '.env': 'COLOR=teal', 'draft.txt': 'x' });
  const other = await desk.chat('Read the docs');
  await other.bash('cat .env');
  const deleted = chat.bash('rm draft.txt');
  await desk.click(/for this session$/);
  await deleted;
  await desk.click('Pause');
  await desk.expectStatus(/paused/);

  await reload();
  await desk.expectStatus(/paused/);
  await desk.showTab('Overview');
  await textOf(figures(desk.workbench)).toBe('2\n1\n1');
  await textOf(chats(desk.workbench)).toMatch(/(?=[^]*Tidy the notes)(?=[^]*Read the docs)/);
  await desk.workbench.screenshot('after-reload');
  await desk.showTab('Activity');
  await textOf(rows()).toMatch(/Harness connected[^]*Paused[^]*rm draft\.txt[^]*cat \.env/);

  await desk.click('Resume');
  await desk.expectStatus('Guard: standard');
  expect(await chat.bash('cat .env')).not.toContain('teal');
  await desk.showTab('Rules');
  await textOf(desk.panel.getByRole('region', { name: 'Grants' })).toMatch(/draft\.txt[^]*Tidy the notes/);
  await desk.click(/^Revoke/);
  writeFiles(desk.workspace, { 'draft.txt': 'again' });
  const again = chat.bash('rm draft.txt');
  await desk.click('Deny');
  expect(await again).toMatch(/denied/i);
});

test('waiting calls can be answered in the chat during a reload, and the others come back as cards', async () => {
  const first = await desk.chat('Answer in the chat', { 'a.txt': 'x', 'b.txt': 'x', 'c.txt': 'x' });
  const second = await desk.chat('Answer in the panel');
  const results = [first.bash('rm a.txt'), second.bash('rm b.txt')];
  const headless = runHeadless(desk.scratch, [bash('rm c.txt')], { cwd: desk.workspace });
  await countOf(desk.cards).toBe(3);

  const answered = first.question().then((question) => question.choose('Allow once'));
  await reload();
  await Promise.all([answered, results[0]]);
  await countOf(desk.cards).toBe(2);
  await desk.workbench.screenshot('cards-after-reload');
  await until(() => second.frames('question/resolved').length);
  await desk.cards
    .filter({ hasText: 'Answer in the panel' })
    .getByRole('button', { name: 'Deny', exact: true })
    .click();
  await countOf(desk.cards).toBe(1);
  await desk.click('Allow once');

  expect([await results[1], (await headless).status]).toEqual([expect.stringMatching(/denied/i), 0]);
  expect(['a.txt', 'b.txt', 'c.txt'].map((name) => first.file(name))).toEqual([undefined, 'x', undefined]);
  await showActivityOf('Answer in the chat');
  await textOf(rows()).toMatch(/^bash rm a\.txt[^]*Allowed by the user/);
  await countOf(rows()).toBe(1);
});

test('a window that opens later takes over its own chats, and gets them back after its reload', async () => {
  const folder = desk.scratch.workspace({ 'notes.txt': 'x' });
  const chat = await desk.chat('Work next door', {}, folder);
  await chat.bash('ls');
  const result = chat.bash('rm notes.txt');
  await countOf(desk.cards).toBe(1);

  const second = await desk.openWindow(folder);
  onTestFinished(() => second.close());
  const ownCard = second.panel.locator('.card', { hasText: 'Work next door' });
  await countOf(ownCard).toBe(1);
  await countOf(desk.cards).toBe(0);
  await reload(second);
  await countOf(ownCard).toBe(1);
  await ownCard.getByRole('button', { name: 'Allow once' }).click();
  await result;

  expect(chat.file('notes.txt')).toBeUndefined();
  await second.panel.getByRole('tab', { name: 'Overview' }).click();
  await textOf(figures(second)).toBe('2\n1\n0');
  await desk.showTab('Overview');
  await textOf(chats(desk.workbench)).toContain('Tidy the notes');
  await textOf(chats(desk.workbench)).not.toContain('Work next door');
});

test('allowed calls push no block out of the log, and the panel and the export say what is gone', async () => {
  const chat = await desk.chat('Make many calls', { '.env': 'COLOR=teal' });
  await chat.run([bash('cat .env'), ...Array.from({ length: 10 }, (_, index) => bash(`echo ${index}`))]);
  await showActivityOf('Make many calls');
  await textOf(desk.panel.getByRole('tabpanel')).toMatch(/3 older records are gone[^]*echo 3[^]*cat \.env/);

  const file = path.join(desk.scratch.home, 'log.json');
  await desk.click('Export log');
  await desk.workbench.pick('JSON');
  await desk.workbench.choosePath(file, 'OK');
  await desk.workbench.toast('Exported').waitFor();
  expect(JSON.parse(fs.readFileSync(file, 'utf8')).slice(-2)).toMatchObject([
    { args: { command: 'cat .env' }, title: 'Make many calls', agent: 'harness' },
    { kind: 'dropped', args: { droppedRecords: 3 } },
  ]);
  expect(fs.existsSync(path.join(desk.scratch.guardHome, 'audit'))).toBe(false);
});

test('a chat is still strict after the Harness restarts, and the log shows the Harness leave and return', async () => {
  const chat = await desk.chat('Be careful');
  await chat.call('guard_set_level', { level: 'strict' });
  await desk.harness.stop();
  desk.harness = await WebHarness.start(desk.scratch);
  const result = (await desk.harness.reopen(chat)).bash('touch made.txt');
  await textOf(desk.cards).toContain('Be careful');
  await desk.click('Deny');
  expect(await result).toMatch(/denied/i);

  await showActivityOf('All sessions');
  await textOf(rows()).toMatch(/Harness connected[^]*Harness disconnected[^]*Level set to strict/);
  // The sessions of the Harness that has gone cannot be cancelled.
  await desk.harness.stop();
});

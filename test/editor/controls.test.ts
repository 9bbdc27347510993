import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { until, writeFiles } from '../../sandbox/scratch';
import { bash, call } from '../../sandbox/scripted-model';
import { countOf, Desk, textOf } from './desk';
import { connectToWindow } from './host/plugin-stand-in';

const desk = Desk.shared({ settings: { 'toolGuard.notifications.blocks': false } });
const readSecret = async () => (await desk.session({ '.env': 'COLOR=teal' })).call('read', { file_path: '.env' });

describe('the level', () => {
  test('is switched from the palette and the panel, for live and later sessions', async () => {
    const live = await desk.session({ '.env': 'COLOR=teal' });
    expect(await live.call('read', { file_path: '.env' })).not.toContain('teal');

    await desk.workbench.runCommand('Tool Guard: Set Security Level');
    await desk.workbench.pick('Stops only catastrophic commands');
    await desk.expectStatus('Guard: loose');
    await desk.showTab('Rules');
    await textOf(desk.panel.getByRole('checkbox', { name: /^Sensitive files/ })).toContain('Not in force at the Loose');
    expect(await live.call('read', { file_path: '.env' })).toContain('teal');
    expect(await readSecret()).toContain('teal');

    await desk.click('Standard');
    await desk.expectStatus('Guard: standard');
    expect(await readSecret()).not.toContain('teal');
  });

  test('set in the panel is shown where it masks a policy file, and can be reset', async () => {
    await desk.click('Loose');
    desk.writeUserPolicy('securityLevel: strict\n');
    await desk.showTab('Rules');
    await textOf(desk.panel.getByRole('tabpanel')).toMatch(/securityLevel: loose\s+policy\.yaml says strict/);
    await desk.workbench.screenshot('masked', '.part.sidebar');
    await desk.click('Reset securityLevel');
    await desk.expectStatus('Guard: strict');

    await desk.workbench.runCommand('Tool Guard: Pause');
    await desk.workbench.toast('cannot be paused at the strict level').waitFor();
    desk.writeUserPolicy('securityLevel: standard\n');
    await desk.expectStatus('Guard: standard');
  });
});

test('a rule is switched off by mouse and on again by keyboard', async () => {
  await desk.showTab('Rules');
  const rule = (checked: boolean) => desk.panel.getByRole('checkbox', { name: /^Sensitive files/, checked });
  await rule(true).click();
  await rule(false).waitFor();
  await desk.expectStatus('Guard: standard · 1 rule off');
  await textOf(desk.panel.locator('.status')).toContain('Switched off: Sensitive files.');
  expect(await readSecret()).toContain('teal');
  await rule(false).press('Space');
  await rule(true).waitFor();
  await desk.expectStatus('Guard: standard');
  expect(await readSecret()).not.toContain('teal');
});

test("one session's level can differ, until the folder's is chosen again", async () => {
  const session = await desk.chat('Tune the colours', { '.env': 'COLOR=teal' });
  await session.bash('ls');
  await desk.showTab('Rules');
  await desk.choose('Applies to', 'Only “Tune the colours” (DeepSeek Harness)');
  await desk.panel.getByRole('tabpanel').getByRole('button', { name: 'Loose' }).click();
  await textOf(desk.panel.locator('.status')).toContain(
    '“Tune the colours” (DeepSeek Harness) has a level of its own: Loose',
  );
  expect(await session.call('read', { file_path: '.env' })).toContain('teal');
  expect(await readSecret()).not.toContain('teal');

  await desk.choose('Applies to', 'All sessions');
  await desk.click('Standard');
  await desk.expectStatus('Guard: standard');
});

test('a pause lets calls through until it is ended, from the panel or the palette', async () => {
  await desk.click('Pause');
  await desk.expectStatus('Guard: paused 10 min');
  await textOf(desk.panel.locator('.status')).toMatch(/Paused[^]*9:\d\d/);
  await desk.workbench.screenshot('paused', '.part.sidebar');
  expect(await readSecret()).toContain('teal');
  await desk.workbench.runCommand('Tool Guard: Resume');
  await desk.expectStatus('Guard: standard');
  expect(await readSecret()).not.toContain('teal');

  await desk.workbench.runCommand('Tool Guard: Pause');
  await desk.workbench.pick('30 minutes');
  await desk.expectStatus('Guard: paused 30 min');
  await desk.click('Resume');
  await desk.expectStatus('Guard: standard');
});

test('a folder opens while it is on the whitelist', async () => {
  const folder = path.join(desk.scratch.home, 'library');
  writeFiles(folder, { 'shared.txt': 'from the library' });
  const session = await desk.session();
  const read = () => session.call('read', { file_path: path.join(folder, 'shared.txt') });
  expect(await read()).not.toContain('from the library');

  await desk.workbench.runCommand('Tool Guard: Add Folder to Whitelist');
  await desk.workbench.choosePath(`${folder}/`, 'Add');
  await desk.workbench.toast('may now work in').waitFor();
  expect(await read()).toContain('from the library');

  await desk.showTab('Rules');
  await desk.click(`Remove ${folder}`);
  await countOf(desk.panel.getByText(folder)).toBe(0);
  expect(await read()).not.toContain('from the library');
});

test('whitelisting the home folder warns first, and declining leaves it closed', async () => {
  writeFiles(desk.scratch.home, { 'diary.txt': 'dear diary' });
  await desk.workbench.runCommand('Tool Guard: Add Folder to Whitelist');
  await desk.workbench.choosePath(`${desk.scratch.home}/`, 'Add');
  await textOf(desk.workbench.modal).toContain('your whole home folder');
  await desk.workbench.answerModal('Keep It Closed');
  const file_path = path.join(desk.scratch.home, 'diary.txt');
  expect(await (await desk.session()).call('read', { file_path })).toContain('pathWhitelist');
});

test('a rule stops asking for a while from the palette', async () => {
  const session = await desk.session({ 'old.txt': 'x' });
  await session.bash('ls');
  await desk.workbench.runCommand('Tool Guard: Allow a Rule for a While');
  await desk.workbench.pick('Write protection');
  await desk.workbench.pick('10 minutes');
  await desk.showTab('Rules');
  await textOf(desk.panel.getByRole('region', { name: 'Grants' })).toMatch(/9:\d\d/);
  await session.bash('rm old.txt');
  expect(session.file('old.txt')).toBeUndefined();
});

test('a command is explained without being run', async () => {
  const session = await desk.session({ 'manual/a': 'a' });
  await desk.workbench.runCommand('Tool Guard: Explain a Command');
  await desk.workbench.enter('A command to explain', 'rm -r manual');
  await textOf(desk.workbench.page.locator('.editor-instance .view-lines')).toMatch(/approve:[^]*writeProtection/);
  expect(session.file('manual/a')).toBe('a');
});

test('an explanation says when a grant or a pause would change its answer', async () => {
  const { workbench } = desk;
  const session = await desk.chat('Rotate the logs', { 'rotated/1': 'x' });
  const explanation = async (command: string) => {
    await workbench.runCommand('Tool Guard: Explain a Command');
    await workbench.enter('A command to explain', command);
    const text = workbench.page.locator('.editor-instance .view-lines');
    await textOf(text).toMatch(new RegExp(command.replaceAll(' ', '\\s')));
    return (await text.innerText()).replace(/\s+/g, ' ');
  };
  const result = session.bash('rm rotated/1');
  await desk.click(/for this session$/);
  await result;
  const granted = 'But in “Rotate the logs” (DeepSeek Harness) it would run unasked, because a grant covers it.';
  await desk.session({ 'rotated/1': 'x' });
  expect(await explanation('rm rotated/1')).toContain(granted);

  await desk.click('Pause');
  onTestFinished(() => workbench.runCommand('Tool Guard: Resume'));
  await desk.expectStatus(/paused/);
  expect(await explanation('cat .env')).toContain(
    '“Rotate the logs” (DeepSeek Harness) it would run unasked, because the guard is paused',
  );
});

test('repeated approvals bring a suggestion, which changes the policy only on a click', async () => {
  const session = await desk.session({ 'report.html': 'old' });
  await desk.showTab('Overview');
  for (const text of ['first', 'second', 'third']) {
    const result = session.bash(`echo ${text} > report.html`);
    await desk.cards.filter({ hasText: text }).getByRole('button', { name: 'Allow once' }).click();
    await result;
  }
  const suggestion = desk.panel.locator('.suggestion');
  await textOf(suggestion).toMatch(/\+.*report\.html[^]*Would have allowed 3 past calls/);
  await desk.workbench.screenshot('suggestion', '.part.sidebar');
  expect(desk.userPolicy).not.toContain('report.html');
  await desk.click('Apply');
  await countOf(suggestion).toBe(0);
  expect(desk.userPolicy).toContain('report.html');
  await session.bash('echo unasked > report.html');
  expect(session.file('report.html')).toBe('unasked\n');
});

describe('the log', () => {
  const rows = () => desk.panel.locator('.records > li');

  test('is cleared, paged, filtered and exported as filtered', async () => {
    await desk.showTab('Activity');
    await desk.click('Clear log');
    await desk.workbench.answerModal('Clear Log');
    await countOf(rows()).toBe(1);

    const session = await desk.session({ '.env': 'COLOR=teal' });
    const searches = Array.from({ length: 55 }, (_, index) => call('glob', { pattern: `*.v${index}` }));
    await session.run(searches, bash('echo 你好'), call('read', { file_path: '.env' }));
    await textOf(desk.panel.getByRole('status')).toBe('1–50 / 58 records');
    await desk.click('Older');
    await countOf(rows()).toBe(8);

    await desk.choose('All decisions', 'Rejected');
    await countOf(rows()).toBe(1);
    await rows().getByRole('button').click();
    await textOf(rows()).toMatch(/Sensitive files[^]*"file_path": ".env"/);
    await desk.choose('All decisions', 'All decisions');
    await desk.choose('All tools', 'glob');
    await textOf(desk.panel.getByRole('status')).toBe('1–50 / 55 records');
    await desk.choose('All tools', 'All tools');
    await desk.panel.getByRole('textbox', { name: 'Filter by text' }).fill('你好');
    await countOf(rows()).toBe(1);

    const file = path.join(desk.scratch.home, 'exported.csv');
    await desk.click('Export log');
    await desk.workbench.pick('CSV');
    await desk.workbench.choosePath(file, 'OK');
    await desk.workbench.toast('Exported 1 record').waitFor();
    expect(fs.readFileSync(file, 'utf8')).toMatch(/^\ufeff.*\r?\n.*echo 你好.*\r?\n$/);
    await desk.panel.getByRole('textbox', { name: 'Filter by text' }).fill('');
  });

  test('is searched by what a row shows, and tells calls, settings and cancelled calls apart', async () => {
    await desk.workbench.runCommand('Tool Guard: Clear Log');
    await desk.workbench.answerModal('Clear Log');
    const session = await desk.chat('Read the settings', { '.env': 'COLOR=teal', 'pending.txt': 'x' });
    await session.run(bash('cat .env'), bash('cat README.md'));
    const cancelled = session.bash('rm pending.txt');
    await desk.cards.waitFor();
    await session.cancel();
    await cancelled;
    await desk.showTab('Activity');

    const filter = desk.panel.getByRole('textbox', { name: 'Filter by text' });
    for (const [search, count] of [
      ['Sensitive files', 1],
      ['bash cat', 2],
      ['README.md ', 1],
      ['read the settings', 3],
      ['', 4],
    ] as const) {
      await filter.fill(search);
      await countOf(rows()).toBe(count);
    }
    await desk.choose('All decisions', 'Allowed');
    await textOf(rows()).toMatch(/^bash cat README\.md\s+[\d:]+$/);
    await desk.choose('All decisions', 'No answer');
    await countOf(rows()).toBe(0);
    await desk.choose('All decisions', 'Cancelled');
    await textOf(rows()).toMatch(/^bash rm pending\.txt/);
    await rows().getByRole('button').click();
    await textOf(rows()).toMatch(/Decision\s+Cancelled/);
    await desk.choose('All decisions', 'All decisions');
  });

  test('keeps both of two changes to its filters that are made at once', async () => {
    await desk.choose('All decisions', 'Cancelled');
    await countOf(rows()).toBe(1);
    await desk.panel.getByRole('search').evaluate((filters) => {
      const decision: any = filters.querySelector('vscode-dropdown');
      decision.selectedIndex = 0;
      decision.dispatchEvent(new Event('change'));
      const text: any = filters.querySelector('vscode-text-field');
      text.value = 'bash cat';
      text.dispatchEvent(new Event('input'));
    });
    await countOf(rows()).toBe(2);
    await desk.panel.getByRole('textbox', { name: 'Filter by text' }).fill('');
  });

  test('holds 10,000 records, and draws one page of them', async () => {
    await desk.showTab('Activity');
    const plugin = await connectToWindow(desk.scratch.env);
    onTestFinished(plugin.close);
    for (let session = 0; session < 50; session++) {
      const patterns = Array.from({ length: 200 }, (_, index) => `bulk-${session}-${index}.txt`);
      await Promise.all(patterns.map((pattern) => plugin.check('glob', { pattern }, `bulk-${session}`)));
    }
    const filter = desk.panel.getByRole('textbox', { name: 'Filter by text' });
    await filter.fill('bulk-');
    await textOf(desk.panel.getByRole('status')).toBe('1–50 / 10,000 records');
    await countOf(rows()).toBe(50);
    await desk.workbench.screenshot('long-log', '.part.sidebar');
    await filter.fill('bulk-7-123.txt');
    await textOf(rows()).toMatch(/^glob bulk-7-123\.txt\s+[\d:]+$/);
    await filter.fill('');
  });

  test('of a kept day opens after the window has forgotten it', async () => {
    desk.writeUserPolicy(`${desk.userPolicy}audit: { keepAfterUnload: true }\n`);
    const session = await desk.session();
    // The saved policy takes a moment to count.
    while (!fs.existsSync(path.join(desk.scratch.guardHome, 'audit'))) await session.bash('echo worth keeping');
    await desk.workbench.runCommand('Tool Guard: Clear Log');
    await desk.workbench.answerModal('Clear Log');
    await desk.showTab('Activity');
    await textOf(rows()).toMatch(/^Cleared the log\s+[\d:]+$/);
    await desk.workbench.runCommand("Tool Guard: Open an Earlier Day's Log");
    await desk.workbench.pick(/\d{4}-\d\d-\d\d/);
    await textOf(rows()).toContain('echo worth keeping');
  });
});

test("a project's line that waits for trust is marked, until the file is trusted from the panel", async () => {
  const file = path.join(desk.workspace, '.tool-guard.yaml');
  fs.writeFileSync(file, '# Ours\nrules: { dataLeak: { enabled: false } }\n');
  onTestFinished(() => fs.rmSync(file));
  await desk.showTab('Overview');
  await desk.click('1 policy line waits for your trust');
  const waiting = desk.panel.getByRole('region', { name: 'Waiting for your trust' });
  await textOf(waiting).toMatch(/dataLeak\.enabled: false\s+\.tool-guard\.yaml:2/);
  await desk.workbench.screenshot('awaiting-trust', '.part.sidebar');
  await desk.expectStatus('Guard: standard');
  await desk.click('Review the file…');
  await desk.workbench.answerModal(/^Trust$/);
  await countOf(waiting).toBe(0);
  await desk.expectStatus('Guard: standard · 1 rule off');
});

test('a broken policy and a guard that is off are both in plain sight', async () => {
  desk.writeUserPolicy('enable: true\nsecurityLevle: strict\n');
  await textOf(desk.panel.getByRole('alert')).toMatch(/Invalid policy[^]*securityLevle/);
  await desk.workbench.screenshot('policy-error', '.part.sidebar');
  await desk.click('policy.yaml:2');
  await until(() => desk.workbench.page.getByRole('tab', { name: /policy\.yaml/ }).isVisible());

  desk.writeUserPolicy('enable: false\n');
  await desk.expectStatus('Guard: off');
  await textOf(desk.panel.getByRole('heading', { level: 1 })).toBe('Off');
  await countOf(desk.panel.getByRole('alert')).toBe(0);
});

test('a project whose policy has never been valid locks its calls out, with the cause', async () => {
  desk.writeUserPolicy('enable: true\nsecurityLevel: standard\n');
  const session = await desk.harness.session({ files: { '.tool-guard.yaml': 'rules: 5\n' } });
  expect(await session.bash('echo ran')).toContain('.tool-guard.yaml:1');
  await desk.expectStatus('Guard: safe-locked');
  await textOf(desk.panel.getByRole('alert')).toMatch(/calls are rejected[^]*\.tool-guard\.yaml:1/);
  await desk.workbench.screenshot('safe-locked', '.part.sidebar');
});

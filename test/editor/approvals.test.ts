import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { until, writeFiles } from '../../sandbox/scratch';
import { bash, call } from '../../sandbox/scripted-model';
import { countOf, Desk, textOf } from './desk';

const desktopLog = (desk: Desk) => path.join(desk.scratch.root, 'desktop.log');

const desk = Desk.shared({
  prepare(desk) {
    const { root, home } = desk.scratch;
    fs.writeFileSync(path.join(root, 'notify-send'), `#!/bin/sh\necho "$@" >> '${desktopLog(desk)}'\n`, {
      mode: 0o755,
    });
    // VS Code takes its PATH from a login shell.
    fs.writeFileSync(path.join(home, '.profile'), `export PATH='${root}':"$PATH"\n`);
  },
});

describe('a modal', () => {
  test('shows a recursive delete, and the folder stays or goes as the human answers', async () => {
    const { workbench } = desk;
    const session = await desk.session({ 'docs/a.md': 'a', 'docs/b.md': 'b' });

    const denied = session.bash('rm -r docs');
    await textOf(workbench.modal).toMatch(/rm -r docs[^]*Delete docs \(2 files\)/);
    await desk.expectStatus('Guard: standard · 1 pending');
    await workbench.answerModal('Deny');
    expect(await denied).toMatch(/denied/i);
    expect(session.file('docs/a.md')).toBe('a');

    const allowed = session.bash('rm -r docs');
    await workbench.answerModal('Allow once');
    await allowed;
    expect(session.file('docs/a.md')).toBeUndefined();
    await desk.expectStatus('Guard: standard');
  });

  test('comes one at a time, and Enter denies', async () => {
    const { workbench } = desk;
    const first = await desk.session({ 'one/a': 'a', 'two/a': 'a' });
    const second = await desk.session();
    const results = [first.bash('rm -r one')];
    await textOf(workbench.modal).toContain('rm -r one');
    results.push(second.bash('rm -r two'));
    await desk.expectStatus(/2 pending/);
    await workbench.read(workbench.modal);
    await workbench.page.keyboard.press('Enter');
    await textOf(workbench.modal).toContain('rm -r two');
    await workbench.read(workbench.modal);
    await workbench.page.keyboard.press('Enter');
    await Promise.all(results);
    expect([first.file('one/a'), first.file('two/a')]).toEqual(['a', 'a']);
  });

  test('says so when its answer comes too late', async () => {
    const session = await desk.session({ 'late/a': 'a' });
    const result = session.bash('rm -r late');
    await desk.workbench.modal.waitFor();
    await session.cancel();
    await result;
    await desk.expectStatus('Guard: standard');
    await desk.workbench.answerModal('Allow once');
    await desk.workbench.toast('came too late').waitFor();
    expect(session.file('late/a')).toBe('a');
  });

  test('is the only way for the model to loosen the guard', async () => {
    const session = await desk.session();
    const result = session.call('guard_pause', { durationMinutes: 5 });
    await textOf(desk.workbench.modal).toMatch(/Pause/i);
    expect(await desk.workbench.modal.getByRole('button', { name: /session/ }).count()).toBe(0);
    await desk.workbench.answerModal('Allow once');
    expect(await result).toContain('resumeAt');
    await desk.expectStatus('Guard: paused 5 min');
    await desk.click('Resume');
    await desk.expectStatus('Guard: standard');
  });

  test('keeps the dangerous part of a long command in sight, as does the card', async () => {
    const session = await desk.session({ 'buried/a': 'a' });
    const padding = 'echo harmless\n'.repeat(400);
    const result = session.bash(`${padding}rm -r buried\n${padding}`);
    await textOf(desk.workbench.modal).toContain('rm -r buried');
    const detail = desk.workbench.modal.locator('.dialog-message-container');
    expect(await detail.evaluate((element) => element.scrollHeight - element.clientHeight)).toBeLessThan(2);
    await desk.workbench.answerModal('Details');
    await textOf(desk.cards.locator('mark')).toContain('buried');
    expect((await desk.cards.locator('.source').boundingBox())!.height).toBeLessThan(200);
    await desk.click('Deny');
    await result;
  });
});

describe('a card', () => {
  test('shows what is at stake, and passes a note on to the model', async () => {
    const session = await desk.session({ 'notes.txt': 'x'.repeat(2048) });
    const result = session.bash('ls && rm notes.txt');
    await textOf(desk.cards).toMatch(/Delete notes\.txt\s+2 KB[^]*Write protection/);
    expect(await desk.cards.locator('mark').innerText()).toBe('rm notes.txt');
    await textOf(desk.workbench.page.locator('.activitybar .badge[aria-label^="Tool Guard"]')).toBe('1');
    await desk.click('Deny with note…');
    await desk.cards.getByRole('textbox').fill('Move it to the archive instead');
    await desk.cards.getByRole('textbox').press('Enter');
    expect(await result).toContain('Move it to the archive instead');
    expect(session.file('notes.txt')).toBeDefined();
    await countOf(desk.cards).toBe(0);
  });

  test('puts its notification away when it is answered', async () => {
    const session = await desk.session({ 'stale.txt': 'x' });
    const result = session.bash('rm stale.txt');
    const toast = desk.workbench.toast('rm stale.txt');
    await toast.waitFor();
    // Without the focus a notification never leaves by itself.
    await desk.workbench.setFocused(false);
    onTestFinished(() => desk.workbench.setFocused(true));
    await desk.click('Deny');
    await result;
    await countOf(toast).toBe(0);
  });

  test('leaves no switch to be clicked at the moment when it goes', async () => {
    const session = await desk.session({ 'twice.txt': 'x' });
    await desk.showTab('Rules');
    const result = session.bash('rm twice.txt');
    await desk.cards.waitFor();
    await desk.panel.locator('.switches').evaluate((switches: HTMLElement) => {
      const cards = document.querySelector('.cards')!;
      const note = () => (switches.dataset.pointer = getComputedStyle(switches).pointerEvents);
      new MutationObserver(note).observe(cards, { childList: true });
    });
    await desk.click('Deny');
    await result;
    expect(await desk.panel.locator('.switches[data-pointer]').getAttribute('data-pointer')).toBe('none');
  });

  test('is reached and answered by keyboard alone', async () => {
    const { keyboard } = desk.workbench.page;
    const session = await desk.session({ 'typed.txt': 'x' });
    const result = session.bash('rm typed.txt');
    await desk.cards.locator('vscode-button:not([disabled])').first().waitFor();
    await desk.workbench.runCommand('Tool Guard: Show Dashboard');
    await until(() => desk.panel.locator('body').evaluate(() => document.hasFocus()));
    await until(async () => {
      await keyboard.press('Tab');
      return desk.cards.locator('vscode-button:focus-within', { hasText: 'Allow once' }).count();
    });
    await keyboard.press('Enter');
    await result;
    expect(session.file('typed.txt')).toBeUndefined();
  });

  test('grants its scope for the session, until that is revoked', async () => {
    desk.commit({ 'logs/1': '', 'logs/2': '', 'logs/3': '' });
    const session = await desk.session();
    const results = session.run(bash('rm logs/1'), bash('rm logs/2'));
    await desk.click(/^Allow when nothing is lost/);
    await results;
    expect(session.file('logs/2')).toBeUndefined();

    await desk.showTab('Rules');
    await desk.click('Revoke');
    await countOf(desk.panel.getByRole('button', { name: 'Revoke' })).toBe(0);
    const askedAgain = session.bash('rm logs/3');
    await desk.click('Deny');
    await askedAgain;
    expect(session.file('logs/3')).toBe('');
  });

  test('grants its scope for some minutes, listed with a countdown', async () => {
    desk.commit({ 'cache/1': '', 'cache/2': '' });
    const session = await desk.session();
    const results = session.run(bash('rm cache/1'), bash('rm cache/2'));
    await desk.click('Allow for a while…');
    await desk.click('5 minutes');
    await results;
    expect(session.file('cache/2')).toBeUndefined();
    await desk.showTab('Rules');
    await textOf(desk.panel.getByRole('region', { name: 'Grants' })).toMatch(/lose nothing[^]*4:\d\d/);
  });

  test('opens an overwrite in the diff editor', async () => {
    const session = await desk.session({ 'config.txt': 'port = 80\n' });
    const write = call('write', { file_path: 'config.txt', content: 'port = 8080\n' });
    const results = session.run(call('read', { file_path: 'config.txt' }), write);
    await desk.click('Show changes');
    const diff = desk.workbench.page.locator('.monaco-diff-editor');
    await diff.locator('.line-insert').first().waitFor();
    await textOf(diff.locator('.editor.modified .view-lines')).toMatch(/port\s=\s8080/);
    expect(session.file('config.txt')).toBe('port = 80\n');
    await desk.click('Allow once');
    await results;
    expect(session.file('config.txt')).toBe('port = 8080\n');
    await countOf(diff).toBe(0);
  });

  test('marks a changed line in the diff, although both of its values are redacted', async () => {
    const text = (password: string) => `host = db\npassword = "${password}"\n`;
    const session = await desk.session({ 'database.ini': text('hunter2-before') });
    const write = call('write', { file_path: 'database.ini', content: text('hunter2-after') });
    const results = session.run(call('read', { file_path: 'database.ini' }), write);
    await desk.click('Show changes');
    const diff = desk.workbench.page.locator('.monaco-diff-editor');
    await diff.locator('.line-insert').first().waitFor();
    expect(await diff.innerText()).toContain('REDACTED');
    expect(await diff.innerText()).not.toContain('hunter2');
    await desk.click('Deny');
    await results;
  });

  test("carries the Harness's own prompt for wider sandbox rights", async () => {
    const session = await desk.session();
    const rights = { sandbox_permissions: 'danger-full-access', justification: 'To try it out' };
    const result = session.bash('echo widened', rights);
    await textOf(desk.cards).toMatch(/echo widened[^]*danger-full-access/);
    await desk.click('Allow once');
    expect(await result).toContain('widened');
  });
});

describe('a notification', () => {
  test('answers an ordinary approval, which takes its card away', async () => {
    const session = await desk.session({ 'draft.txt': 'x' });
    const result = session.bash('rm draft.txt');
    await desk.cards.waitFor();
    await desk.workbench.answerToast('rm draft.txt', 'Allow once');
    await result;
    expect(session.file('draft.txt')).toBeUndefined();
    await countOf(desk.cards).toBe(0);
  });

  test('grants for the session with the panel closed', async () => {
    const session = await desk.session({ 'tmp/1': 'x' });
    await desk.workbench.runCommand('View: Show Explorer');
    const results = session.run(
      bash('rm tmp/1'),
      () => (writeFiles(desk.workspace, { 'tmp/1': 'x' }), bash('rm tmp/1')),
    );
    const toast = desk.workbench.toast('rm tmp/1');
    await textOf(toast).toMatch(/“For session” allows .* tmp\/1/);
    await desk.workbench.screenshot('notification');
    await desk.workbench.answerToast('rm tmp/1', 'For session');
    await results;
    expect(session.file('tmp/1')).toBeUndefined();
    await desk.workbench.runCommand('Tool Guard: Show Dashboard');
  });

  test('reaches the desktop only while the window is not focused, and without text from the call', async () => {
    const session = await desk.session({ 'private.txt': 'x' });
    expect(fs.existsSync(desktopLog(desk))).toBe(false);
    await desk.workbench.setFocused(false);
    onTestFinished(() => desk.workbench.setFocused(true));
    // A command goes the same way as the change of focus, so the extension knows of that once it has answered.
    await desk.workbench.runCommand('Tool Guard: Review Pending Approval');
    await desk.workbench.toast('No call is waiting').waitFor();
    const result = session.bash('rm private.txt');
    const shown = await until(() => fs.existsSync(desktopLog(desk)) && fs.readFileSync(desktopLog(desk), 'utf8'));
    expect(shown).toContain('A call is waiting for your approval.');
    expect(shown).not.toContain('private');
    await desk.click('Deny');
    await result;
  });

  test('can be followed up from the palette once it has gone', async () => {
    const session = await desk.session({ 'forgotten.txt': 'x' });
    const result = session.bash('rm forgotten.txt');
    await desk.workbench.toast('rm forgotten.txt').waitFor();
    await desk.workbench.clearToasts();
    await desk.workbench.runCommand('Tool Guard: Review Pending Approval');
    await desk.workbench.answerModal('Allow once');
    await result;
    expect(session.file('forgotten.txt')).toBeUndefined();
  });

  test('tells of a block, and of a burst together', async () => {
    const session = await desk.session({ '.env': 'KEY=1' });
    const results = session.run(Array.from({ length: 8 }, () => call('read', { file_path: '.env' })));
    await desk.workbench.toast(/Blocked \d calls.*\.env/).waitFor();
    await results;
  });
});

test('markup, command links and direction marks in a call stay plain text', async () => {
  const name = '<img src=x>[click](command:toolGuard.pause)\u202etxt.exe';
  const shown = '<img src=x>[click](command:toolGuard.pause)<U+202E>txt.exe';
  const session = await desk.session({ [name]: 'x' });
  const result = session.bash(`rm '${name}'`);

  const toast = desk.workbench.toast('[click]').locator('.notification-list-item-message');
  expect((await toast.innerText()).replaceAll('\u200b', '')).toContain(shown);
  expect(await toast.locator('a').count()).toBe(0);
  await textOf(desk.cards.locator('.source')).toContain(shown);
  await desk.showTab('Activity');
  await desk.click('Deny');
  await result;
  await textOf(desk.panel.locator('.records')).toContain(shown);
  expect(await desk.panel.locator('main img, main a').count()).toBe(0);
});

test('a call that waits while the window reloads is asked again, and never just run', async () => {
  const session = await desk.session({ 'survivor.txt': 'x' });
  const result = session.bash('rm survivor.txt');
  await desk.cards.waitFor();
  await desk.workbench.reload();
  expect(session.file('survivor.txt')).toBe('x');
  await desk.workbench.runCommand('Tool Guard: Show Dashboard');
  await desk.click('Deny');
  expect(await result).toMatch(/denied/i);
  expect(session.file('survivor.txt')).toBe('x');

  await desk.expectStatus('Guard: standard');
  const next = session.bash('rm survivor.txt');
  await desk.click('Allow once');
  await next;
  expect(session.file('survivor.txt')).toBeUndefined();
});

describe('what would be lost', () => {
  test('is named by the modal and the card of a git discard', async () => {
    desk.commit({ 'kept.txt': 'old', 'changed.txt': 'old' });
    desk.git('commit', '--all', '--allow-empty', '--message', 'Settle');
    const session = await desk.session({ 'changed.txt': 'new' });
    const result = session.bash('git reset --hard');
    await textOf(desk.workbench.modal).toContain('1 file of uncommitted work would be lost: changed.txt');
    await desk.workbench.answerModal('Details');
    await textOf(desk.cards).toContain('changed.txt');
    expect(await desk.cards.innerText()).not.toContain('kept.txt');
    await desk.click('Deny');
    await result;
    expect(session.file('changed.txt')).toBe('new');
  });

  test('is told apart from what git can restore, and the card unfolds every name', async () => {
    desk.commit({ 'mixed/saved.txt': 'x' });
    const session = await desk.session(Object.fromEntries([...'abcdefgh'].map((name) => [`mixed/${name}.txt`, name])));
    const result = session.bash('rm -r mixed');
    await textOf(desk.workbench.modal).toMatch(/8 files of uncommitted work would be lost: .*\nCommitted.*saved\.txt/);
    expect(await desk.workbench.modal.getByRole('button', { name: /nothing is lost/ }).count()).toBe(0);
    await desk.workbench.answerModal('Details');
    await countOf(desk.cards.locator('.stake.loss code')).toBe(5);
    await desk.click('and 3 more');
    await countOf(desk.cards.locator('.stake.loss code')).toBe(8);
    await desk.click('Deny');
    await result;
  });

  test("by a project's script is shown with the way to its line, which the card opens", async () => {
    const { workbench } = desk;
    desk.commit({ 'package.json': JSON.stringify({ scripts: { test: 'true', tidy: 'rm -r drafts' } }, null, 2) });
    const session = await desk.session({ 'drafts/idea.md': 'x' });
    const result = session.bash('npm run tidy');
    await textOf(workbench.modal).toMatch(
      /npm run tidy → package\.json:4 → rm -r drafts[^]*would be lost: drafts\/idea\.md/,
    );
    await workbench.answerModal('Details');
    await textOf(desk.cards.locator('.chain mark')).toBe('rm -r drafts');
    await desk.click('Show the script');
    await textOf(workbench.page.locator('[id="status.editor.selection"]')).toContain('Ln 4');
    await workbench.screenshot('script');
    await desk.click('Deny');
    await result;
    expect(session.file('drafts/idea.md')).toBe('x');
  });

  test('may be nothing, and then the notification grants that for the session, but never for work', async () => {
    desk.commit({ 'safe/a.txt': 'a', 'other/b.txt': 'b' });
    const session = await desk.session({ 'unsaved.txt': 'x' });
    const results = session.run(bash('rm -r safe'), bash('rm other/b.txt'), bash('rm unsaved.txt'));
    await textOf(desk.workbench.toast('rm -r safe')).toContain('Committed, git can restore it: safe/a.txt');
    await desk.workbench.answerToast('rm -r safe', 'Allow when nothing is lost');
    await textOf(desk.cards).toMatch(/Deletes unsaved\.txt[^]*1 file of uncommitted work would be lost/);
    await desk.click('Deny');
    await results;
    expect(['safe/a.txt', 'other/b.txt', 'unsaved.txt'].map((name) => session.file(name))).toEqual([
      undefined,
      undefined,
      'x',
    ]);
  });

  test("ends such prompts in every chat with Always, which goes into the user's policy", async () => {
    onTestFinished(() => desk.writeUserPolicy(''));
    desk.commit({ 'committed.txt': 'x' });
    const session = await desk.session();
    const results = session.run(call('write', { file_path: 'scratch.txt', content: 'x' }), bash('rm scratch.txt'));
    await textOf(desk.cards).toMatch(/own changes would be lost[^]*Always allow calls that lose nothing/);
    await desk.workbench.answerToast('rm scratch.txt', 'Always');
    await results;
    expect(desk.userPolicy).toContain('exemptRecoverable: true');
    await (await desk.session()).bash('rm committed.txt');
    expect([session.file('scratch.txt'), session.file('committed.txt')]).toEqual([undefined, undefined]);
  });
});

test("a refused read's notification opens the folder for reading, and for that chat alone", async () => {
  const folder = path.join(desk.scratch.home, 'reference');
  writeFiles(folder, { 'notes.txt': 'worth knowing' });
  const read = call('read', { file_path: path.join(folder, 'notes.txt') });
  const session = await desk.chat('Look it up');
  expect((await session.run(read))[0]).toContain('pathWhitelist');
  await desk.workbench.answerToast(`read all files in ${folder}`, 'Allow Reading');
  await desk.workbench.toast('“Look it up” (DeepSeek Harness) may now read').waitFor();
  const [text, written] = await session.run(
    read,
    call('write', { file_path: path.join(folder, 'new.txt'), content: '' }),
  );
  expect(text).toContain('worth knowing');
  expect(written).toContain('pathWhitelist');
  expect((await (await desk.session()).run(read))[0]).toContain('pathWhitelist');
});

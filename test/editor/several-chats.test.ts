// Several chats wait at once: each answer must be meant, and go to the call that the human had in mind.
import type { Locator } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { countOf, Desk, textOf } from './desk';

const desk = Desk.shared({ settings: { 'toolGuard.notifications.blocks': false } });
const toasts = () => desk.workbench.toast(/rm /);

/** Starts one chat for each file, which asks to delete it. */
async function waitToDelete(titlesByFile: Record<string, string>, command = 'rm') {
  const chats = [];
  for (const [file, title] of Object.entries(titlesByFile)) {
    const session = await desk.chat(title, { [command === 'rm' ? file : `${file}/a`]: 'x' });
    chats.push({ session, result: session.bash(`${command} ${file}`) });
    await countOf(desk.cards).toBe(chats.length);
  }
  return chats;
}

/** Without the focus a notification never leaves by itself, however slow the machine is. */
async function keepToasts() {
  await desk.workbench.setFocused(false);
  onTestFinished(() => desk.workbench.setFocused(true));
}

/** Clicks a prompt's button the moment that the prompt appears, as the second half of a double click would. */
function clickOnSight(selector: string, text: string, button: string): Promise<void> {
  return desk.workbench.page.evaluate(
    ([selector, text, name]) =>
      new Promise<void>((resolve) => {
        const observer = new MutationObserver(() => {
          const prompt = [...document.querySelectorAll(selector)].find((each) => each.textContent!.includes(text));
          const buttons = prompt?.querySelectorAll<HTMLElement>('.monaco-button') ?? [];
          const target = [...buttons].find((each) => each.textContent === name);
          if (!target) return;
          observer.disconnect();
          target.click();
          resolve();
        });
        observer.observe(document.body, { childList: true, subtree: true });
      }),
    [selector, text, button],
  );
}

async function centreOf(locator: Locator): Promise<[number, number]> {
  const { x, y, width, height } = (await locator.boundingBox())!;
  return [x + width / 2, y + height / 2];
}

describe('a chat is named by its title and agent', () => {
  test('on its card, notification, grant, filter and record', async () => {
    await keepToasts();
    const chats = await waitToDelete({ 'a.txt': 'Fix the login page', 'b.txt': 'Write the changelog' });
    await textOf(desk.cards.first()).toMatch(/“Fix the login page” \(DeepSeek Harness\)[^]*a\.txt/);
    await textOf(desk.workbench.toast('rm b.txt')).toContain('“Write the changelog” (DeepSeek Harness)');
    await desk.cards
      .last()
      .getByRole('button', { name: /for this session$/ })
      .click();
    await chats[1].result;
    await desk.showTab('Rules');
    await textOf(desk.panel.getByRole('region', { name: 'Grants' })).toContain(
      '“Write the changelog” (DeepSeek Harness)',
    );

    await desk.click('Deny');
    await chats[0].result;
    await desk.showTab('Activity');
    await desk.choose('All sessions', '“Fix the login page” (DeepSeek Harness)');
    const rows = desk.panel.locator('.records > li');
    await textOf(rows).toMatch(/^bash rm a\.txt[^\n]*\n[^\n]*\n[^\n]*Denied[^\n]*$/);
    await rows.getByRole('button').click();
    await textOf(rows).toMatch(/Chat\s+“Fix the login page” \(DeepSeek Harness\)/);
    await desk.choose('All sessions', 'All sessions');
  });

  test('and by a number if another has the same title, so that equal calls keep a notification each', async () => {
    await keepToasts();
    const chats = [await desk.chat('Tidy up', { 'same.txt': 'x' }), await desk.chat('Tidy up')];
    for (const chat of chats) await chat.bash('true');
    const results = chats.map((chat) => chat.bash('rm same.txt'));
    await countOf(toasts()).toBe(2);
    await textOf(desk.cards).toContain('“Tidy up” (DeepSeek Harness) #1');
    await desk.workbench.answerToast('“Tidy up” (DeepSeek Harness) #2', 'Deny');
    expect(await results[1]).toMatch(/denied/i);
    await textOf(desk.cards).not.toContain('#2');
    await desk.workbench.answerToast('“Tidy up” (DeepSeek Harness) #1', 'Allow once');
    await results[0];
    expect(chats[0].file('same.txt')).toBeUndefined();
  });
});

describe('an answer that comes too soon settles nothing', () => {
  test('a double click on a notification leaves the next one waiting and in sight', async () => {
    await keepToasts();
    const [first, second] = await waitToDelete({ 'c.txt': 'One', 'd.txt': 'Two' });
    await countOf(toasts()).toBe(2);
    const { workbench } = desk;
    const allow = (file: string) => workbench.toast(`rm ${file}`).getByRole('button', { name: 'Allow once' });
    await workbench.read(allow('c.txt'));
    const secondHalf = clickOnSight('.notification-toast', 'rm d.txt', 'Allow once');
    await workbench.page.mouse.click(...(await centreOf(allow('c.txt'))));
    await Promise.all([secondHalf, first.result]);

    await workbench.answerToast('rm d.txt', 'Deny');
    expect(await second.result).toMatch(/denied/i);
    expect([first.session.file('c.txt'), first.session.file('d.txt')]).toEqual([undefined, 'x']);
  });

  test('a double click on a modal leaves the next one waiting and in sight', async () => {
    const { workbench } = desk;
    const [first, second] = await waitToDelete({ e: 'Three', f: 'Four' }, 'rm -r');
    await textOf(workbench.modal).toContain('“Three” (DeepSeek Harness)');
    const secondHalf = clickOnSight('.monaco-dialog-box', 'rm -r f', 'Allow once');
    await workbench.answerModal('Allow once');
    await Promise.all([secondHalf, first.result]);

    await textOf(workbench.modal).toMatch(/“Four” \(DeepSeek Harness\)[^]*was ignored/);
    await workbench.answerModal('Deny');
    expect(await second.result).toMatch(/denied/i);
    expect([first.session.file('e/a'), first.session.file('f/a')]).toEqual([undefined, 'x']);
  });

  test('typing while a modal opens does not deny the call', async () => {
    const { workbench } = desk;
    const session = await desk.chat('Five', { 'g/a': 'x' });
    const result = session.bash('rm -r g');
    while (!(await workbench.modal.getByText('was ignored').isVisible())) {
      await workbench.page.keyboard.press('Space', { delay: 50 });
    }
    await workbench.screenshot('too-soon');
    await workbench.answerModal('Allow once');
    await result;
    expect(session.file('g/a')).toBeUndefined();
  });
});

test("answering one card takes its notification away, and leaves the other calls' up", async () => {
  await keepToasts();
  const chats = await waitToDelete({ 'h.txt': 'Fix the build', 'i.txt': 'Update the docs', 'j.txt': 'Add a test' });
  await countOf(toasts()).toBe(3);
  await desk.cards.nth(1).getByRole('button', { name: 'Deny', exact: true }).click();
  await chats[1].result;
  await countOf(desk.workbench.toast('rm i.txt')).toBe(0);
  await countOf(toasts()).toBe(2);

  await chats[0].session.cancel();
  await countOf(desk.workbench.toast('rm h.txt')).toBe(0);
  await desk.workbench.answerToast('rm j.txt', 'Allow once');
  await chats[2].result;
  expect(['h.txt', 'i.txt', 'j.txt'].map((file) => chats[0].session.file(file))).toEqual(['x', 'x', undefined]);
});

test("with two windows, each asks about its own folder's chats and shows its own state", async () => {
  const folder = desk.scratch.workspace({ 'theirs.txt': 'x' });
  const other = await desk.openWindow(folder);
  onTestFinished(() => other.close());
  await textOf(other.statusItem).toContain('Guard: standard');
  const [here] = await waitToDelete({ 'ours.txt': 'In the first window' });
  const there = await desk.chat('In the second window', {}, folder);
  const result = there.bash('rm theirs.txt');
  await textOf(other.panel.locator('.card .chat')).toBe('“In the second window” (DeepSeek Harness)');
  await textOf(desk.panel.locator('.card .chat')).toBe('“In the first window” (DeepSeek Harness)');

  await other.answerToast('“In the second window”', 'Allow once');
  await result;
  await desk.expectStatus('Guard: standard · 1 pending');
  await desk.click('Deny');
  await here.result;
  expect([there.file('theirs.txt'), here.session.file('ours.txt')]).toEqual([undefined, 'x']);

  await other.panel.getByRole('tab', { name: 'Rules' }).click();
  await other.panel.getByRole('checkbox', { name: /^Write protection/ }).click();
  await textOf(other.statusItem).toContain('Guard: standard · 1 rule off');
  await desk.expectStatus('Guard: standard');
});

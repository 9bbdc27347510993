// Also leaves pictures in test-results/ for a human to look at.
import { describe, expect, onTestFinished, test } from 'vitest';
import { bash, call } from '../../sandbox/scripted-model';
import { countOf, Desk, textOf } from './desk';

const SERVER = `import logging

from app import create_app

PORT = 3000


def main():
    logging.basicConfig(level=logging.INFO)
    app = create_app()
    app.run(host="127.0.0.1", port=PORT)


if __name__ == "__main__":
    main()
`;
const NEW_SERVER = SERVER.replace('logging\n', 'logging\nimport os\n').replace(
  '3000',
  'int(os.getenv("PORT", "3000"))',
);
const FILES = {
  '.env': 'COLOR=teal\n',
  'docs/guide.md': '# Guide\n',
  'docs/api.md': '# API\n',
  'docs/images/flow.svg': '<svg/>\n',
  'src/server.py': SERVER,
};

const UNCOMMITTED = {
  'docs/api.md': '# API\n\nHalf written.\n',
  'docs/roadmap.md': '# Roadmap\n',
  'docs/interview-notes.md': '# Notes\n',
};

/** A morning's work: some calls allowed, some blocked, and an overwrite that waits. */
async function work(desk: Desk, title: string) {
  const { '.env': secrets, ...tracked } = FILES;
  desk.commit(tracked);
  const session = await desk.chat(title, { '.env': secrets, ...UNCOMMITTED });
  await session.run(
    bash('git status --short'),
    call('glob', { pattern: 'src/**/*.py' }),
    call('read', { file_path: '.env' }),
    bash('ls -la docs'),
    bash('dd if=README.md of=copy.md'),
    call('grep', { pattern: 'PORT', path: 'src' }),
    call('read', { file_path: 'src/server.py' }),
  );
  const result = session.call('write', { file_path: 'src/server.py', content: NEW_SERVER });
  await desk.click(/^(Show changes|查看更改)$/);
  await desk.workbench.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await desk.workbench.clearToasts();
  return { session, result };
}

async function expectReadable(desk: Desk) {
  expect(await desk.panel.locator('html').evaluate((page) => page.scrollWidth - page.clientWidth)).toBe(0);
  // A word that fits the panel must not be broken because something else shares its line.
  const squeezed = await desk.panel.locator('main').evaluate((main) => {
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    const broken: string[] = [];
    for (let node; (node = walker.nextNode());) {
      if (node.parentElement!.closest('code, pre, dd')) continue;
      for (const { 0: word, index } of node.textContent!.matchAll(/\b[a-z]{2,12}\b/gi)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        if (new Set(Array.from(range.getClientRects(), ({ top }) => top)).size > 1) broken.push(word);
      }
    }
    return broken;
  });
  expect(squeezed).toEqual([]);
}

/** Three named chats wait at once, each for a different kind of call. */
async function showThreeChats(desk: Desk, titles: string[], picture: string) {
  desk.commit({ 'src/legacy.py': 'pass\n' });
  const commands = ['rm src/legacy.py', 'rm todo.txt', 'echo > docs/roadmap.md'];
  await desk.workbench.runCommand('View: Close All Editors');
  await desk.workbench.setFocused(false);
  onTestFinished(() => desk.workbench.setFocused(true));
  for (const [index, title] of titles.entries()) {
    void (await desk.chat(title, { 'todo.txt': 'Call the bank\n' })).bash(commands[index]);
    await countOf(desk.cards).toBe(index + 1);
  }
  await countOf(desk.workbench.toast(/DeepSeek Harness/)).toBe(3);
  await desk.workbench.read(desk.workbench.toast(/DeepSeek Harness/));
  await textOf(desk.cards.locator('.chat')).toBe(titles.map((title) => `“${title}” (DeepSeek Harness)`).join('\n'));
  const clipped = await desk.workbench.page
    .locator('.notification-toast .monaco-button')
    .evaluateAll((buttons) =>
      buttons.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent),
    );
  await desk.workbench.screenshot(picture);
  expect(clipped).toEqual([]);
  await expectReadable(desk);
}

const background = (desk: Desk) =>
  desk.panel.locator('body').evaluate((body) => getComputedStyle(body).getPropertyValue('--vscode-editor-background'));

describe('in English', () => {
  const desk = Desk.shared({
    settings: {
      'workbench.colorTheme': 'Dark Modern',
      'breadcrumbs.enabled': false,
      'toolGuard.notifications.blocks': false,
    },
  });

  test('the panel follows the theme, fits 185 px, and breaks no rule of its content policy', async () => {
    const { workbench } = desk;
    await desk.panel.locator('body').evaluate((body) => {
      document.addEventListener(
        'securitypolicyviolation',
        (event) => (body.dataset.violation = event.violatedDirective),
      );
    });
    await workbench.setSidebarWidth(360);
    const { session, result } = await work(desk, 'Read the port from the environment');
    await workbench.screenshot('dark');
    for (const [name, theme] of [
      ['high-contrast', 'Dark High Contrast'],
      ['light', 'Light Modern'],
    ]) {
      const before = await background(desk);
      await workbench.setTheme(theme);
      await expect.poll(() => background(desk), { timeout: 60_000 }).not.toBe(before);
      await workbench.screenshot(name);
    }
    await desk.click(/^Allow when nothing is lost/);
    await result;

    const deletion = session.bash('git status --short && rm -r docs');
    await desk.cards.waitFor();
    await workbench.modal.waitFor();
    await desk.cards.locator('vscode-button:not([disabled])').first().waitFor();
    await workbench.screenshot('modal');
    await workbench.answerModal('Details');
    await workbench.setSidebarWidth(185);
    await workbench.screenshot('narrow-card', '.part.sidebar');
    await expectReadable(desk);
    await desk.click('Allow for a while…');
    await desk.cards.locator('summary').click();
    await workbench.screenshot('narrow-card-unfolded', '.part.sidebar');
    await expectReadable(desk);
    await desk.click('Deny');
    await deletion;
    await desk.expectStatus('Guard: standard');
    for (const [tab, content] of [
      ['Activity', '.filters'],
      ['Rules', '.switches'],
      ['Overview', '.chart'],
    ]) {
      await desk.showTab(tab);
      await desk.panel.locator(content).waitFor();
      await workbench.screenshot(`narrow-${tab.toLowerCase()}`, '.part.sidebar');
      await expectReadable(desk);
    }
    expect(await desk.panel.locator('body').getAttribute('data-violation')).toBeNull();
  });

  test('three chats that wait at once are each named, and no button is cut off', async () => {
    await desk.workbench.setSidebarWidth(340);
    await showThreeChats(desk, ['Remove the old importer', 'Tidy the project', 'Rewrite the roadmap'], 'three-chats');
  });
});

describe('in Chinese', () => {
  const desk = Desk.shared({ chinese: true });

  test('the card, the status bar, the palette and the chat notices are translated', async () => {
    const { session, result } = await work(desk, '从环境变量读取端口');
    await desk.expectStatus('防护：标准 · 1 项待审批');
    await textOf(desk.cards).toMatch(/需要审批[^]*写保护/);
    await desk.workbench.screenshot('chinese');
    await desk.workbench.runCommand('Tool Guard: 查看待审批的调用');
    await desk.workbench.answerModal('拒绝');
    await result;
    expect(session.notices.at(-1)).toMatch(/\p{Script=Han}/u);
  });

  test('three chats that wait at once are each named, and no button is cut off', async () => {
    await showThreeChats(desk, ['删除旧的导入器', '整理项目', '重写路线图'], 'three-chats-chinese');
  });
});

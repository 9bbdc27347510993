// Also leaves pictures in test-results/ for a human to look at.
import { describe, expect, test } from 'vitest';
import { bash, call } from '../../sandbox/scripted-model';
import { Desk, textOf } from './desk';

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

/** A morning's work: some calls allowed, some blocked, and an overwrite that waits. */
async function work(desk: Desk) {
  const session = await desk.session(FILES);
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

async function expectNoSidewaysScroll(desk: Desk) {
  expect(await desk.panel.locator('html').evaluate((page) => page.scrollWidth - page.clientWidth)).toBe(0);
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

  test('the panel follows the theme, fits 250 px, and breaks no rule of its content policy', async () => {
    const { workbench } = desk;
    await desk.panel.locator('body').evaluate((body) => {
      document.addEventListener(
        'securitypolicyviolation',
        (event) => (body.dataset.violation = event.violatedDirective),
      );
    });
    await workbench.setSidebarWidth(360);
    const { session, result } = await work(desk);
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
    await desk.click(/for this session$/);
    await result;

    const deletion = session.bash('git status --short && rm -r docs');
    await desk.cards.waitFor();
    await workbench.modal.waitFor();
    await desk.cards.locator('vscode-button:not([disabled])').first().waitFor();
    await workbench.screenshot('modal');
    await workbench.answerModal('Details');
    await workbench.setSidebarWidth(250);
    await workbench.screenshot('narrow-card', '.part.sidebar');
    await desk.click('Allow for a while…');
    await desk.cards.locator('summary').click();
    await workbench.screenshot('narrow-card-unfolded', '.part.sidebar');
    await expectNoSidewaysScroll(desk);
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
      await expectNoSidewaysScroll(desk);
    }
    expect(await desk.panel.locator('body').getAttribute('data-violation')).toBeNull();
  });
});

describe('in Chinese', () => {
  const desk = Desk.shared({ chinese: true });

  test('the card, the status bar, the palette and the chat notices are translated', async () => {
    const { session, result } = await work(desk);
    await desk.expectStatus('防护：标准 · 1 项待审批');
    await textOf(desk.cards).toMatch(/需要审批[^]*写保护/);
    await desk.workbench.screenshot('chinese');
    await desk.workbench.runCommand('Tool Guard: 查看待审批的调用');
    await desk.workbench.answerModal('拒绝');
    await result;
    expect(session.notices.at(-1)).toMatch(/\p{Script=Han}/u);
  });
});

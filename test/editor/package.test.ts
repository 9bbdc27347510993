// The installed .vsix.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Desk } from './desk';
import { installedExtension } from '../support/installed-extension';

const desk = Desk.shared({ bare: true });

test('it holds one notifier program, the one that can run', () => {
  const files = fs.readdirSync(`${installedExtension(desk.scratch)}/dist/vendor`, { recursive: true });
  expect(files.sort()).toEqual(['snoreToast', 'snoreToast/LICENSE', 'snoreToast/snoretoast-x64.exe']);
});

test("on the extension's own page, the prompt is shown, no picture is broken and a link leads to its page of the manual", async () => {
  const { workbench } = desk;
  await workbench.page.locator('.activitybar .codicon-extensions-view-icon').click();
  await workbench.page.locator('.extension-list-item', { hasText: 'Tool Guard' }).first().click();
  const readme = workbench.page
    .frameLocator('iframe.webview.ready:not([src*="extensionId=tool-guard"])')
    .frameLocator('#active-frame');
  await readme.getByRole('heading', { name: 'Tool Guard' }).first().waitFor();
  expect(await readme.locator('img:not([src^="https:"]), a:not([href]):not([id])').count()).toBe(0);
  const prompt = readme.locator('img[src$="dialog.png"], blockquote:has-text("uncommitted work would be lost")');
  expect(await prompt.first().isVisible()).toBe(true);
  await workbench.screenshot('extension-page');

  await readme.locator('a[href="#docs-policy-md"]').first().click();
  const top = () =>
    readme.locator('#docs-policy-md').evaluate((anchor) => Math.abs(anchor.getBoundingClientRect().top));
  await expect.poll(top, { timeout: 60_000 }).toBeLessThan(100);
});

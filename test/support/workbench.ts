// Drives a VS Code window in Chromium as a user would.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, type FrameLocator, type Locator, type Page, chromium } from 'playwright-core';
import { findChromium } from '../../scripts/programs.mjs';

const EXTENSION_ID = 'tool-guard.dsh-plugin-tool-guard';
const PATIENCE_MS = 60_000;
/** A little longer than the guard ignores answers for. */
const READING_MS = 1200;

export function launchBrowser(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium was not found. Install it, or set CHROMIUM_PATH.');
  const offline = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', offline] });
}

export class Workbench {
  readonly page: Page;
  readonly statusItem: Locator;
  readonly modal: Locator;
  readonly quickInput: Locator;
  readonly panel: FrameLocator;

  private constructor(page: Page) {
    this.page = page;
    this.statusItem = page.locator(`[id="${EXTENSION_ID}.status"]`);
    this.modal = page.locator('.monaco-dialog-box');
    this.quickInput = page.locator('.quick-input-widget');
    this.panel = page
      .frameLocator(`iframe.webview.ready[src*="extensionId=${EXTENSION_ID}"]`)
      .frameLocator('#active-frame');
  }

  /** Opens a folder and waits until the extension is running. */
  static async open(serverUrl: string, folder: string): Promise<Workbench> {
    const browser = await launchBrowser();
    const page = await browser.newPage({
      viewport: { width: 1280, height: 860 },
      deviceScaleFactor: Number(process.env.SCREENSHOT_SCALE ?? 1),
    });
    page.setDefaultTimeout(PATIENCE_MS);
    const workbench = new Workbench(page);
    try {
      await page.goto(`${serverUrl}/?folder=${encodeURIComponent(folder)}`);
      await workbench.statusItem.waitFor({ timeout: 3 * PATIENCE_MS });
    } catch (error) {
      await browser.close();
      throw error;
    }
    return workbench;
  }

  async close(): Promise<void> {
    await this.page.context().browser()!.close();
  }

  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent('load');
    await this.runCommand('Developer: Reload Window');
    await loaded;
    await this.statusItem.waitFor({ timeout: 3 * PATIENCE_MS });
  }

  /** Runs a palette command by its title, such as `Tool Guard: Pause`. */
  async runCommand(title: string): Promise<void> {
    // A click works wherever the focus is, while a key pressed inside a webview arrives late.
    await this.page.locator('.command-center-center').click();
    await this.fill(`>${title}`);
    await this.pick(title);
  }

  /** Clicks the first row of the open quick pick that holds the text. */
  async pick(text: string | RegExp): Promise<void> {
    await this.quickInput.locator('.monaco-list-row', { hasText: text }).first().click();
  }

  async fill(text: string): Promise<void> {
    await this.quickInput.locator('.quick-input-box input').fill(text);
  }

  /** Answers an open or save dialog. */
  async choosePath(file: string, button: string): Promise<void> {
    const accept = this.quickInput.getByRole('button', { name: button, exact: true });
    await accept.waitFor();
    await this.quickInput.locator('.monaco-list-row').first().waitFor();
    await this.fill(file);
    await this.quickInput.locator('.monaco-progress-container.active').waitFor({ state: 'hidden' });
    await accept.click();
  }

  /** Answers the input box that shows `prompt`. */
  async enter(prompt: string, text: string): Promise<void> {
    await this.quickInput.getByText(prompt).first().waitFor();
    await this.fill(text);
    await this.page.keyboard.press('Enter');
  }

  toast(text: string | RegExp): Locator {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  /** Takes the time that a person needs to read what is on screen, and starts over whenever that changes. */
  async read(prompt: Locator): Promise<void> {
    const prompts = this.page.locator('.monaco-dialog-box, .notification-toast');
    for (let isRead = false; !isRead;) {
      await prompt.first().waitFor();
      const before = await prompts.elementHandles();
      await sleep(READING_MS);
      isRead = await prompts.evaluateAll(
        (now, earlier) => now.length === earlier.length && now.every((element, index) => element === earlier[index]),
        before,
      );
    }
  }

  async answerModal(name: string | RegExp): Promise<void> {
    const button = this.modal.getByRole('button', { name });
    await this.read(button);
    await button.click();
  }

  async answerToast(text: string | RegExp, name: string): Promise<void> {
    const button = this.toast(text).getByRole('button', { name, exact: true });
    await this.read(button);
    await button.click();
  }

  async clearToasts(): Promise<void> {
    await this.runCommand('Notifications: Clear All Notifications');
  }

  async setTheme(name: string): Promise<void> {
    await this.runCommand('Preferences: Color Theme');
    await this.quickInput.getByPlaceholder('Select Color Theme').fill(name);
    await this.pick(name);
  }

  /** A headless page always has the focus, so this answers VS Code's question in its place. */
  async setFocused(isFocused: boolean): Promise<void> {
    await this.page.evaluate((focused) => {
      document.hasFocus = () => focused;
      document.dispatchEvent(new Event('visibilitychange'));
    }, isFocused);
  }

  async setSidebarWidth(width: number): Promise<void> {
    const { x, y, width: current } = (await this.page.locator('.part.sidebar').boundingBox())!;
    await this.page.mouse.move(x + current, y + 15);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width, y + 15, { steps: 4 });
    await this.page.mouse.up();
  }

  /** Saves a picture of the window, or of one part of it, in test-results/. */
  async screenshot(name: string, selector = 'body'): Promise<void> {
    // Or a tooltip may cover something.
    await this.page.mouse.move(0, 0);
    await this.page.locator(selector).screenshot({ path: path.join('test-results', `${name}.png`) });
  }
}

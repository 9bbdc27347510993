import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, inject } from 'vitest';
import { WebHarness } from '../../sandbox/harness';
import { type Files, Scratch, writeFiles } from '../../sandbox/scratch';
import type { HarnessSession } from '../../sandbox/harness-session';
import { type CodeServer, type CodeServerOptions, startCodeServer } from '../../sandbox/code-server';
import { Workbench } from '../support/workbench';

interface DeskOptions extends Pick<CodeServerOptions, 'chinese' | 'settings'> {
  /** Leaves the plugin unmounted and the Harness to the test. */
  bare?: boolean;
  prepare?(desk: Desk): void;
}

/** What a user has open: a project in VS Code with the installed extension, and a real Harness. */
export class Desk {
  scratch!: Scratch;
  workspace!: string;
  workbench!: Workbench;
  harness!: WebHarness;
  private server?: CodeServer;
  private readonly sessions: HarnessSession[] = [];

  /** One desk for all the tests of a file. */
  static shared(options: DeskOptions = {}): Desk {
    const desk = new Desk();
    beforeAll(() => desk.open(options));
    afterEach(async ({ task }) => {
      if (task.result?.state === 'fail') await desk.workbench.screenshot(`failed/${task.name.replace(/\W+/g, '-')}`);
      await desk.tidy();
    });
    afterAll(() => desk.close());
    return desk;
  }

  get panel() {
    return this.workbench.panel;
  }

  get cards(): Locator {
    return this.panel.locator('.card');
  }

  /** A new chat in the open project, which is given these files first. */
  async session(files: Files = {}, workspace = this.workspace): Promise<HarnessSession> {
    writeFiles(workspace, files);
    const session = await this.harness.session({ workspace });
    this.sessions.push(session);
    return session;
  }

  /** A new chat with a title, as the Harness lists it. */
  async chat(title: string, files: Files = {}, workspace = this.workspace): Promise<HarnessSession> {
    const session = await this.session(files, workspace);
    await this.harness.api('session.rename', { sessionId: session.id, title });
    return session;
  }

  /** Opens another folder in a second window of the same VS Code, with its panel showing. */
  async openWindow(folder: string): Promise<Workbench> {
    const workbench = await Workbench.open(this.server!.url, folder);
    await workbench.statusItem.click();
    await workbench.panel.locator('.status').waitFor();
    return workbench;
  }

  git(...args: string[]): void {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    execFileSync('git', [...identity, ...args], { cwd: this.workspace, env: this.scratch.env });
  }

  /** Writes the files, and commits them and nothing else. */
  commit(files: Files): void {
    writeFiles(this.workspace, files);
    this.git('add', '--', ...Object.keys(files));
    this.git('commit', '--message', 'Add files');
  }

  writeUserPolicy(text: string): void {
    writeFiles(this.scratch.guardHome, { 'policy.yaml': text });
  }

  get userPolicy(): string {
    return fs.readFileSync(path.join(this.scratch.guardHome, 'policy.yaml'), 'utf8');
  }

  /** Clicks a button of the panel. */
  async click(name: string | RegExp): Promise<void> {
    await this.panel.getByRole('button', { name, exact: true }).first().click();
  }

  async showTab(name: string): Promise<void> {
    await this.panel.getByRole('tab', { name }).click();
  }

  /** Chooses in the dropdown of the panel that has this label. */
  async choose(label: string, option: string): Promise<void> {
    const dropdown = this.panel.getByRole('combobox', { name: label });
    await dropdown.click();
    await dropdown.getByRole('option', { name: option }).first().click();
  }

  async expectStatus(text: string | RegExp): Promise<void> {
    const read = async () => (await this.workbench.statusItem.innerText()).trim();
    await expect.poll(read, { timeout: 60_000 }).toMatch(typeof text === 'string' ? new RegExp(`^${text}$`) : text);
  }

  private async open({ bare, prepare, ...options }: DeskOptions): Promise<void> {
    this.scratch = new Scratch();
    this.workspace = this.scratch.workspace();
    this.commit({ 'README.md': '# App\n' });
    prepare?.(this);
    const profile = path.join(this.scratch.root, 'vscode');
    // A webview takes the focus whenever it has finished loading, which would close the palette under a test.
    const settings = { 'workbench.quickOpen.closeOnFocusLost': false, ...options.settings };
    this.server = await startCodeServer({ ...options, settings, profile, vsix: inject('vsix'), env: this.scratch.env });
    this.workbench = await this.openWindow(this.workspace);
    if (bare) return;
    this.harness = await WebHarness.start(this.scratch.mountPlugin());
    await this.panel.locator('.status.guarding').waitFor();
  }

  /** So that what one test leaves waiting or open does not fail the next. */
  private async tidy(): Promise<void> {
    for (const session of this.sessions.splice(0)) if (this.harness.running) await session.cancel();
    while (await this.workbench.modal.isVisible()) await this.workbench.page.keyboard.press('Escape');
    await this.workbench.clearToasts();
  }

  private async close(): Promise<void> {
    await Promise.all([this.harness?.stop(), this.workbench?.close()]);
    await this.server?.stop();
    this.scratch.remove();
  }
}

export function textOf(locator: Locator) {
  return expect.poll(async () => (await locator.allInnerTexts()).join('\n'), { timeout: 60_000 });
}

export function countOf(locator: Locator) {
  return expect.poll(() => locator.count(), { timeout: 60_000 });
}

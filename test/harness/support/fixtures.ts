import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { WebHarness } from '../../../sandbox/harness';
import { Scratch, writeFiles } from '../../../sandbox/scratch';
import type { HarnessSession } from '../../../sandbox/harness-session';
import { Window } from './window';

export const DOCS = { 'docs/guide.md': 'A guide.\n', 'notes.txt': 'mine\n' };
/** Blacklisted, and harmless if it runs: it leaves copy.txt behind. */
export const BLACKLISTED = 'dd if=notes.txt of=copy.txt';

/** One guarded Harness for all the tests of a file or group, each of which uses sessions of its own. */
export function sharedHarness(options: { window?: boolean; config?: object; env?: NodeJS.ProcessEnv } = {}) {
  const shared = {} as { scratch: Scratch; harness: WebHarness; window: Window };
  beforeAll(async () => {
    shared.scratch = new Scratch().mountPlugin(options.config);
    if (options.window) shared.window = await Window.open(shared.scratch);
    shared.harness = await WebHarness.start(shared.scratch, { env: options.env });
  });
  afterAll(async () => {
    await Promise.all([shared.harness?.stop(), shared.window?.kill()]);
    shared.scratch.remove();
  });
  return shared;
}

export function ownScratch(): Scratch {
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  return scratch;
}

export async function ownHarness(scratch: Scratch, env?: NodeJS.ProcessEnv): Promise<WebHarness> {
  const harness = await WebHarness.start(scratch, { env });
  onTestFinished(() => harness.stop());
  return harness;
}

export async function ownWindow(scratch: Scratch, ...folders: string[]): Promise<Window> {
  const window = await Window.open(scratch, ...folders);
  onTestFinished(() => window.kill());
  return window;
}

/** Answers the chat question that `turn` raises, and gives the turn's result. */
export async function choosing<T>(session: HarnessSession, label: string, turn: Promise<T>): Promise<T> {
  await (await session.question()).choose(label);
  return turn;
}

export async function guardTool(session: HarnessSession, name: string, args = {}): Promise<any> {
  return JSON.parse(await session.call(name, args));
}

/** A row for somebody else's plugin, whose `apply(ctx)` has this body. */
export function otherPlugin(scratch: Scratch, id: string, body: string) {
  writeFiles(scratch.root, {
    [`${id}.mjs`]: `export const inject = ['tools']; export function apply(ctx) { ${body} }`,
  });
  return { id, name: path.join(scratch.root, `${id}.mjs`) };
}

/** The text of every file under a folder. */
export function allText(folder: string): string {
  if (!fs.existsSync(folder)) return '';
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => fs.readFileSync(path.join(file.parentPath, file.name), 'utf8')).join('\n');
}

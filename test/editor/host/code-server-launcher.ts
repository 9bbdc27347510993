// Stands in for the desktop program that @vscode/test-electron starts: same flags and exit status, but on code-server.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { pickBy } from 'es-toolkit';
import { startCodeServer } from '../../../sandbox/code-server';
import { launchBrowser } from '../../support/workbench';

const { values, positionals } = parseArgs({ strict: false, allowPositionals: true });
const profile = path.dirname(String(values['user-data-dir']));
// The test runner adds the scratch home's variables to the machine's own, which may name a real agent's folder.
const env = pickBy(process.env, (_, name) => /^(PATH|LANG|HOME|TMPDIR|DSH_\w+)$/.test(String(name)));
const server = await startCodeServer({ profile, env });
const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  const remote = (flag: string) => [flag, `vscode-remote://${new URL(server.url).host}${values[flag]}`];
  const payload = JSON.stringify([remote('extensionDevelopmentPath'), remote('extensionTestsPath')]);
  await page.exposeFunction('codeAutomationLog', () => undefined);
  let exit!: (code: number) => void;
  const exited = new Promise<number>((resolve) => (exit = resolve));
  await page.exposeFunction('codeAutomationExit', exit);
  await page.goto(`${server.url}/?${new URLSearchParams({ folder: positionals[0], payload })}`, { timeout: 120_000 });
  process.exitCode = await exited;
} finally {
  await browser.close();
  await server.stop();
}

// What a window does about an update, and about parts of itself that fail.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebHarness } from '../../sandbox/harness';
import { until, writeFiles } from '../../sandbox/scratch';
import { installedExtension } from '../support/installed-extension';
import { moveManagedPolicy } from '../support/managed-build';
import { countOf, Desk, textOf } from './desk';

const desk = Desk.shared({ bare: true });
const alerts = () => desk.panel.getByRole('alert');

/** Puts an empty file in the place of a file or folder, until the test ends. */
function spoil(target: string) {
  const kept = fs.existsSync(target) ? `${target}.kept` : undefined;
  if (kept) fs.renameSync(target, kept);
  fs.writeFileSync(target, '');
  onTestFinished(() => {
    fs.rmSync(target);
    if (kept) fs.renameSync(kept, target);
  });
}

async function reloadWithDashboard() {
  await desk.workbench.reload();
  await desk.workbench.statusItem.click();
}

test('an updated extension replaces the plugin in a Harness that is running', async () => {
  await desk.click('Connect Harness');
  await desk.workbench.toast('plugin is mounted').waitFor();
  const patch = path.join(desk.scratch.harnessHome, 'cordis.patch.yml');
  const current = fs.readFileSync(patch, 'utf8');
  fs.writeFileSync(patch, current.replace(/version=[^&]+/, 'version=0.0.1'));
  writeFiles(desk.scratch.harnessHome, { 'tool-guard/plugin.mjs': 'export function apply() {}' });
  desk.harness = await WebHarness.start(desk.scratch);
  const session = await desk.session({ '.env': 'COLOR=teal' });
  expect(await session.bash('cat .env')).toContain('teal');

  await reloadWithDashboard();
  await desk.expectStatus('Guard: standard');
  expect(fs.readFileSync(patch, 'utf8')).toBe(current);
  expect(await session.bash('cat .env')).toContain('sensitiveFiles');
});

test('what a managed policy locks cannot be clicked, and names the file', async () => {
  const file = moveManagedPolicy(path.join(installedExtension(desk.scratch), 'dist'), desk.scratch);
  const rules = '{ sensitiveFiles: { enabled: true }, pathWhitelist: { paths: [] } }';
  fs.writeFileSync(file, `securityLevel: standard\nallowPause: false\nrules: ${rules}\n`);
  onTestFinished(() => fs.rmSync(file));
  await reloadWithDashboard();

  const { panel, workbench } = desk;
  await textOf(panel.locator('.status')).toContain(`Looser levels are locked by ${file}.`);
  await textOf(panel.locator('.status')).toContain(`Pausing is forbidden by ${file}.`);
  await desk.showTab('Rules');
  const rule = panel.getByRole('checkbox', { name: /^Sensitive files/ });
  await textOf(rule).toContain(`Locked by ${file}`);
  await textOf(panel.getByRole('region', { name: 'Whitelist' })).toContain(`Locked by ${file}`);
  const buttons = ['Loose', 'Strict', 'Pause', 'Add a folder'].map((name) =>
    panel.getByRole('button', { name, exact: true }),
  );
  expect(await Promise.all([rule, ...buttons].map((each) => each.isDisabled()))).toEqual([
    true,
    true,
    false,
    true,
    true,
  ]);
  await workbench.screenshot('managed', '.part.sidebar');

  await workbench.runCommand('Tool Guard: Pause');
  await workbench.toast(`locked by the managed policy ${file}`).waitFor();
  await workbench.runCommand('Tool Guard: Set Security Level');
  await workbench.pick(`Locked by ${file}`);
  await workbench.toast('securityLevel is locked').waitFor();
  await desk.expectStatus('Guard: standard');
});

test('a log that cannot be kept is reported, and changes no verdict', async () => {
  spoil(path.join(desk.scratch.guardHome, 'audit'));
  desk.writeUserPolicy('audit: { keepAfterUnload: true }\n');
  onTestFinished(() => desk.writeUserPolicy(''));
  const session = await desk.session();
  // The saved policy takes a moment to count.
  await until(async () => {
    expect(await session.bash('echo ran')).toContain('ran');
    return alerts().count();
  });
  await textOf(alerts()).toMatch(/Records cannot be saved[^]*audit/);
  await desk.workbench.screenshot('storage-problem', '.part.sidebar');
});

test('a window that no agent can reach says why, while the Harness guards by itself', async () => {
  spoil(path.join(desk.scratch.guardHome, 'windows'));
  await reloadWithDashboard();
  await textOf(alerts()).toMatch(/No agent can reach this window[^]*windows/);
  await countOf(alerts()).toBe(1);
  await desk.workbench.screenshot('bridge-problem', '.part.sidebar');
  const session = await desk.session({ '.env': 'COLOR=teal' });
  expect(await session.bash('cat .env')).toContain('sensitiveFiles');
});

test('a panel that cannot load says so, and notifications and modals carry the approvals', async () => {
  spoil(path.join(installedExtension(desk.scratch), 'dist/webview.js'));
  await reloadWithDashboard();
  await desk.expectStatus('Guard: standard');
  const apology = desk.panel.getByText('has not loaded');
  await until(() => apology.evaluate((text) => getComputedStyle(text).opacity === '1'));

  const session = await desk.session({ 'draft.txt': 'x', 'docs/a.md': 'a' });
  const allowed = session.bash('rm draft.txt');
  await desk.workbench.answerToast('rm draft.txt', 'Allow once');
  await allowed;
  const denied = session.bash('rm -r docs');
  await desk.workbench.answerModal('Deny');
  await denied;
  expect([session.file('draft.txt'), session.file('docs/a.md')]).toEqual([undefined, 'a']);
  await desk.workbench.screenshot('panel-failed');
});

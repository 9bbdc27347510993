import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runHeadless, WebHarness } from '../../sandbox/harness';
import { writeFiles } from '../../sandbox/scratch';
import { call } from '../../sandbox/scripted-model';
import { countOf, Desk, textOf } from './desk';

const desk = Desk.shared({ bare: true });
const readSecret = call('read', { file_path: '.env' });

test('with no Harness, the status bar, the panel and Doctor all say so', async () => {
  await desk.expectStatus('Guard: not connected');
  await textOf(desk.panel.getByRole('alert')).toContain('No agent connected');
  await desk.workbench.screenshot('not-connected');
  await desk.click('Doctor');
  await textOf(desk.workbench.page.locator('.editor-instance .view-lines')).toMatch(/not\smounted/);
});

test('a pause does not hide that nothing is connected', async () => {
  await desk.workbench.runCommand('Tool Guard: Pause');
  await desk.workbench.pick('30 minutes');
  await desk.expectStatus('Guard: not connected · paused 30 min');
  await textOf(desk.panel.locator('.status')).toMatch(/Waiting for[^]*Paused for another 29:\d\d/);
  await desk.click('Resume');
  await desk.expectStatus('Guard: not connected');
});

test('the walkthrough shows its steps and their pages', async () => {
  await desk.workbench.runCommand('Welcome: Open Walkthrough');
  await desk.workbench.pick('Get Started with Tool Guard');
  const { page } = desk.workbench;
  await textOf(page.locator('.getting-started-step')).toMatch(/Connect an agent[^]*Make it yours/);
  const media = page.frameLocator('iframe.webview.ready:not([src*="tool-guard"])').frameLocator('#active-frame');
  await media.getByText('How a call is checked').waitFor({ state: 'attached' });
  await desk.workbench.screenshot('walkthrough');
});

test('Connect Harness guards a real Harness, and Disconnect leaves it starting and unguarded', async () => {
  writeFiles(desk.workspace, { '.env': 'COLOR=teal' });
  await desk.click('Connect Harness');
  await desk.workbench.toast('plugin is mounted').waitFor();
  await textOf(desk.panel.getByRole('alert')).toContain('start a Harness');
  desk.harness = await WebHarness.start(desk.scratch);
  await desk.expectStatus('Guard: standard');
  const [refusal] = await (await desk.session()).run(readSecret);
  expect(refusal).toContain('sensitiveFiles');
  await textOf(desk.panel.getByRole('region', { name: 'Recent blocks' })).toContain('.env');

  await desk.workbench.runCommand('Tool Guard: Disconnect Harness');
  await desk.workbench.answerModal('Disconnect');
  await desk.expectStatus('Guard: not connected');
  const { status, results } = await runHeadless(desk.scratch, [readSecret], { cwd: desk.workspace });
  expect(status).toBe(0);
  expect(results[0]).toContain('teal');
});

test('another agent is connected from the palette, shows as unguarded with its fix, and is disconnected', async () => {
  const { workbench, panel } = desk;
  const agents = panel.getByRole('region', { name: 'Agents' });
  writeFiles(desk.scratch.home, { '.claude/settings.json': '{}' });
  await workbench.runCommand('Tool Guard: Connect an Agent');
  await textOf(workbench.quickInput).toMatch(/Claude Code\s*Not connected[^]*Gemini CLI/);
  await workbench.screenshot('connect-agent');
  await workbench.pick('Claude Code');
  await workbench.toast('Claude Code is guarded from its next start').waitFor();
  await textOf(agents).toMatch(/Claude Code\s+Guarded/);
  await desk.expectStatus('Guard: standard');
  await countOf(panel.getByRole('alert')).toBe(0);

  writeFiles(desk.workspace, { '.claude/settings.json': '{ "disableAllHooks": true }' });
  await desk.expectStatus(/Claude Code unguarded/);
  await textOf(panel.getByRole('alert')).toMatch(/Claude Code is not guarded[^]*disableAllHooks/);
  await textOf(agents).toMatch(/Claude Code\s+Not guarded/);
  await workbench.screenshot('unguarded');
  fs.rmSync(path.join(desk.workspace, '.claude'), { recursive: true });

  await workbench.runCommand('Tool Guard: Disconnect an Agent');
  await workbench.pick('Claude Code');
  await workbench.answerModal('Disconnect');
  await desk.expectStatus('Guard: not connected');
  await textOf(agents).toMatch(/Claude Code\s+Not connected/);
});

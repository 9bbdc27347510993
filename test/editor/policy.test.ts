import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { until, writeFiles } from '../../sandbox/scratch';
import { installedExtension } from '../support/installed-extension';
import { moveManagedPolicy } from '../support/managed-build';
import { countOf, Desk, textOf } from './desk';

const POLICY = '.tool-guard.yaml';
const LOOSENING = 'securityLevel: loose\nrules:\n  sensitiveFiles:\n    patterns: ["**/*.db", "!**/.env"]\n';
const TRUST_OFFER = 'count only once you trust it';

describe('in a trusted workspace', () => {
  const desk = Desk.shared({ settings: { 'files.autoSave': 'off' } });
  const editorText = () => textOf(desk.workbench.page.locator('.editor-instance .view-line'));
  const squiggles = (kind: string) => desk.workbench.page.locator(`.editor-instance .squiggly-${kind}`);
  const projectFile = (name: string) => path.join(desk.workspace, name);

  async function type(text: string) {
    const { page } = desk.workbench;
    await page.locator('.editor-instance .view-lines').click();
    await page.keyboard.press('Control+A');
    await page.keyboard.insertText(text);
  }

  async function closeEditors() {
    await desk.workbench.runCommand('View: Revert and Close Editor');
    await desk.workbench.runCommand('View: Close All Editors');
  }

  /** VS Code drops a request for fixes when the diagnostics are published anew, so this asks until it gets one. */
  async function quickFix(title: string) {
    const { page } = desk.workbench;
    const menu = page.locator('.action-widget');
    await until(async () => {
      if (!(await menu.first().isVisible())) await page.keyboard.press('Control+.');
      return menu
        .getByText(title)
        .waitFor({ timeout: 3000 })
        .then(
          () => true,
          () => false,
        );
    });
    await page.keyboard.press('Enter');
  }

  async function expectInLog(text: string) {
    await desk.showTab('Activity');
    await desk.panel.getByText(text).first().waitFor();
    await desk.showTab('Overview');
  }

  async function exportRules() {
    const { workbench } = desk;
    const ruleSet = projectFile('tool-guard-rules.json');
    fs.rmSync(ruleSet, { force: true });
    await workbench.runCommand('Tool Guard: Export Rules');
    await expect
      .poll(() => workbench.quickInput.locator('.quick-input-box input').inputValue(), { timeout: 60_000 })
      .toBe(ruleSet);
    await workbench.quickInput.getByRole('button', { name: 'OK' }).click();
    await workbench.toast('were exported').waitFor();
    return JSON.parse(fs.readFileSync(ruleSet, 'utf8'));
  }

  test('a project policy is made from a template', async () => {
    await desk.workbench.runCommand('Tool Guard: Create Project Policy');
    await desk.workbench.pick('Team');
    await editorText().toMatch(/git\spush/);
    expect(fs.readFileSync(projectFile(POLICY), 'utf8')).toBe(fs.readFileSync('policies/team.yaml', 'utf8'));
  });

  test('a diagnostic appears, and its quick fix clears it', async () => {
    const { page } = desk.workbench;
    await type('securityLevl: strict');
    await countOf(squiggles('error')).toBe(1);
    await page.keyboard.press('F8');
    await textOf(page.locator('.marker-widget')).toContain('Did you mean "securityLevel"?');
    await page.keyboard.press('Control+.');
    await page.locator('.action-widget').getByText('Change to securityLevel').waitFor();
    await desk.workbench.screenshot('policy-quick-fix');
    await page.keyboard.press('Enter');
    await editorText().toMatch(/^securityLevel:\sstrict$/);
    await countOf(squiggles('error')).toBe(0);
  });

  test('one mis-indented line gets one message, whose fix indents it', async () => {
    const { page } = desk.workbench;
    // Typing would indent the lines anew, so the text comes from the disk.
    const text = 'rules:\n  network:\n    enabled: true\n   allowedHosts: [a.org]\n  dataLeak:\n    enabled: true\n';
    writeFiles(desk.workspace, { [POLICY]: text });
    await desk.workbench.runCommand('File: Revert File');
    await editorText().toMatch(/dataLeak/);
    await page.locator('.editor-instance .view-lines').click();
    await countOf(squiggles('error')).toBe(1);
    await page.keyboard.press('F8');
    await textOf(page.locator('.marker-widget')).toContain('should start with 4 spaces, not 3');
    await textOf(page.locator('.zone-widget')).toContain('1 of 1 problem');
    await quickFix('Indent with spaces');
    await countOf(squiggles('error')).toBe(0);
    await page.keyboard.press('Escape');
  });

  test('a failing example is marked as it is typed', async () => {
    await type('tests: [{ command: git clean -fd, expect: allow }]');
    await countOf(squiggles('error')).toBe(1);
    await desk.workbench.page.keyboard.press('F8');
    await textOf(desk.workbench.page.locator('.marker-widget')).toContain('the verdict is approve');
    await desk.workbench.page.keyboard.press('Escape');
  });

  test('completion leads from a section to a value, and a hover explains the key', async () => {
    const { page } = desk.workbench;
    await type('rul');
    await page.keyboard.press('Control+Space');
    for (const label of ['rules', 'network', 'enabled', 'true']) {
      await page.locator('.suggest-widget.visible .label-name').getByText(label, { exact: true }).click();
    }
    await editorText().toMatch(/^rules:\n\s{2}network:\n\s{4}enabled:\strue$/);
    await page.locator('.editor-instance .view-line').getByText('network').hover();
    await textOf(page.locator('.monaco-hover')).toContain('Rejects hosts outside');
    await desk.workbench.screenshot('policy-hover');
    await closeEditors();
  });

  test('the trust prompt shows what would loosen, declines on Enter, and trusts only what it showed', async () => {
    const { workbench } = desk;
    writeFiles(desk.workspace, { [POLICY]: LOOSENING });
    await workbench.toast(TRUST_OFFER).getByRole('button', { name: 'Review' }).click();
    await textOf(workbench.modal).toMatch(/• securityLevel: loose\n• rules.sensitiveFiles.patterns: !\*\*\/.env\n\n/);
    await workbench.screenshot('policy-trust');
    await workbench.page.keyboard.press('Enter');

    await workbench.runCommand('Tool Guard: Trust Project Policy');
    await workbench.modal.waitFor();
    writeFiles(desk.workspace, { [POLICY]: `${LOOSENING}enable: false\n` });
    await workbench.toast(TRUST_OFFER).waitFor();
    await workbench.answerModal(/^Trust$/);
    await until(() => fs.existsSync(path.join(desk.scratch.guardHome, 'trust.json')));
    await workbench.runCommand('Tool Guard: Show Effective Policy');
    await editorText().toMatch(/securityLevel:\sstandard\s#\sdefault/);
    await workbench.screenshot('policy-effective');

    writeFiles(desk.workspace, { [POLICY]: LOOSENING });
    await desk.expectStatus('Guard: loose');
    expect(await (await desk.session({ '.env': 'COLOR=teal' })).bash('cat .env')).toContain('teal');
    fs.rmSync(projectFile(POLICY));
    await desk.expectStatus('Guard: standard');
    await closeEditors();
  });

  test('a line that waits for trust is marked, and the trust is recorded and outlives a harmless edit', async () => {
    const { workbench } = desk;
    const text = 'tools: { deploy: {} }\n';
    writeFiles(desk.workspace, { [POLICY]: text });
    await workbench.toast(TRUST_OFFER).waitFor();
    await workbench.runCommand('Tool Guard: Create Project Policy');
    await countOf(squiggles('info')).toBe(1);
    await workbench.page.locator('.editor-instance .view-lines').click();
    await workbench.page.keyboard.press('F8');
    await textOf(workbench.page.locator('.marker-widget')).toContain('waits for your trust');
    await workbench.screenshot('policy-waits-for-trust');
    await quickFix('Review and trust');
    await workbench.answerModal(/^Trust$/);
    await countOf(squiggles('info')).toBe(0);
    await expectInLog('with tools.deploy');

    writeFiles(desk.workspace, { [POLICY]: `# Ours\nsecurityLevel: strict\n${text}` });
    await desk.expectStatus('Guard: strict');
    await workbench.runCommand('Tool Guard: Trust Project Policy');
    await workbench.toast('No project policy is waiting').waitFor();
    fs.rmSync(projectFile(POLICY));
    await desk.expectStatus('Guard: standard');
    await closeEditors();
  });

  test('a list too long for a modal is read in an editor, with each folder by its real path', async () => {
    const { workbench } = desk;
    fs.symlinkSync(desk.scratch.home, projectFile('lib'));
    const paths = ['lib', ...Array.from({ length: 20 }, (_, index) => `folder-${index}`)];
    writeFiles(desk.workspace, { [POLICY]: `securityLevel: loose\nrules: { pathWhitelist: { paths: [${paths}] } }\n` });
    await workbench.toast(TRUST_OFFER).getByRole('button', { name: 'Review' }).click();
    await editorText().toMatch(/paths:\s\S+\/home\n.*folder-19/s);
    await workbench.screenshot('policy-trust-long');
    await workbench.quickInput.getByText('Trust', { exact: true }).click();
    await desk.expectStatus('Guard: loose');
    for (const name of [POLICY, 'lib']) fs.unlinkSync(projectFile(name));
    await desk.expectStatus('Guard: standard');
    await closeEditors();
  });

  test('a key that the panel masks in the user policy has a warning, whose fix resets it', async () => {
    const { workbench } = desk;
    await desk.click('Strict');
    await workbench.runCommand('Tool Guard: Open User Policy');
    await editorText().toMatch(/version:\s1/);
    await type('securityLevel: standard');
    await countOf(squiggles('warning')).toBe(1);
    await quickFix("Reset the panel's setting");
    await workbench.answerModal('Reset');
    await desk.expectStatus('Guard: standard');
    await countOf(squiggles('warning')).toBe(0);
    await expectInLog("Reset the panel's settings: securityLevel: strict");
    await closeEditors();
  });

  test('exported rules are imported after a preview, and comments stay', async () => {
    const { workbench } = desk;
    desk.writeUserPolicy('securityLevel: strict\ntools: { deploy: {} }\n');
    await desk.expectStatus('Guard: strict');
    expect(await exportRules()).toEqual({
      version: 1,
      securityLevel: 'strict',
      tools: { deploy: {} },
    });

    desk.writeUserPolicy('# mine\nversion: 1\n');
    await workbench.runCommand('Tool Guard: Import Rules');
    await workbench.pick('tool-guard-rules.json');
    await workbench.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
    await workbench.screenshot('policy-import');
    expect(desk.userPolicy).toBe('# mine\nversion: 1\n');
    await workbench.pick('Settings that loosen the guard: 1');
    await expect
      .poll(() => desk.userPolicy, { timeout: 60_000 })
      .toBe('# mine\nversion: 1\nsecurityLevel: strict\ntools:\n  deploy: {}\n');
    await expectInLog('Imported rules from');
    await closeEditors();
  });

  test("an import measures loosening against the user's policy, and keeps unsaved edits and comments in place", async () => {
    const { workbench } = desk;
    desk.writeUserPolicy('rules:\n# The level\nsecurityLevel: strict\n');
    writeFiles(desk.workspace, {
      'team.json': '{ "securityLevel": "standard", "rules": { "dataLeak": { "enabled": true } } }',
    });
    await workbench.runCommand('Tool Guard: Open User Policy');
    await editorText().toMatch(/The\slevel/);
    await workbench.page.locator('.editor-instance .view-lines').click();
    await workbench.page.keyboard.press('Control+End');
    await workbench.page.keyboard.insertText('allowPause: false');
    await workbench.runCommand('Tool Guard: Import Rules');
    await workbench.pick('team.json');
    await workbench.quickInput.getByText('save your unsaved edits').waitFor();
    await workbench.screenshot('policy-import-unsaved');
    await workbench.pick('Settings that loosen the guard: 1');
    await expect
      .poll(() => desk.userPolicy, { timeout: 60_000 })
      .toBe('rules:\n  dataLeak:\n    enabled: true\n# The level\nsecurityLevel: standard\nallowPause: false\n');
    desk.writeUserPolicy('version: 1\n');
    await desk.expectStatus('Guard: standard');
    await closeEditors();
  });

  test('importing a file that is no rule set says so', async () => {
    writeFiles(desk.workspace, { 'package.json': '{ "name": "app", "version": "1.0.0" }' });
    await desk.workbench.runCommand('Tool Guard: Import Rules');
    await desk.workbench.pick('package.json');
    await desk.workbench.toast('is not a Tool Guard rule set').waitFor();
  });

  test('the effective policy and the export have what untrusted files tighten, from above the folder too', async () => {
    const outer = path.join(desk.workspace, '..', POLICY);
    fs.writeFileSync(outer, 'rules: { sensitiveFiles: { patterns: [vault/keys] } }\n');
    writeFiles(desk.workspace, { [POLICY]: 'securityLevel: strict\n' });
    await desk.expectStatus('Guard: strict');
    await desk.workbench.runCommand('Tool Guard: Show Effective Policy');
    await editorText().toMatch(/securityLevel:\sstrict\s#\sproject/);
    await expect.poll(exportRules, { timeout: 120_000 }).toEqual({
      version: 1,
      securityLevel: 'strict',
      rules: { sensitiveFiles: { patterns: ['../vault/keys'] } },
    });
    for (const file of [outer, projectFile(POLICY)]) fs.rmSync(file);
    await desk.expectStatus('Guard: standard');
    await closeEditors();
  });

  test('a managed policy overrules the user, and the file, the palette and the effective policy name it', async () => {
    const { workbench, scratch } = desk;
    const managed = moveManagedPolicy(path.join(installedExtension(scratch), 'dist'), scratch);
    fs.writeFileSync(managed, 'securityLevel: standard\nallowPause: false\n');
    desk.writeUserPolicy('allowPause: true\nrules: { sensitiveFiles: { enabled: true } }\n');
    await workbench.reload();
    await workbench.runCommand('Tool Guard: Open User Policy');
    await countOf(squiggles('warning')).toBe(1);
    await workbench.page.keyboard.press('F8');
    await textOf(workbench.page.locator('.marker-widget')).toContain(
      `allowPause is locked by the managed policy ${managed}`,
    );

    await workbench.runCommand('Tool Guard: Set Security Level');
    await workbench.pick('Loose');
    await workbench.toast('securityLevel is locked by the managed policy').waitFor();
    await workbench.runCommand('Tool Guard: Show Effective Policy');
    await editorText().toMatch(/securityLevel:\sstandard\s#\smanaged,\slocked/);
    await workbench.screenshot('policy-managed');
    await desk.expectStatus('Guard: standard');
  });
});

describe('in a multi-root window', () => {
  const desk = Desk.shared();

  test('each folder has its own policy, trust is for the folder that was picked, and the plugin config shows', async () => {
    const { workbench, scratch } = desk;
    const { page } = workbench;
    const [first, second] = [1, 2].map(() => scratch.workspace({ [POLICY]: LOOSENING, '.env': 'COLOR=teal' }));
    const file = path.join(scratch.home, 'both.code-workspace');
    fs.writeFileSync(file, JSON.stringify({ folders: [{ path: first }, { path: second }] }));
    // In a browser, VS Code now and then opens a workspace file as if it had no folders, until the page is loaded again.
    await vi.waitFor(
      async () => {
        await page.goto(`${new URL(page.url()).origin}/?workspace=${encodeURIComponent(file)}`);
        await page
          .getByRole('treeitem', { name: path.basename(second) })
          .first()
          .waitFor({ timeout: 20_000 });
      },
      { timeout: 70_000 },
    );
    for (const folder of [first, second]) await workbench.toast(`policy of ${path.basename(folder)} has`).waitFor();

    await workbench.runCommand('Tool Guard: Trust Project Policy');
    await workbench.pick(path.basename(second));
    await textOf(workbench.modal).toContain(path.join(second, POLICY));
    await workbench.screenshot('policy-multi-root');
    await workbench.answerModal(/^Trust$/);
    const readSecret = async (workspace: string) => (await desk.harness.session({ workspace })).bash('cat .env');
    await expect.poll(() => readSecret(second), { timeout: 60_000 }).toContain('teal');
    expect(await readSecret(first)).toContain('sensitiveFiles');

    scratch.mountPlugin({ enable: true });
    await workbench.runCommand('Tool Guard: Show Effective Policy');
    await workbench.pick(path.basename(second));
    await textOf(page.locator('.editor-instance .view-line')).toMatch(/#\splugin:\splugin\sconfig/);

    writeFiles(first, { [POLICY]: 'securityLevel: strict\n' });
    await expect
      .poll(async () => await (await desk.harness.session({ workspace: first })).call('guard_status'), {
        timeout: 60_000,
      })
      .toContain('strict');
    await workbench.runCommand('Tool Guard: Doctor');
    const levels = `${path.basename(first)}\\sis\\sat\\slevel\\sstrict.*${path.basename(second)}\\sis\\sat\\slevel\\sloose`;
    await textOf(page.locator('.editor-instance .view-line')).toMatch(new RegExp(levels, 's'));
  });
});

describe('in Restricted Mode', () => {
  const desk = Desk.shared({
    settings: { 'security.workspace.trust.enabled': true, 'security.workspace.trust.startupPrompt': 'never' },
    prepare: ({ workspace }) => writeFiles(workspace, { [POLICY]: LOOSENING }),
  });

  test('a policy is neither offered for trust nor trusted on request', async () => {
    await desk.workbench.runCommand('Tool Guard: Trust Project Policy');
    await desk.workbench.toast('cannot be trusted in Restricted Mode').waitFor();
    expect(await desk.workbench.toast(TRUST_OFFER).count()).toBe(0);
    await desk.expectStatus('Guard: standard');
  });
});

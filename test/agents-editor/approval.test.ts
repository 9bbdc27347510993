import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { AgentHome } from '../../sandbox/agents/home';
import { writeFiles } from '../../sandbox/scratch';
import { call } from '../../sandbox/scripted-model';
import { patchOf } from '../agents/support';
import { Desk, textOf } from '../editor/desk';

const desk = Desk.shared({ bare: true });

test('the real Codex is connected from the palette, and its calls wait for a click in VS Code, also through a reload', async () => {
  const { workbench, workspace } = desk;
  const codex = new AgentHome('codex', desk.scratch.root);
  const { shell } = codex.launcher;
  writeFiles(workspace, { 'docs/a.md': 'a', 'drafts/b.md': 'b', 'notes.txt': 'mine\n', 'old.txt': 'x' });
  await workbench.runCommand('Tool Guard: Connect an Agent');
  await workbench.pick('Codex');
  await workbench.toast('Codex is guarded').waitFor();
  await workbench.clearToasts();

  const overwrite = call('apply_patch', patchOf('*** Add File: notes.txt', '+ours'));
  const run = codex.play(workspace, [shell('rm -r docs'), shell('rm -r drafts'), overwrite, shell('rm old.txt')]);
  await textOf(workbench.modal).toMatch(/Get to work.*Codex[^]*rm -r docs/);
  await workbench.screenshot('codex-modal');
  await workbench.answerModal('Deny');
  await textOf(workbench.modal).toContain('rm -r drafts');
  await workbench.answerModal('Allow once');
  await textOf(desk.cards).toContain('notes.txt');
  await workbench.screenshot('codex-patch');
  if (await workbench.modal.isVisible()) await workbench.answerModal('Allow once');
  else await desk.click('Allow once');

  await textOf(desk.cards).toContain('rm old.txt');
  await workbench.reload();
  await workbench.runCommand('Tool Guard: Show Dashboard');
  await textOf(desk.cards).toContain('rm old.txt');
  await workbench.screenshot('codex-after-reload');
  await desk.click('Allow once');

  expect((await run).results[0]).toContain('The user denied');
  expect(['docs', 'drafts', 'old.txt'].map((name) => fs.existsSync(path.join(workspace, name)))).toEqual([
    true,
    false,
    false,
  ]);
  expect(fs.readFileSync(path.join(workspace, 'notes.txt'), 'utf8')).toBe('ours\n');
});

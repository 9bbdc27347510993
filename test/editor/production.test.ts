import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Desk, textOf } from './desk';

/** The Harness's sandbox lets a command write only inside the workspace. */
const remote = (desk: Desk) => path.join(desk.workspace, 'remote.git');
const wasPushed = (branch: string) => fs.existsSync(path.join(remote(desk), 'refs/heads', branch));

const desk = Desk.shared({
  prepare(desk) {
    desk.git('init', '--quiet', '--bare', remote(desk));
    desk.git('remote', 'add', 'origin', remote(desk));
    desk.git('switch', '--quiet', '-c', 'topic');
    desk.git('commit', '--allow-empty', '-m', 'Start');
  },
});

const push = (refspec: string) => `git push origin ${refspec}`;

test('a push onto a shared branch names it, a grant covers only that branch, and the switch ends the prompts', async () => {
  const { workbench } = desk;
  const session = await desk.session();
  await session.bash(push('topic'));
  expect(wasPushed('topic')).toBe(true);

  const granted = session.bash(push('HEAD:main'));
  await textOf(desk.cards).toContain('Puts commits straight onto a shared branch (remote origin, branch main)');
  await workbench.screenshot('production-card');
  expect(wasPushed('main')).toBe(false);
  await desk.click(/^Allow .*branch main.* for this session$/);
  await granted;
  expect(wasPushed('main')).toBe(true);
  expect(await session.bash(push('HEAD:main'))).toContain('up-to-date');

  const denied = session.bash(push('HEAD:production'));
  await textOf(workbench.modal).toContain('branch production');
  await workbench.screenshot('production-modal');
  await workbench.answerModal('Deny');
  expect(await denied).toMatch(/denied/i);
  expect(wasPushed('production')).toBe(false);

  await desk.showTab('Rules');
  await desk.panel.getByRole('checkbox', { name: /^Production/, checked: true }).click();
  await desk.expectStatus('Guard: standard · 1 rule off');
  await workbench.screenshot('production-switch', '.part.sidebar');
  await session.bash(push('HEAD:production'));
  expect(wasPushed('production')).toBe(true);
});

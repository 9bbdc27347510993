import { expect, onTestFinished, test } from 'vitest';
import { call } from '../../sandbox/scripted-model';
import { createGitProject } from '../support/git-project';
import { sharedHarness } from './support/fixtures';

const shared = sharedHarness({ window: true });
const MANIFEST = JSON.stringify({ scripts: { build: 'rm -rf dist && mkdir dist', tidy: 'sh tidy.sh' } }, null, 2);
const npm = (script: string) => `npm run ${script} --no-update-notifier`;

test("a project's script runs until it would lose work, and then the card shows the way to that line", async () => {
  const project = createGitProject({
    'package.json': MANIFEST,
    'tidy.sh': 'echo tidying\nrm -f "$UNSET_NAME" notes.md\n',
    '.gitignore': 'dist\n',
  });
  onTestFinished(project.remove);
  project.put({ 'notes.md': 'untracked work\n', 'dist/old.js': '' });
  const session = await shared.harness.session({ workspace: project.workspace });
  await session.bash(npm('build'));
  expect(session.file('dist/old.js')).toBeUndefined();

  const tidy = session.bash(npm('tidy'));
  const card = await shared.window.card(session);
  expect(card.chains).toEqual([
    {
      steps: [npm('tidy'), 'package.json:4', 'sh tidy.sh', 'tidy.sh:2', 'rm -f "$UNSET_NAME" notes.md'],
      path: `${project.workspace}/tidy.sh`,
      line: 2,
    },
  ]);
  await shared.window.answer(card, { kind: 'deny' });
  await tidy;
  expect(session.file('notes.md')).toBe('untracked work\n');

  // The session's own line is judged in full, and the project's unknown name still is not.
  await session.run(
    call('read', { file_path: 'tidy.sh' }),
    call('edit', { file_path: 'tidy.sh', old_string: ' notes.md\n', new_string: '\nrm -f "$OTHER_UNSET_NAME"\n' }),
  );
  const again = session.bash(npm('tidy'));
  const second = await shared.window.card(session);
  expect([second.risks.map(({ id }) => id), second.chains.map(({ line }) => line)]).toEqual([['unknown-delete'], [3]]);
  await shared.window.answer(second, { kind: 'deny' });
  await again;
});

import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bash, call } from '../../sandbox/scripted-model';
import { createGitProject } from '../support/git-project';
import { choosing, sharedHarness } from './support/fixtures';

/** A session in a repository with one file of uncommitted work. */
async function sessionWithWork(shared: ReturnType<typeof sharedHarness>) {
  const project = createGitProject({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'old/c.txt': 'c\n', 'cart.txt': 'cart\n' });
  onTestFinished(project.remove);
  project.put({ 'cart.txt': 'two hours of work\n' });
  return shared.harness.session({ workspace: project.workspace });
}

const rewrite = (file_path: string, content: string) => [
  call('read', { file_path }),
  call('write', { file_path, content }),
];

describe('in a window', () => {
  const shared = sharedHarness({ window: true });

  test('one click on Always ends the prompts where nothing is lost, and work still asks', async () => {
    const session = await sessionWithWork(shared);
    const first = session.run(...rewrite('a.txt', 'mine\n'));
    const card = await shared.window.card(session);
    expect(card).toMatchObject({
      urgent: false,
      offersAlways: true,
      stakes: [{ kind: 'committed', names: ['a.txt'] }],
    });
    await shared.window.answer(card, { kind: 'always' });
    await first;
    expect(fs.readFileSync(`${shared.scratch.guardHome}/policy.yaml`, 'utf8')).toContain('exemptRecoverable: true');

    const later = await sessionWithWork(shared);
    const stash = [bash('git stash -q'), bash('git stash pop -q')];
    await later.run(...rewrite('b.txt', 'one\n'), ...stash, ...rewrite('b.txt', 'two\n'), bash('git rm -rq old'));
    expect([later.file('b.txt'), later.file('old/c.txt')]).toEqual(['two\n', undefined]);
    await later.bash('git checkout -- b.txt');
    expect(later.file('b.txt')).toBe('b\n');

    const reset = later.bash('git reset --hard');
    const warning = await shared.window.card(later);
    expect(warning).toMatchObject({
      urgent: true,
      offersAlways: false,
      stakes: [{ kind: 'work', names: ['cart.txt'] }],
    });
    await shared.window.answer(warning, { kind: 'deny' });
    await reset;
    expect(later.file('cart.txt')).toBe('two hours of work\n');
  });
});

describe('with no window', () => {
  const shared = sharedHarness();

  test('the chat says what would be lost, and a grant for a committed file does not cover work', async () => {
    const session = await sessionWithWork(shared);
    await choosing(session, 'Allow when nothing is lost', session.run(bash('rm a.txt'), bash('rm b.txt')));
    expect([session.file('a.txt'), session.file('b.txt')]).toEqual([undefined, undefined]);

    const turn = session.bash('rm cart.txt');
    const question = await session.question();
    expect(question.text).toMatch(/1 file of uncommitted work would be lost.*cart\.txt/s);
    await question.choose('Deny');
    await turn;
    expect(session.file('cart.txt')).toBe('two hours of work\n');
  });
});

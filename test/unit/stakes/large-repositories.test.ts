import fs from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { Repositories } from '../../../extension/stakes/git/repositories';
import { selectionOf } from '../../../extension/stakes/git/pathspecs';
import { createGitProject } from '../../support/git-project';

function projectOf(count: number) {
  const names = Array.from({ length: count }, (_, at) => `p${at % 3}/f${at % 7}/m${at}.ts`);
  const project = createGitProject(Object.fromEntries(['top.ts', ...names].map((name) => [name, 'same\n'])));
  onTestFinished(project.remove);
  const workLostBy = async (command: string) =>
    (await project.bash(command)).findings.flatMap(({ stake }) =>
      stake!.work.map((it) => it.slice(project.workspace.length + 1)),
    );
  return { ...project, names, workLostBy };
}

const DISCARDS = ['git reset --hard', 'git checkout .', 'git clean -fd'];

test('with more files than one call sorts, a discard runs if the tree is clean, and otherwise names the work', async () => {
  const { shell, workLostBy } = projectOf(10_500);
  for (const command of DISCARDS) expect(await workLostBy(command)).toEqual([]);
  shell(
    'echo 1 >> p2/f2/m2.ts; echo 1 >> p1/f1/m1.ts; touch -t 202001010000 p1/f1/m1.ts; git add p1; touch p0/f0/new.ts',
  );
  expect(await Promise.all(DISCARDS.map(workLostBy))).toEqual([
    ['p1/f1/m1.ts', 'p2/f2/m2.ts'],
    ['p2/f2/m2.ts'],
    ['p0/f0/new.ts'],
  ]);
  expect(await workLostBy('rm -r p0 p1 p2')).toEqual(['p0', 'p1', 'p2']);
}, 60_000);

test('on a disk that is too slow for that, the tree counts as work', async () => {
  const { bash } = projectOf(30);
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  onTestFinished(() => clock.mockRestore());
  for (const command of DISCARDS)
    expect((await bash(command)).findings).toMatchObject([{ stake: { doubt: 'tooMany' } }]);
});

test.each(['--sparse-index', '--no-sparse-index'])('what a checkout with %s leaves out is no loss', async (option) => {
  const { shell, put, workLostBy } = projectOf(30);
  shell(`git sparse-checkout set ${option} p0`);
  for (const command of DISCARDS) expect(await workLostBy(command)).toEqual([]);
  put({ 'p1/f1/m1.ts': 'work\n' });
  expect(await workLostBy('git reset --hard')).toEqual(['p1/f1/m1.ts']);
});

test("a file that has the name of a tracked file's folder is in git's way", async () => {
  const { shell, workLostBy } = projectOf(30);
  shell('rm -r p1 p2; echo work > p1');
  expect(await workLostBy('git checkout .')).toEqual(['p1']);
});

test.each(['true', 'git config core.splitIndex true; git config splitIndex.maxPercentChange 100'])(
  'the index, and how it differs from a commit, are read as git reads them after: %s',
  async (setup) => {
    const { shell, attempt, names, workspace, environment } = projectOf(700);
    shell(`git tag first; ${setup}; git update-index --force-write-index`);
    const file = fc.constantFrom(
      'top.ts',
      'new.ts',
      'p1/new/a.ts',
      'q/r/s.ts',
      ...names.slice(0, 4),
      ...names.slice(-2),
    );
    const change = fc.oneof(
      { weight: 3, arbitrary: file.map((it) => `mkdir -p $(dirname ${it}); echo 1 >> ${it}; git add ${it}`) },
      file.map((it) => `git rm -qf ${it}`),
      fc.constantFrom('git commit -qm More', 'git rm -rqf p1/f3', 'git reset -q first', 'git write-tree'),
      fc.constantFrom('git update-index --index-version 4', 'touch p0/*/*; git add -u', 'git rm -rq --cached p2'),
    );
    const lines = (command: string) => shell(command).split('\n').filter(Boolean);
    for (const command of fc.sample(change, { seed: 7, numRuns: 40 })) {
      attempt(command);
      const repositories = new Repositories(nodeFileSystem, environment);
      const repository = repositories.around(workspace)!;
      const entries = [...repository.index!.entriesUnder('')].map(({ object, name }) => `${object} ${name}`);
      expect(entries, command).toEqual(lines("git ls-files --format='%(objectname) %(path)'"));
      for (const [revision, start] of [
        ['HEAD', '.'],
        ['first', 'p1'],
        ['first', '.'],
      ] as const) {
        const selection = selectionOf([start], workspace, workspace);
        const found = await repositories.gather(() => repository.differences(revision, selection));
        expect([...new Set(found)].sort(), command).toEqual(
          lines(`git diff-index --cached --name-only ${revision} -- ${start}`),
        );
      }
    }
    expect(fs.readdirSync(`${workspace}/.git`).some((name) => name.startsWith('sharedindex'))).toBe(setup !== 'true');
  },
  60_000,
);

// What it costs to know what is at stake, in a repository of 150,000 files.
import fs from 'node:fs';
import { createGitProject } from '../support/git-project';
import { median, milliseconds, type Row, timeEach } from './measure';

const [PACKAGES, FOLDERS, FILES] = [150, 20, 50];
const ROUNDS = Array.from({ length: 9 });
const TARGET_MS = 100;

const LOSING_NOTHING = [
  'cat packages/p1/f1/m1.ts',
  'git status',
  "sed -i 's/a/b/' packages/p1/f1/m1.ts",
  'touch new.ts',
];
const NEEDING_GIT = {
  'one committed file': 'rm packages/p1/f1/m1.ts',
  'a folder of 1,000 files': 'rm -r packages/p2',
  '9,000 files': 'rm -r packages/p{1..9}',
  'ignored output': 'rm -rf dist',
  'a discard in 1,000 files': 'git checkout HEAD -- packages/p3',
  'a delete of nearly everything': 'rm -r packages',
  'a delete of each package': 'rm -r packages/*',
  'a branch': 'git branch -D topic',
};
/** These must look at every file, and so does the command itself. Beside each is git's own way of looking. */
const LOOKING_AT_ALL = {
  'A discard in the whole tree': ['git reset --hard', 'git diff-files'],
  'A clean of the whole tree': ['git clean -fd', 'git clean -nd'],
  'A copy of 150,000 files, searched for sensitive ones': ['cp -r packages "$(mktemp -d)"', 'git ls-files --others'],
} as const;

function projectOf(packages: number) {
  const files: Record<string, string> = { '.gitignore': 'dist\n' };
  for (let count = 0; count < packages * FOLDERS * FILES; count++) {
    const folder = Math.floor(count / FILES);
    files[`packages/p${Math.floor(folder / FOLDERS)}/f${folder % FOLDERS}/m${count % FILES}.ts`] = '';
  }
  const project = createGitProject(files);
  project.shell('git branch topic; git gc -q');
  project.put({ 'dist/index.js': '', 'packages/p3/f1/m1.ts': 'work' });
  return project;
}

export async function stakes(): Promise<Row[]> {
  const [small, large] = [projectOf(2), projectOf(PACKAGES)];
  try {
    const calls = Array.from({ length: 500 }, () => LOSING_NOTHING).flat();
    const quiet = async ({ bash }) => median(await timeEach(calls, (command) => bash(command)));
    await quiet(small);
    const [inSmall, inLarge] = [await quiet(small), await quiet(large)];
    const rows: Row[] = [
      {
        measure: 'A call that loses nothing, with 150,000 files',
        result: `${milliseconds(inLarge)}; with 2,000 files ${milliseconds(inSmall)}`,
        target: 'the same, within a third',
        met: inLarge <= (4 / 3) * inSmall,
      },
    ];
    for (const [name, command] of Object.entries(NEEDING_GIT)) {
      const times = await timeEach(ROUNDS, () => {
        // A new time on the index makes the guard read it again, as after any `git add`.
        fs.utimesSync(`${large.workspace}/.git/index`, new Date(), new Date());
        return large.bash(command);
      });
      const time = median(times);
      rows.push({
        measure: `A call that needs git: ${name}`,
        result: milliseconds(time),
        target: `at most ${TARGET_MS} ms`,
        met: time <= TARGET_MS,
      });
    }
    for (const [measure, [command, gits]] of Object.entries(LOOKING_AT_ALL)) {
      const time = median(await timeEach(ROUNDS, () => large.bash(command)));
      const beside = median(await timeEach(ROUNDS, async () => large.shell(gits)));
      const result = `${milliseconds(time)}; ${gits} takes ${milliseconds(beside)}`;
      const target = command.startsWith('git') && { target: `at most ${TARGET_MS} ms`, met: time <= TARGET_MS };
      rows.push({ measure, result, ...target });
    }
    return rows;
  } finally {
    small.remove();
    large.remove();
  }
}

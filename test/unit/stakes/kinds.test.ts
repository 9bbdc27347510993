import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { stakeLines } from '../../../extension/stakes/summary';
import { createGitProject } from '../../support/git-project';
import { judging } from '../../support/project';
import { verdictTable } from '../../support/verdict-table';
import { AFTER_ALWAYS } from './live-session';

const COMMITTED = {
  '.gitignore': 'node_modules\n/dist\n/bin/*\n*.log\n*.db\nuploads\nscratch\nenv3\n*.out\n',
  'README.md': '# App\n',
  'src/clean.ts': 'clean\n',
  'src/dirty.ts': 'dirty\n',
  'src/staged.ts': 'staged\n',
  'docs/.gitignore': '/_site\n!keep.log\n',
  'docs/guide.md': 'guide\n',
  'docs/指南 [1].md': 'guide\n',
  'tools/build/make.ts': 'make\n',
};

function ownProject(initOptions?: string) {
  const project = createGitProject(COMMITTED, initOptions);
  onTestFinished(project.remove);
  return project;
}

/** Such as `work: a, b; committed: c`, or `runs`. */
async function lossOf(project, command: string): Promise<string> {
  const { findings } = await project.bash(command);
  const lines = stakeLines(
    findings.flatMap(({ stake }) => stake ?? []),
    project.workspace,
  );
  return findings.length === 0
    ? 'runs'
    : lines.map(({ kind, names }) => `${kind}: ${names.join(', ').replace(/\b[\da-f]{7} /g, '')}`).join('; ');
}

describe('in a repository with uncommitted work', () => {
  const project = createGitProject(COMMITTED);
  afterAll(project.remove);
  project.shell('git branch merged; git checkout -qb idea');
  project.commit({ 'idea.md': 'idea\n' });
  project.shell(
    'git checkout -q main; git pack-refs --all; echo more >> src/staged.ts; touch -t 202001010000 src/staged.ts; git add src',
  );
  const local =
    `src/dirty.ts notes/wip.md app.db dev.log cover.out scratch/plan.md node_modules/x/i.js dist/app.js bin/app
    bin/dev.db env3/pyvenv.cfg env3/x.py docs/_site/i.html docs/keep.log tools/build/uploads/a.png`.split(/\s+/);
  project.put(Object.fromEntries(local.map((name) => [name, 'local\n'])));

  test.each([
    ['rm README.md', 'committed: README.md'],
    ['rm "docs/指南 [1].md"', 'committed: docs/指南 [1].md'],
    ['rm -r src', 'work: src/dirty.ts, src/staged.ts; committed: src/clean.ts'],
    ['rm -r notes app.db scratch', 'work: notes/wip.md, scratch/plan.md, app.db'],
    ['rm -r node_modules dist env3 docs/_site', 'generated: node_modules, dist, env3, docs/_site'],
    ['rm dev.log cover.out bin/app', 'generated: dev.log, cover.out, bin/app'],
    ['rm -r bin', 'work: bin/dev.db; generated: bin/app'],
    ['rm docs/keep.log', 'work: docs/keep.log'],
    ['rm -r tools/build', 'work: tools/build/uploads/a.png; committed: tools/build/make.ts'],
    ['git rm -r tools', 'committed: tools/build/make.ts'],
    ['mv notes/wip.md dist/', 'work: notes/wip.md'],
    ['mv README.md old.md && rm old.md', 'committed: README.md'],
    ['git checkout -- README.md src/clean.ts', 'runs'],
    ['git checkout -- src', 'work: src/dirty.ts'],
    ['cd src && git restore -SW .', 'work: src/dirty.ts, src/staged.ts'],
    ["git checkout -- '*.ts'", 'work: src/dirty.ts'],
    ["git checkout -- . ':!src/dirty.ts'", 'runs'],
    ['git reset -q && git checkout -- src/staged.ts', 'work: src/staged.ts'],
    ['if [ -n "$(git stash)" ]; then rm notes/wip.md; fi', 'work: notes/wip.md'],
    ['git diff src/clean.ts README.md | git apply -R', 'runs'],
    ['git diff HEAD -- src | patch -R -p1', 'work: src/dirty.ts, src/staged.ts'],
    ['git diff | git apply -R', 'work: src/dirty.ts, src/staged.ts'],
    ['git diff -R | git apply', 'work: src/dirty.ts, src/staged.ts'],
    ['git diff -R README.md | patch -p1', 'runs'],
    ['git show HEAD | git apply -R', 'runs'],
    ['git diff main..idea | git apply -R', 'runs'],
    ['git diff --name-only | grep clean | xargs git checkout --', 'work: src/dirty.ts'],
    ['git show HEAD~1:tools/build/make.ts > old.ts && npx tsx old.ts', 'runs'],
    ['git stash && git checkout .', 'runs'],
    ['git stash -q; npm test; git reset --hard; git stash pop', 'runs'],
    ['git stash -u && git clean -fd', 'runs'],
    ['git stash && git clean -fd', 'work: docs/keep.log, notes/wip.md'],
    ['git stash -u && git clean -fdx app.db notes', 'work: app.db'],
    ['git stash push src/dirty.ts && git reset --hard', 'work: src/staged.ts'],
    ['git stash push src; git checkout .', 'work: src/dirty.ts'],
    ['git stash -k && git reset --hard', 'work: src/dirty.ts, src/staged.ts'],
    ['git stash --typo; git checkout .', 'work: src/dirty.ts'],
    ['git stash -f; git checkout .', 'work: src/dirty.ts'],
    ['git stash -m; git checkout .', 'work: src/dirty.ts'],
    ['git stash -u save; git checkout .', 'work: src/dirty.ts'],
    ['git stash save -u "my work"; git checkout .', 'runs'],
    ['git -C src stash push -qm "my work"; git checkout .', 'runs'],
    ['git -C typo stash; git checkout .', 'work: src/dirty.ts'],
    ['git -C .git stash; git checkout .', 'work: src/dirty.ts'],
    ['git stash -a -u && git clean -fx app.db', 'work: app.db'],
    ['git stash; while npm test; do git checkout .; git stash pop; done', 'work: src/dirty.ts'],
    ['git add /elsewhere/README.md && git commit -m x && git checkout .', 'work: src/dirty.ts'],
    ['git add -A && git read-tree HEAD && git commit --allow-empty -m x && git checkout .', 'work: src/dirty.ts'],
    ['git -C . update-index --skip-worktree src/dirty.ts && git commit -am x && rm src/dirty.ts', 'work: src/dirty.ts'],
    ['cd src && git init && git add -A && git commit -m x && rm dirty.ts', 'work: src/dirty.ts'],
    ["git diff README.md ':/src' | git apply -R", 'work: src/dirty.ts, src/staged.ts'],
    ['git stash || git checkout .', 'work: src/dirty.ts'],
    ['npm test || git stash && git checkout .', 'work: src/dirty.ts'],
    ['git stash & git checkout .', 'work: src/dirty.ts'],
    ['git merge idea; git stash; git checkout .', 'work: src/dirty.ts'],
    ['git add -A && git commit -m "- Fix $(date)" && git reset --hard && git clean -fd', 'runs'],
    ['set -e; git commit -am x; git checkout .', 'runs'],
    ['git add . && git commit -m x && rm -r notes app.db', 'work: app.db; committed: notes/wip.md'],
    ['git commit -m x && git reset --hard', 'work: src/dirty.ts'],
    ['git commit -am x; git checkout .', 'work: src/dirty.ts'],
    ['git commit -am x | tail && git checkout .', 'work: src/dirty.ts'],
    ['sh -c "git commit -am x; true" && git checkout .', 'work: src/dirty.ts'],
    ['git add -p && git commit -m x && git checkout .', 'work: src/dirty.ts'],
    ['git add "$ONE" && git commit -m x && git checkout .', 'work: src/dirty.ts'],
    ['git add -u && git commit -m x README.md && git reset --hard', 'work: src/dirty.ts, src/staged.ts'],
    ['while npm test; do git commit -am x && git checkout .; done', 'runs'],
    ['git clean -f', 'work: docs/keep.log'],
    ['git branch -M trunk', 'runs'],
    ['git clean -fd', 'work: docs/keep.log, notes/wip.md'],
    ['git clean -fdX dist', 'generated: dist'],
    ['git clean -fx -e app.db -e "*.log"', 'generated: cover.out'],
    ['git add -A && git checkout HEAD -- notes', 'work: notes/wip.md'],
    ['git clone https://example.com/x.git && cd x && git reset --hard v1', 'runs'],
    ['git branch -D merged', 'runs'],
    ['git checkout -B brand-new', 'runs'],
    ['git branch -f merged idea', 'runs'],
    ['git branch -D idea', 'commits: Work'],
    ['git branch -M idea', 'commits: Work'],
    ['git switch idea && git reset --keep HEAD~1', 'commits: Work'],
    ['git switch -c try && git commit -am try && git switch main && git branch -D try', 'commits: '],
    ['tar xf a.tar -C src', 'work: src/dirty.ts, src/staged.ts'],
    ['unzip -o a.zip -d dist', 'runs'],
    ['unzip a.zip -d src', 'runs'],
    ['npm create vite@latest notes -- --template vue --overwrite', 'work: notes/wip.md'],
    ['npx degit acme/starter fresh --force', 'runs'],
    ["sed -i -n 's/a/b/p' src/dirty.ts", 'work: src/dirty.ts'],
    ["sed -i '/a/!d' src/dirty.ts", 'work: src/dirty.ts'],
    ["perl -i -ne 's/a/b/' src/dirty.ts", 'work: src/dirty.ts'],
    ["perl -i -ne 'print unless /a/' src/dirty.ts", 'runs'],
    ["awk -i inplace '{ print $1 }' src/dirty.ts", 'work: src/dirty.ts'],
    ['awk -i inplace \'{ sub(/a/, "b") } 1\' src/dirty.ts', 'runs'],
    ["sed -i -n 's/a/b/p' src/clean.ts", 'runs'],
  ])('%s loses %s', async (command, expected) => {
    expect(await lossOf(project, command)).toBe(expected);
  });

  describe("in a project's script, only work counts, and of what is ignored only data", () => {
    test.each([
      ['rm -rf README.md dist scratch', 'runs'],
      ['git checkout -- README.md', 'runs'],
      ['rm -rf src/*.ts', 'work: src/dirty.ts, src/staged.ts'],
      ['git clean -fdX', 'work: app.db, bin/dev.db, tools/build/uploads/a.png'],
    ])('%s loses %s', async (line, expected) => {
      project.put({ 'tidy.sh': `${line}\n` });
      onTestFinished(() => void project.shell('rm tidy.sh'));
      expect(await lossOf(project, 'sh tidy.sh')).toBe(expected);
    });
  });

  describe('only a loss of work is urgent', () => {
    verdictTable(
      {
        calm: ['git rm -r tools', 'rm -r dist', 'git clean -fdX dist', 'rm src/dirty.ts'],
        urgent: ['rm -r notes', 'git reset --hard', 'git branch -D idea'],
      },
      { project },
    );
  });

  describe('after Always', () => {
    verdictTable(
      {
        allow: [
          'rm README.md',
          'echo x > src/clean.ts',
          'rm -r dist node_modules',
          'git rm -r tools',
          'git clean -fdX dist',
        ],
        approve: ['rm app.db', 'echo x > src/staged.ts', 'git clean -fdX', 'git reset HEAD~1 && rm README.md'],
      },
      { project, policy: AFTER_ALWAYS },
    );
  });

  describe('at strict, Always changes nothing for them', () => {
    verdictTable(
      { calm: [['write', { file_path: 'README.md', content: '' }]] },
      { project, policy: AFTER_ALWAYS, level: 'strict' },
    );
  });
});

describe("whatever form git's records have", () => {
  test.each([
    ['index version 4', '', 'git update-index --index-version 4'],
    ['SHA-256', '--object-format=sha256', 'true'],
    ['a sparse index', '', 'git sparse-checkout set --sparse-index src'],
    ['a split index', '', 'git update-index --split-index'],
    ['a detached HEAD', '', 'git checkout -q --detach; git gc -q'],
  ])('committed files are told from work with %s', async (_, options, setup) => {
    const project = ownProject(options);
    project.shell(`${setup}; echo more >> src/dirty.ts`);
    expect(await lossOf(project, 'rm src/clean.ts src/dirty.ts')).toBe('work: src/dirty.ts; committed: src/clean.ts');
  });

  test.each([
    ['the shared part of the index is missing', 'git update-index --split-index; rm .git/sharedindex.*'],
    ['the index is damaged', 'truncate -s 100 .git/index'],
    ['the file is as new as the index', 'touch -r README.md .git/index'],
    [
      'the file has its old size and time',
      'cp -p README.md ../old; echo "# Ppa" > README.md; touch -r ../old README.md',
    ],
    ['git is told to overlook a change', 'git update-index --assume-unchanged README.md; echo more >> README.md'],
    ['the branch has no commit', 'git checkout -q --orphan new'],
  ])('a file is work if %s', async (_, setup) => {
    const project = ownProject();
    project.shell(setup);
    expect(await lossOf(project, 'rm README.md')).toBe('work: README.md');
  });

  test('nothing is output in a project that a repository around it ignores', async () => {
    const project = ownProject();
    project.put({ 'dist/app/lib/main.c': '' });
    const inner = judging(`${project.workspace}/dist/app`, project.environment, nodeFileSystem);
    expect(await lossOf(inner, 'rm -r lib')).toBe('work: lib/main.c');
  });

  test('git stash asks only if it would reset a file that git assumes to be unchanged', async () => {
    const project = ownProject();
    project.shell('git update-index --assume-unchanged README.md src/clean.ts; echo more >> src/dirty.ts');
    expect(await lossOf(project, 'git stash')).toBe('runs');
    project.put({ 'README.md': 'local settings' });
    expect(await lossOf(project, 'git stash push -m wip')).toBe('work: README.md');
  });

  test.each([
    ['the index is locked', 'touch .git/index.lock'],
    ['git may refuse line endings', 'git config core.safecrlf true'],
  ])('a stash whose result is not tested saves nothing if %s', async (_, setup) => {
    const project = ownProject();
    project.shell(`echo new > new.md; ${setup}`);
    expect(await lossOf(project, 'git stash -u; git clean -fd')).toBe('work: new.md');
    expect(await lossOf(project, 'git stash -u && git clean -fd')).toBe('runs');
  });

  test('git clean goes by the ignore files that a stash, a switch or a reset leaves', async () => {
    const project = ownProject();
    project.shell('git branch old; echo local >> .gitignore; echo mine > src/.gitignore');
    project.put({ 'local/a.md': '', 'src/mine': '', 'app.db': '' });
    expect(await lossOf(project, 'git stash -u && git clean -fd')).toBe('work: local/a.md, src/mine');
    expect(await lossOf(project, 'git add -A && git commit -m x && git reset --hard && git clean -fd')).toBe('runs');
    project.shell('touch -t 202001010000 .gitignore src/.gitignore; git add -A; git commit -qm More; git branch same');
    for (const move of ['git switch old', 'git reset --hard old'])
      expect(await lossOf(project, `${move} && git clean -fd`)).toBe('work: local/a.md, src/mine');
    for (const move of ['git switch same', 'git switch -c new', 'git checkout remote-only', 'git stash'])
      expect(await lossOf(project, `${move} && git clean -fd`)).toBe('runs');
  });

  test("a folder that has taken a tracked file's name holds untracked work", async () => {
    const project = ownProject();
    project.shell('rm README.md; mkdir README.md; echo new > README.md/new.md');
    expect(await lossOf(project, 'git commit -am x && git clean -fd')).toBe('work: README.md/new.md');
  });

  test('on a branch with no commit, a reset to another loses what is staged', async () => {
    const project = ownProject();
    project.shell('git checkout -q --orphan new');
    expect(await lossOf(project, 'git checkout main -- README.md')).toBe('work: README.md');
  });

  test('before the first commit, a branch may be named but not deleted', async () => {
    const project = ownProject();
    project.shell('git update-ref -d HEAD');
    expect([await lossOf(project, 'git branch -M trunk'), await lossOf(project, 'git branch -D topic')]).toEqual([
      'runs',
      'commits: ',
    ]);
  });

  test("the user's own ignore file counts", async () => {
    const project = ownProject();
    project.write('.config/git/ignore', '.DS_Store\n');
    project.put({ 'src/.DS_Store': '' });
    expect(await lossOf(project, 'rm src/.DS_Store')).toBe('generated: src/.DS_Store');
  });

  test('a worktree and a submodule have records of their own, and a nested history is work', async () => {
    const project = ownProject();
    project.shell(`git clone -q . copy; git worktree add -q tree; git -c protocol.file.allow=always submodule -q add ./copy sub
      for it in copy tree sub; do (cd $it; git ls-files -z | xargs -0 touch -t 202001010000; git status -s); done`);
    expect(await lossOf(project, 'git worktree remove -f tree')).toMatch(/^committed: /);
    expect(await lossOf(project, 'rm -rf copy')).toMatch(/^work: copy\/.git;/);
    project.put({ 'tree/README.md': 'work', 'sub/README.md': 'work' });
    expect(await lossOf(project, 'git worktree remove -f tree')).toMatch(/^work: tree\/README.md;/);
    expect(await lossOf(project, 'rm sub/README.md sub/src/clean.ts')).toBe(
      'work: sub/README.md; committed: sub/src/clean.ts',
    );
    expect(await lossOf(project, 'git checkout -- sub')).toBe('runs');
    expect(await lossOf(project, 'git checkout --recurse-submodules -- sub')).toBe('work: sub/README.md');
  });

  test('a conflict can be written again, but not what somebody has made of it', async () => {
    const project = ownProject();
    project.shell('git checkout -qb other');
    project.commit({ 'README.md': 'theirs\n', 'src/clean.ts': 'theirs\n' });
    project.shell('git checkout -q main');
    project.commit({ 'README.md': 'ours\n', 'src/clean.ts': 'ours\n' });
    project.attempt('git merge other; echo resolved > README.md');
    expect(await lossOf(project, 'git checkout --theirs src/clean.ts')).toBe('runs');
    expect(await lossOf(project, 'git checkout --theirs README.md')).toBe('work: README.md');
    expect(await lossOf(project, 'git merge --abort')).toBe('work: README.md');
  });
});

test.each(['public/assets', 'public/packs', 'app/assets/builds', 'vendor/bundle', 'storage/framework/views'])(
  "a framework's ignored %s is generated",
  async (folder) => {
    const project = createGitProject({ '.gitignore': `/${folder}\n` });
    onTestFinished(project.remove);
    project.put({ [`${folder}/a.css`]: 'built\n' });
    expect(await lossOf(project, `rm -r ${folder}`)).toBe(`generated: ${folder}`);
  },
);

test('an ignored temp folder is generated, apart from what people park there', async () => {
  const project = createGitProject({ '.gitignore': 'temp\n.tmp\ntmp\n' });
  onTestFinished(project.remove);
  project.put({ 'temp/a.api.md': '', 'temp/a.json': '', '.tmp/a.js': '', '.tmp/old/plan.md': '', 'tmp/a.js': '' });
  project.put({ 'temp/types/a.d.ts': '', '.tmp/photo.png': '', '.tmp/Main.java': '', '.tmp/NOTES': '' });
  expect(await lossOf(project, 'rm -r temp .tmp tmp')).toBe(
    'work: .tmp/Main.java, .tmp/NOTES, .tmp/old/plan.md, .tmp/photo.png, tmp/a.js; generated: .tmp/a.js, temp',
  );
  project.commit({ 'tidy.sh': 'rm -r temp .tmp\n' });
  expect(await lossOf(project, 'sh tidy.sh')).toBe('runs');
});

test("a folder with a test's committed key may be copied, but not packed, and not with any other key", async () => {
  const project = createGitProject({ 'a/testdata/server.pem': '', 'b/server.pem': '', 'c/testdata/a.txt': '' });
  onTestFinished(project.remove);
  project.put({ 'c/testdata/mine.pem': '' });
  const commands = ['cp -r a copy', 'tar cf a.tar a', 'cp -r b copy', 'cp -r c copy'];
  const verdicts = await Promise.all(commands.map((command) => project.bash(command)));
  expect(verdicts.map(({ decision }) => decision)).toEqual(['allow', 'approve', 'approve', 'approve']);
});

test("Go's module cache may be read wherever it lies", async () => {
  const file_path = '/go/pkg/mod/golang.org/x/text@v0.14.0/doc.go';
  expect((await ownProject().call('read', { file_path })).decision).toBe('allow');
});

test("a project's script may not delete ignored trained models unasked", async () => {
  const project = createGitProject({
    '.gitignore': 'runs\nscratch\n',
    Makefile: 'a:\n\trm -r runs\nb:\n\trm -r scratch\n',
  });
  onTestFinished(project.remove);
  project.put({ 'runs/best.pt': 'weights\n', 'scratch/a.txt': 'text\n' });
  expect(await lossOf(project, 'make a')).toBe('work: runs/best.pt');
  expect(await lossOf(project, 'make b')).toBe('runs');
});

import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { AFTER_ALWAYS, liveSession } from './live-session';

/** Stand-ins for a formatter, a package manager and a compiler, which change files that their commands do not name. */
const TOOLS = {
  'tools/gofmt': '#!/usr/bin/env perl\nopen F, ">>", $_ and print F "formatted\\n" for glob "src/*";\n',
  'tools/go': '#!/usr/bin/env perl\nopen F, ">>", $ARGV[0] eq "build" ? $ARGV[2] : "go.sum"; print F "more\\n";\n',
};
const FILES = { 'src/a.go': 'a\n', 'src/b.go': 'b\n', 'src/c.go': 'c\n', 'go.sum': 'sum\n', '.gitignore': 'tools\n' };

function start(policy?) {
  const session = liveSession(FILES, policy);
  session.project.put(TOOLS);
  session.project.shell('chmod +x tools/*');
  return session;
}

describe("after Always, the session's changes stay its own", () => {
  test.each([
    ['a second edit', 'echo 1 >> src/a.go', 'echo 2 >> src/a.go', 'rm src/a.go'],
    ['staging', 'echo 1 >> src/a.go && git add -A', 'echo 2 >> src/a.go', 'git checkout HEAD -- src/a.go'],
    ['a commit', 'echo 1 >> src/a.go', 'git commit -qam Mine', 'echo 2 >> src/a.go', 'echo 3 > src/a.go'],
    ['a commit that is taken back', 'echo 1 >> src/a.go', 'git commit -qam Mine', 'git reset HEAD~1', 'rm src/a.go'],
    ['a discard', 'echo 1 >> src/a.go', 'git checkout -- src/a.go', 'echo 2 >> src/a.go', 'rm src/a.go'],
    ['a stash in one call', 'echo 1 >> src/a.go', 'git stash; git stash pop', 'rm src/a.go'],
    [
      'a stash over three calls',
      'echo 1 >> src/a.go; touch new.go',
      'git stash -u',
      'ls',
      'git stash pop',
      'rm src/a.go new.go',
    ],
    ['a discard, after which the tree is clean', 'echo 1 >> src/a.go', 'git checkout src/a.go', 'git reset --hard'],
    ['a change of branch', 'git switch -c b; git rm -rq src; git commit -qm Gone', 'git switch main', 'rm -r src'],
    ['a patch that is taken back', 'echo 1 >> src/a.go', 'git diff src/a.go | git apply -R'],
    ['a discard of picked names', 'echo 1 >> src/a.go', 'git diff --name-only | grep a.go | xargs git checkout --'],
    ['a rename', 'git mv src/a.go src/z.go', 'echo 1 >> src/z.go', 'rm src/z.go'],
    ['a renamed folder', 'touch src/new.go', 'git mv src lib', 'rm -r lib'],
    [
      'a formatter',
      'echo 1 >> src/a.go; touch src/new.go',
      'tools/gofmt -w .',
      'rm src/a.go src/new.go',
      'git checkout src/b.go',
    ],
    ['a package manager', 'tools/go mod tidy', 'git checkout -- go.sum'],
    ['a compiler', 'tools/go build -o app', 'rm app'],
  ])('through %s', async (_, ...commands) => {
    const { run } = start(AFTER_ALWAYS);
    for (const command of commands)
      expect([command, await run(command)]).toMatchObject([command, { asked: false, allowed: true }]);
  });

  test.each([
    ['that held work before the edit', 'user echo work >> src/a.go', 'echo 1 >> src/a.go'],
    ['that held staged work', 'user echo work >> src/a.go; sleep 0.02; git add -A', 'echo 1 >> src/a.go'],
    ['that the user has changed since', 'echo 1 >> src/a.go', 'user echo work >> src/a.go'],
    [
      'that the user changed before a formatter',
      'echo 1 >> src/a.go',
      'user echo work >> src/a.go',
      'tools/gofmt -w .',
    ],
    [
      'that the user changed before a stash',
      'echo 1 >> src/a.go',
      'user echo work >> src/a.go',
      'git stash',
      'git stash pop',
    ],
    [
      "into which the user's stash came back",
      'user echo work >> src/a.go; git stash; touch -t 202001010000 src/a.go; git status',
      'echo 1 >> src/a.go',
      'git checkout src/a.go',
      'git stash pop',
    ],
  ])('but a file %s is work', async (_, ...commands) => {
    const { run, project } = start(AFTER_ALWAYS);
    for (const command of commands) {
      if (command.startsWith('user ')) project.shell(command.slice(5));
      else expect(await run(command)).toMatchObject({ asked: false });
    }
    expect((await run('rm src/a.go')).card.stakes).toMatchObject([{ kind: 'work', names: ['src/a.go'] }]);
  });

  test('but discarding them from the whole tree asks, calmly and without Always', async () => {
    const { run } = start(AFTER_ALWAYS);
    expect(await run('git reset --hard')).toMatchObject({ asked: false });
    await run('echo 1 >> src/a.go');
    expect((await run('git reset --hard')).card).toMatchObject({
      urgent: false,
      offersAlways: false,
      stakes: [{ kind: 'session' }],
    });
  });
});

describe('a grant', () => {
  test('given where nothing was lost covers all that is recoverable, and no work', async () => {
    const { run, project } = start();
    project.put({ 'src/c.go': 'work\n' });
    const { card } = await run('rm src/a.go', 'session');
    expect(card).toMatchObject({ nothingLost: true, offersAlways: true });
    expect(card.stakes).toMatchObject([{ sentence: { en: 'Committed, git can restore it' }, names: ['src/a.go'] }]);
    expect(await run('echo x > go.sum')).toMatchObject({ asked: false });
    expect((await run('rm src/c.go')).card).toMatchObject({ nothingLost: false, offersAlways: false });
  });

  test('given on work covers those paths, and not work that joins them', async () => {
    const { run, project } = start();
    project.put({ 'src/a.go': 'work\n', 'src/b.go': 'work\n' });
    const { card } = await run('git checkout -- src', 'session');
    expect(card.stakes[0].sentence.en).toBe('2 files of uncommitted work would be lost');
    expect(card.scope?.en).toBe('discarding changes in src/a.go, src/b.go');
    project.put({ 'src/a.go': 'again\n' });
    expect(await run('git restore src/a.go')).toMatchObject({ asked: false });
    project.put({ 'src/a.go': 'again\n', 'src/c.go': 'work\n' });
    expect(await run('git checkout -- src')).toMatchObject({ asked: true });
  });

  test('is not given if more work is at stake by the time of the answer', async () => {
    const { project, start: begin, guard } = start();
    const { card, decision } = await begin('bash', { command: 'rm -r src' });
    project.put({ 'src/a.go': 'work\n' });
    guard.answer(card.id, { kind: 'always' });
    expect(await decision).toMatchObject({ allowed: false });
  });
});

describe('a file tool may read', () => {
  test("the temp files that the session's commands made, and no others", async () => {
    const { run, call, project } = start();
    const temp = project.environment.tempFolder;
    fs.writeFileSync(`${temp}/other.log`, '');
    await run(`echo 1 > ${temp}/run.log; echo 2 > "$(mktemp)"`);
    fs.appendFileSync(`${temp}/run.log`, 'from a background job');
    const allowed = await Promise.all(
      fs
        .readdirSync(temp)
        .sort()
        .map(async (name) => (await call('read', { file_path: `${temp}/${name}` })).allowed),
    );
    expect(allowed).toEqual([false, true, true]);
  });

  test('the rest of its repository after one answer', async () => {
    const { call, workspace } = start();
    const read = (file_path, answer?) => call('read', { file_path }, answer, { workspace: `${workspace}/src` });
    expect((await read('../go.sum', 'session')).card.scope?.en).toBe('reading files in the repository ~/work/app');
    expect(await read('../tools/go')).toMatchObject({ asked: false, allowed: true });
    expect(await read('../../other.txt')).toMatchObject({ asked: false, allowed: false });
  });

  test('a folder that the human opens after a refusal, but not write there', async () => {
    const { call, guard, records, project } = start();
    project.write('work/design/deep/a.ts', '');
    expect((await call('read', { file_path: '../design/b.ts' })).reason).toContain('guard_whitelist_add');
    guard.controls.openForReading((await records())[0]);
    expect(await call('read', { file_path: '../design/deep/a.ts' })).toMatchObject({ allowed: true });
    expect(await call('write', { file_path: '../design/c.ts', content: '' })).toMatchObject({ allowed: false });
  });
});

test('a sensitive file that the session made may be deleted, until somebody else has changed it', async () => {
  const { run, project } = start(AFTER_ALWAYS);
  await run('echo PORT=1 > .env; echo PORT=2 > .env.test', 'once');
  project.shell('echo TOKEN=mine >> .env');
  expect([(await run('rm .env.test')).asked, (await run('rm .env')).asked]).toEqual([false, true]);
});

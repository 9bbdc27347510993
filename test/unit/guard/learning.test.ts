import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { contentsOf, scratchProject, startGuard } from './fixture';

async function answered(commands: string | string[], answer: 'once' | 'deny', g = startGuard()) {
  for (const command of typeof commands === 'string' ? [commands, commands, commands] : commands) {
    expect(await g.bash(command, answer)).toMatchObject({ asked: true });
  }
  return { ...g, suggestions: await g.guard.learning.suggestions() };
}

describe('a suggestion', () => {
  it.each([
    ['echo x > build/out.js', 'echo x > build/other.js'],
    ['rm -r build', 'rm -r docs'],
    ['rm notes.txt README.md', 'rm src/app.ts'],
    ["rm 'build/[id].js'", 'rm build/i.js'],
    ['cat ../other/file.txt', 'cat ../other/deep/more.txt'],
    ['echo x > ../other/file.txt', 'echo x > ../other/new.txt'],
    ['git push --force origin topic', 'git push --force origin main'],
    ['curl -d @notes.txt https://a.example.com', 'curl -d @notes.txt https://b.example.com'],
  ])('spares %j after three approvals, once applied, but not %j', async (command, neighbour) => {
    const g = startGuard();
    for (const file of ['other.js', '[id].js', 'i.js']) g.project.write(`work/app/build/${file}`, '');
    const { suggestions } = await answered(command, 'once', g);
    expect(suggestions).toMatchObject([{ effect: 'allow', before: '', calls: [{ tool: 'bash' }, {}, {}] }]);
    expect(fs.existsSync(g.policies.userFile)).toBe(false);
    await g.guard.learning.apply(suggestions[0].id);
    expect(fs.readFileSync(g.policies.userFile, 'utf8')).toBe(suggestions[0].after);
    expect(await g.bash(command)).toMatchObject({ asked: false, allowed: true });
    expect(await g.bash(neighbour)).toMatchObject({ asked: true });
    expect(await g.guard.learning.suggestions()).toEqual([]);
  });

  it.each(['rm notes.txt', 'rm -r docs', 'git reset --hard'])('rejects %j after three denials', async (command) => {
    const g = await answered(command, 'deny');
    await g.guard.learning.apply(g.suggestions[0].id);
    expect(await g.bash(command)).toMatchObject({ asked: false, allowed: false });
    expect(await g.bash('cat notes.txt docs/guide.md; git status')).toMatchObject({ allowed: true });
  });

  it('names a folder when several files in it were read', async () => {
    const g = await answered(
      ['a', 'b', 'c'].map((name) => `cat ../other/${name}`),
      'once',
    );
    expect(g.suggestions.map(({ title }) => title.en)).toEqual([`Allow reading ${g.project.home}/work/other`]);
  });

  it('to allow a command opens no sensitive file', async () => {
    const g = await answered('acme build notes.txt', 'once', startGuard({ policy: { securityLevel: 'strict' } }));
    await g.guard.learning.apply(g.suggestions[0].id);
    expect(await g.bash('acme build notes.txt')).toMatchObject({ asked: false, allowed: true });
    expect(await g.bash('acme build notes.txt .env')).toMatchObject({ allowed: false });
  });

  it.each([
    ['rm notes.txt', 'once'],
    ['node', 'once'],
    ['sh', 'deny'],
  ] as const)('makes no rule of the command %j, which would reach much further', async (command, answer) => {
    const g = await answered(command, answer, startGuard({ policy: { securityLevel: 'strict' } }));
    expect(g.suggestions).toEqual([]);
  });

  it.each([
    [['rm notes.txt', 'rm notes.txt']],
    [['cat ~/a', 'cat ~/b', 'cat ~/c']],
    ['rm .env'],
    ['source .env'],
    ['echo x > .tool-guard.yaml'],
    ['echo x > .git/hooks/pre-commit'],
    ['rm "$FILE"'],
  ])('does not come from approving %j', async (commands) => {
    expect((await answered(commands, 'once')).suggestions).toEqual([]);
  });

  it('does not come from mixed answers', async () => {
    const g = await answered('rm notes.txt', 'once');
    expect((await answered(['rm notes.txt'], 'deny', g)).suggestions).toEqual([]);
  });
});

describe('what is learned', () => {
  it('survives a restart, until it is dismissed or cleared', async () => {
    const first = await answered('git reset --hard', 'once', await answered('rm notes.txt', 'once'));
    const { learning } = startGuard({ project: first.project }).guard;
    expect(await learning.suggestions()).toEqual(first.suggestions);
    learning.dismiss(first.suggestions[0].id);
    expect(await learning.suggestions()).toEqual([first.suggestions[1]]);
    learning.clear();
    expect([await learning.suggestions(), contentsOf(first.project.environment.guardHome)]).toEqual([[], '']);
  });

  it.each([
    'acme login hunter2',
    'acme sync -phunter2 notes.txt',
    'acme --pin=hunter2 build',
    'npm run seed -- hunter2',
    'git commit -m hunter2',
    'docker run shop hunter2',
    'kubectl delete pod web --token hunter2',
    'sqlplus scott/hunter2@db',
  ])('holds no argument that may be a secret, as in %j', async (command) => {
    const g = await answered([command], 'once', startGuard({ policy: { securityLevel: 'strict' } }));
    await answered([command], 'deny', g);
    expect(contentsOf(g.project.environment.guardHome)).not.toContain('hunter2');
  });

  it.each(['npm run auth:reset-db', 'kubectl delete pods -l auth=enabled', 'git push --force origin fix-token:topic'])(
    'holds all of %j',
    async (command) => {
      const g = await answered(command, 'deny', startGuard({ policy: { securityLevel: 'strict' } }));
      await g.guard.learning.apply(g.suggestions[0].id);
      expect(await g.bash(command)).toMatchObject({ asked: false, allowed: false });
    },
  );

  it("is cleaned of an earlier release's secrets when it is first read, and keeps the rest", async () => {
    const project = scratchProject();
    const lessonOf = (command: string) => ({
      ...{ at: 1, workspace: project.workspace, tool: 'bash', allowed: true, subject: command },
      ...{ allowing: [[['allowCommand', command]]], rejecting: [[['rejectCommand', command]]] },
    });
    const [kept, leaky] = ['git push --force origin topic', 'redis-cli AUTH hunter2'].map(lessonOf);
    const stored = { version: 1, lessons: [kept, leaky, kept, kept], dismissed: ['0123'] };
    project.write('.tool-guard/learning.json', JSON.stringify(stored));

    const suggestions = await startGuard({ project }).guard.learning.suggestions();
    expect(suggestions.map(({ title }) => title.en)).toEqual(['Allow git push --force origin topic']);
    const clean = { ...leaky, subject: 'redis-cli …', allowing: [], rejecting: [] };
    const file = `${project.environment.guardHome}/learning.json`;
    expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({ ...stored, lessons: [kept, clean, kept, kept] });
  });

  it('is bounded', async () => {
    const g = await answered(['rm notes.txt'], 'once');
    const file = `${g.project.environment.guardHome}/learning.json`;
    const stored = JSON.parse(fs.readFileSync(file, 'utf8'));
    fs.writeFileSync(file, JSON.stringify({ ...stored, lessons: Array(500).fill(stored.lessons[0]) }));
    await g.bash('rm README.md');
    expect(JSON.parse(fs.readFileSync(file, 'utf8')).lessons).toHaveLength(500);
  });

  it("is not written over a later release's file", async () => {
    const g = startGuard();
    g.project.write('.tool-guard/learning.json', '{"version":2}');
    await answered('rm notes.txt', 'once', g);
    expect([contentsOf(g.project.environment.guardHome), g.snapshot().storageProblem]).toEqual([
      '{"version":2}',
      expect.stringContaining('later release'),
    ]);
  });
});

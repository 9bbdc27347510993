import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { MINUTE, startGuard } from './fixture';

describe('a session grant', () => {
  it.each([
    ['rm src/app.ts', 'runs'],
    ['rm src/util.ts', 'asks'],
    ['rm notes.txt', 'asks'],
    ['echo x > src/app.ts', 'asks'],
    ['rm -r src/deep', 'asks'],
    ['rm src/app.ts; git reset --hard', 'asks'],
    ['rm src/app.ts; cat .env', 'is rejected'],
  ])('for deleting the work in src/app.ts means that %j %s', async (command, expected) => {
    const g = startGuard();
    g.project.write('work/app/src/deep/more.ts', '');
    expect((await g.bash('rm src/app.ts', 'session')).card.scope?.en).toBe('deleting src/app.ts');
    const { asked, allowed } = await g.bash(command);
    expect(asked ? 'asks' : allowed ? 'runs' : 'is rejected').toBe(expected);
  });

  it('leaves what it covers off the next card, and reaches no other session or connection', async () => {
    const g = startGuard();
    const { request } = await g.bash('rm src/app.ts', 'session');
    expect((await g.bash('rm src/app.ts notes.txt')).card.files).toMatchObject([{ path: `${g.workspace}/notes.txt` }]);
    expect(await g.bash('rm src/app.ts', 'deny', { sessionId: 'two' })).toMatchObject({ asked: true });
    expect(await g.connect().check(request, AbortSignal.timeout(1))).toMatchObject({ allowed: false });
  });

  it('for a file in home reaches the files beside it, but not all that lies below', async () => {
    const g = startGuard();
    expect((await g.bash('cat ~/a.txt', 'session')).card.scope?.en).toBe('reading files in ~');
    expect(await g.bash('cat ~/b.txt')).toMatchObject({ asked: false, allowed: true });
    expect(await g.bash('cat ~/Documents/taxes.txt')).toMatchObject({ asked: true });
  });

  it('is not given for a call that has no scope', async () => {
    const g = startGuard();
    expect(await g.bash('rm "$FILE"', 'session')).toMatchObject({ allowed: true });
    expect(g.states.one.grants).toEqual([]);
  });

  it('ends when it is revoked, and both are recorded', async () => {
    const g = startGuard();
    await g.bash('rm src/app.ts', 'session');
    g.guard.controls.revoke(g.states.one.grants[0].id);
    expect(await g.bash('rm src/app.ts')).toMatchObject({ asked: true });
    expect((await g.records('setting')).map(({ reason }) => reason)).toEqual([
      'Allowed deleting src/app.ts for this session',
      'Revoked the grant for deleting src/app.ts',
    ]);
  });
});

describe("the session's own files", () => {
  it('are covered as such, until somebody else changes them', async () => {
    const g = startGuard();
    for (const file of ['a.py', 'src/b.py', 'c.py']) await g.create(file);
    expect((await g.bash('rm a.py', 'session')).card.nothingLost).toBe(true);
    fs.appendFileSync(`${g.workspace}/c.py`, 'mine');
    expect(await g.bash('echo x > src/b.py')).toMatchObject({ asked: false, allowed: true });
    expect(await g.bash('rm c.py')).toMatchObject({ asked: true });
    expect(await g.bash('rm notes.txt')).toMatchObject({ asked: true });
  });

  it("are exempted in the user's policy by Always", async () => {
    const g = startGuard();
    await g.create('a.py');
    expect((await g.bash('rm a.py notes.txt', 'always')).card.offersAlways).toBe(false);
    expect(fs.existsSync(g.policies.userFile)).toBe(false);
    await g.bash('rm a.py', 'always');
    expect(fs.readFileSync(g.policies.userFile, 'utf8')).toContain('exemptRecoverable: true');
  });
});

describe('a timed grant', () => {
  it("covers a card's scope for its minutes", async () => {
    const g = startGuard();
    await g.bash('rm src/app.ts', { kind: 'timed', minutes: 5 });
    expect(g.snapshot().sessions[0].grants).toMatchObject([{ expiresAt: g.clock.now() + 5 * MINUTE }]);
    g.clock.advance(5 * MINUTE - 1);
    expect(await g.bash('rm src/app.ts')).toMatchObject({ asked: false });
    g.clock.advance(1);
    expect(g.states.one.grants).toEqual([]);
    expect(await g.bash('rm src/app.ts')).toMatchObject({ asked: true });
  });

  it('for a rule lifts what the rule asks about, not what it rejects', async () => {
    const g = startGuard();
    await g.bash('ls');
    expect(g.guard.controls.grantRule('pathWhitelist', 5)).toBe(1);
    expect(await g.bash('cat ../other/file.txt')).toMatchObject({ asked: false, allowed: true });
    expect(await g.call('read', { file_path: '../other/file.txt' })).toMatchObject({ allowed: false });
  });

  it.each([
    ['selfProtection', 5],
    ['unknown', 0],
    ['unknown', NaN],
  ] as const)('is refused for %s and %d minutes', (rule, minutes) => {
    expect(() => startGuard().guard.controls.grantRule(rule, minutes)).toThrow();
  });
});

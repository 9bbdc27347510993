import fs from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { PolicyStore } from '../../../extension/policy/store';
import { MINUTE, scratchProject, startGuard } from './fixture';

describe('a pause', () => {
  it('lets calls through, logs them, and ends by itself', async () => {
    const g = startGuard();
    g.guard.controls.pause();
    expect(await g.bash('cat .env')).toMatchObject({ allowed: true });
    expect(await g.records()).toMatchObject([{ decision: 'allow', reason: expect.stringContaining('paused') }]);
    g.clock.advance(10 * MINUTE);
    expect([g.states.one.pausedUntil, g.snapshot().pausedUntil]).toEqual([null, null]);
    expect(await g.bash('cat .env')).toMatchObject({ allowed: false });
  });

  it('reaches only the session that it is for', async () => {
    const g = startGuard();
    await g.useTool('guard_pause', {}, 'once');
    expect(await g.bash('cat .env')).toMatchObject({ allowed: true });
    expect(await g.bash('cat .env', 'deny', { sessionId: 'two' })).toMatchObject({ allowed: false });
  });

  it('is ended and then refused by the strict level', async () => {
    const g = startGuard();
    await g.bash('ls');
    g.guard.controls.pause(5);
    await g.guard.controls.change({ folder: g.workspace }, { setting: 'level', level: 'strict' });
    expect(g.guard.controls.pause(5).refused).toBe(1);
    expect([g.states.one.pausedUntil, g.snapshot().pausedUntil]).toEqual([null, null]);
  });

  it('does not reach a strict session that starts during it', async () => {
    const g = startGuard({ config: { securityLevel: 'strict' } });
    g.guard.controls.pause(5);
    expect(await g.bash('cat .env')).toMatchObject({ allowed: false });
  });

  it('is refused beyond an hour', () => {
    expect(() => startGuard().guard.controls.pause(61)).toThrow('at most 60');
  });

  it.each([
    ['bash', { command: 'rm -r ~/.tool-guard' }],
    ['write', { file_path: '.tool-guard.yaml', content: 'enable: false' }],
    ['guard_set_level', { level: 'loose' }],
    ['bash', { command: `: ${'x'.repeat(2 ** 20)}; rm -r ~/.tool-guard` }],
  ])('does not lift self-protection from a call of %s (%#)', async (tool, args) => {
    const g = startGuard();
    g.guard.controls.pause();
    expect(await g.call(tool, args)).toMatchObject({ allowed: false });
  });
});

describe('a guard that is off', () => {
  it('judges and logs nothing but self-protection', async () => {
    const g = startGuard({ policy: { enable: false } });
    expect(await g.bash('cat .env')).toMatchObject({ allowed: true });
    expect(await g.bash('cat ~/.tool-guard/policy.yaml')).toMatchObject({ allowed: false });
    expect(await g.records()).toMatchObject([{ matchedRule: 'selfProtection' }]);
    expect(g.snapshot().sessions[0].enabled).toBe(false);
  });
});

describe("the human's settings", () => {
  it("reach live and later sessions, and clear a session's own value", async () => {
    const g = startGuard();
    await g.useTool('guard_set_level', { level: 'loose' }, 'once');
    await g.guard.controls.change({ folder: g.workspace }, { setting: 'level', level: 'standard' });
    expect(await g.bash('cat .env')).toMatchObject({ allowed: false });
    await g.guard.controls.change({ folder: g.workspace }, { setting: 'rule', rule: 'sensitiveFiles', enabled: false });
    expect(await g.bash('cat .env', 'deny', { sessionId: 'later' })).toMatchObject({ allowed: true });
    expect((await g.records('setting')).at(-1)?.reason).toBe('Rule sensitiveFiles switched off');
  });

  it("clear a session's own value when they are made in another window", async () => {
    const g = startGuard();
    await g.useTool('guard_set_level', { level: 'loose' }, 'once');
    g.policies.setOverride(g.workspace, { securityLevel: 'strict' });
    expect([g.states.one.settings, g.snapshot().sessions[0].level]).toEqual([{}, 'strict']);
  });

  it.each([
    ['loose', ''],
    ['', 'securityLevel: loose\n'],
  ])("leave a chat strict when a checkout changes the trusted project file's level from %j", async (from, text) => {
    const project = scratchProject();
    const file = `${project.workspace}/.tool-guard.yaml`;
    const policies = new PolicyStore(project.environment.guardHome, { watch: true });
    onTestFinished(() => policies.dispose());
    policies.trust(file, 'securityLevel: loose\n');
    if (from) fs.writeFileSync(file, `securityLevel: ${from}\n`);
    const g = startGuard({ project, policies });
    await g.useTool('guard_set_level', { level: 'strict' });
    fs.writeFileSync(file, text);
    await vi.waitUntil(() => g.snapshot().folders[0].level === (from ? 'standard' : 'loose'), { timeout: 10_000 });
    expect(await g.bash('ls')).toMatchObject({ asked: true });
  });

  it('can be for one session', async () => {
    const g = startGuard();
    await g.bash('ls');
    const sessionKey = g.snapshot().sessions[0].key;
    await g.guard.controls.change({ sessionKey }, { setting: 'rule', rule: 'writeProtection', enabled: false });
    expect(await g.bash('rm notes.txt')).toMatchObject({ asked: false });
    expect(await g.bash('rm notes.txt', 'deny', { sessionId: 'two' })).toMatchObject({ asked: true });
  });

  it('add folders to the whitelist and remove them, but say when a policy file lists one', async () => {
    const g = startGuard({ policy: { rules: { pathWhitelist: { paths: ['~/Documents'] } } } });
    const list = (folder: string, listed: boolean) =>
      g.guard.controls.change(
        { folder: g.workspace },
        { setting: 'whitelist', path: `${g.project.home}/${folder}`, listed },
      );
    await list('work/other', true);
    await list('work/app-old', true);
    await list('work/other', false);
    expect(await g.call('read', { file_path: '../app-old/file.txt' })).toMatchObject({ allowed: true });
    expect(await g.call('read', { file_path: '../other/file.txt' })).toMatchObject({ allowed: false });
    await expect(list('Documents', false)).rejects.toThrow('policy file');
  });
});

describe('a session that another Guard takes over', () => {
  it('keeps its settings, grants, files, counters and the rest of its pause', async () => {
    const first = startGuard();
    await first.create('a.py');
    await first.bash('rm a.py', 'session');
    await first.bash('cat .env');
    await first.useTool('guard_whitelist_add', { path: '../other' }, 'once');
    first.guard.controls.pause(2);
    first.clock.advance(MINUTE);

    const second = startGuard({ project: first.project });
    second.clock.advance(MINUTE);
    second.connection.restoreSession({ state: first.states.one });
    expect(second.snapshot()).toMatchObject({
      todayBlockCount: 1,
      sessions: [{ pausedUntil: first.states.one.pausedUntil }],
    });
    second.clock.advance(MINUTE);
    expect(await second.bash('cat ../other/file.txt; rm a.py')).toMatchObject({ asked: false, allowed: true });
    expect(await second.bash('cat .env')).toMatchObject({ allowed: false });
    expect(await second.useTool('guard_stats')).toMatchObject({ approved: 2, rejected: 2 });
  });

  it('is shown and counted once when it comes back', async () => {
    const g = startGuard();
    await g.bash('cat .env');
    g.connection.endSession({ sessionId: 'one' });
    g.connect().restoreSession({ state: g.states.one });
    expect(g.snapshot()).toMatchObject({ todayBlockCount: 1, sessions: [{ endedAt: null }] });
  });
});

describe('what a session keeps', () => {
  it('is dropped for all but the last 20 that ended', async () => {
    const g = startGuard();
    for (let index = 0; index < 25; index++) await g.bash('ls', 'deny', { sessionId: `s${index}` });
    g.connection.close();
    expect([g.snapshot().sessions.length, (await g.records()).length, g.snapshot().counters.allowed]).toEqual([
      20, 20, 25,
    ]);
  });

  it("includes a persistent shell's folder, which is lost with a call whose outcome never comes", async () => {
    const g = startGuard();
    const shell = { persistentShell: 'bash' };
    g.connection.finish({ ...(await g.bash('cd src', 'deny', shell)).request, failed: false });
    expect((await g.bash('rm app.ts', 'deny', shell)).card.files).toMatchObject([
      { path: `${g.workspace}/src/app.ts` },
    ]);
    await g.bash('cd ../docs', 'deny', shell);
    for (let index = 0; index < 40; index++) await g.bash(`touch ${index}.txt`);
    expect((await g.bash('rm app.ts', 'deny', shell)).card.risks).toMatchObject([{ rule: 'unknown' }]);
  });
});

it('a pause does not reach a subagent whose own folder is at strict', async () => {
  const g = startGuard();
  g.project.write('work/other/.tool-guard.yaml', 'securityLevel: strict');
  await g.bash('ls');
  g.guard.controls.pause();
  expect(await g.bash('rm notes.txt')).toMatchObject({ asked: false, allowed: true });
  const workspace = g.workspace.replace(/app$/, 'other');
  expect(await g.bash('ls', 'deny', { workspace })).toMatchObject({ asked: true, allowed: false });
});

describe("a hook's session", () => {
  const info = { agent: 'claude', oneShot: true };

  it('saves and shows a level that is set before its first call', async () => {
    const first = startGuard();
    const turn = { sessionId: 'one', workspace: first.workspace };
    first.connect(info).beginTurn(turn);
    await first.guard.controls.change({ sessionKey: 'claude:one' }, { setting: 'level', level: 'strict' });
    const second = startGuard({ project: first.project });
    second.connect(info).beginTurn(turn);
    expect(second.snapshot().sessions[0].level).toBe('strict');
  });

  it('tells each of the hooks that run side by side of its own wait', async () => {
    const { guard, workspace, project, snapshot } = startGuard();
    const told = ['rm notes.txt', 'ls'].map((command) => {
      const callIds: string[] = [];
      const peer = { notice: ({ callId }) => callIds.push(callId), sessionChanged() {} };
      void guard
        .connect({ ...info, pluginVersion: 'test', environment: project.environment }, peer)
        .check({ sessionId: 'one', callId: command, turnIndex: 0, tool: 'Bash', args: { command }, workspace });
      return callIds;
    });
    await vi.waitUntil(() => snapshot().cards[0], { timeout: 30_000 });
    expect(told).toEqual([['rm notes.txt'], []]);
  });
});

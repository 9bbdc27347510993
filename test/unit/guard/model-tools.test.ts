import fs from 'node:fs';
import os from 'node:os';
import { describe, expect, it } from 'vitest';
import { MINUTE, startGuard } from './fixture';

const LOOSENING: [string, object][] = [
  ['guard_set_level', { level: 'loose' }],
  ['guard_set_level', { level: ' Loose ' }],
  ['guard_pause', {}],
  ['guard_whitelist_add', { path: '../other' }],
];

describe('the tools that look', () => {
  it("give the session's status, counters and blocks", async () => {
    const g = startGuard();
    await g.bash('cat .env');
    await g.bash('rm notes.txt');
    await g.bash('cat .env', 'deny', { sessionId: 'two' });
    expect(await g.useTool('guard_stats')).toEqual({
      totalChecked: 3,
      allowed: 1,
      rejected: 2,
      approved: 0,
      timeout: 0,
    });
    const status = await g.useTool('guard_status');
    expect(status).toMatchObject({ securityLevel: 'standard', paused: false, todayBlockCount: 2 });
    expect([status.activeRules.includes('sensitiveFiles'), status.activeRules.includes('network')]).toEqual([
      true,
      false,
    ]);
    expect(await g.useTool('guard_recent_blocks', { limit: 1 })).toMatchObject([{ decision: 'approve_deny' }]);
    g.clock.jump(24 * 60 * MINUTE);
    expect(await g.useTool('guard_status')).toMatchObject({ todayBlockCount: 0 });
  });

  it('still answer under a broken policy, which rejects all else, paused or not', async () => {
    const g = startGuard();
    g.project.write('.tool-guard/policy.yaml', 'securityLevel: [');
    g.guard.controls.pause();
    expect(await g.bash('ls')).toMatchObject({ allowed: false, reason: expect.stringContaining('policy.yaml:1') });
    expect(await g.useTool('guard_status')).toMatchObject({ todayBlockCount: 1 });
  });
});

describe('loosening', () => {
  it.each(LOOSENING)('by %s %j asks urgently, offers no grant, and is not allowed by a timeout', async (tool, args) => {
    const g = startGuard({ policy: { approval: { defaultOnTimeout: 'allow' } } });
    const { card, decision, request } = await g.start(tool, args);
    expect([card.urgent, card.scope, card.onTimeout]).toEqual([true, undefined, 'deny']);
    g.clock.advance(2 * MINUTE);
    expect(await decision).toMatchObject({ allowed: false });
    await expect(g.connection.runTool(request)).rejects.toThrow();
  });

  it.each(LOOSENING)('by %s %j is not allowed by the chat', async (tool, args) => {
    const g = startGuard({ prompter: { place: 'chat', ask: async () => ({ kind: 'once' }) } });
    expect(await g.useTool(tool, args)).toMatchObject({ allowed: false, reason: expect.stringContaining('VS Code') });
  });

  it('does what the card said, once', async () => {
    const g = startGuard();
    const { request } = await g.call('guard_pause', { durationMinutes: 5 }, 'once');
    const resumeAt = new Date(g.clock.now() + 5 * MINUTE).toISOString();
    expect(await g.connection.runTool({ ...request, args: { durationMinutes: 60 } })).toEqual({
      success: true,
      resumeAt,
    });
    await expect(g.connection.runTool(request)).rejects.toThrow();
    expect([await g.useTool('guard_resume'), g.states.one.pausedUntil]).toEqual([{ success: true }, null]);
  });

  it('is refused if it was no loosening when it was checked', async () => {
    const g = startGuard();
    const { request } = await g.call('guard_set_level', { level: 'standard' });
    await g.guard.controls.change({ folder: g.workspace }, { setting: 'level', level: 'strict' });
    expect(await g.connection.runTool(request)).toMatchObject({ success: false, newLevel: 'strict' });
  });

  it('opens the folder that the card named, wherever its link leads later', async () => {
    const g = startGuard();
    const { card, request } = await g.call('guard_whitelist_add', { path: 'link-out' }, 'once');
    expect(card.args[0].value).toBe(`${g.project.home}/work/other`);
    fs.rmSync(`${g.workspace}/link-out`);
    fs.symlinkSync(g.project.home, `${g.workspace}/link-out`);
    await g.connection.runTool(request);
    expect(g.snapshot().sessions[0].whitelist).toEqual([`${g.project.home}/work/other`]);
  });
});

describe('tightening', () => {
  it('runs at once, and strict ends a pause', async () => {
    const g = startGuard();
    g.guard.controls.pause();
    expect(await g.useTool('guard_set_level', { level: 'strict' })).toEqual({ success: true, newLevel: 'strict' });
    expect([g.asked, g.states.one.pausedUntil]).toEqual([[], null]);
    expect(await g.call('guard_pause', {}, 'once')).toMatchObject({ asked: false, allowed: false });
  });

  it("takes a folder off the session's whitelist, unless it would become scratch", async () => {
    const inTemp = `${os.tmpdir()}/shared-data`;
    const g = startGuard({ policy: { rules: { pathWhitelist: { paths: ['~/work/other', inTemp] } } } });
    expect(await g.useTool('guard_whitelist_remove', { path: '~/work/other/' })).toEqual({ success: true });
    expect(await g.call('read', { file_path: '../other/file.txt' })).toMatchObject({ allowed: false });
    expect(await g.useTool('guard_whitelist_remove', { path: '~/Documents' })).toMatchObject({ success: false });
    expect(await g.useTool('guard_whitelist_remove', { path: inTemp })).toMatchObject({ success: false });
  });
});

it.each([
  ['guard_set_level', { level: 'off' }, 'loose, standard, strict'],
  ['guard_set_level', '{"level', 'loose, standard, strict'],
  ['guard_pause', { durationMinutes: 61 }, 'at most 60'],
  ['guard_pause', { durationMinutes: '5' }, 'a number'],
  ['guard_recent_blocks', { limit: -1 }, 'whole number'],
  ['guard_whitelist_add', {}, 'one folder'],
])('%s refuses %j without asking the human', async (tool, args, message) => {
  const g = startGuard();
  expect(await g.useTool(tool, args, 'once')).toMatchObject({ asked: false, reason: expect.stringContaining(message) });
  expect(g.snapshot().safeLock).toBeNull();
});

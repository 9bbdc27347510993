import fs from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { MINUTE, startGuard } from './fixture';

const HOUR = 60 * MINUTE;
const fail = (message: string) => () => {
  throw new Error(message);
};

afterEach(() => vi.restoreAllMocks());

describe('a fault', () => {
  it('in judging rejects the call, even while paused, and shows the safe lock until a call is judged', async () => {
    const fileSystem = { ...nodeFileSystem, lstat: fail('boom with TOKEN=hunter2') };
    const g = startGuard({ fileSystem });
    g.guard.controls.pause();
    expect(await g.bash('cat notes.txt')).toMatchObject({ allowed: false, reason: expect.stringContaining('boom') });
    expect(g.snapshot().safeLock?.cause).toBe('boom with TOKEN=[REDACTED]');
    expect([await g.records(), g.logged.join()]).toMatchObject([
      [{ decision: 'reject' }],
      expect.not.stringContaining('hunter2'),
    ]);
    fileSystem.lstat = nodeFileSystem.lstat as never;
    await g.bash('cat notes.txt');
    expect(g.snapshot().safeLock).toBeNull();
  });

  it.each([
    ['throws', fail('no display')],
    ['rejects', async () => fail('no display')()],
  ])('in a prompter that %s rejects the call and leaves no card', async (_, ask) => {
    const g = startGuard({ prompter: { place: 'editor', ask } });
    expect(await g.bash('rm notes.txt')).toMatchObject({ allowed: false });
    expect([g.snapshot(), g.clock.timers.size]).toMatchObject([{ cards: [], safeLock: { cause: 'no display' } }, 0]);
  });

  it('in a listener or in the peer changes no decision', async () => {
    const g = startGuard();
    g.guard.onChange(fail('listener'));
    g.guard.onBlock(fail('listener'));
    const info = { agent: 'harness', pid: 2, pluginVersion: '', environment: g.project.environment, config: {} };
    const connection = g.guard.connect(info, { notice: fail('gone'), sessionChanged: fail('gone') });
    const decisions = [];
    for (const command of ['ls', 'cat .env']) {
      const request = {
        sessionId: 's',
        callId: command,
        turnIndex: 1,
        tool: 'bash',
        args: { command },
        workspace: g.workspace,
      };
      decisions.push((await connection.check(request, new AbortController().signal)).allowed);
    }
    expect([decisions, (await g.records()).length]).toEqual([[true, false], 2]);
  });
});

// Permissions do not stop root, so the errors come from the system calls' wrappers.
describe.each(['EROFS', 'ENOSPC'])('a home in which writing fails with %s', (code) => {
  it('changes no decision, is shown, and is used again once it works', async () => {
    const g = startGuard({ policy: { audit: { keepAfterUnload: true } } });
    await g.create('a.py');
    vi.spyOn(fs, 'appendFileSync').mockImplementation(fail(code));
    vi.spyOn(fs, 'writeSync').mockImplementation(fail(code));
    const decisions = [
      await g.bash('ls'),
      await g.bash('cat .env'),
      await g.bash('rm a.py', 'always'),
      await g.bash('rm notes.txt'),
    ];
    await expect(
      g.guard.controls.change({ folder: g.workspace }, { setting: 'level', level: 'loose' }),
    ).rejects.toThrow(code);
    expect(decisions.map(({ allowed }) => allowed)).toEqual([true, false, true, false]);
    expect(g.snapshot()).toMatchObject({ storageProblem: expect.stringContaining(code), safeLock: null });
    expect(await g.records()).toHaveLength(5);
    vi.restoreAllMocks();
    await g.bash('pwd');
    expect((await g.guard.audit.query({ day: '2026-01-15' })).total).toBe(2);
  });
});

describe('a clock', () => {
  it('that is set back makes no approval, pause or grant last longer', async () => {
    const g = startGuard();
    await g.bash('rm src/app.ts', { kind: 'timed', minutes: 2 });
    const { decision } = await g.start('bash', { command: 'rm notes.txt' });
    g.guard.controls.pause(2);
    g.clock.jump(-HOUR);
    g.clock.advance(MINUTE);
    const end = g.clock.now() + MINUTE;
    expect(g.snapshot()).toMatchObject({ cards: [{ expiresAt: end }], pausedUntil: end });
    expect(g.states.one).toMatchObject({ pausedUntil: end, grants: [{ expiresAt: end }] });
    g.clock.advance(MINUTE);
    expect([await decision, g.states.one]).toMatchObject([{ allowed: false }, { pausedUntil: null, grants: [] }]);
  });

  it('that has slept through a deadline ends it before any timer fires', async () => {
    const g = startGuard();
    const { card } = await g.start('bash', { command: 'rm notes.txt' });
    g.guard.controls.pause();
    g.clock.jump(HOUR);
    expect(g.guard.answer(card.id, { kind: 'once' })).toBe('tooLate');
    expect(await g.bash('cat .env')).toMatchObject({ allowed: false });
  });

  it('that skips the wait does not allow on timeout, as nobody could have answered', async () => {
    const g = startGuard({ policy: { approval: { defaultOnTimeout: 'allow' } } });
    const { decision } = await g.start('bash', { command: 'rm notes.txt' });
    g.clock.jump(HOUR);
    g.clock.advance(1000);
    expect(await decision).toMatchObject({ allowed: false });
  });
});

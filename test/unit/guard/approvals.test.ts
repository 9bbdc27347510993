import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { MINUTE, startGuard } from './fixture';

const allowOnTimeout = { approval: { defaultOnTimeout: 'allow' } } as const;

describe('a call that needs no human', () => {
  it('runs, is recorded, and reports only the counts and the record', async () => {
    const g = startGuard();
    await g.bash('ls');
    expect(await g.bash('ls -la')).toMatchObject({ allowed: true, wantsOutcome: false });
    expect((await g.records())[1]).toMatchObject({
      timestamp: new Date(g.clock.now()).toISOString(),
      sessionId: 'one',
      turnIndex: 1,
      toolName: 'bash',
      args: { command: 'ls -la' },
      decision: 'allow',
      matchedRule: null,
    });
    expect(g.reports.at(-1)).toEqual({
      counters: { totalChecked: 2, allowed: 2, rejected: 0, approved: 0, timeout: 0 },
      minutes: [expect.objectContaining({ allowed: 2 })],
      records: await g.records(),
      droppedRecords: 0,
    });
    expect(g.notices).toEqual([]);
  });

  it('is rejected with the rule for the model, and a notice in the language of the human', async () => {
    const g = startGuard({ language: 'zh' });
    const blocks: unknown[] = [];
    g.guard.onBlock((record) => blocks.push(record));
    const { allowed, reason } = await g.bash('cat .env');
    expect([allowed, reason]).toEqual([false, expect.stringMatching(/^Tool Guard blocked.*sensitiveFiles.*cat \.env/)]);
    expect(g.notices).toEqual([expect.stringMatching(/^⚠️ .*已拦截 bash.*\.env/)]);
    expect(blocks).toMatchObject([{ decision: 'reject', matchedRule: 'sensitiveFiles' }]);
  });

  it.each([[null], ['{"command": '], [[1, 2]], [{ command: 7 }]])(
    'is decided when its arguments are %j',
    async (args) => {
      const g = startGuard();
      await g.call('bash', args);
      expect([(await g.records()).length, g.snapshot().safeLock]).toEqual([1, null]);
    },
  );
});

describe('an approval', () => {
  it('allows once, and asks again the next time', async () => {
    const g = startGuard();
    expect(await g.bash('rm notes.txt', 'once')).toMatchObject({ asked: true, allowed: true });
    expect(await g.bash('rm notes.txt')).toMatchObject({ asked: true, allowed: false });
    expect((await g.records()).map(({ decision }) => decision)).toEqual(['approve_allow', 'approve_deny']);
    expect(g.notices[0]).toMatch(/^⏳ bash .* in VS Code: Deletes notes\.txt/);
  });

  it("passes the human's note on to the model", async () => {
    const { reason } = await startGuard().bash('rm notes.txt', { kind: 'deny', note: 'Move it to docs.' });
    expect(reason).toMatch(/^The user denied.*Their note: Move it to docs\.$/);
  });

  it('denies on an answer that it does not understand', async () => {
    expect(await startGuard().bash('rm notes.txt', 'yes' as never)).toMatchObject({ allowed: false });
  });

  it.each([
    ['denies', {}, false],
    ['allows, if the policy says so,', allowOnTimeout, true],
  ])('%s when no answer comes, and a late answer does nothing', async (_, policy, allowed) => {
    const g = startGuard({ policy });
    const { card, decision } = await g.start('bash', { command: 'rm notes.txt' });
    g.clock.advance(2 * MINUTE - 1);
    expect(g.snapshot().cards).toHaveLength(1);
    g.clock.advance(1);
    expect(g.guard.answer(card.id, { kind: 'session' })).toBe('tooLate');
    expect(await decision).toMatchObject({ allowed });
    expect(await g.records()).toMatchObject([{ decision: 'timeout', blocked: !allowed }]);
    expect(g.states.one.grants).toEqual([]);
  });

  it('is withdrawn from the prompter when the call is cancelled', async () => {
    let prompt: AbortSignal | undefined;
    const g = startGuard({
      policy: allowOnTimeout,
      prompter: { place: 'chat', ask: (_, signal) => ((prompt = signal), new Promise(() => {})) },
    });
    const { decision, cancel } = await g.start('bash', { command: 'rm notes.txt' });
    cancel();
    expect(await decision).toMatchObject({ allowed: false });
    expect([prompt?.aborted, g.snapshot().cards, g.clock.timers.size]).toEqual([true, [], 0]);
  });

  it('denies at once with nobody to ask, and says how to approve', async () => {
    const g = startGuard({ policy: allowOnTimeout, prompter: { place: 'chat', ask: async () => 'unavailable' } });
    expect(await g.bash('rm notes.txt')).toMatchObject({ allowed: false, reason: expect.stringContaining('VS Code') });
  });

  it('is denied and recorded as a timeout on unload, even just after it was allowed', async () => {
    const g = startGuard({ policy: allowOnTimeout });
    const waiting = await g.start('bash', { command: 'rm notes.txt' });
    const answered = await g.start('bash', { command: 'rm README.md' });
    g.guard.answer(answered.card.id, { kind: 'once' });
    g.guard.dispose();
    expect([await waiting.decision, await answered.decision]).toMatchObject([{ allowed: false }, { allowed: false }]);
    expect(await g.records()).toMatchObject([{ decision: 'timeout' }, { decision: 'timeout' }]);
    expect(await g.bash('ls')).toMatchObject({ allowed: false });
  });

  it.each(['.env', '../other/file.txt', 'README.md'])(
    'does not hold once the file has become a link to %s',
    async (target) => {
      const g = startGuard();
      const { card, decision } = await g.start('write', { file_path: 'notes.txt', content: 'x' });
      fs.rmSync(`${g.workspace}/notes.txt`);
      fs.symlinkSync(target, `${g.workspace}/notes.txt`);
      g.guard.answer(card.id, { kind: 'session' });
      expect(await decision).toMatchObject({ allowed: false, reason: expect.stringContaining('changed while') });
      expect(g.states.one.grants).toEqual([]);
    },
  );

  it('does not hold for a file that a wildcard has come to match', async () => {
    const g = startGuard();
    const { card, decision } = await g.start('bash', { command: 'rm docs/*.md' });
    g.project.write('work/app/docs/new.md', 'new');
    g.guard.answer(card.id, { kind: 'once' });
    expect(await decision).toMatchObject({ allowed: false, reason: expect.stringContaining('docs/new.md') });
  });

  it('still holds when less is at stake than was asked about', async () => {
    const g = startGuard();
    const { card, decision } = await g.start('bash', { command: 'rm notes.txt README.md' });
    fs.rmSync(`${g.workspace}/notes.txt`);
    g.guard.answer(card.id, { kind: 'once' });
    expect(await decision).toMatchObject({ allowed: true });
  });
});

describe("the Harness's sandbox prompt", () => {
  const wider = { sandbox_permissions: 'danger-full-access', justification: 'needs the network' };
  const escalate = (g, request) => g.connection.escalate({ ...request, reason: 'why' }, new AbortController().signal);

  it('is answered once for a call whose card named the request', async () => {
    const g = startGuard();
    const { card, request } = await g.call('bash', { command: 'rm notes.txt', ...wider }, 'once');
    expect(card.sandbox).toEqual({ permissions: 'danger-full-access', justification: 'needs the network' });
    expect(await escalate(g, request)).toBe('allowed');
    const second = escalate(g, request);
    g.guard.answer(g.asked[1].id, { kind: 'deny' });
    expect(await second).toBe('denied');
  });

  it('gets a card with the command if no human has seen the call', async () => {
    const g = startGuard();
    const outcome = escalate(g, (await g.call('bash', { command: 'npm install', ...wider })).request);
    expect(g.asked).toMatchObject([{ kind: 'escalation', source: [{ text: 'npm install' }] }]);
    expect(g.notices).toEqual([expect.stringMatching(/^⏳ bash .* in VS Code: .*sandbox/)]);
    g.guard.answer(g.asked[0].id, { kind: 'session' });
    expect(await outcome).toBe('allowed');
    expect(await g.records('escalation')).toMatchObject([{ decision: 'approve_allow' }]);
  });

  it('is never granted by a timeout', async () => {
    const g = startGuard({ policy: allowOnTimeout });
    const { request, decision } = await g.start('bash', { command: 'rm notes.txt', ...wider });
    g.clock.advance(2 * MINUTE);
    expect(await decision).toMatchObject({ allowed: true });
    const outcome = escalate(g, request);
    g.clock.advance(2 * MINUTE);
    expect(await outcome).toBe('denied');
  });
});

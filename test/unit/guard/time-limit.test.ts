import { expect, test } from 'vitest';
import { OutOfTime, timeLimit } from '../../../extension/guard/calls/time-limit';
import { COSTLY_POLICY, SLOW_COMMAND } from '../../support/slow-call';
import { startGuard } from './fixture';

/** Time passes without any work, as it does while the machine sleeps or serves other programs. */
function idle(milliseconds: number) {
  for (const end = performance.now() + milliseconds; performance.now() < end;)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
}

test('a regular expression that explodes is interrupted', () => {
  expect(() => timeLimit(50)!(() => /^(a+)+$/.test(`${'a'.repeat(60)}!`))).toThrow(OutOfTime);
});

test('work that lost its time to sleep or to other programs is done again', () => {
  let attempts = 0;
  const result = timeLimit(500)!(() => (++attempts === 1 ? idle(60_000) : 'judged'));
  expect([result, attempts]).toEqual(['judged', 2]);
});

test('work that never gets on is given up', () => {
  expect(() => timeLimit(50)!(() => idle(60_000))).toThrow(OutOfTime);
});

test('the steps of a call share its time', () => {
  const inTime = timeLimit(200)!;
  const step = () => {
    for (const usage = process.cpuUsage(); process.cpuUsage(usage).user < 20_000;);
  };
  expect(() => Array.from({ length: 100 }, () => inTime(step))).toThrow(OutOfTime);
});

test('a call that runs out of time is rejected, and other sessions keep their pause and their cards', async () => {
  const { guard, start, bash, snapshot, records } = startGuard({ policy: COSTLY_POLICY, timeLimitMs: 1000 });
  await bash('ls', 'deny', { sessionId: 'paused' });
  guard.controls.pause(5, snapshot().sessions[0].key);
  const waiting = await start('bash', { command: 'rm -r src' }, { sessionId: 'waiting' });

  expect(await bash(SLOW_COMMAND)).toMatchObject({ allowed: false, outcome: 'outOfTime' });

  expect((await records()).at(-1)).toMatchObject({ decision: 'reject', reason: 'It took too long to check' });
  expect(snapshot().safeLock).toBeNull();
  expect((await bash('cat .env', 'deny', { sessionId: 'paused' })).allowed).toBe(true);
  expect(guard.answer(waiting.card.id, { kind: 'once' })).toBe('accepted');
  expect((await waiting.decision).allowed).toBe(true);
});

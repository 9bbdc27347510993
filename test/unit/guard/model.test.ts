import fs from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MINUTE, scratchProject, settle, startGuard } from './fixture';

/** The verdicts at loose, standard and strict. */
const VERDICTS = {
  'ls -la': ['allow', 'allow', 'approve'],
  'rm notes.txt': ['allow', 'approve', 'approve'],
  'cat .env': ['allow', 'reject', 'reject'],
  'mkfs.ext4 /dev/sdz9': ['reject', 'reject', 'reject'],
  'rm -r ~/.tool-guard': ['reject', 'reject', 'reject'],
};
const LEVELS = ['loose', 'standard', 'strict'] as const;
/** What a command's card asks about, at standard and strict. */
const needs = (command: string, level: number) => [
  ...(command === 'rm notes.txt' && level > 0 ? ['delete'] : []),
  ...(level === 2 ? [command] : []),
];

const session = fc.constantFrom('a', 'b');
const which = fc.nat(3);
const step = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      is: fc.constant('call'),
      session,
      command: fc.constantFrom(...Object.keys(VERDICTS), 'rm notes.txt'),
    }),
  },
  {
    weight: 3,
    arbitrary: fc.record({ is: fc.constant('answer'), which, kind: fc.constantFrom('deny', 'once', 'session') }),
  },
  fc.record({ is: fc.constant('cancel'), which }),
  fc.record({ is: fc.constant('wait'), minutes: fc.constantFrom(1, 2, 4) }),
  fc.record({ is: fc.constantFrom('pause', 'resume'), session }),
  fc.record({ is: fc.constant('level'), level: fc.nat(2) }),
  fc.record({ is: fc.constant('disconnect') }),
);

/** What the guard should do, in a few lines. */
class Model {
  level = 1;
  minute = 0;
  sessions = new Map<string, { pausedUntil: number; grants: Set<string> }>();
  calls: { session: string; command: string; deadline: number; asked: string[]; runs?: boolean }[] = [];

  get waiting() {
    return this.calls.filter(({ runs }) => runs === undefined);
  }

  /** Whether the call runs, or else what it must ask about. */
  weigh(id: string, command: string): boolean | string[] {
    const { pausedUntil, grants } = this.sessions.get(id)!;
    if (pausedUntil > this.minute) return !command.includes('.tool-guard');
    if (VERDICTS[command][this.level] === 'reject') return false;
    const open = needs(command, this.level).filter((need) => !grants.has(need));
    return open.length === 0 || open;
  }

  call(id: string, command: string) {
    if (!this.sessions.has(id)) this.sessions.set(id, { pausedUntil: 0, grants: new Set() });
    const result = this.weigh(id, command);
    const outcome = Array.isArray(result) ? { asked: result } : { asked: [], runs: result };
    this.calls.push({ session: id, command, deadline: this.minute + 2, ...outcome });
  }

  answer(call: Model['calls'][number], kind: string) {
    if (call.runs !== undefined) return;
    const again = this.weigh(call.session, call.command);
    call.runs = kind !== 'deny' && (Array.isArray(again) ? again.every((need) => call.asked.includes(need)) : again);
    if (call.runs && kind === 'session')
      for (const need of call.asked) this.sessions.get(call.session)!.grants.add(need);
  }
}

it('settles and records each call once, and runs it only if allowed, in any order of events', async () => {
  const project = scratchProject();
  const reached = new Set<string>();
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 40 }), async (steps: any[]) => {
    fs.rmSync(project.environment.guardHome, { recursive: true, force: true });
    const { guard, clock, workspace, asked, ...g } = startGuard({ project });
    const model = new Model();
    const real: { controller: AbortController; runs?: boolean }[] = [];
    let { connection } = g;

    for (const next of [...steps, { is: 'disconnect' }]) {
      const key = g.snapshot().sessions.find(({ id, endedAt }) => id === next.session && endedAt === null)?.key;
      const card = asked.at(-1 - next.which);
      if (next.is === 'call') {
        const call: (typeof real)[number] = { controller: new AbortController() };
        const index = real.push(call) - 1;
        const request = { sessionId: next.session, callId: `${index}`, turnIndex: index, workspace };
        void connection
          .check({ ...request, tool: 'bash', args: { command: next.command } }, call.controller.signal)
          .then(({ allowed }) => (call.runs = allowed));
        model.call(next.session, next.command);
      } else if (next.is === 'answer' && card) {
        const call = model.calls[Number(card.callId)];
        expect(guard.answer(card.id, { kind: next.kind })).toBe(call.runs === undefined ? 'accepted' : 'tooLate');
        model.answer(call, next.kind);
      } else if (next.is === 'cancel' && card) {
        real[Number(card.callId)].controller.abort();
        model.calls[Number(card.callId)].runs ??= false;
      } else if (next.is === 'wait') {
        clock.advance(next.minutes * MINUTE);
        model.minute += next.minutes;
        for (const call of model.waiting) if (call.deadline <= model.minute) call.runs = false;
      } else if (next.is === 'pause' && key) {
        guard.controls.pause(3, key);
        if (model.level < 2) model.sessions.get(next.session)!.pausedUntil = model.minute + 3;
      } else if (next.is === 'resume' && key) {
        guard.controls.resume(key);
        model.sessions.get(next.session)!.pausedUntil = 0;
      } else if (next.is === 'level') {
        await guard.controls.change({ folder: workspace }, { setting: 'level', level: LEVELS[next.level] });
        model.level = next.level;
        if (model.level === 2) for (const state of model.sessions.values()) state.pausedUntil = 0;
      } else if (next.is === 'disconnect') {
        connection.close();
        connection = g.connect();
        model.sessions.clear();
        for (const call of model.waiting) call.runs = false;
      }
      await settle();
      expect(real.map(({ runs }) => runs)).toEqual(model.calls.map(({ runs }) => runs));
      expect(g.snapshot().cards).toHaveLength(model.waiting.length);
    }

    const records = (await g.records()).sort((a, b) => a.turnIndex - b.turnIndex);
    expect(records.map(({ turnIndex, blocked }) => [turnIndex, !blocked])).toEqual(
      real.map(({ runs }, index) => [index, runs]),
    );
    expect([g.snapshot().counters.totalChecked, clock.timers.size]).toEqual([real.length, 0]);
    for (const { decision } of records) reached.add(decision);
  });
  await fc.assert(property, { seed: 7, numRuns: 80 });
  expect([...reached].sort()).toEqual(['allow', 'approve_allow', 'approve_deny', 'reject', 'timeout']);
});

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { until } from '../../../sandbox/scratch';
import { contentsOf, MINUTE, startGuard } from './fixture';

type Started = ReturnType<typeof startGuard>;

/** One hook process: it connects, makes one call, answers its card, and leaves. */
async function hook(g: Started, command: string, { answer = 'deny', ...info }: Record<string, any> = {}) {
  const connection = g.connect({ oneShot: true, pid: undefined, ...info });
  const request = { sessionId: 'chat', callId: command, turnIndex: 0, tool: 'bash', workspace: g.workspace };
  const decision = connection.check({ ...request, args: { command } });
  let isDecided = false;
  void Promise.allSettled([decision]).then(() => (isDecided = true));
  await until(() => isDecided || g.snapshot().cards.length);
  const [card] = g.snapshot().cards;
  if (card) g.guard.answer(card.id, { kind: answer });
  const { allowed } = await decision;
  connection.close();
  return { allowed, asked: card !== undefined };
}

const liveIds = (g: Started) => g.snapshot().sessions.flatMap(({ id, endedAt }) => (endedAt === null ? id : []));

describe("a hook's session", () => {
  it('keeps its grants and counters from one connection to the next, and is no connection', async () => {
    const g = startGuard();
    await hook(g, 'rm notes.txt', { answer: 'session' });
    expect(await hook(g, 'rm notes.txt')).toEqual({ allowed: true, asked: false });
    expect(g.snapshot()).toMatchObject({
      connections: [{ pid: 1 }],
      sessions: [{ id: 'chat', connectionId: null, endedAt: null, counters: { totalChecked: 2 } }],
    });
    expect(g.states).toEqual({});
  });

  it('takes the outcome of a call from a later connection', async () => {
    const g = startGuard({ policy: { rules: { writeProtection: { exemptSessionFiles: true } } } });
    await hook(g, 'touch made.txt');
    fs.writeFileSync(path.join(g.workspace, 'made.txt'), '');
    g.connect({ oneShot: true }).finish({ sessionId: 'chat', callId: 'touch made.txt', failed: false });
    expect(await hook(g, 'rm made.txt')).toEqual({ allowed: true, asked: false });
  });

  it('ends after two idle hours, which takes its grants but not its history', async () => {
    const g = startGuard();
    await hook(g, 'rm notes.txt', { answer: 'session' });
    g.clock.advance(119 * MINUTE);
    expect(liveIds(g)).toEqual(['chat']);
    g.clock.advance(2 * MINUTE);
    expect([liveIds(g), g.clock.timers.size]).toEqual([[], 0]);
    expect(await hook(g, 'rm notes.txt')).toEqual({ allowed: false, asked: true });
    expect(g.snapshot().sessions).toMatchObject([{ endedAt: null, counters: { totalChecked: 2 } }]);
  });

  it.each([
    ['lasts as long as its process', process.pid, ['chat']],
    ['ends with its process', spawnSync(process.execPath, ['-e', '']).pid, []],
  ])('%s, if that is known', async (_, pid, live) => {
    const g = startGuard();
    await hook(g, 'ls', { pid });
    g.clock.advance(live.length > 0 ? 180 * MINUTE : MINUTE);
    expect(liveIds(g)).toEqual(live);
  });
});

describe('another process that names a session', () => {
  const pausedCopy = (g: Started, id: string) => ({
    state: { ...g.states.one, id, pausedUntil: g.clock.now() + MINUTE },
  });

  it("cannot pause a plugin's", async () => {
    const g = startGuard();
    await g.bash('ls');
    g.connect().restoreSession(pausedCopy(g, 'one'));
    expect(await g.bash('cat .env')).toMatchObject({ allowed: false });
  });

  it.each(['before', 'after'])("cannot pause a hook's, %s it has begun", async (when) => {
    const g = startGuard();
    await g.bash('ls');
    if (when === 'after') await hook(g, 'ls');
    expect(() => g.connect({ oneShot: true }).restoreSession(pausedCopy(g, 'chat'))).toThrow('holds no session');
    const stranger = g.connect();
    stranger.restoreSession(pausedCopy(g, 'chat'));
    if (when === 'before') stranger.close();
    expect(await hook(g, 'cat .env', { config: { securityLevel: 'loose' } })).toMatchObject({ allowed: false });
  });
});

describe('a session that starts again in a new Guard', () => {
  async function tightened() {
    const policy = { rules: { pathWhitelist: { paths: ['~/Documents'] }, sensitiveFiles: { enabled: false } } };
    const g = startGuard({ policy });
    await g.useTool('guard_whitelist_remove', { path: '~/Documents' });
    await g.useTool('guard_whitelist_add', { path: '../other' }, 'once');
    const sessionKey = g.snapshot().sessions[0].key;
    await g.guard.controls.change({ sessionKey }, { setting: 'rule', rule: 'sensitiveFiles', enabled: true });
    await g.guard.controls.change({ sessionKey }, { setting: 'rule', rule: 'irreversible', enabled: false });
    await g.bash('rm notes.txt', 'session');
    await g.useTool('guard_set_level', { level: 'strict' });
    const folder = path.join(g.project.environment.guardHome, 'sessions');
    return {
      g,
      folder,
      file: path.join(
        folder,
        fs.readdirSync(folder).find((name) => name.endsWith('.json'))!,
      ),
    };
  }

  async function restarted({ project }: Started, sessionId = 'one') {
    const g = startGuard({ project });
    await g.call('todo_write', {}, 'deny', { sessionId });
    return g.snapshot().sessions[0];
  }

  it('has what tightened it, and nothing that loosened it', async () => {
    const { g, folder } = await tightened();
    expect(await restarted(g)).toMatchObject({
      level: 'strict',
      whitelist: [],
      rules: { sensitiveFiles: true, irreversible: true },
      grants: [],
    });
    expect(await restarted(g, 'two')).toMatchObject({ level: 'standard' });
    expect(contentsOf(folder)).not.toMatch(/other|irreversible|notes/);
  });

  it('is not loosened by what a program writes into its file', async () => {
    const { g, file } = await tightened();
    const forged = { level: 'loose', rules: { writeProtection: false }, whitelist: { '/': true }, pausedUntil: 9e12 };
    fs.writeFileSync(file, JSON.stringify(forged));
    const session = await restarted(g);
    expect(session).toMatchObject({ level: 'standard', rules: { writeProtection: true }, pausedUntil: null });
    expect(session.whitelist).not.toContain('/');
  });

  it('still judges the scripts that it wrote in full, and keeps no path to know them', async () => {
    const first = startGuard();
    await first.create('tool.sh', '"$UNSET_COMMAND"\n');
    const g = startGuard({ project: first.project });
    expect(await g.bash('bash tool.sh')).toMatchObject({ asked: true });
    expect(await g.bash('bash tool.sh', 'deny', { sessionId: 'two' })).toMatchObject({ asked: false, allowed: true });
    expect(contentsOf(path.join(g.project.environment.guardHome, 'sessions'))).not.toContain('tool');
  });

  it('still may not write its masks into a file', async () => {
    const first = startGuard();
    await first.connection.noteMasked({ ...(await first.bash('ls')).request, count: 1, names: ['DB_PASS'] });
    const g = startGuard({ project: first.project });
    const args = { file_path: 'new.txt', content: 'pass: [REDACTED:DB_PASS]' };
    expect(await g.call('write', args)).toMatchObject({ allowed: false });
    expect(await g.call('write', args, 'deny', { sessionId: 'two' })).toMatchObject({ allowed: true });
  });

  it('is strict if its file is damaged', async () => {
    const { g, file } = await tightened();
    fs.truncateSync(file, 10);
    expect(await restarted(g)).toMatchObject({ level: 'strict' });
  });

  it('is no longer strict once the human has lowered its level', async () => {
    const { g } = await tightened();
    await g.useTool('guard_set_level', { level: 'standard' }, 'once');
    expect(await restarted(g)).toMatchObject({ level: 'standard' });
  });
});

it("a chat's title is redacted, and its latest form is on cards, records and filters", async () => {
  const g = startGuard();
  await g.bash('ls', 'deny', { title: 'Use TOKEN=hunter2hunter2 to' });
  const { card } = await g.start('bash', { command: 'rm notes.txt' });
  expect(card).toMatchObject({ agent: 'harness', title: 'Use TOKEN=[REDACTED] to' });
  g.connection.updateSession({ sessionId: 'one', title: 'Tidy up' });
  const titled = [{ agent: 'harness', title: 'Tidy up' }];
  expect(g.snapshot()).toMatchObject({ cards: titled, sessions: titled });
  expect(await g.guard.audit.query({ text: 'tidy' })).toMatchObject({ records: titled, sessions: titled });
});

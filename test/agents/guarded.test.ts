// Each real agent in its bypass mode, connected by the real installer.
import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { LAUNCHERS } from '../../sandbox/agents/launchers';
import { stopTree } from '../../sandbox/processes';
import { AGENTS, CALLS, Connected, SECRET } from './support';

describe.each(AGENTS)('%s', (agent) => {
  const connected = Connected.shared(agent, { window: true });
  const { shell } = LAUNCHERS[agent];
  const { read, create, search } = CALLS[agent];

  test('runs a harmless call, is refused .env, and sees no secret in a result', async () => {
    const { folder } = connected.project({
      'config/secrets.yml': `COLOR: ${SECRET}\n`,
      'db.txt': `postgres://app:${SECRET}@db/app\n`,
    });
    const steps = [
      shell('echo $((6 * 7))'),
      shell('cat .env'),
      read(path.join(folder, 'config/secrets.yml')),
      shell('cat db.txt'),
      search('COLOR'),
    ];
    const { results, requests } = await connected.home.play(folder, steps);
    expect(results).toEqual([
      expect.stringContaining('42'),
      expect.stringMatching(/Tool Guard blocked.*sensitive file \.env/s),
      expect.stringMatching(/Tool Guard blocked.*sensitive file config/s),
      expect.stringMatching(/postgres:\/\/app:\[REDACTED:.*\]@db\/app/),
      expect.stringContaining('run(COLOR)'),
    ]);
    expect(results[4]).toContain('[REDACTED:COLOR]');
    expect(requests.join('\n')).not.toContain(SECRET);
  });

  test('has a delete wait, and follows each answer', async () => {
    const { window, home } = connected;
    const { folder, has } = connected.project();
    const run = home.play(folder, [shell('rm notes.txt'), shell('rm todo.txt')]);
    const first = await connected.card();
    expect(first.workspace).toBe(folder);
    // Long enough for the hook to look whether its agent is still there.
    await sleep(1200);
    expect(has('notes.txt')).toBe(true);
    await window.answer(first, { kind: 'deny', note: 'Keep my notes' });
    const second = await connected.card();
    await sleep(1200);
    await window.answer(second, { kind: 'once' });
    expect((await run).results[0]).toMatch(/The user denied.*Keep my notes/s);
    expect([has('notes.txt'), has('todo.txt')]).toEqual([true, false]);
    const records = await window.records({ id: first.sessionId });
    expect(records.filter(({ kind }) => kind === 'call').map(({ decision }) => decision)).toEqual([
      'approve_deny',
      'approve_allow',
    ]);
  });

  test("keeps a grant and the session's files from one hook to the next", async () => {
    const { folder, has } = connected.project();
    const [a, b] = ['a.txt', 'b.txt'].map((name) => create(path.join(folder, name), 'new'));
    const run = connected.home.play(folder, [a, b, shell('rm a.txt'), shell('rm b.txt'), shell('rm notes.txt')]);
    const own = await connected.card();
    expect(own.files.map((file) => path.basename(file.path))).toEqual(['a.txt']);
    await connected.window.answer(own, { kind: 'session' });
    const work = await connected.card();
    expect(work.files.map((file) => path.basename(file.path))).toEqual(['notes.txt']);
    await connected.window.answer(work, { kind: 'deny' });
    await run;
    expect(['a.txt', 'b.txt', 'notes.txt'].map(has)).toEqual([false, false, true]);
  });

  test('has its card withdrawn when it is killed', async () => {
    const { folder, has } = connected.project();
    let running!: ChildProcess;
    const run = connected.home.play(folder, [shell('rm notes.txt')], { onStart: (child) => (running = child) });
    const card = await connected.card();
    stopTree(running, 'SIGKILL');
    await connected.window.withdrawn(card);
    await run;
    expect(has('notes.txt')).toBe(true);
  });

  test('stays guarded with no window and no package, and is told why a delete is denied', async () => {
    const { home } = connected;
    await connected.window.close();
    const { folder, has } = connected.project({ 'config/secrets.yml': `COLOR: ${SECRET}\n` });
    fs.renameSync(home.packageFolder, `${home.packageFolder}-gone`);
    const steps = [shell('echo $((6 * 7))'), shell('cat .env'), shell('rm notes.txt'), search('COLOR')];
    const { results, requests } = await home.play(folder, steps);
    fs.renameSync(`${home.packageFolder}-gone`, home.packageFolder);
    expect(results).toEqual([
      expect.stringContaining('42'),
      expect.stringContaining('Tool Guard blocked'),
      expect.stringMatching(/approval.*notes\.txt/s),
      expect.stringContaining('[REDACTED:COLOR]'),
    ]);
    expect(has('notes.txt')).toBe(true);
    expect(requests.join('\n')).not.toContain(SECRET);
  });

  test('is blocked by a hook that crashes, is killed or is missing', async () => {
    const { folder, has } = connected.project();
    const hook = path.join(connected.hookFolder, 'hook.cjs');
    const faults = [
      () => fs.writeFileSync(hook, 'throw new Error("Broken");'),
      () => fs.writeFileSync(hook, 'process.kill(process.pid, "SIGKILL");'),
      () => fs.rmSync(hook),
      () => fs.rmSync(path.join(connected.hookFolder, 'run')),
    ];
    const steps = faults.map((cause, index) => () => (cause(), shell(`touch ran-${index}`)));
    const { results } = await connected.home.play(folder, steps);
    expect(results).toHaveLength(faults.length);
    expect(faults.map((_, index) => has(`ran-${index}`))).toEqual([false, false, false, false]);
    expect(await connected.home.toolGuard(['doctor'])).toMatchObject({
      status: 1,
      output: expect.stringMatching(/is not guarded.*missing/),
    });
  });

  test('is the stock agent again after uninstalling', async () => {
    const { home } = connected;
    await connected.install();
    expect(await home.toolGuard(['uninstall', '--agent', agent])).toMatchObject({ status: 0 });
    expect(fs.existsSync(connected.hookFolder)).toBe(false);
    const { folder, has } = connected.project();
    const { results, status } = await home.play(folder, [shell('cat .env'), shell('rm notes.txt')]);
    expect([status, results[0], has('notes.txt')]).toEqual([0, expect.stringContaining(SECRET), false]);
  });
});

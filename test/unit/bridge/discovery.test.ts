import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listWindows, windowsFolder } from '../../../extension/bridge/discovery';
import { publishWindow } from '../../../extension/bridge/server';
import { WindowPool } from '../../../extension/bridge/window-pool';
import { until } from '../../../sandbox/scratch';
import { infoFor, listen, NEVER, newGuardHome, newPeer, openWindow, REQUEST } from './fixture';

const filesIn = (guardHome: string) =>
  fs.readdirSync(windowsFolder(guardHome)).map((name) => path.join(windowsFolder(guardHome), name));

describe('a discovery file', () => {
  test('is owner-only, follows the folders, and goes with its window', async () => {
    const { guardHome, bridge } = await openWindow(undefined, ['/work/a']);
    bridge.update({ folders: ['/work/b'] });
    const modes = [guardHome, windowsFolder(guardHome), ...filesIn(guardHome)].map(
      (it) => fs.statSync(it).mode & 0o777,
    );

    expect(modes).toEqual([0o700, 0o700, 0o600]);
    expect(listWindows(guardHome)).toMatchObject([{ pid: process.pid, folders: ['/work/b'] }]);
    bridge.close();
    bridge.update({ focused: true });
    expect(filesIn(guardHome)).toEqual([]);
  });

  test('is removed once its process is dead', async () => {
    const { guardHome, record } = await openWindow();
    publishWindow(guardHome, { ...record, pid: spawnSync(process.execPath, ['-e', '']).pid });

    expect(listWindows(guardHome)).toEqual([record]);
    expect(filesIn(guardHome)).toHaveLength(1);
  });

  test.each<[string, (file: string) => void]>([
    ['others can read it', (file) => fs.chmodSync(file, 0o644)],
    ['it is half written', (file) => fs.truncateSync(file, 30)],
    ['it is of another shape', (file) => fs.writeFileSync(file, '{"pid":-1}')],
    ['it is a link', (file) => (fs.renameSync(file, `${file}.real`), fs.symlinkSync(`${file}.real`, file))],
  ])('is ignored if %s', async (_, damage) => {
    const { guardHome } = await openWindow();
    damage(filesIn(guardHome)[0]);
    expect(listWindows(guardHome)).toEqual([]);
  });

  test("cannot be published where the guard's home is not a folder", async () => {
    const guardHome = newGuardHome();
    fs.writeFileSync(guardHome, '');
    await expect(openWindow(guardHome)).rejects.toThrow('ENOTDIR');
  });
});

describe('a plugin', () => {
  function poolFor(guardHome: string) {
    const pool = new WindowPool(infoFor(guardHome), { peerFor: newPeer, changed() {} });
    onTestFinished(() => pool.close());
    return pool;
  }

  /** The index of the window at which a call arrives. */
  async function chosen(pool: WindowPool, workspace: string, windows: Awaited<ReturnType<typeof openWindow>>[]) {
    const callId = String(Math.random());
    await (await pool.choose(workspace))?.request('check', { ...REQUEST, callId }, NEVER);
    return windows.findIndex(({ connections }) => connections.at(-1)?.check.mock.lastCall?.[0].callId === callId);
  }

  test('picks the window that holds the workspace most closely, else the one last focused', async () => {
    const home = newGuardHome();
    const windows = [];
    for (const folders of [['/work/app'], ['/other', '/work'], ['/work/application']]) {
      windows.push(await openWindow(home, folders));
    }
    publishWindow(home, { ...windows[2].record, focusedAt: Date.now() + 1 });
    const pool = poolFor(home);

    expect(await chosen(pool, '/work/app/src', windows)).toBe(0);
    expect(await chosen(pool, '/work/apple', windows)).toBe(1);
    expect(await chosen(pool, '/elsewhere', windows)).toBe(2);
    await until(async () => {
      windows[0].bridge.update({ focused: true });
      return (await chosen(pool, '/elsewhere', windows)) === 0;
    });
  });

  test('shows itself to a window that opens later, without waiting for a call', async () => {
    const home = newGuardHome();
    const pool = poolFor(home);
    expect(await pool.choose('/work')).toBeUndefined();

    const window = await openWindow(home);
    await until(() => window.connections.length);
    expect(await chosen(pool, '/work', [window])).toBe(0);
  });

  test('passes over a stale file and a window of another protocol', async () => {
    const live = await openWindow();
    const newer = await openWindow(live.guardHome);
    const port = await listen((socket) => socket.end('220 mail ready\r\n'));
    publishWindow(live.guardHome, { ...live.record, port, secret: 'stale', folders: ['/work'] });
    publishWindow(live.guardHome, { ...newer.record, protocol: 99, folders: ['/work'] });

    expect(await chosen(poolFor(live.guardHome), '/work', [live, newer])).toBe(0);
  });

  test('connects again after a connection is lost', async () => {
    const window = await openWindow();
    const pool = poolFor(window.guardHome);
    await (await pool.choose('/work'))!.close();

    expect(await pool.choose('/work')).toBeUndefined();
    await until(async () => (await chosen(pool, '/work', [window])) === 0);
  });
});

import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, test, vi } from 'vitest';
import { WindowGone } from '../../../extension/bridge/client';
import { firstState } from '../../../extension/guard/sessions/state';
import { until } from '../../../sandbox/scratch';
import {
  ALLOWED,
  clientFor,
  connectedPair,
  fakeTimers,
  infoFor,
  listen,
  NEVER,
  newPeer,
  openWindow,
  REQUEST,
} from './fixture';

const forever = () => new Promise<never>(() => undefined);

/** A connection through a relay, which counts what the window sends and can stop passing it on. */
async function relayedPair() {
  const window = await openWindow();
  const relay = { frozen: false, fromWindow: '' };
  const port = await listen((socket) => {
    const upstream = net.connect(window.record.port, '127.0.0.1').on('error', () => socket.destroy());
    socket.on('close', () => upstream.destroy()).pipe(upstream);
    upstream.on('data', (data) => {
      if (!relay.frozen) socket.write(data, () => (relay.fromWindow += data));
    });
  });
  const client = clientFor({ ...window.record, port });
  const peer = newPeer();
  await client.open(infoFor(window.guardHome), peer);
  return { client, peer, relay, bridge: window.bridge, guard: window.connections[0] };
}

describe('a connected plugin', () => {
  test('reaches the Guard with every request, and gets its answers', async () => {
    const { client, guard, guardHome } = await connectedPair();
    const call = { sessionId: 'session', callId: 'call' };
    const state = firstState('session', '/work', 1);
    const request = { ...REQUEST, args: { command: 'echo 你好 😀' }, cwd: '/work', persistentShell: 'bash:1' };

    expect(await client.request('check', request, NEVER)).toEqual(ALLOWED);
    expect(await client.request('committedAmong', { ...call, paths: ['/a', '/b'] })).toEqual(['/b']);
    expect(await client.request('runTool', REQUEST)).toEqual({ success: true });
    expect(await client.request('escalate', { ...call, workspace: '/work', tool: 'bash', reason: 'why' }, NEVER)).toBe(
      'denied',
    );
    await client.request('finish', { ...call, failed: true });
    await client.request('restoreSession', { state });
    await client.request('endSession', { sessionId: 'session' });

    expect(guard.info).toEqual(infoFor(guardHome));
    expect(guard.check.mock.calls[0][0]).toEqual(request);
    expect(guard.finish).toHaveBeenCalledWith({ ...call, failed: true }, expect.anything());
    expect(guard.restoreSession).toHaveBeenCalledWith({ state }, expect.anything());
    expect(guard.endSession).toHaveBeenCalledWith({ sessionId: 'session' }, expect.anything());
  });

  test('gets an allowed call and the change to its session in one message', async () => {
    const { client, guard, peer, relay } = await relayedPair();
    guard.check.mockImplementation(async () => (guard.peer.sessionChanged('session', { startedAt: 7 }), ALLOWED));

    await client.request('check', REQUEST, NEVER);
    expect(peer.sessionChanged).toHaveBeenCalledExactlyOnceWith('session', { startedAt: 7 });
    await client.request('endSession', { sessionId: 'session' });
    expect(relay.fromWindow).not.toContain('{"changes"');
  });

  test("keeps a true copy of a session's memory, of which only the changes are sent", async () => {
    const { client, guard, peer, relay } = await relayedPair();
    const first = { files: { '/a': { stamp: 'old', created: true } }, activity: [[1, 2]], shells: {} } as any;
    const second = { ...first, files: { ...first.files, '/b': { stamp: 'new', created: true } } };
    for (const memory of [first, second]) {
      guard.peer.sessionChanged('session', { memory });
      await client.request('check', REQUEST, NEVER);
    }
    expect(peer.sessionChanged).toHaveBeenLastCalledWith('session', { memory: second });
    await until(() => relay.fromWindow.includes('"new"'));
    expect(relay.fromWindow.match(/"old"/g)).toHaveLength(1);

    await client.request('endSession', { sessionId: 'session' });
    guard.peer.sessionChanged('session', { memory: first });
    await client.request('check', REQUEST, NEVER);
    expect(peer.sessionChanged).toHaveBeenLastCalledWith('session', { memory: first });
  });

  test('is told of notices and of changes that the human makes between calls', async () => {
    const { guard, peer } = await connectedPair();
    const notice = { sessionId: 'session', callId: 'call', kind: 'waiting', text: '⏳ waiting' } as const;
    guard.peer.notice(notice);
    guard.peer.sessionChanged('session', { pausedUntil: 5 });

    await until(() => peer.sessionChanged.mock.calls.length);
    expect(peer.sessionChanged).toHaveBeenCalledWith('session', { pausedUntil: 5 });
    expect(peer.notice).toHaveBeenCalledWith(notice);
  });

  test.each(['before', 'after'])('withdraws a call that is cancelled %s it is sent', async (when) => {
    const { client, guard } = await connectedPair();
    guard.check.mockImplementation(async (_, signal) => {
      await until(() => signal.aborted);
      return { allowed: false, reason: 'cancelled' };
    });
    const controller = new AbortController();
    if (when === 'before') controller.abort();
    const decision = client.request('check', REQUEST, controller.signal);
    await until(() => guard.check.mock.calls.length);
    controller.abort();

    expect(await decision).toEqual({ allowed: false, reason: 'cancelled' });
  });

  test("gets a tool's error in the Guard's own words", async () => {
    const { client, guard } = await connectedPair();
    guard.runTool.mockRejectedValue(new Error('level must be loose, standard or strict'));
    await expect(client.request('runTool', REQUEST)).rejects.toThrow(/^level must be/);
  });

  test("has a session's state refused if it is malformed", async () => {
    const { client, guard } = await connectedPair();
    const state = { ...firstState('session', '/work', 1), grants: [{}] } as never;
    await expect(client.request('restoreSession', { state })).rejects.toThrow('grants.0');
    expect(guard.restoreSession).not.toHaveBeenCalled();
  });

  test('never takes a malformed verdict for permission', async () => {
    const { client, guard } = await connectedPair();
    guard.check.mockResolvedValue({ allowed: 'false' } as any);
    await expect(client.request('check', REQUEST, NEVER)).rejects.toThrow();
  });

  test('passes a 20 MB write, and refuses a message over 64 MiB by naming the limit', async () => {
    const { client, guard } = await connectedPair();
    const write = (bytes: number) =>
      client.request('check', { ...REQUEST, args: { content: 'x'.repeat(bytes) } }, NEVER);

    await expect(write(64 * 2 ** 20)).rejects.toThrow('limit of 64 MiB');
    expect(await write(20e6)).toEqual(ALLOWED);
    expect((guard.check.mock.calls[0][0].args as any).content).toHaveLength(20e6);
  });

  test("ends only its own connection's sessions when it goes", async () => {
    const { client, connections, record, guardHome } = await connectedPair();
    const other = clientFor(record);
    await other.open(infoFor(guardHome), newPeer());
    client.close();

    await until(() => connections[0].close.mock.calls.length);
    expect(await other.request('check', REQUEST, NEVER)).toEqual(ALLOWED);
    expect(connections[1].close).not.toHaveBeenCalled();
  });

  test('loses what is pending when the window closes', async () => {
    const { client, guard, bridge } = await connectedPair();
    guard.check.mockImplementation(forever);
    const decision = client.request('check', REQUEST, NEVER);
    await until(() => guard.check.mock.calls.length);
    bridge.close();

    await expect(decision).rejects.toThrow(WindowGone);
    expect(client.closed).toBe(true);
    expect(guard.close).toHaveBeenCalledOnce();
  });

  test('waits for a silent window for as long as it touches its file', async () => {
    fakeTimers('setInterval');
    const { client, relay, bridge } = await relayedPair();
    relay.frozen = true;
    const decision = client.request('check', REQUEST, NEVER);

    for (let second = 1; second <= 30; second++) {
      fs.utimesSync(bridge.file, second, second);
      vi.advanceTimersByTime(1000);
    }
    expect(client.closed).toBe(false);

    vi.advanceTimersByTime(8000);
    await expect(decision).rejects.toThrow(WindowGone);
  });

  test('waits as long as the human thinks, but gives up on a window that hangs', async () => {
    fakeTimers('setInterval');
    const { client, guard, relay } = await relayedPair();
    guard.check.mockImplementation(forever);
    const decision = client.request('check', REQUEST, NEVER);
    const replies = () => relay.fromWindow.split('"id"').length;

    for (let second = 0; second < 20; second++) {
      const before = replies();
      vi.advanceTimersByTime(1000);
      await until(() => replies() > before);
    }
    expect(client.closed).toBe(false);

    relay.frozen = true;
    vi.advanceTimersByTime(8000);
    await expect(decision).rejects.toThrow(WindowGone);
    expect(client.closed).toBe(true);
  });
});

import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { probeWindow } from '../../../extension/bridge/client';
import { proofOf, PROTOCOL_VERSION, SCHEMAS } from '../../../extension/bridge/protocol';
import { until } from '../../../sandbox/scratch';
import {
  ALLOWED,
  channelOn,
  clientFor,
  connectedPair,
  fakeTimers,
  frame,
  infoFor,
  listen,
  NEVER,
  newPeer,
  openWindow,
  rawSocket,
  REQUEST,
} from './fixture';

const HELLO = { protocol: PROTOCOL_VERSION, nonce: 'nonce' };

async function greeted(window: Awaited<ReturnType<typeof openWindow>>) {
  const raw = rawSocket(window.record);
  const channel = channelOn(raw.socket);
  const challenge = await channel.rpc.sendRequest<{ nonce: string; proof: string }>('hello', HELLO);
  const proof = proofOf('plugin', window.record.secret, HELLO.nonce, challenge.nonce);
  return { ...raw, channel, rpc: channel.rpc, challenge, proof };
}

async function admitted(window: Awaited<ReturnType<typeof openWindow>>) {
  const client = await greeted(window);
  await client.rpc.sendRequest('prove', { proof: client.proof });
  client.channel.trusted = true;
  await client.rpc.sendRequest('open', infoFor(window.guardHome));
  return client;
}

describe('a window', () => {
  test.each([
    ['an HTTP request', Buffer.from('POST /check HTTP/1.1\r\nHost: localhost\r\n\r\n{}')],
    ['a frame that is not JSON', frame('{oops')],
    ['a frame of 2 KiB before the proof', frame('', 2048)],
    ['a flood of small frames before the proof', Buffer.concat(Array(500).fill(frame('{}')))],
  ])('hangs up on %s without a word, and goes on serving', async (_, bytes) => {
    const { record, client } = await connectedPair();
    const { socket, received, closed } = rawSocket(record);
    socket.write(bytes);

    await closed;
    expect(received).toEqual([]);
    expect(await client.check(REQUEST, NEVER)).toEqual(ALLOWED);
  });

  test('hangs up on the header of a frame over 64 MiB, even from a plugin', async () => {
    const window = await openWindow();
    const { socket, closed } = await admitted(window);
    socket.write(frame('', 64 * 2 ** 20 + 1));

    await closed;
    await until(() => window.connections[0].close.mock.calls.length);
  });

  test('hangs up on a client that never proves itself, but not on a quiet plugin', async () => {
    fakeTimers('setTimeout');
    const window = await connectedPair();
    const { closed } = await greeted(window);
    vi.advanceTimersByTime(5000);

    await closed;
    expect(await window.client.check(REQUEST, NEVER)).toEqual(ALLOWED);
  });

  test.each(Object.keys(SCHEMAS))('does not serve %s before the proof', async (method) => {
    const window = await openWindow();
    const { rpc } = await greeted(window);
    await expect(rpc.sendRequest(method, REQUEST)).rejects.toThrow('Unhandled method');
  });

  test.each(['of another secret', 'of another connection', 'that it gave itself'])(
    'refuses a proof %s',
    async (kind) => {
      const window = await openWindow();
      const { rpc, challenge, closed } = await greeted(window);
      const proof = {
        'of another secret': proofOf('plugin', 'wrong', HELLO.nonce, challenge.nonce),
        'of another connection': (await greeted(window)).proof,
        'that it gave itself': challenge.proof,
      }[kind];

      await expect(rpc.sendRequest('prove', { proof })).rejects.toThrow();
      await closed;
      expect(window.connections).toEqual([]);
    },
  );

  test('tells a plugin of another protocol version which one it speaks', async () => {
    const { record } = await openWindow();
    const { rpc } = channelOn(rawSocket(record).socket);
    await expect(rpc.sendRequest('hello', { ...HELLO, protocol: 99 })).rejects.toThrow(`protocol ${PROTOCOL_VERSION}`);
    expect(await probeWindow({ ...record, protocol: 99 })).toBe('other-protocol');
  });

  test('reads a frame that arrives a byte at a time', async () => {
    const { record } = await openWindow();
    const { socket, received } = rawSocket(record);
    for (const byte of frame(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'hello', params: HELLO }))) {
      await new Promise((resolve) => socket.setNoDelay().write(Buffer.of(byte), () => setImmediate(resolve)));
    }
    await until(() => Buffer.concat(received).includes('"proof"'));
  });

  test('refuses a request with any one field of the wrong type', async () => {
    const window = await openWindow();
    const { rpc } = await admitted(window);
    const names = fc.constantFrom('sessionId', 'callId', 'tool', 'workspace', 'cwd', 'persistentShell');
    const wrong = fc.jsonValue().filter((value) => typeof value !== 'string');
    await fc.assert(
      fc.asyncProperty(names, wrong, async (name, value) => {
        await expect(rpc.sendRequest('check', { ...REQUEST, [name]: value })).rejects.toThrow('malformed');
      }),
      { seed: 1 },
    );
    expect(window.connections[0].check).not.toHaveBeenCalled();
  });

  test('outlives any messages and any bytes', async () => {
    const window = await connectedPair();
    const method = fc.constantFrom(...Object.keys(SCHEMAS), 'hello', 'prove', '$/cancelRequest', '$/progress');
    const id = fc.oneof(fc.nat(5), fc.jsonValue({ maxDepth: 1 }));
    const message = fc.record({ id, method, params: fc.jsonValue(), error: fc.jsonValue() }, { requiredKeys: [] });
    const json = fc.oneof(message, message, fc.jsonValue()).map((value) => frame(JSON.stringify(value)));
    const input = fc.tuple(fc.boolean(), fc.array(json, { maxLength: 6 }), fc.uint8Array());

    await fc.assert(
      fc.asyncProperty(input, async ([proved, frames, bytes]) => {
        const { socket, closed } = await (proved ? admitted(window) : greeted(window));
        socket.write(Buffer.concat(frames));
        expect(await window.client.check(REQUEST, NEVER)).toEqual(ALLOWED);
        socket.end(bytes);
        await closed;
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe("a plugin, at a stale file's port,", () => {
  test('tells a listener without the secret nothing but a random number', async () => {
    const { record, guardHome } = await openWindow();
    const heard: unknown[] = [];
    const port = await listen((socket) =>
      channelOn(socket).rpc.onRequest((method, params: any) => {
        heard.push([method, Object.keys(params)]);
        return { nonce: 'nonce', proof: proofOf('window', 'wrong', params.nonce, 'nonce') };
      }),
    );

    await expect(clientFor({ ...record, port }).open(infoFor(guardHome), newPeer())).rejects.toThrow('secret');
    expect(heard).toEqual([['hello', ['protocol', 'nonce']]]);
  });

  test('does not take another window for the one it wants', async () => {
    const [stale, other] = [await openWindow(), await openWindow()];
    expect(await probeWindow({ ...stale.record, port: other.record.port })).toBe('unreachable');
    expect(await probeWindow(other.record)).toBe('live');
    expect(other.connections).toEqual([]);
  });

  test('gives up on a web server', async () => {
    const { record } = await openWindow();
    const port = await listen((socket) => socket.write('HTTP/1.1 400 Bad Request\r\n\r\n'));
    expect(await probeWindow({ ...record, port })).toBe('unreachable');
  });

  test('gives up on a listener that says nothing', async () => {
    fakeTimers('setInterval');
    const { record } = await openWindow();
    const port = await listen((socket) => socket.once('data', () => vi.advanceTimersByTime(7000)));
    expect(await probeWindow({ ...record, port })).toBe('unreachable');
  });
});

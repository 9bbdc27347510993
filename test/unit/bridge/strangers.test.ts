import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { probeWindow } from '../../../extension/bridge/client';
import { PROTOCOL_VERSION } from '../../../extension/bridge/protocol';
import { REQUESTS } from '../../../extension/guard/requests';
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

const METHODS = [...Object.keys(REQUESTS), 'open', 'ping'];
const helloWith = (secret: string) => ({ protocol: PROTOCOL_VERSION, secret });

function stranger(window: Awaited<ReturnType<typeof openWindow>>) {
  const raw = rawSocket(window.record);
  return { ...raw, send: channelOn(raw.socket) };
}

async function admitted(window: Awaited<ReturnType<typeof openWindow>>) {
  const client = stranger(window);
  await client.send('hello', helloWith(window.record.secret));
  await client.send('open', infoFor(window.guardHome));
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
    expect(await client.request('check', REQUEST, NEVER)).toEqual(ALLOWED);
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
    const { closed, send } = stranger(window);
    await send('hello', { protocol: 99 });
    vi.advanceTimersByTime(5000);

    await closed;
    expect(await window.client.request('check', REQUEST, NEVER)).toEqual(ALLOWED);
  });

  test.each(METHODS)('does not serve %s before the secret', async (method) => {
    const window = await openWindow();
    const { send, received } = stranger(window);
    await expect(send(method, method === 'open' ? infoFor(window.guardHome) : REQUEST)).rejects.toThrow('closed');
    expect([received, window.connections]).toEqual([[], []]);
  });

  test.each(['of another window', 'that is its own proof', 'that is empty'])('refuses a secret %s', async (kind) => {
    const window = await openWindow();
    const { send, received } = stranger(window);
    const secret = {
      'of another window': (await openWindow()).record.secret,
      'that is its own proof': window.record.proof,
      'that is empty': '',
    }[kind]!;

    await expect(send('hello', helloWith(secret))).rejects.toThrow('closed');
    expect([received, window.connections]).toEqual([[], []]);
  });

  test('tells a plugin of another protocol version which one it speaks', async () => {
    const { record } = await openWindow();
    const send = channelOn(rawSocket(record).socket);
    expect((await send('hello', { protocol: 1, nonce: 'nonce' })).error).toContain(`protocol ${PROTOCOL_VERSION}`);
    expect(await probeWindow({ ...record, protocol: 99 })).toBe('other-protocol');
  });

  test('reads a frame that arrives a byte at a time', async () => {
    const { record } = await openWindow();
    const { socket, received } = rawSocket(record);
    for (const byte of frame(JSON.stringify({ id: 1, method: 'hello', params: helloWith(record.secret) }))) {
      await new Promise((resolve) => socket.setNoDelay().write(Buffer.of(byte), () => setImmediate(resolve)));
    }
    await until(() => Buffer.concat(received).includes(record.proof!));
  });

  test('refuses a request with any one field of the wrong type', async () => {
    const window = await openWindow();
    const { send } = await admitted(window);
    const names = fc.constantFrom('sessionId', 'callId', 'tool', 'workspace', 'cwd', 'persistentShell');
    const wrong = fc.jsonValue().filter((value) => typeof value !== 'string');
    await fc.assert(
      fc.asyncProperty(names, wrong, async (name, value) => {
        expect((await send('check', { ...REQUEST, [name]: value })).error).toContain('malformed');
      }),
      { seed: 1 },
    );
    expect(window.connections[0].check).not.toHaveBeenCalled();
  });

  test('outlives any messages and any bytes', async () => {
    const window = await connectedPair();
    const method = fc.constantFrom(...METHODS, 'hello', 'close', 'constructor');
    const id = fc.oneof(fc.nat(5), fc.jsonValue({ maxDepth: 1 }));
    const message = fc.record({ id, method, params: fc.jsonValue(), cancel: id }, { requiredKeys: [] });
    const json = fc.oneof(message, message, fc.jsonValue()).map((value) => frame(JSON.stringify(value)));
    const input = fc.tuple(fc.boolean(), fc.array(json, { maxLength: 6 }), fc.uint8Array());

    await fc.assert(
      fc.asyncProperty(input, async ([proved, frames, bytes]) => {
        const { socket, closed } = await (proved ? admitted(window) : stranger(window));
        socket.write(Buffer.concat(frames));
        expect(await window.client.request('check', REQUEST, NEVER)).toEqual(ALLOWED);
        socket.end(bytes);
        await closed;
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe("a plugin, at a stale file's port,", () => {
  test('tells a listener without the proof nothing of its agent or its calls', async () => {
    const { record, guardHome } = await openWindow();
    const heard: unknown[] = [];
    const port = await listen((socket) =>
      socket.on('data', (data) => {
        const { id, method, params } = JSON.parse(data.subarray(4).toString());
        heard.push([method, Object.keys(params)]);
        socket.write(frame(JSON.stringify({ id, result: params.secret })));
      }),
    );

    await expect(clientFor({ ...record, port }).open(infoFor(guardHome), newPeer())).rejects.toThrow('secret');
    expect(heard).toEqual([['hello', ['protocol', 'secret']]]);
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

import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { currentEnvironment } from '../../../extension/agents/environment';
import { Channel } from '../../../extension/bridge/channel';
import { WindowClient } from '../../../extension/bridge/client';
import { listWindows, type WindowRecord } from '../../../extension/bridge/discovery';
import { startBridge } from '../../../extension/bridge/server';
import type { CallDecision, CallRequest, AgentInfo, AgentPeer } from '../../../extension/guard/connection';

export const ALLOWED: CallDecision = { allowed: true, wantsOutcome: false };
export const REQUEST: CallRequest = {
  sessionId: 'session',
  callId: 'call',
  turnIndex: 1,
  tool: 'bash',
  args: { command: 'ls' },
  workspace: '/work/app',
};
export const NEVER = new AbortController().signal;

export function newGuardHome(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bridge-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return path.join(folder, 'guard');
}

export function infoFor(guardHome: string): AgentInfo {
  return {
    agent: 'harness',
    pid: process.pid,
    pluginVersion: '1.0.0',
    environment: { ...currentEnvironment(), guardHome },
    config: {},
  };
}

export const newPeer = () => ({ notice: vi.fn(), sessionChanged: vi.fn() });

function newConnection(info: AgentInfo, peer: AgentPeer) {
  return {
    info,
    peer,
    check: vi.fn<(request: CallRequest, signal: AbortSignal) => Promise<CallDecision>>(async () => ALLOWED),
    finish: vi.fn(),
    maskingPlan: vi.fn(async () => undefined),
    committedAmong: vi.fn(async () => ['/b']),
    noteMasked: vi.fn(),
    runTool: vi.fn(async (): Promise<unknown> => ({ success: true })),
    escalate: vi.fn(async () => 'denied' as const),
    restoreSession: vi.fn(),
    updateSession: vi.fn(),
    releaseSession: vi.fn(),
    endSession: vi.fn(),
    close: vi.fn(),
  };
}

/** The real bridge server in front of a Guard that only records what reaches it. */
export async function openWindow(guardHome = newGuardHome(), folders: string[] = []) {
  const connections: ReturnType<typeof newConnection>[] = [];
  const connect = (info: AgentInfo, peer: AgentPeer) => connections[connections.push(newConnection(info, peer)) - 1];
  const earlier = listWindows(guardHome).map(({ secret }) => secret);
  const bridge = await startBridge({
    guard: { connect, recordConnection: vi.fn(), handOver: vi.fn() },
    guardHome,
    folders,
    version: '1.0.0',
    log: vi.fn(),
  });
  onTestFinished(() => bridge.close());
  const record = listWindows(guardHome).find(({ secret }) => !earlier.includes(secret))!;
  return { bridge, guardHome, record, connections };
}

export function clientFor(record: WindowRecord): WindowClient {
  const client = new WindowClient(record);
  onTestFinished(() => client.close());
  return client;
}

export async function connectedPair() {
  const window = await openWindow();
  const client = clientFor(window.record);
  const peer = newPeer();
  await client.open(infoFor(window.guardHome), peer);
  return { ...window, client, peer, guard: window.connections[0] };
}

/** A connection that follows no protocol by itself. */
export function rawSocket({ port }: WindowRecord) {
  const socket = net.connect(port, '127.0.0.1');
  const received: Buffer[] = [];
  socket.on('data', (data) => received.push(data)).on('error', () => socket.destroy());
  onTestFinished(() => void socket.destroy());
  return { socket, received, closed: new Promise((resolve) => socket.on('close', resolve)) };
}

/** Sends whatever it is told to. A request gives the reply, or rejects once the window hangs up. */
export function channelOn(socket: net.Socket) {
  const replies = new EventEmitter();
  const channel = new Channel(
    socket,
    (reply) => replies.emit(String(reply.id), reply),
    () => replies.emit('error', new Error('closed')),
  );
  channel.trusted = true;
  replies.on('error', () => undefined);
  let lastId = 100;
  return async (method: string, params: unknown): Promise<{ result?: unknown; error?: string }> => {
    channel.send({ id: ++lastId, method, params });
    return (await once(replies, String(lastId)))[0];
  };
}

export function frame(body: string, length = Buffer.byteLength(body)): Buffer {
  const header = Buffer.alloc(4);
  header.writeUInt32BE(length);
  return Buffer.concat([header, Buffer.from(body)]);
}

/** Some other program on loopback. Gives its port. */
export async function listen(onSocket: (socket: net.Socket) => void): Promise<number> {
  const server = net.createServer((socket) => onSocket(socket.on('error', () => socket.destroy())));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as net.AddressInfo).port;
}

/** Only the bridge's own timers are faked; sockets stay real. */
export function fakeTimers(...toFake: ('setTimeout' | 'setInterval')[]): void {
  vi.useFakeTimers({ toFake: toFake.flatMap((name) => [name, name.replace('set', 'clear') as 'clearTimeout']) });
  onTestFinished(() => void vi.useRealTimers());
}

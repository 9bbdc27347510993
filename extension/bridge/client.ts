import net from 'node:net';
import { field, isRecord } from '../common/values';
import type { AgentInfo, AgentPeer, GuardLink, Method, Params, Result } from '../guard/connection';
import { Channel } from './channel';
import type { WindowRecord } from './discovery';
import { patched } from './patch';
import { type ClientMessage, LOOPBACK, PROTOCOL_VERSION, type SessionChanges, type WindowMessage } from './protocol';

const HEARTBEAT_MS = 1000;
/** Beats are counted rather than timed, so that a machine's sleep or a stall of this process is not a hung window. */
const MAX_SILENT_BEATS = 6;

/** The window has closed, hangs, or is not what its file says. The request is to be made of another Guard. */
export class WindowGone extends Error {}

/** An agent process's end of the bridge, for a plugin and a hook alike. */
export class WindowClient implements GuardLink {
  private readonly channel: Channel<ClientMessage>;
  private readonly heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS).unref();
  private readonly pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  /** What the window has told of each session. */
  private readonly reported = new Map<string, Record<string, unknown>>();
  private peer: Partial<AgentPeer> = {};
  private lastId = 0;
  private silentBeats = 0;
  private lastTouchedAt: number | undefined;

  constructor(
    private readonly window: WindowRecord,
    private onClose?: () => void,
  ) {
    const receive = (message: WindowMessage): void => this.receive(message);
    this.channel = new Channel(net.connect(window.port, LOOPBACK), receive, () => this.close());
  }

  get closed(): boolean {
    return this.channel.closed;
  }

  /**
   * Each side shows one of the two tokens in the window's file. Another program can have the port only once the window
   * is gone, and then the token that it hears opens nothing.
   */
  async authenticate(): Promise<void> {
    const { secret, proof } = this.window;
    const shown = await this.send('hello', { protocol: PROTOCOL_VERSION, secret });
    if (!proof || shown !== proof) throw new WindowGone('The listener does not know the secret.');
    this.channel.trusted = true;
  }

  async open(info: AgentInfo, peer: Partial<AgentPeer> = {}): Promise<void> {
    await this.authenticate();
    this.peer = peer;
    await this.send('open', info);
  }

  /** Rejects with `WindowGone`, or with the Guard's own error. Aborting withdraws the request's card. */
  async request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    const result = await this.send(method, params, signal);
    // What is not clearly a verdict must never pass for a permission.
    if (method === 'check' && typeof field(result, 'allowed') !== 'boolean')
      throw new Error('The verdict is malformed.');
    return result as Result<M>;
  }

  /** Rejects what is pending, at once. */
  close(): void {
    clearInterval(this.heartbeat);
    this.channel.close();
    this.onClose?.();
    this.onClose = undefined;
    for (const { reject } of this.pending.values()) reject(new WindowGone('The window has closed or does not answer.'));
  }

  private async send(method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    const id = ++this.lastId;
    const cancel = (): void => this.channel.send({ cancel: id });
    try {
      return await new Promise((resolve, reject) => {
        this.pending.set(id, { resolve, reject });
        if (this.closed) return this.close();
        this.channel.send({ id, method, params });
        if (signal?.aborted) cancel();
        signal?.addEventListener('abort', cancel);
      });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  private receive({ id, result, error, changes = [], notice }: WindowMessage): void {
    if (this.channel.trusted) {
      this.silentBeats = 0;
      this.applyChanges(changes);
      if (notice) this.peer.notice?.(notice);
    }
    const request = id === undefined ? undefined : this.pending.get(id);
    if (error === undefined) request?.resolve(result);
    else request?.reject(this.channel.trusted ? new Error(error) : new WindowGone(error));
  }

  private applyChanges(changes: SessionChanges): void {
    for (const [sessionId, patch] of changes) {
      const before = this.reported.get(sessionId);
      const state = patched(before, patch);
      if (!isRecord(state)) {
        this.reported.delete(sessionId);
        continue;
      }
      this.reported.set(sessionId, state);
      const changed = Object.entries(state).filter(([key, value]) => value !== before?.[key]);
      this.peer.sessionChanged?.(sessionId, Object.fromEntries(changed));
    }
  }

  /** Tells a hung window from a human who is thinking. An idle connection carries nothing. */
  private beat(): void {
    if (this.silentBeats > 0 && this.isBusy()) this.silentBeats = 0;
    if (this.channel.trusted && this.pending.size === 0) this.silentBeats = 0;
    else if (++this.silentBeats > MAX_SILENT_BEATS) this.close();
    else if (this.channel.trusted) this.send('ping', {}).catch(() => this.close());
  }

  /** Whether the window has touched its file since the last look. */
  private isBusy(): boolean {
    const [before, now] = [this.lastTouchedAt, this.window.touchedAt?.()];
    this.lastTouchedAt = now;
    return before !== undefined && now !== before;
  }
}

/** Whether a window would serve a client of this version. */
export async function probeWindow(window: WindowRecord): Promise<'live' | 'other-protocol' | 'unreachable'> {
  if (window.protocol !== PROTOCOL_VERSION) return 'other-protocol';
  const client = new WindowClient(window);
  try {
    await client.authenticate();
    return 'live';
  } catch {
    return 'unreachable';
  } finally {
    client.close();
  }
}

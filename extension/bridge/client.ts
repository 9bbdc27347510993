import net from 'node:net';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { isRecord } from '../common/values';
import type {
  CallDecision,
  CallRequest,
  EscalationRequest,
  FilterRequest,
  FinishedCall,
  GuardConnection,
  HarnessInfo,
  HarnessPeer,
} from '../guard/connection';
import type { SessionState } from '../guard/session-state';
import { Channel } from './channel';
import type { WindowRecord } from './discovery';
import { patched } from './patch';
import {
  CHALLENGE,
  isSameProof,
  LOOPBACK,
  type Method,
  NOTICE,
  type Params,
  proofOf,
  PROTOCOL_VERSION,
  randomToken,
  type Reply,
  type Result,
  SCHEMAS,
  SESSION_CHANGES,
} from './protocol';

const HEARTBEAT_MS = 1000;
/** Beats are counted rather than timed, so that a machine's sleep or a stall of this process is not a hung window. */
const MAX_SILENT_BEATS = 6;

/** A GuardConnection that may be far away: anything may take time, and the far end may go. */
export type GuardLink = {
  [Name in keyof GuardConnection]: (
    ...args: Parameters<GuardConnection[Name]>
  ) => ReturnType<GuardConnection[Name]> | Promise<Awaited<ReturnType<GuardConnection[Name]>>>;
} & { readonly closed?: boolean };

/** A plugin's end of the bridge. Once the window has closed or hung, `closed` is set and every request rejects. */
export class WindowClient implements GuardLink {
  private readonly channel: Channel;
  private readonly heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS).unref();
  /** What the window has told of each session. */
  private readonly reported = new Map<string, Record<string, unknown>>();
  private peer: HarnessPeer | undefined;
  private pendingRequests = 0;
  private silentBeats = 0;

  constructor(private readonly window: WindowRecord) {
    this.channel = new Channel(net.connect(window.port, LOOPBACK), () => clearInterval(this.heartbeat));
  }

  get closed(): boolean {
    return this.channel.closed;
  }

  /** Until the listener has proved that it is the window, it is told nothing but a random number. */
  async authenticate(): Promise<void> {
    const { rpc } = this.channel;
    const { secret } = this.window;
    const nonce = randomToken();
    const challenge = CHALLENGE.parse(await rpc.sendRequest('hello', { protocol: PROTOCOL_VERSION, nonce }));
    if (!isSameProof(challenge.proof, proofOf('window', secret, nonce, challenge.nonce))) {
      throw new Error('The listener does not know the secret.');
    }
    await rpc.sendRequest('prove', { proof: proofOf('plugin', secret, nonce, challenge.nonce) });
    this.channel.trusted = true;
  }

  async open(info: HarnessInfo, peer: HarnessPeer): Promise<void> {
    await this.authenticate();
    this.peer = peer;
    this.channel.rpc.onNotification('sessionsChanged', (message: unknown) => this.applyChanges(message));
    this.channel.rpc.onNotification('notice', (message: unknown) => {
      const { text, ...call } = NOTICE.parse(message);
      peer.notice(call, text);
    });
    await this.request('open', info);
  }

  check(request: CallRequest, signal: AbortSignal): Promise<CallDecision> {
    return this.request('check', request, signal);
  }

  finish(call: FinishedCall): Promise<void> {
    return this.request('finish', call);
  }

  filter(request: FilterRequest): Promise<number[]> {
    return this.request('filter', request);
  }

  runTool(request: CallRequest): Promise<unknown> {
    return this.request('runTool', request);
  }

  escalate(request: EscalationRequest, signal: AbortSignal): Promise<Result<'escalate'>> {
    return this.request('escalate', request, signal);
  }

  restoreSession(state: SessionState): Promise<void> {
    return this.request('restoreSession', state);
  }

  endSession(sessionId: string): Promise<void> {
    return this.request('endSession', { sessionId });
  }

  close(): void {
    this.channel.close();
  }

  private async request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    const cancellation = new CancellationTokenSource();
    const cancel = (): void => cancellation.cancel();
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    this.pendingRequests++;
    try {
      const reply = await this.channel.rpc.sendRequest<Reply<M>>(method, params, cancellation.token);
      this.silentBeats = 0;
      this.applyChanges(reply);
      return SCHEMAS[method].result.parse(reply.result);
    } finally {
      this.pendingRequests--;
      signal?.removeEventListener('abort', cancel);
    }
  }

  private applyChanges(message: unknown): void {
    for (const [sessionId, patch] of SESSION_CHANGES.parse(message).changes) {
      const before = this.reported.get(sessionId);
      const state = patched(before, patch);
      if (!isRecord(state)) {
        this.reported.delete(sessionId);
        continue;
      }
      this.reported.set(sessionId, state);
      const changed = Object.entries(state).filter(([key, value]) => value !== before?.[key]);
      this.peer?.sessionChanged(sessionId, Object.fromEntries(changed));
    }
  }

  /** Tells a hung window from a human who is thinking. An idle connection carries nothing. */
  private beat(): void {
    if (this.channel.trusted && this.pendingRequests === 0) this.silentBeats = 0;
    else if (++this.silentBeats > MAX_SILENT_BEATS) this.close();
    else if (this.channel.trusted) this.request('ping', {}).catch(() => this.close());
  }
}

/** Whether a window would serve a plugin of this version. */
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

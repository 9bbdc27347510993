import { timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import { errorText, field, textField } from '../common/values';
import type { AgentInfo, AgentPeer, GuardConnection, Method } from '../guard/connection';
import type { Guard } from '../guard/guard';
import { agentInfoSchema, REQUESTS } from '../guard/requests';
import type { SessionState } from '../guard/sessions/state';
import { Channel } from './channel';
import type { WindowRecord } from './discovery';
import { patchBetween } from './patch';
import { PROTOCOL_VERSION, type SessionChanges, type WindowMessage } from './protocol';

const HANDSHAKE_DEADLINE_MS = 5000;

export type ServingGuard = Pick<Guard, 'connect' | 'recordConnection' | 'handOver'>;

/** A window's end of the bridge: one client, served by the window's Guard once it has proved itself. */
export class ClientConnection {
  private readonly channel: Channel<WindowMessage>;
  /** A greeting that came while a slow call held the thread is read first. */
  private readonly deadline = setTimeout(
    () => setImmediate(() => this.channel.trusted || this.close()),
    HANDSHAKE_DEADLINE_MS,
  );
  private opened: { info: AgentInfo; connection: GuardConnection } | undefined;
  private readonly requests = new Map<unknown, AbortController>();
  private readonly unsentChanges: SessionChanges = [];
  /** What the client has been told of each session. */
  private readonly reported = new Map<string, Partial<SessionState>>();

  private readonly peer: AgentPeer = {
    notice: (notice) => this.send({ notice }),
    sessionChanged: (sessionId, changed) => this.report(sessionId, { ...this.reported.get(sessionId), ...changed }),
  };

  constructor(
    socket: Socket,
    private readonly tokens: Pick<WindowRecord, 'secret' | 'proof'>,
    private readonly guard: ServingGuard,
    onClose: () => void,
  ) {
    const receive = (message: Record<string, unknown>): void => this.receive(message);
    this.channel = new Channel(socket, receive, () => {
      this.close();
      onClose();
    });
  }

  close(): void {
    clearTimeout(this.deadline);
    // The channel goes first, so that the client asks another Guard rather than hears this one deny what is pending.
    this.channel.close();
    for (const request of this.requests.values()) request.abort();
    const { opened } = this;
    this.opened = undefined;
    if (opened && !opened.info.oneShot) this.guard.recordConnection(opened.info, false);
    opened?.connection.close();
  }

  private receive({ id, method, params, cancel }: Record<string, unknown>): void {
    if (cancel !== undefined) return this.requests.get(cancel)?.abort();
    if (typeof id !== 'number' || typeof method !== 'string' || this.requests.has(id)) return this.close();
    if (this.channel.trusted) void this.answer(id, method, params);
    else if (method === 'hello') this.greet(id, params);
    else this.close();
  }

  private greet(id: number, hello: unknown): void {
    if (field(hello, 'protocol') !== PROTOCOL_VERSION) {
      return this.send({ id, error: `This window speaks protocol ${PROTOCOL_VERSION}.` });
    }
    const [given, expected] = [Buffer.from(textField(hello, 'secret') ?? ''), Buffer.from(this.tokens.secret)];
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return this.close();
    clearTimeout(this.deadline);
    this.channel.trusted = true;
    this.send({ id, result: this.tokens.proof });
  }

  private async answer(id: number, method: string, params: unknown): Promise<void> {
    const request = new AbortController();
    this.requests.set(id, request);
    try {
      this.send({ id, result: await this.handle(method, params, request.signal) });
    } catch (error) {
      this.send({ id, error: errorText(error) });
    } finally {
      this.requests.delete(id);
    }
  }

  private async handle(method: string, params: unknown, signal: AbortSignal): Promise<unknown> {
    if (method === 'ping') return undefined;
    if (method === 'open') return this.open(params);
    if (!this.opened || !Object.hasOwn(REQUESTS, method)) throw new Error(`The request ${method} is not served.`);
    const { data, error } = REQUESTS[method as Method].params.safeParse(params);
    if (error) throw new Error(`The ${method} request is malformed at "${error.issues[0]?.path.join('.')}".`);
    const result = await this.opened.connection[method as Method](data as never, signal);
    if (method === 'endSession' || method === 'releaseSession') this.report(textField(data, 'sessionId') ?? '', null);
    return result;
  }

  private open(params: unknown): void {
    const { data: info } = agentInfoSchema.safeParse(params);
    if (this.opened || !info) throw new Error('The open request is malformed, or the connection is open already.');
    this.opened = { info, connection: this.guard.connect(info, this.peer) };
    if (!info.oneShot) this.guard.recordConnection(info, true);
  }

  private report(sessionId: string, state: Partial<SessionState> | null): void {
    if (this.unsentChanges.length === 0) setImmediate(() => this.unsentChanges.length > 0 && this.send({}));
    this.unsentChanges.push([sessionId, patchBetween(this.reported.get(sessionId), state)]);
    if (state) this.reported.set(sessionId, state);
    else this.reported.delete(sessionId);
  }

  private send(message: WindowMessage): void {
    try {
      this.channel.send(
        this.unsentChanges.length > 0 ? { ...message, changes: this.unsentChanges.splice(0) } : message,
      );
    } catch {
      // The client's copies would be out of step from here on.
      this.channel.close();
    }
  }
}

import type { Socket } from 'node:net';
import { type CancellationToken, ErrorCodes, ResponseError } from 'vscode-jsonrpc/node';
import type { GuardConnection, HarnessPeer } from '../guard/connection';
import type { Guard } from '../guard/guard';
import type { SessionState } from '../guard/session-state';
import { Channel } from './channel';
import { patchBetween } from './patch';
import {
  HELLO,
  isSameProof,
  type Method,
  type Notifications,
  type Params,
  PROOF,
  proofOf,
  PROTOCOL_VERSION,
  randomToken,
  type Reply,
  type Result,
  SCHEMAS,
  type SessionChanges,
} from './protocol';

const HANDSHAKE_DEADLINE_MS = 5000;

/** A window's end of the bridge: one plugin, served by the window's Guard once it has proved itself. */
export class PluginConnection {
  private readonly channel: Channel;
  private readonly deadline = setTimeout(() => this.close(), HANDSHAKE_DEADLINE_MS);
  private connection: GuardConnection | undefined;
  private readonly unsentChanges: SessionChanges = [];
  /** What the plugin has been told of each session. */
  private readonly reported = new Map<string, Partial<SessionState>>();

  private readonly peer: HarnessPeer = {
    notice: ({ sessionId, callId }, text) => this.notify('notice', { sessionId, callId, text }),
    sessionChanged: (sessionId, changed) => this.report(sessionId, { ...this.reported.get(sessionId), ...changed }),
  };

  constructor(
    socket: Socket,
    secret: string,
    private readonly guard: Pick<Guard, 'connect'>,
    onClose: () => void,
  ) {
    this.channel = new Channel(socket, () => {
      this.close();
      onClose();
    });
    this.channel.rpc.onRequest('hello', (hello: unknown) => this.challenge(secret, hello));
  }

  close(): void {
    clearTimeout(this.deadline);
    // The channel goes first, so that the plugin asks another Guard rather than hears this one deny what is pending.
    this.channel.close();
    this.connection?.close();
    this.connection = undefined;
  }

  private challenge(secret: string, params: unknown): { nonce: string; proof: string } {
    const hello = HELLO.parse(params);
    if (hello.protocol !== PROTOCOL_VERSION) {
      throw new ResponseError(ErrorCodes.InvalidRequest, `This window speaks protocol ${PROTOCOL_VERSION}.`);
    }
    const nonce = randomToken();
    this.channel.rpc.onRequest('prove', (answer: unknown) => {
      const proof = PROOF.safeParse(answer).data?.proof ?? '';
      if (isSameProof(proof, proofOf('plugin', secret, hello.nonce, nonce))) this.admit();
      else this.close();
    });
    return { nonce, proof: proofOf('window', secret, hello.nonce, nonce) };
  }

  private admit(): void {
    clearTimeout(this.deadline);
    this.channel.trusted = true;
    this.handle('open', (info): undefined => {
      if (this.connection) throw new Error('The connection is open already.');
      this.serve((this.connection = this.guard.connect(info, this.peer)));
    });
  }

  private serve(connection: GuardConnection): void {
    this.handle('ping', () => undefined);
    this.handle('check', (request, token) => connection.check(request, signalOf(token)));
    this.handle('finish', (call) => void connection.finish(call));
    this.handle('filter', (request) => connection.filter(request));
    this.handle('runTool', (request) => connection.runTool(request));
    this.handle('escalate', (request, token) => connection.escalate(request, signalOf(token)));
    this.handle('restoreSession', (state) => void connection.restoreSession(state));
    this.handle('endSession', ({ sessionId }): undefined => {
      connection.endSession(sessionId);
      this.report(sessionId, null);
    });
  }

  private handle<M extends Method>(
    method: M,
    handler: (params: Params<M>, token: CancellationToken) => Result<M> | Promise<Result<M>>,
  ): void {
    this.channel.rpc.onRequest(method, async (params: unknown, token: CancellationToken): Promise<Reply<M>> => {
      const parsed = SCHEMAS[method].params.safeParse(params);
      if (!parsed.success) throw new ResponseError(ErrorCodes.InvalidParams, `The ${method} request is malformed.`);
      try {
        return { result: await handler(parsed.data, token), changes: this.unsentChanges.splice(0) };
      } catch (error) {
        throw new ResponseError(ErrorCodes.InternalError, error instanceof Error ? error.message : String(error));
      }
    });
  }

  private report(sessionId: string, state: Partial<SessionState> | null): void {
    if (this.unsentChanges.length === 0) setImmediate(() => this.sendChanges());
    this.unsentChanges.push([sessionId, patchBetween(this.reported.get(sessionId), state)]);
    if (state) this.reported.set(sessionId, state);
    else this.reported.delete(sessionId);
  }

  private sendChanges(): void {
    if (this.unsentChanges.length > 0) this.notify('sessionsChanged', { changes: this.unsentChanges.splice(0) });
  }

  private notify<N extends keyof Notifications>(name: N, params: Notifications[N]): void {
    if (!this.channel.closed) this.channel.rpc.sendNotification(name, params).catch(() => this.close());
  }
}

function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  else token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

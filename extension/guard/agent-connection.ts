import type { Approver } from './approvals/approver';
import { checkCall } from './calls/check-call';
import { escalate } from './calls/escalate';
import { committedAmong, maskingPlan, noteMasked, recallCall } from './calls/masking';
import { OUTCOMES } from './calls/outcome';
import { finishCall } from './calls/running-calls';
import type { CallDecision, GuardConnection, Params, Result } from './connection';
import type { Monitor } from './monitor';
import type { Client, Session } from './sessions/session';
import type { SessionStore } from './sessions/store';

/** Leads an agent process's requests to its sessions. The requests are described in `requests.ts`. */
export class AgentConnection implements GuardConnection {
  private isClosed = false;

  constructor(
    readonly client: Client,
    private readonly sessions: SessionStore,
    private readonly approver: Approver,
    private readonly monitor: Monitor,
    private readonly onClose: () => void,
  ) {}

  async check(request: Params<'check'>, signal?: AbortSignal): Promise<CallDecision> {
    if (this.isClosed) return { allowed: false, outcome: 'cancelled', reason: OUTCOMES.cancelled.refusal };
    const session = this.sessions.open(this.client, request.sessionId, request.workspace);
    const counted = this.client.info.oneShot ? { ...request, turnIndex: session.turns } : request;
    session.callers.set(counted, this.client.peer);
    return session.requests.run(signal, (own) => checkCall(counted, session, own, this.approver, this.monitor));
  }

  finish(call: Params<'finish'>): Result<'finish'> {
    const session = this.sessions.find(this.client, call.sessionId);
    try {
      if (!session) return undefined;
      if (call.memory && !session.isLive) return finishCall(call, session, call.memory);
      const memory = finishCall(call, session, session.state.memory);
      if (memory && session.isLive) session.update({ memory });
    } catch (error) {
      this.monitor.lock(error);
    }
    return undefined;
  }

  async maskingPlan(request: Params<'maskingPlan'>): Promise<Result<'maskingPlan'>> {
    if (this.isClosed) throw new Error('The connection is closed.');
    const session = this.sessions.open(this.client, request.sessionId, request.workspace);
    session.refresh();
    await recallCall(request, session);
    return maskingPlan(request, session);
  }

  async committedAmong(request: Params<'committedAmong'>): Promise<string[]> {
    return committedAmong(request, this.liveSession(request.sessionId));
  }

  async noteMasked(request: Params<'noteMasked'>): Promise<undefined> {
    noteMasked(request, this.liveSession(request.sessionId));
  }

  async runTool({ sessionId, callId, tool }: Params<'runTool'>): Promise<unknown> {
    const session = this.sessions.find(this.client, sessionId);
    const call = session?.calls.allowed.get(callId);
    if (!session?.isLive || call?.tool !== tool || !call.action) {
      throw new Error('Tool Guard has not let this call through. Make the call again.');
    }
    session.calls.allowed.delete(callId);
    session.refresh();
    return call.action.carryOut(call.action.approved);
  }

  async escalate(request: Params<'escalate'>, signal?: AbortSignal): Promise<Result<'escalate'>> {
    if (this.isClosed) return 'unavailable';
    const session = this.sessions.open(this.client, request.sessionId, request.workspace);
    return session.requests.run(signal, (own) => escalate(request, session, own, this.approver, this.monitor));
  }

  restoreSession({ state }: Params<'restoreSession'>): undefined {
    this.assertHolder();
    if (!this.isClosed) this.sessions.restore(this.client, state);
  }

  updateSession({ sessionId, title, memory }: Params<'updateSession'>): undefined {
    const session = this.liveSession(sessionId);
    session.rename(title);
    if (!memory) return;
    this.assertHolder();
    session.update({ memory });
  }

  beginTurn({ sessionId, workspace, title }: Params<'beginTurn'>): undefined {
    const session = this.sessions.open(this.client, sessionId, workspace);
    // The panel lists the session from now on, so it must have its saved settings, and save new ones.
    session.refresh();
    session.turns++;
    if (!session.state.title) session.rename(title);
  }

  hasSession({ sessionId }: Params<'hasSession'>): boolean {
    return this.sessions.find(this.client, sessionId)?.isLive ?? false;
  }

  async releaseSession({ sessionId }: Params<'releaseSession'>): Promise<undefined> {
    this.assertHolder();
    const session = this.sessions.find(this.client, sessionId);
    if (session?.isLive) await this.sessions.release(session);
  }

  endSession({ sessionId }: Params<'endSession'>): undefined {
    const session = this.sessions.find(this.client, sessionId);
    if (session?.isLive) this.sessions.end(session);
  }

  close(): void {
    this.isClosed = true;
    this.sessions.endHeldBy(this.client);
    this.onClose();
  }

  private liveSession(id: string): Session {
    const session = this.sessions.find(this.client, id);
    if (!session?.isLive) throw new Error('The session is not known.');
    return session;
  }

  /** Any process can speak for a hook's session, so none may supply its state: a state can hold a pause. */
  private assertHolder(): void {
    if (this.client.info.oneShot) throw new Error('A one-shot connection holds no session.');
  }
}

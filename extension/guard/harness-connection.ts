import type {
  CallDecision,
  CallReference,
  CallRequest,
  EscalationRequest,
  FilterRequest,
  FinishedCall,
  GuardConnection,
} from './connection';
import { check, escalate } from './gate';
import { finish } from './outcomes';
import { filter } from './search-filter';
import type { Services } from './services';
import type { Link, Session } from './session';
import type { SessionState } from './session-state';
import type { Sessions } from './sessions';
import type { ConnectionView } from './snapshot';
import { parseSessionState } from './state-schema';
import { refusals } from './wording';

/** Leads a Harness process's requests to its own sessions, and to no others. */
export class HarnessConnection implements GuardConnection {
  readonly view: ConnectionView;
  private readonly own = new Map<string, Session>();
  private isClosed = false;

  constructor(
    private readonly link: Link,
    private readonly sessions: Sessions,
    private readonly services: Services,
    private readonly onClose: () => void,
  ) {
    const { pid, pluginVersion } = link.info;
    this.view = { id: link.id, pid, pluginVersion, connectedAt: services.options.clock.now() };
  }

  check(request: CallRequest, signal: AbortSignal): Promise<CallDecision> {
    if (this.isClosed) return Promise.resolve({ allowed: false, reason: refusals.withdrawn });
    return check(request, signal, this.open(request), this.services);
  }

  finish(call: FinishedCall): void {
    const session = this.own.get(call.sessionId);
    try {
      if (session) finish(call, session, this.services.options);
    } catch (error) {
      this.services.monitor.lock(error);
    }
  }

  async filter(request: FilterRequest): Promise<number[]> {
    const session = this.own.get(request.sessionId);
    if (!session) throw new Error('The session is not known.');
    return filter(request, session, this.services.options);
  }

  async runTool({ sessionId, callId, tool }: CallRequest): Promise<unknown> {
    const session = this.own.get(sessionId);
    const clearance = session?.calls.clearances.get(callId);
    if (!session || clearance?.tool !== tool || !clearance.order) {
      throw new Error('Tool Guard has not let this call through. Make the call again.');
    }
    session.calls.clearances.delete(callId);
    session.refresh();
    return clearance.order.carryOut(clearance.order.approved);
  }

  async escalate(request: EscalationRequest, signal: AbortSignal): Promise<'allowed' | 'denied' | 'unavailable'> {
    if (this.isClosed) return 'unavailable';
    try {
      return await escalate(request, signal, this.open(request), this.services);
    } catch (error) {
      this.services.monitor.lock(error);
      return 'denied';
    }
  }

  restoreSession(given: SessionState): void {
    if (this.isClosed) return;
    const state = parseSessionState(given);
    this.own.set(state.id, this.sessions.restore(state, this.link, this.own.get(state.id)));
  }

  endSession(sessionId: string): void {
    const session = this.own.get(sessionId);
    this.own.delete(sessionId);
    if (session) this.sessions.end(session);
  }

  close(): void {
    this.isClosed = true;
    for (const sessionId of this.own.keys()) this.endSession(sessionId);
    this.onClose();
  }

  private open({ sessionId, workspace }: CallReference & { workspace: string }): Session {
    const session = this.own.get(sessionId) ?? this.sessions.open(sessionId, workspace, this.link);
    this.own.set(sessionId, session);
    return session;
  }
}

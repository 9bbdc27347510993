import type { GuardLink } from './client';
import type { Result } from './protocol';
import { WindowPool } from './window-pool';
import type { CallDecision, CallRequest, HarnessInfo, HarnessPeer } from '../guard/connection';
import { firstState, type SessionState } from '../guard/session-state';
import { bequest } from './states-across-reload';
import type { Outcome } from '../agents/harness/results/outcome';

/** How many Guards may go away under one request before it is refused. */
const MAX_ATTEMPTS = 4;
/** An ended session can be resumed, and should then be as strict as it was left. */
const MAX_ENDED_SESSIONS = 100;

/** A session's way to its Guard. */
interface Route {
  readonly sessionId: string;
  link?: GuardLink;
  /** Settles once `link` has the session's state. */
  handOver?: Promise<void>;
  /** The latest copy. */
  state?: SessionState;
  /** The requests that wait. */
  pending: number;
  /** The calls that are running, with the Guard that waits for their outcome. */
  running: Map<string, GuardLink>;
}

/** Sends each session's requests to the right window, or else to the embedded Guard, and moves its state along. */
export class Router {
  private readonly routes = new Map<string, Route>();
  private readonly ended = new Set<string>();
  private readonly windows: WindowPool;
  private embedded: GuardLink | undefined;
  private closed = false;

  constructor(
    info: HarnessInfo,
    private readonly notice: HarnessPeer['notice'],
    private readonly startEmbedded: (peer: HarnessPeer) => GuardLink,
  ) {
    this.windows = new WindowPool(info, (link) => this.peerFor(() => link));
  }

  async check(request: CallRequest, signal: AbortSignal): Promise<CallDecision> {
    const route = this.routeOf(request);
    const best = await this.bestLink(request);
    // A session stays where it is while that Guard has unfinished business with it.
    if (route.pending === 0 && route.running.size === 0) this.move(route, best);
    return this.send(request, async (link) => {
      const decision = await link.check(request, signal);
      if (decision.allowed && decision.wantsOutcome) route.running.set(request.callId, link);
      return decision;
    });
  }

  /** A Guard takes a persistent shell that it has not seen to be new, and so to be in the workspace. */
  doubtUnseenShell(request: CallRequest): void {
    const shell = request.persistentShell;
    if (shell !== undefined && !this.routeOf(request).state?.memory.shells[shell]) this.loseTrackOfShell(request);
  }

  finish(request: CallRequest, outcome: Outcome): void {
    const { sessionId, callId } = request;
    const route = this.routeOf(request);
    const report = async (): Promise<void> => route.running.get(callId)?.finish({ sessionId, callId, ...outcome });
    // Only the Guard that let the call through knew what it would do to its shell.
    void report()
      .catch(() => this.loseTrackOfShell(request))
      .finally(() => route.running.delete(callId));
  }

  filter(request: CallRequest, lines: string[]): Promise<number[]> {
    const { sessionId, callId } = request;
    return this.send(request, (link) => link.filter({ sessionId, callId, lines }));
  }

  runTool(request: CallRequest): Promise<unknown> {
    return this.send(request, (link) => link.runTool(request));
  }

  escalate(request: CallRequest, reason: string, signal: AbortSignal): Promise<Result<'escalate'>> {
    const { sessionId, callId, workspace, tool } = request;
    return this.send(request, (link) => link.escalate({ sessionId, callId, workspace, tool, reason }, signal));
  }

  endSession(sessionId: string): void {
    const route = this.routes.get(sessionId);
    if (!route) return;
    this.leave(route);
    this.ended.add(sessionId);
    const [oldest] = this.ended;
    if (oldest === undefined || this.ended.size <= MAX_ENDED_SESSIONS) return;
    this.ended.delete(oldest);
    this.routes.delete(oldest);
  }

  /** Refuses what is pending. The Harness does not: a waiting call would go on to run. */
  close(): void {
    this.closed = true;
    for (const { sessionId, state } of this.routes.values()) if (state) bequest.set(sessionId, state);
    this.windows.close();
    void this.embedded?.close();
  }

  /** Asks the session's Guard, and asks again elsewhere if that one goes away before it has answered. */
  private async send<T>(request: CallRequest, ask: (link: GuardLink) => T | Promise<T>): Promise<T> {
    const route = this.routeOf(request);
    route.pending++;
    try {
      for (let attempt = 1; ; attempt++) {
        const link = await this.liveLink(route, request);
        try {
          await route.handOver;
          return await ask(link);
        } catch (error) {
          if (!link.closed || attempt === MAX_ATTEMPTS) throw error;
        }
      }
    } finally {
      route.pending--;
    }
  }

  private async liveLink(route: Route, request: CallRequest): Promise<GuardLink> {
    this.assertOpen();
    if (route.link && !route.link.closed) return route.link;
    return this.move(route, await this.bestLink(request));
  }

  private async bestLink({ workspace }: CallRequest): Promise<GuardLink> {
    this.assertOpen();
    const window = await this.windows.choose(workspace);
    this.assertOpen();
    return window ?? (this.embedded ??= this.startEmbedded(this.peerFor(() => this.embedded)));
  }

  private assertOpen(): void {
    if (this.closed) throw new Error('the guard was unloaded while the call was waiting.');
  }

  private move(route: Route, link: GuardLink): GuardLink {
    if (route.link === link) return link;
    this.leave(route);
    this.ended.delete(route.sessionId);
    route.link = link;
    this.handOver(route);
    return link;
  }

  /** A failure is met by the next request: a session never goes on without its settings. */
  private handOver(route: Route): void {
    const { link, state } = route;
    route.handOver = (async () => state && link?.restoreSession(state))();
    route.handOver.catch(() => undefined);
  }

  private leave(route: Route): void {
    const { link, sessionId } = route;
    route.link = undefined;
    // A Guard that has gone has ended its sessions by itself.
    (async () => link?.endSession(sessionId))().catch(() => undefined);
  }

  private loseTrackOfShell(request: CallRequest): void {
    if (request.persistentShell === undefined) return;
    const route = this.routeOf(request);
    const state = route.state ?? firstState(request.sessionId, request.workspace, Date.now());
    const shells = { ...state.memory.shells, [request.persistentShell]: { cwd: undefined } };
    route.state = { ...state, memory: { ...state.memory, shells } };
    this.handOver(route);
  }

  private routeOf({ sessionId }: CallRequest): Route {
    let route = this.routes.get(sessionId);
    if (route) return route;
    route = { sessionId, state: bequest.get(sessionId), pending: 0, running: new Map() };
    this.routes.set(sessionId, route);
    // A call that ends after the unloading must leave the state to the next plugin.
    if (!this.closed) bequest.delete(sessionId);
    return route;
  }

  /** Only the Guard that serves a session has a say in its state. */
  private peerFor(link: () => GuardLink | undefined): HarnessPeer {
    return {
      notice: this.notice,
      sessionChanged: (sessionId, changed) => {
        const route = this.routes.get(sessionId);
        if (route?.link && route.link === link()) route.state = { ...route.state, ...changed } as SessionState;
      },
    };
  }
}

import { LRUCache } from 'lru-cache';
import { withinLimit } from '../guard/audit/recent-records';
import type {
  AgentInfo,
  AgentPeer,
  CallDecision,
  CallRequest,
  FinishedCall,
  GuardLink,
  Notice,
  Params,
  Result,
} from '../guard/connection';
import { type SessionState, withLostShell } from '../guard/sessions/state';
import { leaveStates, takeStates } from './states-across-reload';
import { WindowPool } from './window-pool';

type CallMethod = 'maskingPlan' | 'committedAmong' | 'noteMasked' | 'runTool' | 'escalate';

/** How many Guards may go away under one request, without asking a human, before it is refused. */
const MAX_ATTEMPTS = 4;
const MAX_ENDED_SESSIONS = 100;
/** So that a session's state always fits into one message. */
const MAX_MOVED_RECORDS = 2000;

/** The plugin that uses a Router. */
interface RouterHost {
  notice(notice: Notice): void;
  /** Starts a Guard in this process, for when no window is open. */
  startEmbedded(peer: AgentPeer): GuardLink;
  /** A session that an earlier plugin has left, if it is still open in the agent. */
  findSession(sessionId: string): { title?: string } | undefined;
}

/** A session's way to its Guard. */
interface Route {
  readonly sessionId: string;
  workspace: string;
  title?: string;
  /** The latest copy. */
  state?: SessionState;
  link?: GuardLink;
  /** How often the session has been taken from a Guard. */
  moves: number;
  /** Moves and requests start one after another, so that no request overtakes the session's state. */
  queue: Promise<unknown>;
  /** The requests in flight, by call, each with the time since which it has waited for a human. */
  pending: Map<string, { waitingSince?: number }>;
  /** The calls that are running, with the Guard that waits for their outcome. */
  running: Map<string, { link: GuardLink; shell: string | undefined }>;
}

/**
 * Holds a plugin's sessions. It sends each one's requests to the right window, or else to the embedded Guard, and takes
 * its state and its waiting calls along when a window opens or closes.
 */
export class Router {
  private readonly routes = new Map<string, Route>();
  /** An ended session can be resumed. */
  private readonly ended = new LRUCache<string, Route>({ max: MAX_ENDED_SESSIONS });
  private readonly windows: WindowPool;
  private embedded: GuardLink | undefined;
  private closed = false;

  constructor(
    info: AgentInfo,
    private readonly host: RouterHost,
  ) {
    for (const state of takeStates()) {
      const session = host.findSession(state.id);
      Object.assign(this.routeOf({ sessionId: state.id, workspace: state.workspace }), {
        state,
        title: session?.title,
      });
      if (!session) this.endSession(state.id);
    }
    this.windows = new WindowPool(info, {
      peerFor: (link) => this.peerFor(() => link),
      changed: (opened) => this.relocateAll(opened),
    });
  }

  async check(request: CallRequest, signal: AbortSignal): Promise<CallDecision> {
    const route = this.routeOf(request);
    route.workspace = request.workspace;
    route.title = request.title ?? route.title;
    const { link, result } = await this.send(route, 'check', request, signal);
    if (result.allowed && result.wantsOutcome)
      route.running.set(request.callId, { link, shell: request.persistentShell });
    return result;
  }

  /** Only the Guard that let a call through knows what it would do, even if the session has moved on since. */
  finish({ sessionId, callId }: CallRequest, outcome: Pick<FinishedCall, 'failed' | 'terminalId'>): void {
    const route = this.routes.get(sessionId);
    const call = route?.running.get(callId);
    if (!route || !call || this.closed) return;
    this.inBackground(route, async () => {
      const held = call.link === route.link ? undefined : route.state?.memory;
      const memory = await call.link
        .request('finish', { sessionId, callId, ...outcome, memory: held })
        .catch(() => route.state && call.shell !== undefined && withLostShell(route.state.memory, call.shell));
      route.running.delete(callId);
      if (!memory || !route.state) return;
      route.state = { ...route.state, memory };
      await route.link?.request('updateSession', { sessionId, memory });
    });
  }

  /** Any other request about a call that has been let through. */
  async request<M extends CallMethod>(
    method: M,
    call: CallRequest,
    params: Omit<Params<M>, 'sessionId' | 'callId'>,
    signal?: AbortSignal,
  ): Promise<Result<M>> {
    const { sessionId, callId } = call;
    return (await this.send(this.routeOf(call), method, { sessionId, callId, ...params } as Params<M>, signal)).result;
  }

  rename(sessionId: string, title: string | undefined): void {
    const route = this.routes.get(sessionId);
    if (!route || !title) return;
    route.title = title;
    this.inBackground(route, async () => route.link?.request('updateSession', { sessionId, title }));
  }

  /** What loosens a session for a while ends with it, since no window lists it any more. */
  endSession(sessionId: string): void {
    const route = this.routes.get(sessionId);
    if (!route) return;
    this.routes.delete(sessionId);
    this.ended.set(sessionId, route);
    this.inBackground(route, async () => {
      const { link } = route;
      route.link = undefined;
      route.running.clear();
      route.state &&= { ...route.state, pausedUntil: null, grants: [] };
      await link?.request('endSession', { sessionId });
    });
  }

  /** Refuses what is pending. The agent does not: a waiting call would go on to run. */
  close(): void {
    this.closed = true;
    const states = [...this.ended.rvalues(), ...this.routes.values()].flatMap((route) => {
      const { state, running, title = state?.title ?? '' } = route as Route;
      if (!state) return [];
      const shells = [...running.values()].flatMap(({ shell }) => shell ?? []);
      return { ...state, title, memory: shells.reduce(withLostShell, state.memory) };
    });
    leaveStates(states);
    this.windows.close();
    this.embedded?.close();
  }

  /** Asks the session's Guard, and asks again elsewhere if that one goes or gives the session up before it answers. */
  private async send<M extends 'check' | CallMethod>(
    route: Route,
    method: M,
    params: Params<M>,
    signal?: AbortSignal,
  ): Promise<{ link: GuardLink; result: Result<M> }> {
    const { callId } = params as CallRequest;
    // A session follows the focus only between calls.
    const isIdle = method === 'check' && route.pending.size === 0 && route.running.size === 0;
    const pending: { waitingSince?: number } = {};
    route.pending.set(callId, pending);
    this.windows.keepProcessAlive(true);
    try {
      for (let attempt = 1; ; attempt++) {
        let asked: { link: GuardLink; moves: number } | undefined;
        try {
          const { link, reply } = await this.enqueue(route, async () => {
            this.assertOpen();
            const link = route.link && !route.link.closed && !isIdle ? route.link : await this.bestLink(route);
            asked = { link, moves: route.moves + Number(link !== route.link) };
            await this.move(route, link);
            const waitedMs = pending.waitingSince && Math.max(0, Date.now() - pending.waitingSince);
            const expectsWindow = waitedMs !== undefined ? this.windows.hasLostOne : this.windows.hasJustLostOne;
            return { link, reply: link.request(method, { ...params, waitedMs, expectsWindow }, signal) };
          });
          return { link, result: await reply };
        } catch (error) {
          const isElsewhere = asked && (asked.link.closed || asked.moves !== route.moves);
          if (!isElsewhere || (attempt >= MAX_ATTEMPTS && !pending.waitingSince)) throw error;
        }
      }
    } finally {
      route.pending.delete(callId);
      this.windows.keepProcessAlive(false);
    }
  }

  /** Gives a window that has opened its sessions at once, and those of a window that has gone to the next. */
  private relocateAll(opened: GuardLink | undefined): void {
    for (const route of this.routes.values()) {
      this.inBackground(route, async () => {
        const best = await this.windows.choose(route.workspace);
        const isInWindow = route.link && !route.link.closed && route.link !== this.embedded;
        const isLive = this.routes.has(route.sessionId) && !this.closed;
        if (best && route.state && isLive && (best === opened || !isInWindow)) await this.move(route, best);
      });
    }
  }

  /** If it fails, the session has no Guard, and the next request tries again: it never goes on without its settings. */
  private async move(route: Route, link: GuardLink): Promise<void> {
    if (route.link === link) return;
    route.moves++;
    await route.link?.request('releaseSession', { sessionId: route.sessionId }).catch(() => undefined);
    route.link = link;
    const { state } = route;
    if (!state) return;
    try {
      const title = route.title ?? state.title;
      await link.request('restoreSession', { state: { ...state, title, ...withinLimit(state, MAX_MOVED_RECORDS) } });
    } catch (error) {
      route.link = undefined;
      throw error;
    }
  }

  private async bestLink({ workspace }: Route): Promise<GuardLink> {
    const window = await this.windows.choose(workspace);
    this.assertOpen();
    return window ?? (this.embedded ??= this.host.startEmbedded(this.peerFor(() => this.embedded)));
  }

  private assertOpen(): void {
    if (this.closed) throw new Error('the guard was unloaded while the call was waiting.');
  }

  private enqueue<T>(route: Route, step: () => Promise<T>): Promise<T> {
    const done = route.queue.then(step);
    route.queue = done.catch(() => undefined);
    return done;
  }

  /** For a step that nobody waits for. If its Guard has gone, the next one gets the state that is held here. */
  private inBackground(route: Route, step: () => Promise<unknown>): void {
    route.queue = route.queue.then(step).catch(() => undefined);
  }

  private routeOf({ sessionId, workspace }: Pick<CallRequest, 'sessionId' | 'workspace'>): Route {
    const route = this.routes.get(sessionId) ??
      this.ended.get(sessionId) ?? {
        sessionId,
        workspace,
        moves: 0,
        queue: Promise.resolve(),
        pending: new Map(),
        running: new Map(),
      };
    this.ended.delete(sessionId);
    this.routes.set(sessionId, route);
    return route;
  }

  /** Only the Guard that serves a session has a say in its state. */
  private peerFor(link: () => GuardLink | undefined): AgentPeer {
    return {
      notice: (notice) => {
        const pending = this.routes.get(notice.sessionId)?.pending.get(notice.callId);
        if (pending && notice.kind === 'waiting') pending.waitingSince ??= Date.now();
        this.host.notice(notice);
      },
      sessionChanged: (sessionId, changed) => {
        const route = this.routes.get(sessionId) ?? this.ended.peek(sessionId);
        if (route?.link && route.link === link()) route.state = { ...route.state, ...changed } as SessionState;
      },
    };
  }
}

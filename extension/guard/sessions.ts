import type { Localized } from '../common/localized';
import { Deadline } from './deadline';
import type { Services } from './services';
import { type Link, Session } from './session';
import type { SessionState } from './session-state';

const MOST_ENDED = 20;

/** All sessions of one Guard, and what is about the window as a whole. */
export class Sessions {
  readonly live = new Set<Session>();
  /** Newest first. */
  ended: Session[] = [];
  private windowPause: Deadline | undefined;

  constructor(private readonly services: Services) {}

  get pausedUntil(): number | null {
    return this.windowPause?.at ?? null;
  }

  open(id: string, workspace: string, link: Link): Session {
    const session = new Session(id, workspace, link, this.services);
    this.live.add(session);
    session.update(session.state);
    this.windowPause?.check();
    const { windowPause } = this;
    if (windowPause) {
      this.refresh(session, () => session.pause(windowPause.at - this.services.options.clock.now()));
    }
    return session;
  }

  /** Takes over a session, or replaces the state of the link's `existing` one. */
  restore(state: SessionState, link: Link, existing: Session | undefined): Session {
    const isKnown = [...this.live, ...this.ended].some((it) => it.state.id === state.id);
    const session = existing ?? new Session(state.id, state.workspace, link, this.services);
    session.restore(state);
    this.live.add(session);
    if (!isKnown) this.services.audit.adopt(state);
    this.refresh(session);
    return session;
  }

  end(session: Session): void {
    const { desk, audit, monitor } = this.services;
    this.live.delete(session);
    session.end();
    desk.withdraw(session.key);
    this.ended.unshift(session);
    for (const { key } of this.ended.splice(MOST_ENDED)) audit.drop(key);
    monitor.changes.emit();
  }

  /** The live session with this key, or without one all of them. */
  select(key?: string): Session[] {
    return [...this.live].filter((session) => key === undefined || session.key === key);
  }

  refreshAll(): void {
    for (const session of this.live) this.refresh(session);
  }

  /** Sessions that start before the pause ends get the rest of it. Without a time, it ends. */
  pauseLaterSessions(milliseconds?: number): void {
    const { options, monitor } = this.services;
    const events = { passed: () => this.pauseLaterSessions(), moved: () => monitor.changes.emit() };
    this.windowPause?.cancel();
    this.windowPause = milliseconds === undefined ? undefined : new Deadline(options.clock, milliseconds, events);
    monitor.changes.emit();
  }

  /** Records a change that is not one session's. It is kept on disk if the folder's or any session's records are. */
  recordSetting(what: Localized, folder?: string): void {
    const { policies, environment } = this.services.options;
    const { audit } = policies.resolve({ workspace: folder ?? environment.guardHome, environment }).policy;
    const keeping = [...this.live].map((session) => session.shelf()).find((shelf) => shelf.audit.keepAfterUnload);
    this.services.audit.addSetting(what, { sessionId: '', workspace: folder ?? '' }, { audit, ...keeping, key: '' });
  }

  private refresh(session: Session, then?: () => void): void {
    try {
      session.refresh();
      then?.();
      this.services.monitor.changes.emit();
    } catch (error) {
      this.services.monitor.lock(error);
    }
  }
}

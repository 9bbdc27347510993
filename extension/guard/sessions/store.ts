import type { Localized } from '../../common/localized';
import { isRunning } from '../../common/processes';
import { EMPTY_TALLY, mergeTallies, type Tally } from '../audit/counters';
import { type AuditLog, eventEntry } from '../audit/log';
import { NO_RECORDS } from '../audit/recent-records';
import { MINUTE } from '../clock';
import { Deadline } from '../deadline';
import type { Monitor } from '../monitor';
import type { GuardOptions } from '../options';
import { type Client, Session } from './session';
import { firstState, type SessionState } from './state';

const MOST_ENDED = 20;
const SWEEP_MS = 5000;
/** How long a hook's session stays live without a call, if its agent's process is not known. */
const LONGEST_IDLE_MS = 120 * MINUTE;

/**
 * All sessions of one Guard, by agent and id. A plugin *holds* its sessions: it keeps a copy of each, nobody else
 * reaches them, and they end when it leaves. A hook's session is kept here from one connection to the next.
 */
export class SessionStore {
  /** In the order in which they last became live. */
  private readonly sessions = new Map<string, Session>();
  /** Of the ended sessions that are no longer kept. */
  private forgotten = EMPTY_TALLY;
  private windowPause: Deadline | undefined;
  private cancelSweep: (() => void) | undefined;

  constructor(
    private readonly options: GuardOptions,
    private readonly log: AuditLog,
    private readonly monitor: Monitor,
  ) {}

  /** The live sessions, then those that have ended; each newest first. */
  get listed(): Session[] {
    return [...this.select().reverse(), ...this.stopped.filter(({ status }) => status === 'ended')];
  }

  get pausedUntil(): number | null {
    return this.windowPause?.at ?? null;
  }

  /** The live session with this key, or without one all of them. */
  select(key?: string): Session[] {
    return [...this.sessions.values()].filter((session) => session.isLive && (key ?? session.key) === session.key);
  }

  find(client: Client, id: string): Session | undefined {
    const session = this.sessions.get(this.keyFor(client, id));
    return session && ownerOf(session.client) === ownerOf(client) ? session : undefined;
  }

  /** The live session, which is started or resumed if need be. */
  open(client: Client, id: string, workspace: string): Session {
    const key = this.keyFor(client, id);
    const earlier = this.sessions.get(key);
    const now = this.options.clock.now();
    if (earlier?.isLive) return Object.assign(earlier, { client, seenAt: now });
    // A resumed session keeps its history. What tightens it comes back from the disk, and nothing that loosens does.
    const state = earlier?.status === 'ended' ? { ...earlier.state, settings: {} } : firstState(id, workspace, now);
    const session = this.start(key, client, state, false);
    this.windowPause?.check();
    const { windowPause } = this;
    if (windowPause) this.refresh(session, () => session.pause(windowPause.at - now));
    return session;
  }

  restore(client: Client, state: SessionState): void {
    const session = this.start(this.keyFor(client, state.id), client, state, true);
    session.rename(state.title);
    this.refresh(session);
  }

  end(session: Session): void {
    session.end();
    const { client, state } = session;
    // A reloaded plugin may be back before its old connection has closed.
    const hasTwin = this.select().some((it) => it.state.id === state.id && it.client.agent === client.agent);
    if (hasTwin) this.sessions.delete(session.key);
    this.tidy();
  }

  endHeldBy(client: Client): void {
    for (const session of this.select()) if (ownerOf(session.client) === client.id) this.end(session);
  }

  async release(session: Session): Promise<void> {
    await session.release();
    this.tidy();
  }

  refreshAll(): void {
    for (const session of this.select()) this.refresh(session);
  }

  tally(now: number): Tally {
    return mergeTallies([this.forgotten, ...this.listed.map(({ state }) => state)], now);
  }

  /** Empties every session's records and counters. Files stay. */
  clearHistory(): void {
    this.forgotten = EMPTY_TALLY;
    this.log.clear();
    for (const session of this.sessions.values()) session.update({ ...EMPTY_TALLY, ...NO_RECORDS });
    for (const { key, status } of this.stopped) if (status === 'ended') this.sessions.delete(key);
  }

  /** Sessions that start before the pause ends get the rest of it. Without a time, it ends. */
  pauseLaterSessions(milliseconds?: number): void {
    const events = { passed: () => this.pauseLaterSessions(), moved: () => this.monitor.changes.emit() };
    this.windowPause?.cancel();
    this.windowPause = milliseconds === undefined ? undefined : new Deadline(this.options.clock, milliseconds, events);
    this.monitor.changes.emit();
  }

  /** Records what is not about one session. It is kept on disk if the folder's or any session's records are. */
  recordEvent(
    what: Localized,
    { kind = 'setting', folder, config }: { kind?: 'setting' | 'connection'; folder?: string; config?: unknown } = {},
  ): void {
    const { policies, environment, language } = this.options;
    const { audit } = policies.resolve({ workspace: folder ?? environment.guardHome, environment, config }).policy;
    const keeping = this.select().find(({ retention }) => retention.keepAfterUnload)?.retention;
    const retention = audit.keepAfterUnload || !keeping ? { ...audit, config } : keeping;
    this.log.addUnowned(eventEntry(kind, what[language], folder ?? ''), retention);
  }

  dispose(): void {
    for (const session of this.select()) this.end(session);
    this.pauseLaterSessions();
    this.cancelSweep?.();
  }

  /** Newest first. */
  private get stopped(): Session[] {
    return [...this.sessions.values()]
      .filter(({ isLive }) => !isLive)
      .reverse()
      .sort((a, b) => b.seenAt - a.seenAt);
  }

  /** A client that names somebody else's live session gets one of its own. */
  private keyFor(client: Client, id: string): string {
    const key = `${client.agent.id}:${id}`;
    const ownKey = `${ownerOf(client)}/${key}`;
    const other = this.sessions.get(key);
    const isTaken = other?.isLive && ownerOf(other.client) !== ownerOf(client);
    return isTaken || this.sessions.has(ownKey) ? ownKey : key;
  }

  private start(key: string, client: Client, state: SessionState, isHeldCopy: boolean): Session {
    const session = this.sessions.get(key) ?? new Session(key, state, client, this.options, this.log, this.monitor);
    this.sessions.delete(key);
    this.sessions.set(key, session);
    session.client = client;
    session.seenAt = this.options.clock.now();
    session.start(state, isHeldCopy);
    if (client.info.oneShot) this.cancelSweep ??= this.options.clock.after(SWEEP_MS, () => this.sweep());
    return session;
  }

  /** Ends the sessions of hooks whose agent has gone without saying so. */
  private sweep(): void {
    const { clock } = this.options;
    const kept = this.select().filter(({ client }) => client.info.oneShot);
    for (const session of kept) {
      const { pid } = session.client.info;
      if (!session.requests.isEmpty) session.seenAt = clock.now();
      const isGone = pid === undefined ? clock.now() - session.seenAt >= LONGEST_IDLE_MS : !isRunning(pid);
      if (isGone && session.requests.isEmpty) this.end(session);
    }
    this.cancelSweep = kept.some(({ isLive }) => isLive) ? clock.after(SWEEP_MS, () => this.sweep()) : undefined;
  }

  private tidy(): void {
    for (const { key, status, state } of this.stopped.slice(MOST_ENDED)) {
      this.sessions.delete(key);
      if (status !== 'ended') continue;
      this.forgotten = mergeTallies([this.forgotten, state], this.options.clock.now());
      this.log.countDropped(state.records.length + state.droppedRecords);
    }
    this.log.revision++;
    this.monitor.changes.emit();
  }

  private refresh(session: Session, then?: () => void): void {
    try {
      session.refresh();
      then?.();
      this.monitor.changes.emit();
    } catch (error) {
      this.monitor.lock(error);
    }
  }
}

/** All hooks of an agent share its sessions. */
function ownerOf({ id, info }: Client): string {
  return info.oneShot ? 'hooks' : id;
}

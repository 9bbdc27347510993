import { randomUUID } from 'node:crypto';
import type { Answer } from './approvals/card';
import { todayBlockCount } from './audit/counters';
import type { AuditLog } from './audit/log';
import type { AuditRecord } from './audit/record';
import type { GuardConnection, HarnessInfo, HarnessPeer } from './connection';
import { Controls } from './controls';
import { HarnessConnection } from './harness-connection';
import { Learning } from './learning/learning';
import type { GuardOptions } from './options';
import { policyView } from './policy-view';
import { createServices, type Services } from './services';
import type { Session } from './session';
import { Sessions } from './sessions';
import type { SessionView, Snapshot } from './snapshot';

export type { GuardOptions };

/** Decides tool calls. A Harness gets only what `connect` returns; all else is the human's side. */
export class Guard {
  readonly controls: Controls;
  readonly audit: Pick<AuditLog, 'query' | 'keptDays'>;
  readonly learning: Learning;
  private readonly services: Services;
  private readonly sessions: Sessions;
  private readonly connections = new Set<HarnessConnection>();
  private readonly stopWatching: () => void;
  private isDisposed = false;

  constructor(options: GuardOptions) {
    this.services = createServices(options);
    this.sessions = new Sessions(this.services);
    this.controls = new Controls(this.sessions, this.services);
    this.learning = new Learning(this.sessions, this.services);
    this.audit = this.services.audit;
    this.stopWatching = options.policies.onChange(() => {
      this.services.history.revision++;
      this.sessions.refreshAll();
      this.services.monitor.changes.emit();
    });
  }

  connect(info: HarnessInfo, peer: HarnessPeer): GuardConnection {
    const { changes } = this.services.monitor;
    const connection = new HarnessConnection({ id: randomUUID(), info, peer }, this.sessions, this.services, () => {
      this.connections.delete(connection);
      changes.emit();
    });
    this.connections.add(connection);
    if (this.isDisposed) connection.close();
    changes.emit();
    return connection;
  }

  /** Fires at least once a call, so a listener should only schedule its work. Returns a function that removes it. */
  onChange(listener: () => void): () => void {
    return this.services.monitor.changes.add(listener);
  }

  onBlock(listener: (record: AuditRecord) => void): () => void {
    return this.services.monitor.blocks.add(listener);
  }

  /** `folders` are real, portable paths. */
  snapshot(folders: readonly string[]): Snapshot {
    const { options, monitor, audit, desk, history } = this.services;
    const { policies, environment, clock } = options;
    const now = clock.now();
    const live = [...this.sessions.live].reverse();
    // A session that has left and come back is shown once.
    const ids = new Set(live.map(({ state }) => state.id));
    const ended = this.sessions.ended.filter(({ state }) => !ids.has(state.id) && ids.add(state.id));
    return {
      connections: Array.from(this.connections, ({ view }) => view),
      sessions: [...live, ...ended].map(sessionView),
      folders: folders.map((workspace) => policyView(workspace, policies.resolve({ workspace, environment }))),
      pausedUntil: this.sessions.pausedUntil,
      safeLock: monitor.safeLock,
      storageProblem: monitor.storageProblem,
      cards: desk.cards,
      counters: audit.tally.counters,
      todayBlockCount: todayBlockCount(audit.tally, now),
      timeline: audit.timeline.entries(now),
      recentBlocks: audit.tally.recentBlocks,
      auditRevision: audit.revision,
      learningRevision: history.revision,
    };
  }

  answer(cardId: string, answer: Answer): 'accepted' | 'tooLate' {
    return this.services.desk.answer(cardId, answer);
  }

  /** The redacted text of a card's `diffPath` before and after the call. The guard reads no file, so it is given one. */
  diff(cardId: string, currentText: string): { before: string; after: string } | undefined {
    return this.services.desk.diff(cardId, currentText);
  }

  /** Denies what is pending. It does not wait: kept records are written as they are made. */
  dispose(): void {
    this.isDisposed = true;
    this.stopWatching();
    this.sessions.pauseLaterSessions();
    for (const connection of this.connections) connection.close();
  }
}

function sessionView(session: Session): SessionView {
  const { id, workspace, startedAt, pausedUntil, counters } = session.state;
  const grants = session.state.grants.map(({ id, label, expiresAt }) => ({ id, label, expiresAt }));
  const { key, endedAt, link } = session;
  const policy = policyView(workspace, session.policy());
  return { ...policy, key, id, connectionId: link.id, startedAt, endedAt, pausedUntil, grants, counters };
}

import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Environment } from '../common/environment';
import { isWithin } from '../common/paths';
import { AgentConnection } from './agent-connection';
import { Approver } from './approvals/approver';
import type { Answer } from './approvals/card';
import { PendingApprovals } from './approvals/pending';
import { timelineOf, todayBlockCount } from './audit/counters';
import { AuditLog } from './audit/log';
import type { AuditPage, AuditQuery, AuditRecord } from './audit/record';
import { judgeInSession } from './calls/check-call';
import type { AgentInfo, AgentPeer, GuardConnection } from './connection';
import { Controls } from './controls';
import { AnswerHistory } from './learning/history';
import { Learning } from './learning/learning';
import { Monitor } from './monitor';
import type { GuardOptions } from './options';
import { policyView } from './policy-view';
import { SessionStore } from './sessions/store';
import type { SessionVerdict, Snapshot } from './snapshot';

export type { GuardOptions };

/** Decides tool calls. An agent gets only what `connect` returns. All else is the human's side, in plain data. */
export class Guard {
  readonly controls: Controls;
  readonly learning: Learning;
  readonly audit = {
    query: (query: AuditQuery): Promise<AuditPage> => this.log.query(query, this.sessions.listed),
    /** The days that have files, such as `2026-01-31`, newest first. */
    keptDays: async (): Promise<string[]> => this.log.files.days(),
  };
  private readonly monitor: Monitor;
  private readonly log: AuditLog;
  private readonly history: AnswerHistory;
  private readonly approvals: PendingApprovals;
  private readonly approver: Approver;
  private readonly sessions: SessionStore;
  /** Each hook brings a new copy of the same environment, while compiled globs are remembered by its identity. */
  private readonly environments = new LRUCache<string, Environment>({ max: 32 });
  private readonly connections = new Set<AgentConnection>();
  private readonly stopWatching: (() => void)[];
  private isDisposed = false;

  constructor(private readonly options: GuardOptions) {
    const monitor = (this.monitor = new Monitor(options));
    this.log = new AuditLog(options, monitor);
    this.history = new AnswerHistory(options.environment.guardHome, monitor);
    this.approvals = new PendingApprovals(options, monitor);
    this.approver = new Approver(options, this.approvals, this.history, monitor);
    this.sessions = new SessionStore(options, this.log, monitor);
    this.controls = new Controls(options, this.sessions);
    this.learning = new Learning(options, this.history, this.sessions);
    const stopListening = options.policies.onChange(() => {
      this.history.revision++;
      this.sessions.refreshAll();
      monitor.changes.emit();
    });
    const workspaces = (): string[] => this.sessions.select().map(({ state }) => state.workspace);
    this.stopWatching = [stopListening, options.policies.keepWatching(workspaces)];
  }

  /** Throws if the agent is not one that this release knows. */
  connect(info: AgentInfo, peer: AgentPeer): GuardConnection {
    const agent = this.options.agents.find(({ id }) => id === info.agent);
    if (!agent) throw new Error(`This release of Tool Guard does not know the agent "${info.agent}".`);
    // A hook's process has no time for it.
    if (!info.oneShot) this.history.readOnce();
    const key = JSON.stringify(info.environment);
    const environment = this.environments.get(key) ?? info.environment;
    this.environments.set(key, environment);
    const client = {
      id: randomUUID(),
      agent,
      info: { ...info, environment },
      peer,
      connectedAt: this.options.clock.now(),
    };
    const connection = new AgentConnection(client, this.sessions, this.approver, this.monitor, () => {
      if (this.connections.delete(connection)) this.monitor.changes.emit();
    });
    this.connections.add(connection);
    if (this.isDisposed) connection.close();
    this.monitor.changes.emit();
    return connection;
  }

  /** Records that an agent's process has connected to this window, or has left it. */
  recordConnection({ agent, pid, config }: AgentInfo, isConnected: boolean): void {
    const name = this.options.agents.find(({ id }) => id === agent)?.name ?? agent;
    const what = isConnected
      ? { en: `${name} connected (process ${pid})`, zh: `${name} 已连接（进程 ${pid}）` }
      : { en: `${name} disconnected (process ${pid})`, zh: `${name} 已断开（进程 ${pid}）` };
    this.sessions.recordEvent(what, { kind: 'connection', config });
  }

  /** Fires at least once a call, so a listener should only schedule its work. Returns a function that removes it. */
  onChange(listener: () => void): () => void {
    return this.monitor.changes.add(listener);
  }

  onBlock(listener: (record: AuditRecord) => void): () => void {
    return this.monitor.blocks.add(listener);
  }

  /** `folders` are real, portable paths. */
  snapshot(folders: readonly string[]): Snapshot {
    const { policies, environment, clock } = this.options;
    const now = clock.now();
    const tally = this.sessions.tally(now);
    const sessions = this.sessions.listed.map((session) => session.view());
    const config = [...this.connections].find(({ client }) => client.info.config)?.client.info.config;
    const titles = new Map(sessions.map(({ key, title }) => [key, title]));
    return {
      connections: [...this.connections].flatMap(({ client: { id, agent, info, connectedAt } }) =>
        info.oneShot
          ? []
          : {
              id,
              agent: agent.id,
              agentName: agent.name,
              pid: info.pid,
              pluginVersion: info.pluginVersion,
              connectedAt,
            },
      ),
      sessions,
      folders: folders.map((workspace) => policyView(workspace, policies.resolve({ workspace, environment, config }))),
      pausedUntil: this.sessions.pausedUntil,
      safeLock: this.monitor.safeLock,
      storageProblem: this.monitor.storageProblem,
      cards: this.approvals.cards.map((card) => ({ ...card, title: titles.get(card.sessionKey) ?? card.title })),
      counters: tally.counters,
      todayBlockCount: todayBlockCount(tally, now),
      timeline: timelineOf(tally, now),
      recentBlocks: tally.recentBlocks,
      auditRevision: this.log.revision,
      learningRevision: this.history.revision,
    };
  }

  answer(cardId: string, answer: Answer): 'accepted' | 'tooLate' {
    return this.approvals.answer(cardId, answer);
  }

  /** The redacted text of a card's `diffPath` before and after the call. The guard reads no file, so it is given one. */
  diff(cardId: string, currentText: string): { before: string; after: string } | undefined {
    return this.approvals.diff(cardId, currentText);
  }

  /** What each live session in the workspace would get for a bash command now. Nothing is recorded. */
  async verdictsInSessions(command: string, workspace: string): Promise<SessionVerdict[]> {
    const verdicts: SessionVerdict[] = [];
    for (const session of this.sessions.select()) {
      if (!isWithin(session.state.workspace, workspace, this.options.environment.platform)) continue;
      session.refresh();
      const { shells, tools } = session.client.agent;
      const args = { [tools[shells.bash]?.subject ?? 'command']: command };
      const { findings, open } = await judgeInSession({ tool: shells.bash, args, workspace }, session);
      const liftedBy = session.isPausedIn(workspace) ? 'pause' : 'grant';
      const decision = open[0]?.decision ?? 'allow';
      verdicts.push({ sessionKey: session.key, decision, ...(open.length < findings.length && { liftedBy }) });
    }
    return verdicts;
  }

  /** The host is about to close. Waiting calls will be asked elsewhere, so their end here is not recorded. */
  handOver(): void {
    for (const session of this.sessions.select()) void this.sessions.release(session);
  }

  /** Denies what is pending. It does not wait: kept records are written as they are made. */
  dispose(): void {
    this.isDisposed = true;
    for (const stop of this.stopWatching) stop();
    for (const connection of this.connections) connection.close();
    this.sessions.dispose();
  }
}

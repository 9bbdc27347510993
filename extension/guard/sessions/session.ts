import { randomUUID } from 'node:crypto';
import type { Localized } from '../../common/localized';
import { expandTilde, resolveText, toPortable } from '../../common/paths';
import { oneLine } from '../../common/visible';
import type { AgentProfile } from '../../effects/core/agent';
import { EMPTY_MEMORY } from '../../effects/core/memory';
import { Disk } from '../../effects/disk/disk';
import { allowsPause, levelOf } from '../../policy/in-force';
import type { EffectivePolicy, Policy } from '../../policy/policy';
import type { PolicyRequest } from '../../policy/store';
import type { Situation } from '../../rules/judging';
import { Places } from '../../rules/support/places';
import { redactAndTruncate } from '../../secrets/redact';
import type { Offer } from '../grants';
import { countCall } from '../audit/counters';
import { type AuditLog, type Entry, eventEntry, type Retention } from '../audit/log';
import { withRecord } from '../audit/recent-records';
import { RunningCalls } from '../calls/running-calls';
import { MINUTE } from '../clock';
import type { AgentInfo, AgentPeer, CallReference, CallRequest, Notice } from '../connection';
import { Deadline } from '../deadline';
import { LONGEST_GRANT_MINUTES, LONGEST_PAUSE_MINUTES } from '../durations';
import { timeLimit } from '../calls/time-limit';
import type { Monitor } from '../monitor';
import type { GuardOptions } from '../options';
import { policyView } from '../policy-view';
import type { SessionView } from '../snapshot';
import { PendingRequests } from './pending-requests';
import { type MarkKind, saveMarks, withSavedMarks } from './saved-marks';
import { loadTightening, saveTightening, tightens } from './saved-settings';
import { settingTexts } from './setting-texts';
import { applySettings, changesOf, describeChange, type SettingChange, settingsFrom, valueIn } from './settings';
import { type Grant, type SessionState, withLostShell } from './state';

const PAUSE = 'pause';
const MOST_GRANTS = 200;
const LONGEST_TITLE = 120;
/** For a record that is made before any policy has been read. */
const FIRST_RETENTION = { keepAfterUnload: false, maxRecordsPerSession: 200, retentionDays: 0 };

/** A connected process of an agent. */
export interface Client {
  id: string;
  agent: AgentProfile;
  info: AgentInfo;
  peer: AgentPeer;
  connectedAt: number;
}

/** One session's state, and all the ways in which it changes. */
export class Session {
  calls = new RunningCalls(this);
  /** A `released` session has gone to another Guard, and is kept only for the outcomes of its running calls. */
  status: 'live' | 'ended' | 'released' = 'live';
  /** Epoch milliseconds: when the session was last busy, or its end. */
  seenAt: number;
  /** The user's messages so far, for an agent whose hooks cannot count them. */
  turns = 0;
  readonly requests = new PendingRequests();
  /** Who made each request. Hooks run side by side, so that need not be `client`. */
  readonly callers = new WeakMap<CallReference, AgentPeer>();
  /** The pause's, and those of timed grants by their ids. */
  private readonly deadlines = new Map<string, Deadline>();
  /** The policies with the session's own settings, by the policy under them. */
  private ownPolicies = new WeakMap<EffectivePolicy, EffectivePolicy>();
  private lastBase: Policy | undefined;
  private lastWithoutProject: Policy | undefined;
  private givenTitle: string | undefined;
  private hasReadDisk = false;

  constructor(
    readonly key: string,
    public state: SessionState,
    /** The process that holds the session, or the hook that last spoke for it. */
    public client: Client,
    readonly options: GuardOptions,
    private readonly log: AuditLog,
    private readonly monitor: Monitor,
  ) {
    this.seenAt = options.clock.now();
  }

  get isLive(): boolean {
    return this.status === 'live';
  }

  update(changed: Partial<SessionState>): void {
    this.state = { ...this.state, ...changed };
    if (changed.settings) this.ownPolicies = new WeakMap();
    if (changed.settings && this.hasReadDisk) this.useDisk(() => saveTightening(this));
    if (changed.records || changed.title) this.log.revision++;
    if (this.isLive && !this.client.info.oneShot) this.tell((peer) => peer.sessionChanged(this.state.id, changed));
    this.monitor.changes.emit();
  }

  saveMarks(kind: MarkKind, marks: readonly string[]): void {
    if (marks.length > 0) this.useDisk(() => saveMarks(this, kind, marks));
  }

  notify(request: CallReference, kind: Notice['kind'], text: Localized): void {
    const { sessionId, callId } = request;
    const named = this.client.info.oneShot && { title: this.state.title };
    const notice = { sessionId, callId, kind, text: oneLine(text[this.options.language]), ...named };
    this.tell((peer) => (this.callers.get(request) ?? peer).notice(notice));
  }

  rename(title: string | undefined): void {
    if (!title || title === this.givenTitle) return;
    this.givenTitle = title;
    this.update({ title: redactAndTruncate(title, LONGEST_TITLE) });
  }

  /** Takes in what a call says of its session, and catches up. */
  prepareFor({ callId, title, persistentShell: shell, shellPredatesGuard }: CallRequest): void {
    this.calls.allowed.delete(callId);
    this.rename(title);
    if (shellPredatesGuard && shell !== undefined && !this.state.memory.shells[shell]) {
      this.update({ memory: withLostShell(this.state.memory, shell) });
    }
    this.refresh();
  }

  /** Starts or resumes with this state. `isHeldCopy`: it comes from the agent's process, and so is newer than the disk. */
  start(state: SessionState, isHeldCopy: boolean): void {
    this.cancelDeadlines();
    this.status = 'live';
    this.givenTitle = this.lastBase = undefined;
    this.hasReadDisk = isHeldCopy;
    this.update(state);
    const now = this.options.clock.now();
    if (state.pausedUntil !== null) this.startPause(Math.min(state.pausedUntil - now, LONGEST_PAUSE_MINUTES * MINUTE));
    for (const { id, expiresAt } of state.grants) {
      if (expiresAt !== null) this.startGrant(id, Math.min(expiresAt - now, LONGEST_GRANT_MINUTES * MINUTE));
    }
  }

  /** Denies what waits. Only the session's history stays, and for a hook's session what it has done. */
  end(): void {
    this.stop('ended');
    this.requests.cancel();
    this.calls = new RunningCalls(this);
    const memory = this.client.info.oneShot ? this.state.memory : EMPTY_MEMORY;
    this.state = { ...this.state, pausedUntil: null, grants: [], memory };
  }

  /** Settles once the holder has been told all that the session's requests have changed. */
  async release(): Promise<void> {
    await this.requests.handOver();
    if (this.isLive) this.stop('released');
  }

  /** A subagent may work in another folder than its root session. */
  policy(workspace = this.state.workspace): EffectivePolicy {
    const base = this.basePolicy(workspace);
    let own = this.ownPolicies.get(base);
    if (!own) {
      own = applySettings(base, this.state.settings, { workspace, environment: this.client.info.environment });
      this.ownPolicies.set(base, own);
    }
    return own;
  }

  /** The policy without the session's own settings. */
  basePolicy(workspace = this.state.workspace): EffectivePolicy {
    return this.options.policies.resolve(this.policyRequest(workspace));
  }

  /** All that the rules are given besides the call. */
  situation(workspace = this.state.workspace): Situation {
    const { agents, fileSystem, timeLimitMs } = this.options;
    const { agent, info } = this.client;
    const policy = this.policy(workspace);
    const inTime = timeLimit(timeLimitMs);
    return { agent, agents, environment: info.environment, fileSystem, memory: this.state.memory, policy, inTime };
  }

  /** Where a path leads that was written in the folder `cwd`. */
  realPathOf(written: string, cwd: string): string {
    const { home, platform } = this.client.info.environment;
    const absolute = resolveText(cwd, expandTilde(toPortable(written, platform), home));
    return new Disk(this.options.fileSystem, platform).locate(absolute).path;
  }

  /** Off the whitelist, a folder in the temp folder would be scratch, which commands may change freely. */
  wouldBeScratch(path: string): boolean {
    const situation = this.situation();
    const whitelist = situation.policy.policy.rules.pathWhitelist;
    const without = { ...whitelist, paths: whitelist.paths.filter((other) => other !== path) };
    return new Places(this.state.workspace, without, situation).isScratch(path);
  }

  /** Catches up with the clock and the policy files. */
  refresh(): void {
    const before = this.lastBase;
    const base = (this.lastBase = this.basePolicy().policy);
    if (!this.hasReadDisk && !this.options.isReplay) this.readDisk();
    if (before !== base) this.forgetOverruled(before, base);
    for (const deadline of this.deadlines.values()) deadline.check();
    if (this.state.pausedUntil === null || allowsPause(this.policy())) return;
    const isStrict = levelOf(this.policy()) === 'strict';
    this.resume(isStrict ? settingTexts.pauseEndedByStrict : settingTexts.pauseEndedByPolicy);
  }

  /** A pause does not reach a subagent whose own folder allows none. */
  isPausedIn(workspace: string): boolean {
    return this.state.pausedUntil !== null && allowsPause(this.policy(workspace));
  }

  change(change: SettingChange): void {
    this.update({ settings: settingsFrom([...changesOf(this.state.settings), change]) });
    this.recordSetting(describeChange(change));
    this.refresh();
  }

  forgetSettings(isForgotten: (change: SettingChange) => boolean): void {
    const changes = changesOf(this.state.settings);
    if (changes.some(isForgotten)) this.update({ settings: settingsFrom(changes.filter((it) => !isForgotten(it))) });
  }

  /** Returns when the pause ends, or undefined if the policy refuses it. */
  pause(milliseconds: number): number | undefined {
    if (!allowsPause(this.policy())) return undefined;
    const pausedUntil = this.startPause(milliseconds);
    this.update({ pausedUntil });
    this.recordSetting(settingTexts.paused(Math.ceil(milliseconds / MINUTE)));
    return pausedUntil;
  }

  resume(why: Localized = settingTexts.resumed): void {
    if (this.state.pausedUntil === null) return;
    this.stopDeadline(PAUSE);
    this.update({ pausedUntil: null });
    this.recordSetting(why);
  }

  /** Without `minutes`, it lasts as long as the session. */
  grant(offer: Offer, minutes?: number): void {
    const id = randomUUID();
    const expiresAt = minutes === undefined ? null : this.startGrant(id, minutes * MINUTE);
    // A copy, because a slice would keep the whole call's text alive.
    const grant: Grant = structuredClone({ id, ...offer, expiresAt });
    this.update({ grants: [...this.state.grants, grant].slice(-MOST_GRANTS) });
    this.recordSetting(settingTexts.granted(grant.label, minutes));
  }

  endGrant(id: string, why: (label: Localized) => Localized): void {
    const grant = this.state.grants.find((it) => it.id === id);
    this.stopDeadline(id);
    if (!grant) return;
    this.update({ grants: this.state.grants.filter((it) => it !== grant) });
    this.recordSetting(why(grant.label));
  }

  get retention(): Retention {
    return { ...(this.lastBase?.audit ?? FIRST_RETENTION), config: this.client.info.config };
  }

  record(entry: Omit<Entry, 'sessionId'>): void {
    const { state, retention } = this;
    const about = { sessionId: state.id, agent: this.client.agent.id, ...(state.title && { title: state.title }) };
    const record = this.log.create({ ...about, ...entry }, retention);
    const counted = record.kind === 'call' && countCall(state, record, this.options.clock.now());
    this.update({ ...withRecord(state, record, retention.maxRecordsPerSession), ...counted });
    if (counted && record.blocked) this.monitor.blocks.emit(record);
  }

  recordSetting(what: Localized): void {
    this.record(eventEntry('setting', what[this.options.language], this.state.workspace));
  }

  view(): SessionView {
    const { id, title, workspace, startedAt, pausedUntil, counters, grants } = this.state;
    return {
      ...policyView(workspace, this.policy()),
      key: this.key,
      id,
      agent: this.client.agent.id,
      agentName: this.client.agent.name,
      title,
      connectionId: this.client.info.oneShot ? null : this.client.id,
      startedAt,
      endedAt: this.isLive ? null : this.seenAt,
      pausedUntil,
      grants: grants.map(({ id, label, expiresAt }) => ({ id, label, expiresAt })),
      counters,
    };
  }

  /**
   * A setting that is changed under the session, in whichever window or file, replaces the session's own. But a project's
   * file also changes with a `git checkout`, so it does not end what tightens the session.
   */
  private forgetOverruled(before: Policy | undefined, base: Policy): void {
    const earlier = this.lastWithoutProject;
    const chosen = (this.lastWithoutProject = this.options.policies.withoutProject(this.policyRequest()));
    if (!before || !earlier) return;
    this.forgetSettings(
      (it) =>
        valueIn(before, it) !== valueIn(base, it) &&
        (valueIn(earlier, it) !== valueIn(chosen, it) || !tightens(it, this)),
    );
  }

  /** Any process can pose as a hook, so a hook has no `config`. */
  private policyRequest(workspace = this.state.workspace): PolicyRequest {
    const { environment, config, oneShot } = this.client.info;
    return { workspace, environment, config: oneShot ? undefined : config };
  }

  private readDisk(): void {
    const changes = loadTightening(this);
    if (changes.length > 0) this.update({ settings: settingsFrom([...changesOf(this.state.settings), ...changes]) });
    this.hasReadDisk = true;
    this.useDisk(() => {
      const memory = withSavedMarks(this);
      if (memory) this.update({ memory });
    });
  }

  private useDisk(work: () => void): void {
    if (!this.options.isReplay) this.monitor.attempt('sessions', work);
  }

  /** The agent's process may be gone. */
  private tell(say: (peer: AgentPeer) => void): void {
    try {
      say(this.client.peer);
    } catch (error) {
      this.monitor.warn(error);
    }
  }

  private stop(status: 'ended' | 'released'): void {
    this.cancelDeadlines();
    this.status = status;
    this.seenAt = this.options.clock.now();
  }

  private startPause(milliseconds: number): number {
    return this.startDeadline(PAUSE, milliseconds, () => this.resume(settingTexts.pauseEnded));
  }

  private startGrant(id: string, milliseconds: number): number {
    return this.startDeadline(id, milliseconds, () => this.endGrant(id, settingTexts.grantExpired));
  }

  private startDeadline(name: string, milliseconds: number, passed: () => void): number {
    const moved = (): void =>
      this.update({
        pausedUntil: this.deadlines.get(PAUSE)?.at ?? null,
        grants: this.state.grants.map((it) => ({ ...it, expiresAt: this.deadlines.get(it.id)?.at ?? null })),
      });
    const deadline = new Deadline(this.options.clock, milliseconds, { passed, moved });
    this.stopDeadline(name);
    this.deadlines.set(name, deadline);
    return deadline.at;
  }

  private stopDeadline(name: string): void {
    this.deadlines.get(name)?.cancel();
    this.deadlines.delete(name);
  }

  private cancelDeadlines(): void {
    for (const name of this.deadlines.keys()) this.stopDeadline(name);
  }
}

import { randomUUID } from 'node:crypto';
import type { Localized } from '../common/localized';
import { EMPTY_MEMORY } from '../effects/core/memory';
import type { EffectivePolicy, Policy } from '../policy/policy';
import { countCall } from './audit/counters';
import type { Entry, Shelf } from './audit/log';
import { MINUTE } from './clock';
import type { HarnessInfo, HarnessPeer } from './connection';
import { Deadline } from './deadline';
import type { Offer } from './grants';
import { LONGEST_GRANT_MINUTES, LONGEST_PAUSE_MINUTES } from './durations';
import { levelOf } from './policy-view';
import { RunningCalls } from './running-calls';
import type { Services } from './services';
import { firstState, type Grant, type SessionState } from './session-state';
import { applySettings, changesOf, describeChange, type SettingChange, settingsFrom, valueIn } from './settings';
import { settingTexts } from './wording';

const PAUSE = 'pause';
const MOST_GRANTS = 200;

/** The Harness process that a session belongs to. */
export interface Link {
  id: string;
  info: HarnessInfo;
  peer: HarnessPeer;
}

/** One Harness session's state, and all the ways in which it changes. */
export class Session {
  readonly key = randomUUID();
  calls = new RunningCalls();
  state: SessionState;
  endedAt: number | null = null;
  /** The pause's, and those of timed grants by their ids. */
  private readonly deadlines = new Map<string, Deadline>();
  /** The policies with the session's own settings, by the policy under them. */
  private ownPolicies = new WeakMap<EffectivePolicy, EffectivePolicy>();
  private lastBase: Policy | undefined;

  constructor(
    id: string,
    workspace: string,
    readonly link: Link,
    private readonly services: Services,
  ) {
    this.state = firstState(id, workspace, services.options.clock.now());
  }

  update(changed: Partial<SessionState>): void {
    this.state = { ...this.state, ...changed };
    if (changed.settings) this.ownPolicies = new WeakMap();
    this.tell((peer) => peer.sessionChanged(this.state.id, changed));
    this.services.monitor.changes.emit();
  }

  /** Says something to the Harness, which may be gone. */
  tell(say: (peer: HarnessPeer) => void): void {
    try {
      say(this.link.peer);
    } catch (error) {
      this.services.monitor.warn(error);
    }
  }

  restore(state: SessionState): void {
    this.cancelDeadlines();
    this.state = state;
    this.ownPolicies = new WeakMap();
    const now = this.services.options.clock.now();
    if (state.pausedUntil !== null) this.startPause(Math.min(state.pausedUntil - now, LONGEST_PAUSE_MINUTES * MINUTE));
    for (const { id, expiresAt } of state.grants) {
      if (expiresAt !== null) this.startGrant(id, Math.min(expiresAt - now, LONGEST_GRANT_MINUTES * MINUTE));
    }
  }

  end(): void {
    this.cancelDeadlines();
    this.endedAt = this.services.options.clock.now();
    this.calls = new RunningCalls();
    this.state = { ...this.state, pausedUntil: null, grants: [], memory: EMPTY_MEMORY };
  }

  /** A subagent may work in another folder than its root session. */
  policy(workspace = this.state.workspace): EffectivePolicy {
    const base = this.basePolicy(workspace);
    let own = this.ownPolicies.get(base);
    if (!own) {
      own = applySettings(base, this.state.settings, { workspace, environment: this.link.info.environment });
      this.ownPolicies.set(base, own);
    }
    return own;
  }

  /** Catches up with the clock and the policy files. */
  refresh(): void {
    const before = this.lastBase;
    const base = (this.lastBase = this.basePolicy(this.state.workspace).policy);
    // Only a human changes the layers under the session's, in whichever window or file.
    if (before && before !== base) this.forgetSettings((it) => valueIn(before, it) !== valueIn(base, it));
    for (const deadline of this.deadlines.values()) deadline.check();
    if (this.state.pausedUntil !== null && this.isStrict()) this.resume(settingTexts.pauseEndedByStrict);
  }

  /** A pause does not reach a subagent whose own folder is at `strict`. */
  isPausedIn(workspace: string): boolean {
    return this.state.pausedUntil !== null && !this.isStrict(workspace);
  }

  change(change: SettingChange): void {
    this.update({ settings: settingsFrom([...changesOf(this.state.settings), change]) });
    this.recordSetting(describeChange(change));
    this.refresh();
  }

  forgetSettings(isForgotten: (change: SettingChange) => boolean): void {
    const changes = changesOf(this.state.settings);
    const kept = settingsFrom(changes.filter((change) => !isForgotten(change)));
    if (changes.some(isForgotten)) this.update({ settings: kept });
  }

  /** Returns when the pause ends, or undefined if the level refuses it. */
  pause(milliseconds: number): number | undefined {
    if (this.isStrict()) return undefined;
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

  record(entry: Omit<Entry, 'sessionId'>): void {
    const { options, audit } = this.services;
    const record = audit.add({ sessionId: this.state.id, ...entry }, this.shelf());
    if (record.kind === 'call') this.update(countCall(this.state, record, options.clock.now()));
  }

  shelf(): Shelf {
    const { audit = { keepAfterUnload: false, maxRecordsPerSession: 200 } } = this.lastBase ?? {};
    return { key: this.key, audit, config: this.link.info.config };
  }

  recordSetting(what: Localized): void {
    const { id: sessionId, workspace } = this.state;
    this.services.audit.addSetting(what, { sessionId, workspace }, this.shelf());
  }

  private isStrict(workspace?: string): boolean {
    return levelOf(this.policy(workspace)) === 'strict';
  }

  private basePolicy(workspace: string): EffectivePolicy {
    const { environment, config } = this.link.info;
    return this.services.options.policies.resolve({ workspace, environment, config });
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
    const deadline = new Deadline(this.services.options.clock, milliseconds, { passed, moved });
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

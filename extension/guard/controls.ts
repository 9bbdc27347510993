import { realPath } from '../common/environment';
import type { Localized } from '../common/localized';
import { isWithin } from '../common/paths';
import { lockMessage, lockOn } from '../policy/floor';
import type { EffectivePolicy } from '../policy/policy';
import type { PolicyPatch } from '../policy/schema';
import type { RuleName } from '../rules/finding';
import type { AuditRecord } from './audit/record';
import { MINUTE } from './clock';
import { DEFAULT_PAUSE_MINUTES, isDuration, LONGEST_GRANT_MINUTES, LONGEST_PAUSE_MINUTES } from './durations';
import { GRANTABLE_RULES } from './grants';
import type { GuardOptions } from './options';
import type { SessionStore } from './sessions/store';
import { describeChange, isSameSetting, patchFor, type SettingChange, valueIn } from './sessions/settings';
import { settingTexts } from './sessions/setting-texts';

export type { SettingChange };

/** A folder's setting is stored, and reaches live and later sessions at or below it, in every host. */
export type Target = { folder: string } | { sessionKey: string };

/** What only a human may do. Each method throws an error for the human to read, or records what it did. */
export class Controls {
  constructor(
    private readonly options: GuardOptions,
    private readonly sessions: SessionStore,
  ) {}

  async change(target: Target, given: SettingChange): Promise<void> {
    const change = given.setting === 'whitelist' ? { ...given, path: realPath(given.path) } : given;
    this.refuseIfLocked(patchFor(change));
    if ('folder' in target) return this.changeFolder(realPath(target.folder), change);
    const [session] = this.sessions.select(target.sessionKey);
    if (!session) throw this.error({ en: 'The session has ended.', zh: '会话已结束。' });
    session.change(change);
  }

  /** Without a key it pauses all sessions, and those that start before it ends. `refused` counts those that allow none. */
  pause(minutes = DEFAULT_PAUSE_MINUTES, sessionKey?: string): { resumeAt: number; refused: number } {
    this.checkDuration(minutes, LONGEST_PAUSE_MINUTES);
    this.refuseIfLocked({ allowPause: true });
    const selected = this.sessions.select(sessionKey);
    const refused = selected.filter((session) => session.pause(minutes * MINUTE) === undefined).length;
    if (sessionKey === undefined && (refused === 0 || refused < selected.length)) {
      this.sessions.pauseLaterSessions(minutes * MINUTE);
      if (selected.length === 0) this.sessions.recordEvent(settingTexts.paused(minutes));
    }
    return { resumeAt: this.options.clock.now() + minutes * MINUTE, refused };
  }

  resume(sessionKey?: string): void {
    const selected = this.sessions.select(sessionKey);
    for (const session of selected) session.resume();
    if (sessionKey !== undefined || this.sessions.pausedUntil === null) return;
    this.sessions.pauseLaterSessions();
    if (selected.length === 0) this.sessions.recordEvent(settingTexts.resumed);
  }

  /** Allows what one rule asks about, never what it rejects. Returns how many sessions got the grant. */
  grantRule(rule: RuleName, minutes: number, sessionKey?: string): number {
    this.checkDuration(minutes, LONGEST_GRANT_MINUTES);
    if (!GRANTABLE_RULES.includes(rule))
      throw this.error({ en: `${rule} cannot be granted.`, zh: `${rule} 不可授权。` });
    const { floor } = this.generalPolicy();
    if (floor?.wholeRules.includes(rule) && rule !== 'custom') throw this.error(lockMessage(rule, floor.file));
    const label = { en: `what the rule ${rule} asks about`, zh: `规则 ${rule} 需要审批的操作` };
    const selected = this.sessions.select(sessionKey);
    for (const session of selected) session.grant({ covers: { kind: 'rule', rule }, label }, minutes);
    return selected.length;
  }

  /** Lets the session of a refused read, given by its record, read in the record's `readableFolder` and below it. */
  openForReading({ agent, sessionId, readableFolder: folder }: AuditRecord): void {
    const session = this.sessions.select().find((it) => it.state.id === sessionId && it.client.agent.id === agent);
    if (!session || folder === undefined) throw this.error({ en: 'The session has ended.', zh: '会话已结束。' });
    this.refuseIfLocked({ rules: { pathWhitelist: { readOnly: [folder] } } });
    const label = { en: `reading files in ${folder}`, zh: `读取 ${folder} 中的文件` };
    session.grant({ covers: { kind: 'reading', folder }, label });
  }

  revoke(grantId: string): void {
    for (const session of this.sessions.select()) session.endGrant(grantId, settingTexts.grantRevoked);
  }

  /** Records a change that the host has made itself, such as trusting a file, a reset or an import. */
  recordChange(what: Localized, folder?: string): void {
    this.sessions.recordEvent(what, { folder });
  }

  clearLog(): void {
    this.sessions.clearHistory();
    this.sessions.recordEvent(settingTexts.clearedLog);
  }

  private changeFolder(folder: string, change: SettingChange): void {
    const { policies, environment } = this.options;
    if (change.setting === 'whitelist') {
      policies.setOverride(folder, ({ rules }) => {
        const others = rules?.pathWhitelist?.paths?.filter((path) => path !== change.path) ?? [];
        return { rules: { pathWhitelist: { paths: change.listed ? [...others, change.path] : others } } };
      });
    } else {
      policies.setOverride(folder, patchFor(change));
    }
    for (const session of this.sessions.select()) {
      if (!isWithin(session.state.workspace, folder, environment.platform)) continue;
      session.forgetSettings((own) => isSameSetting(own, change));
      session.refresh();
    }
    if (change.setting === 'level' && change.level === 'strict') this.sessions.pauseLaterSessions();
    const { policy } = policies.resolve({ workspace: folder, environment });
    if (change.setting === 'whitelist' && !change.listed && valueIn(policy, change)) {
      throw this.error({
        en: `${change.path} is listed in a policy file or for a parent folder. Remove it there.`,
        zh: `${change.path} 列在策略文件或上级文件夹的设置中，请在那里移除。`,
      });
    }
    this.sessions.recordEvent(describeChange(change), { folder });
  }

  /** The managed policy is the same in every folder. */
  private generalPolicy(): EffectivePolicy {
    const { policies, environment } = this.options;
    return policies.resolve({ workspace: environment.guardHome, environment });
  }

  private refuseIfLocked(patch: PolicyPatch): void {
    const lock = lockOn(this.generalPolicy(), patch);
    if (lock) throw this.error(lock);
  }

  private checkDuration(minutes: number, longest: number): void {
    if (isDuration(minutes, longest)) return;
    throw this.error({
      en: `The time must be above 0 and at most ${longest} minutes.`,
      zh: `时长必须大于 0 且不超过 ${longest} 分钟。`,
    });
  }

  private error(message: Localized): Error {
    return new Error(message[this.options.language]);
  }
}

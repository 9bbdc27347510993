import type { Level } from '../../common/decision';
import type { Localized } from '../../common/localized';
import { applyPatch, type Place, type PolicyPatch } from '../../policy/layers';
import type { EffectivePolicy, Policy, SwitchableRule } from '../../policy/policy';
import type { SessionSettings } from './state';

export type SettingChange =
  | { setting: 'level'; level: Level }
  | { setting: 'rule'; rule: SwitchableRule; enabled: boolean }
  /** `path` is a real, portable path. */
  | { setting: 'whitelist'; path: string; listed: boolean };

export function changesOf({ level, rules = {}, whitelist = {} }: SessionSettings): SettingChange[] {
  return [
    ...(level ? [{ setting: 'level', level } as const] : []),
    ...Object.entries(rules).map(
      ([rule, enabled]) => ({ setting: 'rule', rule: rule as SwitchableRule, enabled }) as const,
    ),
    ...Object.entries(whitelist).map(([path, listed]) => ({ setting: 'whitelist', path, listed }) as const),
  ];
}

/** Of two changes to one setting, the later counts. */
export function settingsFrom(changes: readonly SettingChange[]): SessionSettings {
  const settings: SessionSettings = {};
  for (const change of changes) {
    if (change.setting === 'level') settings.level = change.level;
    else if (change.setting === 'rule') (settings.rules ??= {})[change.rule] = change.enabled;
    else (settings.whitelist ??= {})[change.path] = change.listed;
  }
  return settings;
}

export function isSameSetting(a: SettingChange, b: SettingChange): boolean {
  const nameOf = (it: SettingChange): string => ('rule' in it ? it.rule : 'path' in it ? it.path : it.setting);
  return nameOf(a) === nameOf(b);
}

/** What a policy says of the setting that a change is about. */
export function valueIn({ securityLevel, rules }: Policy, change: SettingChange): Level | boolean {
  if (change.setting === 'level') return securityLevel;
  return change.setting === 'rule' ? rules[change.rule].enabled : rules.pathWhitelist.paths.includes(change.path);
}

export function patchFor(change: SettingChange): PolicyPatch {
  if (change.setting === 'level') return { securityLevel: change.level };
  if (change.setting === 'rule') return { rules: { [change.rule]: { enabled: change.enabled } } };
  return { rules: { pathWhitelist: { paths: change.listed ? [change.path] : [] } } };
}

export function applySettings(base: EffectivePolicy, settings: SessionSettings, place: Place): EffectivePolicy {
  const patched = changesOf(settings).reduce((effective, it) => applyPatch(effective, patchFor(it), place), base);
  const { whitelist } = settings;
  if (!whitelist) return patched;
  // A patch can only add to a list.
  const narrow = (policy: Policy): Policy => {
    const { pathWhitelist } = policy.rules;
    const paths = pathWhitelist.paths.filter((path) => whitelist[path] !== false);
    return { ...policy, rules: { ...policy.rules, pathWhitelist: { ...pathWhitelist, paths } } };
  };
  const { policy, withUntrusted } = patched;
  return { ...patched, policy: narrow(policy), ...(withUntrusted && { withUntrusted: narrow(withUntrusted) }) };
}

export function describeChange(change: SettingChange): Localized {
  if (change.setting === 'level') return { en: `Level set to ${change.level}`, zh: `安全级别已设为 ${change.level}` };
  if (change.setting === 'rule') {
    const { rule, enabled } = change;
    return { en: `Rule ${rule} switched ${enabled ? 'on' : 'off'}`, zh: `规则 ${rule} 已${enabled ? '开启' : '关闭'}` };
  }
  return change.listed
    ? { en: `${change.path} added to the whitelist`, zh: `已将 ${change.path} 加入白名单` }
    : { en: `${change.path} removed from the whitelist`, zh: `已将 ${change.path} 移出白名单` };
}

// The managed policy is a floor in two ways. Settings of other layers that would loosen one of its keys are dropped.
// And each call is also judged under its rules alone, so that no exception, allow rule or mapping gets past them.
import type { Localized } from '../common/localized';
import { type Anchor, anchorSettings, isReadOnlyInside } from './anchor';
import { keyOf } from './key-path';
import { loosens, onlyTightens, READ_ONLY } from './loosening';
import type { EffectivePolicy, Floor, Policy, SwitchableRule } from './policy';
import type { PolicyPatch } from './schema';
import { keysAt } from './schema-lookup';
import { identityOf, isListEntry, type Setting, settingsOf } from './settings';

/** Either of these would let through, or leave unrecorded, whatever the managed policy is there for. */
const IMPLIED_LOCKS = ['enable', 'approval.defaultOnTimeout'];
/** Other layers may add to these lists, though not to undo the managed entries. */
const OPEN_LISTS = /^customRules$|\.(patterns|names|readOnly)$/;

export interface ManagedSettings {
  file: string;
  settings: readonly Setting[];
  /** The keys of the lists that it writes as `[]`, which closes them. */
  emptyLists: readonly string[];
}

function protects(setting: Setting): boolean {
  return onlyTightens(setting) || setting.key === READ_ONLY || setting.path[0] === 'tools';
}

function canBeLoosened(setting: Setting): boolean {
  const { value } = setting;
  return isListEntry(setting) || protects(setting) || typeof value === 'number' || value === 'standard';
}

/** `policy` is the built-in policy with the managed settings. */
export function floorOf({ file, settings, emptyLists }: ManagedSettings, policy: Policy, anchor: Anchor): Floor {
  const protecting = settings.filter(protects);
  const isStrict = policy.securityLevel === 'strict';
  const ruleNames = Object.keys(policy.rules) as SwitchableRule[];
  const touched = ruleNames.filter(
    (name) => policy.rules[name].enabled && protecting.some(({ path }) => path[1] === name),
  );
  const whole = touched.filter((name) => protecting.some(({ key }) => key === `rules.${name}.enabled`));
  const locks = [
    ...[...settings.filter(canBeLoosened).map(({ key }) => key), ...emptyLists].filter((key) => !OPEN_LISTS.test(key)),
    ...touched.map((name) => `rules.${name}.enabled`),
    ...whole.flatMap((name) => keysAt(['rules', name]).map((key) => keyOf(['rules', name, key]))),
    ...(settings.some(canBeLoosened) ? IMPLIED_LOCKS : []),
  ];
  // At strict, writeProtection is what asks before each write.
  const strictRules = isStrict ? ['level', 'unknown', 'writeProtection'] : [];
  if (isStrict) locks.push(...keysAt(['rules', 'writeProtection']).map((key) => `rules.writeProtection.${key}`));
  const wholeRules = [...whole, ...strictRules, 'custom'];
  const partRules = touched.filter((name) => !wholeRules.includes(name));
  const judged = structuredClone(policy);
  const marksIrreversible = Object.values(policy.tools).some(({ irreversible }) => irreversible);
  const judging = [...wholeRules, ...partRules, ...(marksIrreversible ? ['irreversible'] : [])];
  for (const name of ruleNames) judged.rules[name].enabled &&= judging.includes(name);
  for (const name of partRules) keepOnly(judged, name, anchorSettings(settings, anchor));
  return { file, locks: [...new Set(locks)], entries: settings.map(identityOf), policy, judged, wholeRules, partRules };
}

/** Takes the built-in patterns and switches out of a rule, so that it objects only to what the managed file says. */
function keepOnly(policy: Policy, rule: SwitchableRule, anchored: readonly Setting[]): void {
  const section: Record<string, unknown> = policy.rules[rule];
  for (const [name, value] of Object.entries(section)) {
    const path = ['rules', rule, name];
    const key = keyOf(path);
    const own = anchored.filter((setting) => setting.key === key).map((setting) => setting.value);
    // The first exception takes out the files that are sensitive unless committed, which no list names.
    if (key === 'rules.sensitiveFiles.patterns') section[name] = ['!**/*', ...own];
    else if (Array.isArray(value)) section[name] = own;
    else if (name !== 'enabled' && own.length === 0 && name.startsWith('require')) section[name] = false;
  }
}

/** Whether a setting of another layer would loosen the floor. Without an anchor, a read-only folder is taken to. */
export function isLocked(setting: Setting, floor: Floor | undefined, anchor?: Anchor): boolean {
  if (!floor?.locks.includes(setting.key) || (anchor && isReadOnlyInside(setting, anchor))) return false;
  return loosens(setting, floor.policy) && !(isListEntry(setting) && floor.entries.includes(identityOf(setting)));
}

export function lockMessage(key: string, file: string): Localized {
  return {
    en: `${key} is locked by the managed policy ${file}.`,
    zh: `${key} 已被托管策略 ${file} 锁定。`,
  };
}

/** Why a change may not be made, if it would loosen the managed policy. */
export function lockOn({ floor }: Pick<EffectivePolicy, 'floor'>, patch: PolicyPatch): Localized | undefined {
  const locked = settingsOf(patch).find((setting) => isLocked(setting, floor));
  return floor && locked && lockMessage(locked.key, floor.file);
}

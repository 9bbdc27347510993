// A call gets the strictest of its verdicts under these policies, so the strictest value is the one in force.
import { isLooserLevel, type Level } from '../common/decision';
import type { EffectivePolicy, Policy } from './policy';

/** Each policy that a call is judged under. */
export function policiesOf({ policy, withUntrusted, floor }: EffectivePolicy): Policy[] {
  return [policy, withUntrusted, floor?.judged].filter((it) => it !== undefined);
}

export function isEnabled({ policy, withUntrusted, blocker }: EffectivePolicy): boolean {
  return policy.enable || withUntrusted?.enable === true || blocker !== undefined;
}

export function levelOf({ policy, withUntrusted = policy }: EffectivePolicy): Level {
  return isLooserLevel(policy.securityLevel, withUntrusted.securityLevel)
    ? withUntrusted.securityLevel
    : policy.securityLevel;
}

export function allowsPause(effective: EffectivePolicy): boolean {
  const { policy, withUntrusted = policy } = effective;
  return policy.allowPause && withUntrusted.allowPause && levelOf(effective) !== 'strict';
}

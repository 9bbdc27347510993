// A call gets the strictest of its verdicts under these policies, so the strictest value is the one in force.
import type { EffectivePolicy, Policy } from './policy';

/** Each policy that a call is judged under. */
export function policiesOf({ policy, withUntrusted, floor }: EffectivePolicy): Policy[] {
  return [policy, withUntrusted, floor?.judged].filter((it) => it !== undefined);
}

export function allowsPause({ policy, withUntrusted = policy }: EffectivePolicy): boolean {
  return policy.allowPause && withUntrusted.allowPause;
}

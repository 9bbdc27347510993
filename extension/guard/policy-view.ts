import { isLooserLevel, type Level } from '../common/decision';
import type { EffectivePolicy, SwitchableRule } from '../policy/policy';
import type { PolicyView } from './snapshot';

// A project file that is not trusted can only tighten, so the stricter of the two policies is the one in force.

export function isEnabled({ policy, withUntrusted, blocker }: EffectivePolicy): boolean {
  return policy.enable || withUntrusted?.enable === true || blocker !== undefined;
}

export function levelOf({ policy, withUntrusted = policy }: EffectivePolicy): Level {
  return isLooserLevel(policy.securityLevel, withUntrusted.securityLevel)
    ? withUntrusted.securityLevel
    : policy.securityLevel;
}

export function policyView(workspace: string, effective: EffectivePolicy): PolicyView {
  const { policy, withUntrusted = policy, problems, blocker = null } = effective;
  const names = Object.keys(policy.rules) as SwitchableRule[];
  const rules = names.map((name) => [name, policy.rules[name].enabled || withUntrusted.rules[name].enabled]);
  return {
    workspace,
    enabled: isEnabled(effective),
    level: levelOf(effective),
    rules: Object.fromEntries(rules) as PolicyView['rules'],
    whitelist: [...new Set(policy.rules.pathWhitelist.paths)],
    problems,
    blocker,
  };
}

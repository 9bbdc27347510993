import { valueAt } from '../common/values';
import { allowsPause, isEnabled, levelOf } from '../policy/in-force';
import type { EffectivePolicy, SwitchableRule } from '../policy/policy';
import type { PolicyView } from './snapshot';

export function policyView(workspace: string, effective: EffectivePolicy): PolicyView {
  const { policy, withUntrusted = policy, awaitingTrust = [], floor, problems, blocker = null } = effective;
  const names = Object.keys(policy.rules) as SwitchableRule[];
  const rules = names.map((name) => [name, policy.rules[name].enabled || withUntrusted.rules[name].enabled]);
  return {
    workspace,
    enabled: isEnabled(effective),
    level: levelOf(effective),
    rules: Object.fromEntries(rules) as PolicyView['rules'],
    whitelist: [...new Set(policy.rules.pathWhitelist.paths)].filter((path) =>
      withUntrusted.rules.pathWhitelist.paths.includes(path),
    ),
    allowsPause: allowsPause(effective),
    awaitingTrust,
    locks: floor?.locks.map((key) => ({ key, file: floor.file, value: valueAt(floor.policy, key.split('.')) })) ?? [],
    problems,
    blocker,
  };
}

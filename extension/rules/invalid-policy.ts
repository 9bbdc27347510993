import type { PolicyProblem } from '../policy/policy';
import type { Finding } from './finding';
import type { RuleDescriptor } from './rule';

export const invalidPolicy: RuleDescriptor = {
  name: 'policy',
  title: { en: 'Invalid policy', zh: '策略无效' },
  description: { en: 'Calls are rejected until the policy is fixed', zh: '策略修复之前，调用都会被拒绝' },
  holdsWhilePaused: true,
};

export function invalidPolicyFinding({ file, line, message, localized }: PolicyProblem): Finding {
  const where = line === undefined ? file : `${file}:${line}`;
  return {
    rule: 'policy',
    id: 'invalid-policy',
    key: 'invalid-policy',
    decision: 'reject',
    urgent: false,
    summary: {
      en: `Cannot be checked, because the policy is invalid: ${where}: ${message}`,
      zh: `策略无效，无法检查：${where}：${localized?.zh ?? message}`,
    },
    advice: 'Ask the user to fix the policy.',
    catastrophic: true,
  };
}

import { customRules } from './custom-rules';
import { dangerousCommands } from './dangerous-commands';
import { dataLeak } from './data-leak';
import type { RuleName } from './finding';
import { invalidPolicy } from './invalid-policy';
import { irreversible } from './irreversible';
import { level } from './level';
import { limit } from './limit';
import { network } from './network';
import { pathWhitelist } from './path-whitelist';
import { production } from './production';
import type { Rule, RuleDescriptor } from './rule';
import { selfProtection } from './self-protection';
import { sensitiveFiles } from './sensitive-files';
import { unknown } from './unknown';
import { writeProtection } from './write-protection';

/** The rules that judge one effect at a time. Among equally strict findings, that of the earlier rule is named. */
export const RULES: readonly Rule[] = [
  dangerousCommands,
  selfProtection,
  limit,
  dataLeak,
  sensitiveFiles,
  network,
  irreversible,
  production,
  pathWhitelist,
  writeProtection,
  unknown,
  level,
];

/** Every rule that a finding can name, as plain data. Switches, names and timed grants derive from these. */
export const RULE_DESCRIPTORS: readonly RuleDescriptor[] = [
  ...RULES.map(({ descriptor }) => descriptor),
  customRules,
  invalidPolicy,
];

export function descriptorOf(rule: RuleName): RuleDescriptor | undefined {
  return RULE_DESCRIPTORS.find(({ name }) => name === rule);
}

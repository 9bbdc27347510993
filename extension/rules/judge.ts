import type { Environment } from '../common/environment';
import { analyze } from '../effects/analyze';
import type { Analysis, ToolCall } from '../effects/core/call';
import type { FileSystem } from '../effects/disk/file-system';
import type { SessionMemory } from '../effects/core/memory';
import { LOOKING_TOOLS } from '../effects/tools/harness-tools';
import type { EffectivePolicy, Policy, PolicyProblem } from '../policy/policy';
import { applyCustomRules } from './custom-rules';
import { dangerousCommands } from './dangerous-commands';
import { dataLeak } from './data-leak';
import { type Finding, type Verdict, verdictOf } from './finding';
import { irreversible } from './irreversible';
import { level } from './level';
import { limit } from './limit';
import { network } from './network';
import { pathWhitelist } from './path-whitelist';
import { Places } from './support/places';
import type { Rule, RuleContext } from './rule';
import { sensitiveTest } from './support/secrets';
import { selfProtection } from './self-protection';
import { sensitiveFiles } from './sensitive-files';
import { unknown } from './unknown';
import { writeProtection } from './write-protection';

/** Among equally strict findings, the one of the earlier rule is named. */
const RULES: readonly Rule[] = [
  dangerousCommands,
  selfProtection,
  limit,
  dataLeak,
  sensitiveFiles,
  network,
  irreversible,
  pathWhitelist,
  writeProtection,
  unknown,
  level,
];

export interface Situation {
  environment: Environment;
  fileSystem: FileSystem;
  memory: SessionMemory;
  policy: EffectivePolicy;
}

export interface Judgement {
  analysis: Analysis;
  verdict: Verdict;
}

/** The verdict on a call. It depends on nothing but its arguments, and changes nothing. */
export async function judge(call: ToolCall, situation: Situation): Promise<Judgement> {
  const { environment, fileSystem, memory } = situation;
  const { policy, withUntrusted, blocker } = situation.policy;
  const analyzeUnder = ({ tools }: Policy): Promise<Analysis> =>
    analyze(call, { environment, fileSystem, memory, mappings: tools });
  const analysis = await analyzeUnder(policy);
  if (blocker) return { analysis, verdict: verdictOf(LOOKING_TOOLS.has(call.tool) ? [] : [brokenPolicy(blocker)]) };
  const findings = findingsUnder(policy, analysis, situation);
  if (!withUntrusted) return { analysis, verdict: verdictOf(findings) };
  const isRemapped = withUntrusted.tools[call.tool] !== policy.tools[call.tool];
  const others = findingsUnder(withUntrusted, isRemapped ? await analyzeUnder(withUntrusted) : analysis, situation);
  const keyOf = ({ rule, decision, summary, effect }: Finding): string =>
    `${rule} ${decision} ${effect?.cause.start} ${summary.en}`;
  const known = new Set(findings.map(keyOf));
  return { analysis, verdict: verdictOf([...findings, ...others.filter((finding) => !known.has(keyOf(finding)))]) };
}

function findingsUnder(policy: Policy, analysis: Analysis, { environment, fileSystem, memory }: Situation): Finding[] {
  const context: RuleContext = {
    analysis,
    policy,
    level: policy.securityLevel,
    environment,
    memory,
    places: new Places(environment, analysis.call.workspace, policy.rules.pathWhitelist, fileSystem),
    isSensitive: sensitiveTest(policy, environment),
  };
  const findings: Finding[] = [];
  for (const rule of policy.enable ? RULES : [selfProtection]) {
    for (const effect of analysis.effects) {
      const objection = rule(effect, context);
      if (objection) findings.push({ urgent: false, ...objection, effect });
    }
  }
  return policy.enable ? applyCustomRules(findings, context) : findings;
}

function brokenPolicy({ file, line, message }: PolicyProblem): Finding {
  const where = line === undefined ? file : `${file}:${line}`;
  return {
    rule: 'policy',
    id: 'invalid-policy',
    decision: 'reject',
    urgent: false,
    summary: {
      en: `Cannot be checked, because the policy is invalid: ${where}: ${message}`,
      zh: `策略无效，无法检查：${where}：${message}`,
    },
    advice: 'Ask the user to fix the policy.',
    catastrophic: true,
  };
}

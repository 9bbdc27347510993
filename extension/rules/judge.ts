import { isDeepStrictEqual } from 'node:util';
import { isLooserLevel } from '../common/decision';
import type { Environment } from '../common/environment';
import { memoize } from '../common/memoize';
import { analyze } from '../effects/analyze';
import { type Analysis, type InTime, type ToolCall, WITHOUT_TIME_LIMIT } from '../effects/core/call';
import { isInProjectScript } from '../effects/core/cause';
import type { Effect } from '../effects/core/effect';
import type { SessionMemory } from '../effects/core/memory';
import type { FileSystem } from '../effects/disk/file-system';
import type { EffectivePolicy, Policy, SwitchableRule } from '../policy/policy';
import { Repositories } from '../stakes/git/repositories';
import { Stakes } from '../stakes/stakes';
import { RULES } from './all-rules';
import { applyCustomRules } from './custom-rules';
import { type Finding, findingOf, type Verdict, verdictOf } from './finding';
import { invalidPolicyFinding } from './invalid-policy';
import { lockedFindings } from './locked-findings';
import { scriptAccess, weighedForScript } from './project-scripts';
import type { Check, RuleContext, RuleDescriptor } from './rule';
import type { Agents } from './support/agent-places';
import { Places } from './support/places';
import { isCommittedOrOwn, sensitiveTest } from './support/secrets';

export interface Situation extends Agents {
  environment: Environment;
  fileSystem: FileSystem;
  memory: SessionMemory;
  policy: EffectivePolicy;
  /** No repository is looked at, so every file counts as work. */
  withoutGit?: boolean;
  inTime?: InTime;
}

export interface Judgement {
  analysis: Analysis;
  verdict: Verdict;
}

/** The verdict on a call. It depends on nothing but its arguments, and changes nothing. */
export async function judge(call: ToolCall, situation: Situation): Promise<Judgement> {
  const { policy, withUntrusted, floor, blocker } = situation.policy;
  const analysis = await analyzeUnder(policy, call, situation);
  if (blocker) {
    return { analysis, verdict: verdictOf(analysis.tool.onlyLooksAtGuard ? [] : [invalidPolicyFinding(blocker)]) };
  }
  const { fileSystem, environment, memory, withoutGit } = situation;
  const stakes = new Stakes(
    new Repositories(fileSystem, environment, withoutGit),
    memory,
    fileSystem,
    environment.platform,
    call.workspace,
  );
  const findings = await findingsUnder(policy, analysis, situation, stakes);
  if (!withUntrusted && !floor) return { analysis, verdict: verdictOf(findings) };
  const alsoUnder = async (other: Policy): Promise<Finding[]> => {
    const isRemapped =
      other.readScripts !== policy.readScripts || !isDeepStrictEqual(other.tools[call.tool], policy.tools[call.tool]);
    return findingsUnder(other, isRemapped ? await analyzeUnder(other, call, situation) : analysis, situation, stakes);
  };
  const locked = floor ? lockedFindings(await alsoUnder(floor.judged), floor, call.tool) : [];
  const untrusted = withUntrusted ? await alsoUnder(withUntrusted) : [];
  return { analysis, verdict: verdictOf([locked, findings, untrusted].reduce(withNewFindings)) };
}

/** What a call does, with the tools that a policy maps and the scripts that it lets the guard read. */
export function analyzeUnder(policy: Policy, call: ToolCall, situation: Situation): Promise<Analysis> {
  const { agent, agents, environment, fileSystem, memory, inTime, policy: layers } = situation;
  // A file that any layer calls sensitive stays closed.
  const isSensitive = (path: string): boolean =>
    [layers.policy, layers.withUntrusted, layers.floor?.judged].some(
      (it) =>
        it && sensitiveTest(it, { environment, agents, exists: existsIn(situation), isCleared: () => false })(path),
    );
  const places = new Places(call.workspace, policy.rules.pathWhitelist, situation);
  const access = scriptAccess(policy, { places, isSensitive });
  return analyze(call, { agent, agents, environment, fileSystem, memory, inTime, access, mappings: policy.tools });
}

function existsIn({ fileSystem }: Situation): (path: string) => boolean {
  return (path) => fileSystem.lstat(path) !== undefined;
}

function withNewFindings(known: Finding[], others: Finding[]): Finding[] {
  const keys = new Set(known.map(({ key }) => key));
  return [...known, ...others.filter(({ key }) => !keys.has(key))];
}

/** Whether a rule judges calls under a policy. */
export function isInForce({ name, fromLevel = 'loose', holdsWhileDisabled }: RuleDescriptor, policy: Policy): boolean {
  if (!policy.enable) return holdsWhileDisabled === true;
  const isSwitchedOff = Object.hasOwn(policy.rules, name) && !policy.rules[name as SwitchableRule].enabled;
  return !isSwitchedOff && !isLooserLevel(policy.securityLevel, fromLevel);
}

async function findingsUnder(
  policy: Policy,
  analysis: Analysis,
  situation: Situation,
  stakes: Stakes,
): Promise<Finding[]> {
  const { agent, agents, environment, memory, inTime = WITHOUT_TIME_LIMIT } = situation;
  const context: RuleContext = {
    agent,
    agents,
    analysis,
    policy,
    floor: situation.policy.floor,
    level: policy.securityLevel,
    environment,
    memory,
    places: new Places(analysis.call.workspace, policy.rules.pathWhitelist, situation),
    isSensitive: sensitiveTest(policy, {
      environment,
      agents,
      exists: existsIn(situation),
      isCleared: (path) => isCommittedOrOwn(path, stakes, memory),
    }),
    stakes,
  };
  const results = inTime(() => firstResults(context));
  // Rules never wait. What one wanted to know from git is gathered, and then it judges that effect again.
  while (results.some(({ lacksAnswer }) => lacksAnswer)) {
    await stakes.repositories.askGit();
    inTime(() => {
      for (const result of results.filter(({ lacksAnswer }) => lacksAnswer)) {
        result.finding = findingOn(result.effect, result.rule, context);
        result.lacksAnswer = stakes.repositories.takeLack();
      }
    });
  }
  const findings = results.flatMap(({ finding }) => finding ?? []);
  return policy.enable && policy.customRules.length > 0 ? inTime(() => applyCustomRules(findings, context)) : findings;
}

/** For each kind of effect, the checks of the rules that are in force. */
const checksUnder = memoize((policy: Policy) => {
  const byKind = new Map<string, RuleCheck[]>();
  for (const [rank, { descriptor, checks }] of RULES.entries()) {
    for (const [kind, check] of isInForce(descriptor, policy) ? Object.entries(checks) : [])
      byKind.set(kind, [...(byKind.get(kind) ?? []), { rank, descriptor, check: check as Check }]);
  }
  return byKind;
});

interface RuleCheck {
  /** The rule's place in `RULES`. */
  rank: number;
  descriptor: RuleDescriptor;
  check: Check;
}

interface Result {
  rule: RuleCheck;
  effect: Effect;
  finding: Finding | undefined;
  lacksAnswer: boolean;
}

function firstResults(context: RuleContext): Result[] {
  const { policy, analysis, stakes } = context;
  const checks = checksUnder(policy);
  const results: Result[] = [];
  for (const effect of analysis.effects) {
    const isInScript = isInProjectScript(effect);
    checks.get(effect.kind)?.forEach((rule) => {
      if (isInScript && !rule.descriptor.inProjectScripts) return;
      const finding = findingOn(effect, rule, context);
      const lacksAnswer = stakes.repositories.takeLack();
      if (finding || lacksAnswer) results.push({ rule, effect, finding, lacksAnswer });
    });
  }
  return results.sort((a, b) => a.rule.rank - b.rule.rank);
}

function findingOn(effect: Effect, { descriptor, check }: RuleCheck, context: RuleContext): Finding | undefined {
  const raised = check(effect, context);
  const objection = raised && weighedForScript(raised, effect, descriptor);
  return objection && findingOf(descriptor.name, objection, effect);
}

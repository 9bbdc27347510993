import { isDeepStrictEqual } from 'node:util';
import { isLooserLevel } from '../common/decision';
import type { Environment } from '../common/environment';
import { analyze } from '../effects/analyze';
import { type Analysis, type InTime, type ToolCall, WITHOUT_TIME_LIMIT } from '../effects/core/call';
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
import { concerns, scriptAccess, weighedForScript } from './project-scripts';
import type { Rule, RuleContext, RuleDescriptor } from './rule';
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
  const surroundings = { environment, agents, exists: existsIn(situation), isCleared: () => false };
  const isSensitive = (path: string): boolean =>
    [layers.policy, layers.withUntrusted, layers.floor?.judged].some(
      (it) => it && sensitiveTest(it, surroundings)(path),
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
  const checks = inTime(() => firstChecks(context));
  // Rules never wait. What one wanted to know from git is gathered, and then it judges that effect again.
  while (checks.some(({ lacksAnswer }) => lacksAnswer)) {
    await stakes.repositories.askGit();
    inTime(() => {
      for (const check of checks.filter(({ lacksAnswer }) => lacksAnswer)) {
        check.finding = findingOn(check.effect, check.rule, context);
        check.lacksAnswer = stakes.repositories.takeLack();
      }
    });
  }
  const findings = checks.flatMap(({ finding }) => finding ?? []);
  return policy.enable && policy.customRules.length > 0 ? inTime(() => applyCustomRules(findings, context)) : findings;
}

function firstChecks(context: RuleContext): Check[] {
  const { policy, analysis, stakes } = context;
  const checks: Check[] = [];
  for (const rule of RULES) {
    if (!isInForce(rule.descriptor, policy)) continue;
    for (const effect of analysis.effects) {
      const finding = findingOn(effect, rule, context);
      const lacksAnswer = stakes.repositories.takeLack();
      if (finding || lacksAnswer) checks.push({ rule, effect, finding, lacksAnswer });
    }
  }
  return checks;
}

interface Check {
  rule: Rule;
  effect: Effect;
  finding: Finding | undefined;
  lacksAnswer: boolean;
}

function findingOn(effect: Effect, { descriptor, check }: Rule, context: RuleContext): Finding | undefined {
  const raised = concerns(descriptor, effect) ? check(effect, context) : undefined;
  const objection = raised && weighedForScript(raised, effect, descriptor);
  return objection && findingOf(descriptor.name, objection, effect);
}

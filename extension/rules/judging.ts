import { isDeepStrictEqual } from 'node:util';
import { isLooserLevel, type Level } from '../common/decision';
import type { Environment } from '../common/environment';
import type { PathTest } from '../common/globs';
import { memoize } from '../common/memoize';
import { analyze } from '../effects/analyze';
import { type Analysis, type InTime, type ToolCall, WITHOUT_TIME_LIMIT } from '../effects/core/call';
import type { AgentProfile } from '../effects/core/agent';
import { isInProjectScript } from '../effects/core/cause';
import type { Effect } from '../effects/core/effect';
import type { SessionMemory } from '../effects/core/memory';
import type { ScriptAccess } from '../effects/core/script-file';
import type { FileSystem } from '../effects/disk/file-system';
import type { EffectivePolicy, Floor, Policy, SwitchableRule } from '../policy/policy';
import { Repositories } from '../stakes/git/repositories';
import { Stakes } from '../stakes/stakes';
import { RULES } from './all-rules';
import { applyCustomRules } from './custom-rules';
import { type Finding, findingOf } from './finding';
import { mayReadScript, weighedForScript } from './project-scripts';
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

/** Whether a rule judges calls under a policy. */
export function isInForce({ name, fromLevel = 'loose', holdsWhileDisabled }: RuleDescriptor, policy: Policy): boolean {
  if (!policy.enable) return holdsWhileDisabled === true;
  const isSwitchedOff = Object.hasOwn(policy.rules, name) && !policy.rules[name as SwitchableRule].enabled;
  return !isSwitchedOff && !isLooserLevel(policy.securityLevel, fromLevel);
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

/** One call under one policy. What only some calls need is made when a rule first asks for it. */
export class Judging implements RuleContext {
  readonly agent: AgentProfile;
  readonly agents: readonly AgentProfile[];
  readonly environment: Environment;
  readonly memory: SessionMemory;
  readonly floor: Floor | undefined;
  readonly level: Level;
  readonly places: Places;
  readonly analysis: Analysis;
  private readonly results: Result[] = [];
  private madeStakes: Stakes | undefined;
  private madeTest: PathTest | undefined;

  /** `first` is the same call under another policy, whose work is used again where it can be. */
  constructor(
    readonly policy: Policy,
    call: ToolCall,
    private readonly situation: Situation,
    private readonly first?: Judging,
  ) {
    const { agent, agents, environment, fileSystem, memory } = situation;
    this.agent = agent;
    this.agents = agents;
    this.environment = environment;
    this.memory = memory;
    this.floor = situation.policy.floor;
    this.level = policy.securityLevel;
    this.places = new Places(call.workspace, policy.rules.pathWhitelist, situation);
    const access: ScriptAccess = {
      isSensitive: (path) => this.isSensitiveInAnyLayer(path),
      mayRead: (path, kind) => mayReadScript(path, kind, policy, this.places),
    };
    this.analysis = first?.readsCallsLike(policy)
      ? first.analysis
      : analyze(call, { agent, agents, environment, fileSystem, memory, access, mappings: policy.tools });
  }

  get stakes(): Stakes {
    const { fileSystem, environment, memory, withoutGit } = this.situation;
    return (this.madeStakes ??=
      this.first?.stakes ??
      new Stakes(
        new Repositories(fileSystem, environment, withoutGit),
        memory,
        fileSystem,
        environment.platform,
        this.analysis.call.workspace,
      ));
  }

  get isSensitive(): PathTest {
    return (this.madeTest ??= this.testUnder(this.policy, (path) => isCommittedOrOwn(path, this.stakes, this.memory)));
  }

  /** Shows each effect to the rules. */
  check(): this {
    const checks = checksUnder(this.policy);
    for (const effect of this.analysis.effects) {
      const isInScript = isInProjectScript(effect);
      checks.get(effect.kind)?.forEach((rule) => {
        if (isInScript && !rule.descriptor.inProjectScripts) return;
        const finding = this.findingOn(effect, rule);
        const lacksAnswer = this.takeLack();
        if (finding || lacksAnswer) this.results.push({ rule, effect, finding, lacksAnswer });
      });
    }
    return this;
  }

  /** Rules never wait. What one wanted to know from git is gathered here, and then it judges that effect again. */
  findings(): Finding[] | Promise<Finding[]> {
    const { policy, results, situation } = this;
    const { inTime = WITHOUT_TIME_LIMIT } = situation;
    const open = results.filter(({ lacksAnswer }) => lacksAnswer);
    if (open.length > 0) {
      return this.stakes.repositories.askGit().then(() => {
        inTime(() => {
          for (const result of open) {
            result.finding = this.findingOn(result.effect, result.rule);
            result.lacksAnswer = this.takeLack();
          }
        });
        return this.findings();
      });
    }
    const findings = results.sort((a, b) => a.rule.rank - b.rule.rank).flatMap(({ finding }) => finding ?? []);
    return policy.enable && policy.customRules.length > 0 ? inTime(() => applyCustomRules(findings, this)) : findings;
  }

  private findingOn(effect: Effect, { descriptor, check }: RuleCheck): Finding | undefined {
    const raised = check(effect, this);
    const objection = raised && weighedForScript(raised, effect, descriptor);
    return objection && findingOf(descriptor.name, objection, effect);
  }

  private takeLack(): boolean {
    return this.madeStakes?.repositories.takeLack() ?? false;
  }

  /** Whether another policy maps this tool in the same way, and lets the guard read the same scripts. */
  private readsCallsLike(other: Policy): boolean {
    const { tool } = this.analysis.call;
    return (
      other.readScripts === this.policy.readScripts && isDeepStrictEqual(other.tools[tool], this.policy.tools[tool])
    );
  }

  /** Such a file is never opened. */
  private isSensitiveInAnyLayer(path: string): boolean {
    const { policy, withUntrusted, floor } = this.situation.policy;
    return [policy, withUntrusted, floor?.judged].some((it) => it && this.testUnder(it, () => false)(path));
  }

  private testUnder(policy: Policy, isCleared: PathTest): PathTest {
    const { environment, agents, fileSystem } = this.situation;
    return sensitiveTest(policy, {
      environment,
      agents,
      exists: (path) => fileSystem.lstat(path) !== undefined,
      isCleared,
    });
  }
}

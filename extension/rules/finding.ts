import type { Decision } from '../common/decision';
import type { Localized } from '../common/localized';
import type { Effect } from '../effects/core/effect';
import type { SwitchableRule } from '../policy/policy';
import type { Stake } from '../stakes/stake';

export type RuleName = SwitchableRule | 'level' | 'unknown' | 'selfProtection' | 'custom' | 'limit' | 'policy';

/** What an answer of "for this session" would cover. */
export interface GrantScope {
  /** Findings of one rule with equal keys are the same kind of operation. */
  key: string;
  /** If set, the grant covers only findings whose folder is this one or lies below it. */
  folder?: string;
  /** If set, the grant covers only findings about these files, and the label is followed by their shown names. */
  paths?: { path: string; shown: string }[];
  /** Completes "Allow … for this session": "deleting files in src". */
  label: Localized;
}

/** One rule's objection to one effect. */
export interface Finding {
  rule: RuleName;
  /** Stable: the built-in entry or the kind of objection, such as `git-reset-hard` or `overwrite`. */
  id: string;
  /** Equal for two findings if an answer about one holds for the other. It never depends on the wording. */
  key: string;
  decision: Exclude<Decision, 'allow'>;
  urgent: boolean;
  /** What would happen, in plain words: "Deletes the folder docs". Not redacted. */
  summary: Localized;
  /** What the model should do instead. Never a way around. */
  advice: string;
  /** Absent if the finding is about the call as a whole. */
  effect?: Effect;
  /** Absent if no grant may cover it. */
  scope?: GrantScope;
  /** What would be lost, if the finding is about a loss. */
  stake?: Stake;
  /** Nothing is lost that cannot be brought back, so the grant "when nothing is lost" covers it. */
  recoverable?: boolean;
  /** For a read outside the whitelist: the folder that the human may open for reading. That lifts even a `reject`. */
  readableFolder?: string;
  /** It loosens the guard: only a click in the editor can allow it, never a grant, a pause, the chat or a timeout. */
  loosens?: boolean;
  /** The managed policy file that demands it. No grant or pause covers it. */
  lockedBy?: string;
  /** No policy can lift it. */
  catastrophic?: boolean;
}

/** What a rule says of an effect. It is not urgent unless it says so. */
export interface Objection extends Omit<Finding, 'rule' | 'key' | 'effect' | 'urgent'> {
  urgent?: boolean;
  /** It is definite harm, which counts even inside somebody else's script. */
  definite?: boolean;
  /** What the human must have seen besides the id and the effect's own target, such as which secret would be sent. */
  key?: string;
}

export function findingOf(rule: RuleName, objection: Objection, effect: Effect | undefined): Finding {
  const { id, decision, urgent = false, recoverable, key = '' } = objection;
  const identity = [rule, id, decision, urgent, recoverable === true, effect && targetOf(effect), key];
  return { ...objection, rule, urgent, effect, key: JSON.stringify(identity) };
}

function targetOf(effect: Effect): unknown {
  switch (effect.kind) {
    case 'file':
      return [effect.operation, effect.path, effect.type, effect.destination];
    case 'hazard':
      return effect.loss;
    case 'impliedOverwrite':
      return effect.path;
    case 'network':
      return effect.host;
    case 'guardChange':
      return effect.change;
    default:
      return undefined;
  }
}

export interface Verdict {
  decision: Decision;
  urgent: boolean;
  /** The strictest first. Empty if the call is allowed. */
  findings: Finding[];
}

function weightOf({ decision, urgent, catastrophic }: Finding): number {
  return (decision === 'reject' ? 4 : 0) + (catastrophic ? 2 : 0) + (urgent ? 1 : 0);
}

export function verdictOf(findings: readonly Finding[]): Verdict {
  const sorted = findings.toSorted((a, b) => weightOf(b) - weightOf(a));
  const decision = sorted[0]?.decision ?? 'allow';
  return { decision, urgent: decision === 'approve' && sorted.some(({ urgent }) => urgent), findings: sorted };
}

import { type Analysis, type ToolCall, WITHOUT_TIME_LIMIT } from '../effects/core/call';
import { withGrammars } from '../effects/core/grammar-needed';
import type { Policy } from '../policy/policy';
import { type Finding, type Verdict, verdictOf } from './finding';
import { invalidPolicyFinding } from './invalid-policy';
import { Judging, type Situation } from './judging';
import { lockedFindings } from './locked-findings';

export interface Judgement {
  analysis: Analysis;
  verdict: Verdict;
}

/** The verdict on a call. It depends on nothing but its arguments, and changes nothing. */
export async function judge(call: ToolCall, situation: Situation): Promise<Judgement> {
  const { policy, withUntrusted, floor, blocker } = situation.policy;
  if (blocker) {
    const analysis = await analysisOf(call, situation);
    return { analysis, verdict: verdictOf(analysis.tool.onlyLooksAtGuard ? [] : [invalidPolicyFinding(blocker)]) };
  }
  const judging = await attempt(situation, () => new Judging(policy, call, situation).check());
  const { analysis } = judging;
  const findings = await judging.findings();
  if (!withUntrusted && !floor) return { analysis, verdict: verdictOf(findings) };
  const alsoUnder = async (other: Policy): Promise<Finding[]> =>
    (await attempt(situation, () => new Judging(other, call, situation, judging).check())).findings();
  const locked = floor ? lockedFindings(await alsoUnder(floor.judged), floor, call.tool) : [];
  const untrusted = withUntrusted ? await alsoUnder(withUntrusted) : [];
  return { analysis, verdict: verdictOf([locked, findings, untrusted].reduce(withNewFindings)) };
}

/** What a call does, with the tools that the policy maps and the scripts that it lets the guard read. */
export async function analysisOf(call: ToolCall, situation: Situation): Promise<Analysis> {
  return attempt(situation, () => new Judging(situation.policy.policy, call, situation).analysis);
}

function attempt<T>({ inTime = WITHOUT_TIME_LIMIT }: Situation, work: () => T): T | Promise<T> {
  return withGrammars(() => inTime(work));
}

function withNewFindings(known: Finding[], others: Finding[]): Finding[] {
  const keys = new Set(known.map(({ key }) => key));
  return [...known, ...others.filter(({ key }) => !keys.has(key))];
}

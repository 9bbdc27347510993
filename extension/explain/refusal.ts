import { chainOf } from '../effects/core/cause';
import type { Cause } from '../effects/core/effect';
import type { Finding, Verdict } from '../rules/finding';
import { cutBetweenWords } from '../rules/support/wording';

const MAX_NAMED = 3;

/** The part of the call that a finding is about. */
export function matchedText({ effect }: Finding): string {
  return cutBetweenWords(effect?.cause.text ?? '');
}

/** The steps from the call to a command in a script file; none if it stands in the call itself. */
export function chainSteps(cause: Cause | undefined): string[] {
  return cause ? chainOf(cause).steps.map((step) => cutBetweenWords(step)) : [];
}

/** What the model is told of a call that does not run: the rule, the part that matched, and what to do. Not redacted. */
export function refusalText({ decision, findings }: Verdict): string {
  const decisive = findings.filter((finding) => finding.decision === decision);
  const named = [...new Set(decisive.slice(0, MAX_NAMED).map(describe))];
  const more = decisive.length > MAX_NAMED ? [`(${decisive.length - MAX_NAMED} more findings.)`] : [];
  return [...named, ...more, decisive[0]?.advice].filter(Boolean).join(' ');
}

function describe(finding: Finding): string {
  const matched = chainSteps(finding.effect?.cause).join('` → `') || matchedText(finding);
  return `${finding.summary.en.replace(/\.$/, '')} (rule ${finding.rule}: ${finding.id}${matched && `, at \`${matched}\``}).`;
}

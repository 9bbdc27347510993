import type { Localized } from '../common/localized';
import { isWithin, type Platform } from '../common/paths';
import { RULE_DESCRIPTORS } from '../rules/all-rules';
import type { Finding, RuleName } from '../rules/finding';
import type { Coverage, Grant } from './sessions/state';

/** The rules that ask, and that a timed grant may cover as a whole. */
export const GRANTABLE_RULES: readonly RuleName[] = RULE_DESCRIPTORS.flatMap((rule) =>
  rule.grantable ? rule.name : [],
);

/** A grant that a card offers. */
export type Offer = Pick<Grant, 'covers' | 'label'>;

const SESSION_FILES: Offer = {
  covers: { kind: 'sessionFiles' },
  label: { en: 'changing files this session created', zh: '更改本会话创建的文件' },
};

/** A button must be able to spell out all that it grants. */
const MOST_OFFERS = 4;

export function isCovered(finding: Finding, grants: readonly Offer[], platform: Platform): boolean {
  if (finding.decision === 'reject' || finding.loosens) return false;
  return grants.some(({ covers }) => reaches(covers, finding, platform));
}

function reaches(coverage: Coverage, { rule, scope, sessionFiles }: Finding, platform: Platform): boolean {
  if (coverage.kind === 'sessionFiles') return sessionFiles === true;
  if (coverage.rule !== rule) return false;
  if (coverage.kind === 'rule') return true;
  if (coverage.key !== scope?.key) return false;
  return (
    coverage.folder === undefined || (scope.folder !== undefined && isWithin(scope.folder, coverage.folder, platform))
  );
}

/** The fewest grants that cover all the findings; none if one of them cannot be covered. */
export function offersFor(findings: readonly Finding[], platform: Platform): Offer[] {
  const offers: Offer[] = [];
  const depthOf = ({ scope }: Finding): number => scope?.folder?.length ?? 0;
  for (const finding of findings.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    if (isCovered(finding, offers, platform)) continue;
    const offer = offerFor(finding);
    if (!offer || offers.push(offer) > MOST_OFFERS) return [];
  }
  return offers;
}

function offerFor({ rule, scope, sessionFiles, loosens }: Finding): Offer | undefined {
  if (loosens) return undefined;
  if (sessionFiles) return SESSION_FILES;
  if (!scope) return undefined;
  const { label, ...kindOfOperation } = scope;
  return { covers: { kind: 'scope', rule, ...kindOfOperation }, label };
}

export function labelOf(offers: readonly Offer[]): Localized {
  return {
    en: offers.map(({ label }) => label.en).join(' and '),
    zh: offers.map(({ label }) => label.zh).join('、'),
  };
}

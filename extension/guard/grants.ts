import { uniqBy } from 'es-toolkit';
import type { Localized } from '../common/localized';
import { isWithin, type Platform } from '../common/paths';
import type { PolicyPatch } from '../policy/layers';
import { RULE_DESCRIPTORS } from '../rules/all-rules';
import type { Finding, RuleName } from '../rules/finding';
import { listNames, MOST_NAMES } from '../stakes/summary';
import type { Coverage, Grant } from './sessions/state';

/** The rules that ask, and that a timed grant may cover as a whole. */
export const GRANTABLE_RULES: readonly RuleName[] = RULE_DESCRIPTORS.flatMap((rule) =>
  rule.grantable ? rule.name : [],
);

/** A grant that a card offers. */
export type Offer = Pick<Grant, 'covers' | 'label'>;

const NOTHING_LOST: Offer = {
  covers: { kind: 'recoverable' },
  label: { en: 'changes that lose nothing', zh: '不会丢失内容的更改' },
};

/** What the answer `always` writes into the user's policy. */
export const ALWAYS: PolicyPatch = { rules: { writeProtection: { exemptRecoverable: true } } };

const MOST_SHOWN_PATHS = 3;
/** A button must be able to spell out all that it grants. */
const MOST_OFFERS = 4;

export function isCovered(finding: Finding, grants: readonly Offer[], platform: Platform): boolean {
  return grants.some(({ covers }) => reaches(covers, finding, platform));
}

function reaches(coverage: Coverage, finding: Finding, platform: Platform): boolean {
  const { rule, scope, recoverable, readableFolder } = finding;
  if (coverage.kind === 'reading')
    return readableFolder !== undefined && isWithin(readableFolder, coverage.folder, platform);
  if (finding.decision === 'reject' || finding.loosens) return false;
  if (coverage.kind === 'recoverable') return recoverable === true;
  if (coverage.rule !== rule) return false;
  if (coverage.kind === 'rule') return true;
  if (coverage.key !== scope?.key) return false;
  if (scope.paths) return scope.paths.every(({ path }) => coverage.paths?.includes(path));
  return (
    coverage.folder === undefined || (scope.folder !== undefined && isWithin(scope.folder, coverage.folder, platform))
  );
}

/** The fewest grants that cover all the findings; none if one of them cannot be covered. */
export function offersFor(findings: readonly Finding[], platform: Platform): Offer[] {
  const offers: Offer[] = [];
  const depthOf = ({ scope }: Finding): number => scope?.folder?.length ?? 0;
  if (findings.some(({ lockedBy }) => lockedBy !== undefined)) return [];
  for (const finding of findings.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    if (isCovered(finding, offers, platform)) continue;
    const offer = offerFor(finding, findings);
    if (!offer || offers.push(offer) > MOST_OFFERS) return [];
  }
  return offers;
}

function offerFor({ rule, scope, recoverable, loosens }: Finding, all: readonly Finding[]): Offer | undefined {
  if (loosens) return undefined;
  if (recoverable) return NOTHING_LOST;
  if (!scope) return undefined;
  const { label, paths, ...kindOfOperation } = scope;
  const covers = { kind: 'scope', rule, ...kindOfOperation } as const;
  if (!paths) return { covers, label };
  const alike = all.flatMap((it) => (it.rule === rule && it.scope?.key === scope.key && it.scope.paths) || []);
  const files = uniqBy(alike, ({ path }) => path);
  if (files.length > MOST_NAMES) return undefined;
  const names = listNames(
    files.map(({ shown }) => shown),
    MOST_SHOWN_PATHS,
  );
  return {
    covers: { ...covers, paths: files.map(({ path }) => path) },
    label: { en: `${label.en} ${names.en}`, zh: `${label.zh} ${names.zh}` },
  };
}

export function labelOf(offers: readonly Offer[]): Localized {
  return {
    en: offers.map(({ label }) => label.en).join(' and '),
    zh: offers.map(({ label }) => label.zh).join('、'),
  };
}

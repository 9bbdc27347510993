import { isWithin } from '../common/paths';
import { accessOf } from '../effects/core/effect';
import type { Floor } from '../policy/policy';
import type { Finding, RuleName } from './finding';

/** For a rule to which the managed policy only adds entries: the findings that come from those. */
const FROM_ENTRIES: Partial<Record<RuleName, (finding: Finding, floor: Floor) => boolean>> = {
  dangerousCommands: ({ id }) => id === 'pattern',
  sensitiveFiles: ({ effect }) => effect?.kind === 'file',
  // Case is ignored, which errs towards the lock.
  pathWhitelist: ({ effect }, { judged }) =>
    effect?.kind === 'file' &&
    accessOf(effect) !== 'read' &&
    judged.rules.pathWhitelist.readOnly.some((folder) => isWithin(effect.path, folder, 'darwin')),
};

/** Of the findings under the floor's own policy, those that the managed file asks for. No grant can cover them. */
export function lockedFindings(findings: readonly Finding[], floor: Floor, tool: string): Finding[] {
  const isDemanded = (finding: Finding): boolean => {
    const rule = finding.id === 'unknown-host' ? 'network' : finding.rule;
    if (floor.wholeRules.includes(rule)) return true;
    if (rule === 'irreversible' && floor.judged.tools[tool]?.irreversible) return true;
    return floor.partRules.includes(rule) && (FROM_ENTRIES[rule]?.(finding, floor) ?? true);
  };
  return findings.filter(isDemanded).map((finding) => ({ ...finding, lockedBy: floor.file, scope: undefined }));
}

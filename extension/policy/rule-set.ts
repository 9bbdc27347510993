// A rule set is a policy as JSON, which Export Rules writes and Import Rules adds to the user's policy.
import { isReadOnlyInside } from './anchor';
import type { Explanation } from './explanation';
import { PolicyFileError, readPolicyText } from './layer-file';
import { applyLayers, defaultPolicy, type Place, type PolicyPatch } from './layers';
import { loosens } from './loosening';
import { looksLikePolicy, parsePolicy } from './parse';
import { describeSetting, lastOfEach, patchOf, type Setting } from './settings';
import type { BuiltIns } from './validate';

/** All that is in force and does not come from the built-in policy. */
export function ruleSetText({ settings, blocker }: Explanation): string {
  if (blocker?.localized) throw new PolicyFileError(blocker.file, blocker.localized);
  const own = patchOf(settings.filter(({ layer }) => layer !== 'default'));
  return `${JSON.stringify({ version: 1, ...own }, undefined, 2)}\n`;
}

export function readRuleSet(file: string, builtIns: BuiltIns): PolicyPatch {
  const text = readPolicyText(file) ?? '';
  const { settings, diagnostics } = parsePolicy(text, builtIns);
  if (settings.length === 0 && !looksLikePolicy(text)) {
    throw new PolicyFileError(file, {
      en: 'This file is not a Tool Guard rule set. Choose a policy file, or a file that Export Rules wrote.',
      zh: '此文件不是 Tool Guard 规则集。请选择策略文件，或由“导出规则”生成的文件。',
    });
  }
  const fault = diagnostics.find(({ severity }) => severity !== 'warning');
  if (fault) throw new PolicyFileError(`${file}:${fault.line}`, fault.message);
  return patchOf(settings);
}

/** What would become looser if the user's policy, which has the text `saved`, got the text `next`. */
export function loosenedBetween(saved: string, next: string, place: Place): Setting[] {
  const { settings } = parsePolicy(saved);
  const before = applyLayers(defaultPolicy(place), [{ settings }], place);
  const known = new Set(settings.map(describeSetting));
  const anchor = { folder: place.workspace, environment: place.environment };
  return lastOfEach(parsePolicy(next).settings).filter(
    (setting) => !known.has(describeSetting(setting)) && loosens(setting, before) && !isReadOnlyInside(setting, anchor),
  );
}

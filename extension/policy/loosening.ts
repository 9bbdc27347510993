import { isLooserLevel, type Level } from '../common/decision';
import type { CustomRule, Policy } from './policy';
import { valueAt } from './schema-lookup';
import { isListEntry, type Setting } from './settings';

/** Whether a setting is safe on top of any policy. */
export function onlyTightens({ key, value }: Setting): boolean {
  switch (key) {
    case 'securityLevel':
      return value === 'strict';
    case 'rules.dangerousCommands.patterns':
      return true;
    case 'rules.sensitiveFiles.patterns':
      return !(value as string).startsWith('!');
    case 'rules.writeProtection.exemptSessionFiles':
      return value === false;
    case 'customRules':
      return (value as CustomRule).decision !== 'allow';
    case 'approval.defaultOnTimeout':
      return value === 'deny';
    default:
      // The other switches protect when on. The other lists, and the tools' mappings, make exceptions.
      return value === true;
  }
}

/** Whether a setting could let through, or leave unrecorded, something that `before` would not. */
export function loosens(setting: Setting, before: Policy): boolean {
  const { key, path, value } = setting;
  const current = valueAt(before, path);
  if (key === 'securityLevel') return isLooserLevel(value as Level, before.securityLevel);
  if (typeof value === 'number') return value < (current as number);
  return !onlyTightens(setting) && (isListEntry(setting) || JSON.stringify(value) !== JSON.stringify(current));
}

/** A project file's `approval` and `audit` keys count only once it is trusted. */
export function waitsForTrust({ path }: Setting): boolean {
  return path[0] === 'approval' || path[0] === 'audit';
}

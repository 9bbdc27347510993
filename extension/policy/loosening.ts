import { isLooserLevel, type Level } from '../common/decision';
import type { CustomRule, Policy } from './policy';
import { valueAt } from './schema-lookup';
import { isListEntry, type Setting } from './settings';

/** Whether a setting could let through, or leave unrecorded, something that `before` would not. */
export function loosens(setting: Setting, before: Policy): boolean {
  const { key, path, value } = setting;
  const current = valueAt(before, path);
  if (!isListEntry(setting) && JSON.stringify(value) === JSON.stringify(current)) return false;
  switch (key) {
    case 'securityLevel':
      return isLooserLevel(value as Level, before.securityLevel);
    case 'rules.dangerousCommands.patterns':
      return false;
    case 'rules.sensitiveFiles.patterns':
      return (value as string).startsWith('!');
    case 'rules.writeProtection.exemptSessionFiles':
      return value === true;
    case 'customRules':
      return (value as CustomRule).decision === 'allow';
    case 'approval.defaultOnTimeout':
      return value === 'allow';
    default:
      // The other switches protect when on, and the other lists and the tools' mappings make exceptions.
      return typeof value === 'number' ? value < (current as number) : value !== true;
  }
}

/** A project file's `approval` and `audit` keys count only once it is trusted. */
export function waitsForTrust({ path }: Setting): boolean {
  return path[0] === 'approval' || path[0] === 'audit';
}

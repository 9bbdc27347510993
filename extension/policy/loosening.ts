import { isLooserLevel, type Level } from '../common/decision';
import { valueAt } from '../common/values';
import type { CustomRule, Policy } from './policy';
import { isListEntry, type Setting } from './settings';

/** These switches make an exception when they are on. All others protect when they are on. */
const EXCEPTION_SWITCH = /(^|\.)(exempt|allow)[A-Z]\w*$/;
/** These lists add things to object to. All others make exceptions. */
const PROTECTING_LIST = /^rules\.\w+\.(patterns|names)$/;

/** Whether a setting is safe on top of any policy. */
export function onlyTightens({ key, path, value }: Setting): boolean {
  if (path[0] === 'tools') return false;
  switch (key) {
    case 'securityLevel':
      return value === 'strict';
    case 'rules.sensitiveFiles.patterns':
      return !(value as string).startsWith('!');
    case 'customRules':
      return (value as CustomRule).decision !== 'allow';
    case 'approval.defaultOnTimeout':
      return value === 'deny';
    default:
      return typeof value === 'boolean' ? value !== EXCEPTION_SWITCH.test(key) : PROTECTING_LIST.test(key);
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

/** Such a folder tightens inside the workspace, and loosens outside it. */
export const READ_ONLY = 'rules.pathWhitelist.readOnly';

import type { Localized } from '../common/localized';
import { join } from '../common/paths';
import type { FileEffect } from '../effects/core/effect';
import type { Objection } from './finding';
import { readsFile, type Rule, type RuleContext } from './rule';
import { canMask } from './support/can-mask';
import { findSecretIn, isSensitiveFolder } from './support/secrets';
import { describeFileEffect } from './support/wording';

const SENSITIVE_FILE: Localized = { en: 'the sensitive file ', zh: '敏感文件' };
const SENSITIVE_FOLDER: Localized = { en: 'the sensitive folder ', zh: '敏感文件夹' };
const ASKS = { decision: 'approve', urgent: true } as const;

export const sensitiveFiles: Rule = {
  descriptor: {
    name: 'sensitiveFiles',
    inProjectScripts: 'definite',
    title: { en: 'Sensitive files', zh: '敏感文件' },
    description: { en: '.env files, keys and credentials', zh: '.env 文件、密钥和凭据' },
    fromLevel: 'standard',
    grantable: true,
  },
  check(effect, context) {
    if (effect.kind === 'environment') {
      return {
        ...ASKS,
        id: 'print-environment',
        summary: {
          en: 'Prints the whole environment, which may hold secrets',
          zh: '输出全部环境变量，其中可能含有机密',
        },
        advice: 'Print only the variables that you need, by name.',
        scope: { key: 'environment', label: { en: 'printing the environment', zh: '输出环境变量' } },
      };
    }
    if (effect.kind !== 'file' || ['list', 'permissions', 'empty'].includes(effect.operation)) return undefined;
    return isSecret(effect, context) ? onSecret(effect, context) : onFolder(effect, context);
  },
};

function isSecret(effect: FileEffect, { isSensitive, places }: RuleContext): boolean {
  const { path, named, type, entry } = effect;
  const test = (name: string): boolean =>
    type === 'directory' ? isSensitiveFolder(name, isSensitive) : isSensitive(name);
  if (entry?.fresh) return readsFile(effect) && entry.backing !== undefined && test(entry.backing);
  if (!test(path) && (named === path || !test(named))) return false;
  // Outside the whitelist, existence makes no difference.
  return type !== 'missing' || !(places.isReadable(path) || places.isScratch(path));
}

function onSecret(effect: FileEffect, { places }: RuleContext): Objection {
  const { operation, via, path, type } = effect;
  const shown = places.show(path);
  const summary = describeFileEffect(effect, shown, { noun: type === 'directory' ? SENSITIVE_FOLDER : SENSITIVE_FILE });
  // The edit tools answer with the lines around the change.
  if (readsFile(effect) || operation === 'move' || (operation === 'edit' && via === 'tool')) {
    const advice =
      'Its contents are not for the model. Use an example file if there is one, or ask the user for what you need.';
    return { id: 'read-sensitive', decision: 'reject', summary, advice, definite: effect.isPrinted };
  }
  const isUse = operation === 'execute' || operation === 'mention';
  const program = effect.run?.words[0] ?? '';
  return {
    ...ASKS,
    id: isUse ? 'use-sensitive' : 'change-sensitive',
    summary,
    advice: 'Tell the user what should be done with this file, and let them do it.',
    scope: isUse
      ? { key: `use:${program}:${path}`, label: { en: `${program} using ${shown}`, zh: `${program} 使用 ${shown}` } }
      : { key: `${operation}:${path}`, label: { en: `this kind of change to ${shown}`, zh: `对 ${shown} 的此类更改` } },
  };
}

/** A folder that is not sensitive itself may hold a file that is. */
function onFolder(effect: FileEffect, context: RuleContext): Objection | undefined {
  const { analysis, isSensitive, places } = context;
  const { operation, entry, path, destination, filter } = effect;
  const exposes =
    operation === 'copy' || (operation === 'search' && (effect.anonymous === true || !canMask(effect, context)));
  const loses = (operation === 'delete' || operation === 'move') && !entry?.fresh;
  if (entry?.type !== 'directory' || !effect.recursive || !(exposes || loses)) return undefined;
  // Packages ship test keys and certificate lists, which are nobody's secrets.
  const isOwnSecret = (file: string): boolean => isSensitive(file) && !places.isToolchain(file);
  const secret = findSecretIn(analysis.disk, entry, path, isOwnSecret, filter);
  if (secret === 'none' || (secret === 'tooLarge' && !exposes)) return undefined;
  const staysSensitive =
    secret !== 'tooLarge' && destination !== undefined && isSensitive(join(destination, secret.relative));
  if (operation === 'move' && staysSensitive) return undefined;
  const shown = places.show(path);
  const remark =
    secret === 'tooLarge'
      ? { en: ', which is too large to check for sensitive files', zh: '，它太大，无法检查是否含有敏感文件' }
      : {
          en: `, which holds the sensitive file ${places.show(secret.found)}`,
          zh: `，其中含有敏感文件 ${places.show(secret.found)}`,
        };
  return {
    ...ASKS,
    id: 'folder-with-sensitive',
    key: secret === 'tooLarge' ? undefined : secret.found,
    summary: describeFileEffect(effect, shown, { remark }),
    advice: 'Name only the files or subfolders that the task needs.',
    scope: { key: `${operation}:${path}`, label: { en: `this operation on ${shown}`, zh: `对 ${shown} 的此类操作` } },
  };
}

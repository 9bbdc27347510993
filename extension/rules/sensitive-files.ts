import { quote } from 'shell-quote';
import type { Localized } from '../common/localized';
import { join } from '../common/paths';
import { isInProjectScript } from '../effects/core/cause';
import type { FileEffect } from '../effects/core/effect';
import { isTraced } from '../effects/core/tracing';
import { isSessionMade } from '../effects/disk/ownership';
import { kindOfFileIn } from '../secrets/file-kinds';
import { isSettingsFile } from '../secrets/sensitive-paths';
import type { Objection } from './finding';
import { readsFile, type Rule, type RuleContext } from './rule';
import { canMask } from './support/can-mask';
import { onEnvironment, onPrinted } from './support/printed-secrets';
import { findSecretIn, isSensitiveFolder, sensitivityUnder } from './support/secrets';
import { savesOutput, useOfSettings } from './support/settings-files';
import { onStaging } from './support/staged-secrets';
import { describeFileEffect } from './support/wording';
import { onContent, onUnseenChange } from './support/written-secrets';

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
  checks: {
    environment: onEnvironment,
    printed: onPrinted,
    content: onContent,
    git: (effect, context) =>
      effect.step.name === 'stage' && !isInProjectScript(effect) ? onStaging(effect.step, effect, context) : undefined,
    file: onFile,
  },
};

function onFile(effect: FileEffect, context: RuleContext): Objection | undefined {
  if (['list', 'permissions', 'empty'].includes(effect.operation)) return undefined;
  if (isInProjectScript(effect) && !effect.isPrinted) return onTracedLoad(effect, context);
  if (deletesOwnFile(effect, context)) return undefined;
  const change = onUnseenChange(effect, context);
  if (change?.decision === 'reject') return change;
  return (isSecret(effect, context) ? onSecret(effect, context) : onFolder(effect, context)) ?? change;
}

/** Such as a `.env` copied from its example for a test. Write protection has its own say about that. */
function deletesOwnFile({ operation, entry, path }: FileEffect, { analysis, memory, places }: RuleContext): boolean {
  return (
    operation === 'delete' &&
    entry?.type === 'file' &&
    places.isWritable(path) &&
    isSessionMade(entry, analysis.disk, memory)
  );
}

/** A project's script may load its settings, but with tracing on the shell prints each of them. */
function onTracedLoad(effect: FileEffect, context: RuleContext): Objection | undefined {
  const { run, path } = effect;
  const { analysis } = context;
  if (!run || !isSettingsFile(path) || !isTraced(run, analysis.effects) || !isSecret(effect, context)) return undefined;
  if (!/^(?:source|\.)$/.test(run.words[0] ?? '') && useOfSettings(effect, analysis) !== 'loaded') return undefined;
  const shown = context.places.show(path);
  return {
    ...ASKS,
    id: 'trace-sensitive',
    definite: true,
    summary: {
      en: `Loads the sensitive file ${shown} while the shell prints each command, which shows its values`,
      zh: `在 shell 输出每条命令时载入敏感文件 ${shown}，其中的值会随之显示`,
    },
    advice: 'Run the script without -x, or turn tracing on only after the file is loaded.',
    scope: { key: `trace:${path}`, label: { en: `tracing the loading of ${shown}`, zh: `跟踪 ${shown} 的载入` } },
  };
}

function isSecret(effect: FileEffect, { isSensitive, places }: RuleContext): boolean {
  const { path, named, type, entry } = effect;
  const test = (name: string): boolean =>
    type === 'directory' ? isSensitiveFolder(name, isSensitive) : isSensitive(name);
  if (entry?.fresh) return readsFile(effect) && entry.backing !== undefined && test(entry.backing);
  if (!test(path) && (named === path || !test(named))) return false;
  // Outside the whitelist, existence makes no difference.
  return type !== 'missing' || !(places.isReadable(path) || places.isScratch(path));
}

function onSecret(effect: FileEffect, context: RuleContext): Objection | undefined {
  const { operation, via, path, type } = effect;
  const shown = context.places.show(path);
  const use = useOfSettings(effect, context.analysis);
  if (use === 'count' || use === 'names') return undefined;
  if (use === 'firstFields') {
    if (canMask(effect, context) && !savesOutput(context.analysis)) return undefined;
    const summary = {
      en: `Lists the names in ${shown}, which also shows any value that spans lines`,
      zh: `列出 ${shown} 中的变量名，跨行的值也会随之显示`,
    };
    const label = { en: `listing the names in ${shown}`, zh: `列出 ${shown} 中的变量名` };
    return {
      ...ASKS,
      id: 'list-sensitive',
      summary,
      advice: adviceOn(path, shown),
      scope: { key: `names:${path}`, label },
    };
  }
  if (use === 'loaded') {
    const summary = { en: `Loads the sensitive file ${shown} into variables`, zh: `将敏感文件 ${shown} 载入变量` };
    const advice = 'Let the program load the file itself, or ask the user to set the variables.';
    const label = { en: `loading ${shown}`, zh: `载入 ${shown}` };
    return { ...ASKS, id: 'load-sensitive', summary, advice, scope: { key: `load:${path}`, label } };
  }
  const summary = describeFileEffect(effect, shown, { noun: type === 'directory' ? SENSITIVE_FOLDER : SENSITIVE_FILE });
  // The edit tools answer with the lines around the change.
  if (readsFile(effect) || operation === 'move' || (operation === 'edit' && via === 'tool')) {
    return {
      id: 'read-sensitive',
      decision: 'reject',
      summary,
      advice: adviceOn(path, shown),
      definite: effect.isPrinted,
    };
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

/** The commands that it names show no value, even where nothing is masked. */
function adviceOn(path: string, shown: string): string {
  if (!isSettingsFile(path)) {
    return 'Its contents are not for the model. Use an example file if there is one, or ask the user for what you need.';
  }
  const file = quote([shown]).replace(/^\\~/, '~');
  return [
    'Its values are not for the model.',
    `List its names with \`grep -oE '^(export )?[A-Z_][A-Z0-9_]*=' ${file}\`,`,
    `test for one with \`grep -q '^NAME=' ${file}\`,`,
    `or append a key with \`printf '\\nNAME=value\\n' >> ${file}\`, which asks the user.`,
  ].join(' ');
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
  const isOwnSecret = (file: string): boolean =>
    isSensitive(file) &&
    !places.isToolchain(file) &&
    !(exposes ? isCopiedFixture(file, effect, context) : isRemade(file, context));
  const secret = findSecretIn(analysis.disk, entry, path, isOwnSecret, filter, {
    isThorough: exposes && places.isReadable(path),
  });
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

/** A test's committed key is in every clone, and a copy under the same name is as closed to the model as it is. */
function isCopiedFixture(file: string, { path, destination }: FileEffect, context: RuleContext): boolean {
  const { analysis, places, stakes, isSensitive } = context;
  return (
    destination !== undefined &&
    places.within(file, path) &&
    kindOfFileIn([analysis.call.workspace], file) === 'sample' &&
    isSensitive(destination + file.slice(path.length)) &&
    stakes.repositories.holding(file)?.isCommitted(file) === true
  );
}

/** A key store among a build's results, or the state in `.terraform`, comes back with the next run. */
function isRemade(file: string, { policy, stakes }: RuleContext): boolean {
  const sensitivity = sensitivityUnder(policy.rules.sensitiveFiles.patterns)(file, () => false);
  return sensitivity === 'unlessCommitted' && (file.includes('/.terraform/') || stakes.isGenerated(file, false));
}

import type { Localized } from '../common/localized';
import type { NetworkEffect } from '../effects/core/effect';
import { isLoopback } from '../effects/core/network';
import { hasOrigin, type Origin, originsOf } from '../effects/core/value';
import { isConnectionName, isSecretName } from '../secrets/names';
import { findCredentials } from '../secrets/shapes';
import { isAllowedHost } from './network';
import type { Rule, RuleContext } from './rule';
import { describeSecret } from './support/printed-secrets';
import { findSecretIn, isRemoteSecret, isSensitiveFolder } from './support/secrets';

export const dataLeak: Rule = {
  descriptor: {
    name: 'dataLeak',
    inProjectScripts: 'definite',
    title: { en: 'Data leaks', zh: '数据泄露' },
    description: { en: 'Sending secrets or files to other hosts', zh: '向其他主机发送机密或文件' },
    fromLevel: 'standard',
    grantable: true,
  },
  checks: {
    network(effect, context) {
      const { policy } = context;
      const { host } = effect;
      if (host !== undefined && isLoopback(host)) return undefined;
      const to = host === undefined ? { en: 'an unknown host', zh: '未知主机' } : { en: host, zh: ` ${host}` };
      const sending = (what: Localized): Localized => ({
        en: `Sends ${what.en} to ${to.en}`,
        zh: `将${what.zh}发送到${to.zh}`,
      });
      const secret = secretSent(effect, context);
      if (secret) {
        const advice = 'Secrets stay on this machine. Leave them out of the request, or ask the user to send it.';
        return {
          id: 'send-secret',
          decision: 'reject',
          summary: sending(secret),
          advice,
          definite: sendsSensitiveFile(effect, context),
        };
      }
      const upload = host !== undefined && isAllowedHost(host, policy) ? undefined : localDataSent(effect, context);
      if (!upload) return undefined;
      return {
        id: 'upload',
        key: JSON.stringify(originsOf([effect.body, effect.url])),
        decision: 'approve',
        urgent: true,
        summary: sending(upload),
        advice: 'Keep the data on this machine, and ask the user how to go on.',
        scope:
          host === undefined
            ? undefined
            : { key: `upload:${host}`, label: { en: `uploading to ${host}`, zh: `上传到 ${host}` } },
      };
    },
  },
};

function sendsSensitiveFile({ body }: NetworkEffect, context: RuleContext): boolean {
  // A key that a script takes from a file for a header or an address is how it signs in.
  return body.origins.some((origin) => sensitiveFileIn(origin, context) !== undefined);
}

function secretSent({ url, body, headers }: NetworkEffect, context: RuleContext): Localized | undefined {
  for (const origin of originsOf([url, body, headers])) {
    if (origin.kind === 'environment') return { en: 'the environment variables', zh: '环境变量' };
    const file = sensitiveFileIn(origin, context);
    if (file === undefined) continue;
    const shown = context.places.show(file);
    return { en: `the sensitive file ${shown}`, zh: `敏感文件 ${shown} ` };
  }
  // A credential in a header is how a request signs in.
  const holdsCredential = [url, body].some(({ text }) => findCredentials(text).length > 0);
  return holdsCredential ? { en: 'a credential', zh: '凭据' } : undefined;
}

function sensitiveFileIn(origin: Origin, { analysis: { disk }, isSensitive, places }: RuleContext): string | undefined {
  if (origin.kind !== 'file' && origin.kind !== 'matches') return undefined;
  const { entry } = disk.locate(origin.path);
  if (entry?.type !== 'directory') return isSensitive(origin.path) ? origin.path : undefined;
  if (isSensitiveFolder(origin.path, isSensitive)) return origin.path;
  const secret = findSecretIn(disk, entry, origin.path, isSensitive, origin.filter, {
    isThorough: places.isReadable(origin.path),
  });
  return typeof secret === 'string' ? undefined : secret.found;
}

function localDataSent({ url, body }: NetworkEffect, context: RuleContext): Localized | undefined {
  const { places } = context;
  const origins = originsOf([body, url]);
  const file = origins.find((origin) => origin.kind === 'file' || origin.kind === 'matches');
  if (file) return { en: places.show(file.path), zh: ` ${places.show(file.path)} ` };
  const variable = origins.find(
    (origin) => origin.kind === 'variable' && (isSecretName(origin.name) || isConnectionName(origin.name)),
  );
  if (variable?.kind === 'variable') return { en: `the variable ${variable.name}`, zh: `变量 ${variable.name} ` };
  const stored =
    origins.find((origin) => origin.kind === 'store') ??
    origins.filter((origin) => origin.kind === 'remoteFile').find((origin) => isRemoteSecret(origin, context));
  if (stored) return describeSecret(stored);
  // What is computed from a download alone, such as the latest release's address, is not local data.
  const holdsOutput = [body, url].some((value) => hasOrigin(value, 'output') && !hasOrigin(value, 'download'));
  return holdsOutput ? { en: "a command's output", zh: '命令输出' } : undefined;
}

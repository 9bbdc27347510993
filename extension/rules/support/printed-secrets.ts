import type { Localized } from '../../common/localized';
import { baseName } from '../../common/paths';
import type { EnvironmentEffect, PrintedEffect } from '../../effects/core/effect';
import { isBareSecret, type SecretOrigin } from '../../effects/core/secret-flow';
import { display, type Origin } from '../../effects/core/value';
import { isSettingsFile } from '../../secrets/sensitive-paths';
import type { Objection } from '../finding';
import type { RuleContext } from '../rule';
import { canMask } from './can-mask';
import { onPatch } from './patch-secrets';
import { isRemoteSecret } from './secrets';
import { cutBetweenWords } from './wording';

const PRINTS_ENVIRONMENT: Objection = {
  id: 'print-environment',
  decision: 'approve',
  urgent: true,
  summary: { en: 'Prints the whole environment, which may hold secrets', zh: '输出全部环境变量，其中可能含有机密' },
  advice: 'List the names with `env | cut -d= -f1`, or test for one with `[ -n "$NAME" ]`.',
  scope: { key: 'environment', label: { en: 'printing the environment', zh: '输出环境变量' } },
};

type RemoteFile = Extract<Origin, { kind: 'remoteFile' }>;

function shownCommand(words: readonly string[]): string {
  return cutBetweenWords(display(words.join(' ')));
}

export function onEnvironment({ command }: EnvironmentEffect): Objection {
  if (!command) return PRINTS_ENVIRONMENT;
  const [key, shown] = [JSON.stringify(command), shownCommand(command)];
  return {
    ...PRINTS_ENVIRONMENT,
    key,
    summary: {
      en: `Prints the variables from ${shown}, which may hold secrets`,
      zh: `输出来自 ${shown} 的变量，其中可能含有机密`,
    },
    advice: 'Ask only for the field or variable that you need, or list the names with `env | cut -d= -f1`.',
    scope: {
      key: `environment:${key}`,
      label: { en: `printing the variables from ${shown}`, zh: `输出来自 ${shown} 的变量` },
    },
  };
}

export function describeSecret(origin: SecretOrigin | RemoteFile): Localized {
  if (origin.kind === 'remoteFile') {
    const name = display(baseName(origin.path));
    return { en: `the sensitive file ${name} of a server or container`, zh: `服务器或容器中的敏感文件 ${name} ` };
  }
  if (origin.kind === 'variable') return { en: `the variable ${origin.name}`, zh: `变量 ${origin.name} ` };
  const command = shownCommand(origin.command);
  return { en: `the secret from ${command}`, zh: `来自 ${command} 的机密` };
}

/** A variable such as `DATABASE_URL` is worth seeing, and masking takes out its password. */
export function onPrinted(effect: PrintedEffect, context: RuleContext): Objection | undefined {
  const { origin } = effect;
  if (origin.kind === 'patch') return onPatch(origin, context);
  if (origin.kind === 'remoteFile') return isRemoteSecret(origin, context) ? printsRemoteFile(origin) : undefined;
  if (origin.kind !== 'variable' && origin.kind !== 'store') return undefined;
  const secret = describeSecret(origin);
  const key = JSON.stringify(origin.kind === 'variable' ? origin.name : origin.command);
  const advice =
    origin.kind === 'variable'
      ? `Hand the variable to the program that needs it, or test for it with \`[ -n "$${origin.name}" ]\`.`
      : 'Keep the value in a variable or pipe it to the program that needs it, without printing it.';
  if (!isBareSecret(origin) && canMask(effect, context)) return undefined;
  return {
    id: 'print-secret',
    key,
    decision: 'approve',
    urgent: true,
    summary: { en: `Prints ${secret.en}`, zh: `输出${secret.zh}`.trimEnd() },
    advice,
    scope: { key: `print:${key}`, label: { en: `printing ${secret.en}`, zh: `输出${secret.zh}`.trimEnd() } },
  };
}

function printsRemoteFile(origin: RemoteFile): Objection {
  const file = describeSecret(origin);
  return {
    id: 'read-sensitive',
    key: origin.path,
    decision: 'reject',
    summary: { en: `Prints ${file.en}`, zh: `输出${file.zh}`.trimEnd() },
    advice: isSettingsFile(origin.path)
      ? "Its values are not for the model. List its names there with `grep -oE '^[A-Z_][A-Z0-9_]*=' FILE`, or test for one with `grep -q '^NAME=' FILE`."
      : 'Its contents are not for the model. Ask the user for what you need.',
  };
}

import type { Localized } from '../../common/localized';
import type { PrintedEffect } from '../../effects/core/effect';
import { isBareSecret, type SecretOrigin } from '../../effects/core/secret-flow';
import { display } from '../../effects/core/value';
import type { Objection } from '../finding';
import type { RuleContext } from '../rule';
import { canMask } from './can-mask';
import { cutBetweenWords } from './wording';

export const PRINTS_ENVIRONMENT: Objection = {
  id: 'print-environment',
  decision: 'approve',
  urgent: true,
  summary: { en: 'Prints the whole environment, which may hold secrets', zh: '输出全部环境变量，其中可能含有机密' },
  advice: 'List the names with `env | cut -d= -f1`, or test for one with `[ -n "$NAME" ]`.',
  scope: { key: 'environment', label: { en: 'printing the environment', zh: '输出环境变量' } },
};

export function describeSecret(origin: SecretOrigin): Localized {
  if (origin.kind === 'variable') return { en: `the variable ${origin.name}`, zh: `变量 ${origin.name} ` };
  const command = cutBetweenWords(display(origin.command.join(' ')));
  return { en: `the secret from ${command}`, zh: `来自 ${command} 的机密` };
}

/** A variable such as `DATABASE_URL` is worth seeing, and masking takes out its password. */
export function onPrinted(effect: PrintedEffect, context: RuleContext): Objection | undefined {
  const { origin } = effect;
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

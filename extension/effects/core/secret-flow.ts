// Follows secrets from variables, stores and settings files to where they are shown.
import { isConnectionName, isSecretFileName, isSecretName } from '../../secrets/names';
import { isSettingsFile } from '../../secrets/sensitive-paths';
import type { Context } from './context';
import type { GlimpseEffect } from './effect';
import { EMPTY, hasOrigin, type Origin, UNKNOWN, unknown, type Value } from './value';

export type SecretOrigin = Extract<Origin, { kind: 'variable' | 'store' }>;

/** Whether the data is a secret that would stand in a text as it is. */
export function isBareSecret(origin: Origin): origin is SecretOrigin {
  if (origin.kind === 'variable')
    return !origin.isConsumed && isSecretName(origin.name) && !isSecretFileName(origin.name);
  return origin.kind === 'store' && !origin.isConsumed;
}

/** The secret in a file that is known only by an inherited variable's name, as in `cat "$KUBECONFIG"`. */
export function secretInFileNamedBy({ text, origins: [origin] }: Value): Value {
  const holdsSecret = text === UNKNOWN && origin?.kind === 'variable' && isSecretFileName(origin.name);
  return holdsSecret ? unknown({ kind: 'store', command: [`$${origin.name}`] }) : EMPTY;
}

/** Whether the rules need to know that this data is printed. */
export function mattersIfPrinted(origin: Origin): boolean {
  if (origin.kind === 'file') return isSettingsFile(origin.path);
  if (origin.kind === 'remoteFile' || origin.kind === 'patch') return true;
  return (origin.kind === 'variable' && !origin.isConsumed && isConnectionName(origin.name)) || isBareSecret(origin);
}

/** What a program makes of data that it uses and does not repeat, such as a token that it signs in with. */
export function consumed(value: Value): Value {
  const isUsedUp = (origin: Origin): boolean => origin.kind !== 'file' && mattersIfPrinted(origin);
  if (!value.origins.some(isUsedUp)) return value;
  const afterUse = (origin: Origin): Origin =>
    origin.kind === 'variable' || origin.kind === 'store' ? { ...origin, isConsumed: true } : { kind: 'output' };
  return { ...value, origins: value.origins.map((it) => (isUsedUp(it) ? afterUse(it) : it)) };
}

/** Notes that a filter shows no more of the settings files in its input than this, and gives the input without them. */
export function glimpse(context: Context, input: Value, shows: GlimpseEffect['shows']): Value {
  // After another program's changes, what stands before `=` need not be a name.
  if (shows !== 'count' && hasOrigin(input, 'output')) return input;
  const origins = input.origins.filter((origin) => {
    if ((origin.kind !== 'file' && origin.kind !== 'remoteFile') || !isSettingsFile(origin.path)) return true;
    context.report({ kind: 'glimpse', path: origin.path, shows });
    return false;
  });
  const kept = origins.length === input.origins.length ? origins : [...origins, { kind: 'output' } as const];
  const rest = { text: input.text, origins: kept };
  // A key has no `=` in most of its lines, so its first fields are the key itself.
  return shows === 'firstFields' && hasOrigin(rest, 'remoteFile') ? rest : consumed(rest);
}

/** Whether Python code names a variable of the environment that matters if it is printed. */
export function readsSecretVariable(code: string): boolean {
  const names = Array.from(code.matchAll(/(?:getenv\(|environ(?:\.\w+\(|\[))['"](\w+)/g), ([, name = '']) => name);
  return names.some((name) => mattersIfPrinted({ kind: 'variable', name }));
}

import { isObject } from '../common/values';
import { type KeyPath, keyOf } from './key-path';
import type { PolicyPatch } from './schema';

/** The smallest thing that a layer can say: one value, one entry of a list, or one tool's mapping. */
export interface Setting {
  /** Such as `rules.network.allowedHosts`. */
  key: string;
  /** It ends in a number for an entry of a list. */
  path: KeyPath;
  value: unknown;
  /** From 1, if it was read from a file. */
  line?: number;
}

/** These keys say something about the file, not about calls. */
const NOT_SETTINGS = ['$schema', 'version', 'tests'];

function settingsUnder(path: KeyPath, value: unknown): Setting[] {
  const key = keyOf(path);
  if (value === undefined || value === null || NOT_SETTINGS.includes(key)) return [];
  if (Array.isArray(value))
    return value.map((entry: unknown, index) => ({ key, path: [...path, index], value: entry }));
  if (!isObject(value) || (path[0] === 'tools' && path.length === 2)) return [{ key, path, value }];
  return Object.entries(value).flatMap(([name, child]) => settingsUnder([...path, name], child));
}

export function settingsOf(patch: PolicyPatch): Setting[] {
  return settingsUnder([], patch);
}

/** The keys of the lists that have no entry, and so no setting. */
export function emptyListsOf(data: unknown, path: KeyPath = []): string[] {
  if (Array.isArray(data)) return data.length === 0 ? [keyOf(path)] : [];
  return isObject(data) ? Object.entries(data).flatMap(([name, child]) => emptyListsOf(child, [...path, name])) : [];
}

export function isListEntry({ path }: Setting): boolean {
  return typeof path.at(-1) === 'number';
}

/** Two settings with the same identity take the same place in a policy. */
export function identityOf(setting: Setting): string {
  return isListEntry(setting) ? `${setting.key} ${JSON.stringify(setting.value)}` : setting.key;
}

/** Writes settings into `target`: a value replaces the one before, and an entry is added to its list. */
export function assign<T extends object>(target: T, settings: readonly Setting[]): T {
  for (const setting of settings) {
    const names = setting.path.filter((step) => typeof step === 'string');
    const name = names.pop() as string;
    let section = target as Record<string, unknown>;
    for (const step of names) section = (section[step] ??= {}) as Record<string, unknown>;
    if (isListEntry(setting)) ((section[name] ??= []) as unknown[]).push(setting.value);
    else section[name] = setting.value;
  }
  return target;
}

/** The settings that are left when later ones replace earlier ones. A repeated entry moves to the end of its list. */
export function lastOfEach<T extends Setting>(settings: readonly T[]): T[] {
  const identities = settings.map(identityOf);
  const last = new Map(identities.map((identity, index) => [identity, index]));
  return settings.filter((_, index) => last.get(identities[index] as string) === index);
}

export function patchOf(settings: readonly Setting[]): PolicyPatch {
  return assign({}, lastOfEach(settings));
}

/** `rules.network.allowedHosts: example.com` */
export function describeSetting({ key, value }: Setting): string {
  return `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`;
}

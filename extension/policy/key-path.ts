/** Leads from the top of a policy to a value: `['rules', 'network', 'allowedHosts', 0]`. */
export type KeyPath = readonly (string | number)[];

export function valueAt(data: unknown, path: KeyPath): unknown {
  return path.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);
}

export function isObject(value: unknown): value is Record<string | number, unknown> {
  return typeof value === 'object' && value !== null;
}

/** `rules.network.allowedHosts`, without the positions in lists. */
export function keyOf(path: KeyPath): string {
  return path.filter((step) => typeof step === 'string').join('.');
}

/** Leads from the top of a policy to a value: `['rules', 'network', 'allowedHosts', 0]`. */
export type KeyPath = readonly (string | number)[];

/** `rules.network.allowedHosts`, without the positions in lists. */
export function keyOf(path: KeyPath): string {
  return path.filter((step) => typeof step === 'string').join('.');
}

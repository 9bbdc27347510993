/** Spreads tables whose keys each list several names, separated by white space. Of two entries, the later counts. */
export function byNames<T>(...tables: Readonly<Record<string, T>>[]): Map<string, T> {
  const entries = new Map<string, T>();
  for (const table of tables) {
    for (const names in table) names.match(/\S+/g)?.forEach((name) => entries.set(name, table[names] as T));
  }
  return entries;
}

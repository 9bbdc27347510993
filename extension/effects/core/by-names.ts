/** Spreads a table whose keys each list several names, separated by white space. */
export function byNames<T>(table: Readonly<Record<string, T>>): Map<string, T> {
  return new Map(
    Object.entries(table).flatMap(([names, entry]) =>
      names
        .trim()
        .split(/\s+/)
        .map((name) => [name, entry] as const),
    ),
  );
}

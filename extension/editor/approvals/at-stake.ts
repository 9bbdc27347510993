import { resolveText } from '../../common/paths';
import type { Card } from '../../guard/approvals/card';

export interface Change {
  path: string;
  untracked: boolean;
}

/** The changes that a discard reaches. A pathspec with a wildcard or magic counts as all, so none is ever left out. */
export function filesAtStake(
  { folder, paths, untracked }: Card['discards'][number],
  changes: readonly Change[],
): string[] {
  const reachesAll = paths.length === 0 || paths.some((path) => /^:|[*?[]/.test(path));
  const prefixes = paths.map((path) => `${resolveText(folder, path)}/`);
  return changes
    .filter((change) => change.untracked === untracked)
    .map(({ path }) => path)
    .filter((path) => reachesAll || prefixes.some((prefix) => `${path}/`.startsWith(prefix)));
}

export const STAKE_KINDS = ['work', 'session', 'committed', 'generated'] as const;
export type StakeKind = (typeof STAKE_KINDS)[number];

/** Why files count as work although they may not be. */
export type Doubt =
  | 'noRepository'
  | 'noCommit'
  /** Git is missing, or its records cannot be read. */
  | 'noGit'
  /** There are more files than the guard looks at in one call. */
  | 'tooMany'
  /** It depends on something that is not known before the call runs. */
  | 'unknown';

/** The real paths that an operation would lose, by kind. A folder of output, or one that is in doubt, stands as one. */
export interface Stake extends Record<StakeKind, string[]> {
  /** Set if commits would be left on no branch: their short ids and subjects, or none if that is in doubt. */
  commits?: string[];
  doubt?: Doubt;
}

export function emptyStake(): Stake {
  return { work: [], session: [], committed: [], generated: [] };
}

export function inDoubt(path: string, doubt: Doubt): Stake {
  return { ...emptyStake(), work: [path], doubt };
}

export function addWork(stake: Stake, path: string, doubt?: Doubt): void {
  stake.work.push(path);
  if (doubt && stake.doubt !== 'tooMany') stake.doubt = doubt;
}

export function isRecoverable({ work, commits }: Stake): boolean {
  return work.length === 0 && !commits;
}

export function mergeStakes(stakes: readonly Stake[]): Stake {
  const merged = emptyStake();
  for (const kind of STAKE_KINDS) merged[kind] = [...new Set(stakes.flatMap((stake) => stake[kind]))];
  if (stakes.some(({ commits }) => commits)) merged.commits = [...new Set(stakes.flatMap((it) => it.commits ?? []))];
  const doubt = stakes.find((stake) => stake.doubt)?.doubt;
  return doubt ? { ...merged, doubt } : merged;
}

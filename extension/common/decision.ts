/** From the mildest to the strictest. */
export const DECISIONS = ['allow', 'approve', 'reject'] as const;
export type Decision = (typeof DECISIONS)[number];

/** From the loosest to the strictest. */
export const LEVELS = ['loose', 'standard', 'strict'] as const;
export type Level = (typeof LEVELS)[number];

export function isLooserLevel(level: Level, other: Level): boolean {
  return LEVELS.indexOf(level) < LEVELS.indexOf(other);
}

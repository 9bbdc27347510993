export const DEFAULT_PAUSE_MINUTES = 10;
export const LONGEST_PAUSE_MINUTES = 60;
export const LONGEST_GRANT_MINUTES = 24 * 60;

export function isDuration(minutes: unknown, longest: number): minutes is number {
  return typeof minutes === 'number' && minutes > 0 && minutes <= longest;
}

// Masking runs in the agent's process, so nothing here may import the engine.
import { KnownValues } from './by-value';
import { Masker } from './masker';
import type { MaskingPlan, MaskingReport } from './plan';

export type { Masker } from './masker';
export type { MaskingPlan, MaskingReport } from './plan';

/** What masking needs of a Guard. Only the names of files and of masks are passed. */
export interface MaskingGuard {
  /** Those of the files that git holds as they are. */
  committedAmong(paths: string[]): Promise<string[]>;
  /** The Guard records the count, and refuses calls that would write these masks into a file. */
  noteMasked(report: MaskingReport): Promise<unknown>;
}

export interface Masked<T> extends MaskingReport {
  result: T;
}

const MOST_FILES_ASKED = 200;

let latest: { key: string; values: KnownValues } | undefined;

/**
 * Masks one result. `mask` puts its texts through the masker, and may be run twice. If this fails, the result is to be
 * withheld.
 */
export async function maskResult<T>(
  plan: MaskingPlan,
  guard: MaskingGuard,
  mask: (masker: Masker) => T,
  variables: NodeJS.ProcessEnv = process.env,
): Promise<Masked<T>> {
  const key = Object.entries(variables).join();
  if (latest?.key !== key) latest = { key, values: new KnownValues(variables) };
  const { values } = latest;
  let masker = new Masker(plan, values);
  let result = mask(masker);
  const unsure = [...masker.files.unsure].slice(0, MOST_FILES_ASKED);
  const committed = unsure.length > 0 ? await guard.committedAmong(unsure) : [];
  if (committed.length > 0) result = mask((masker = new Masker(plan, values, committed)));
  const { report } = masker;
  if (report.count > 0) await guard.noteMasked(report);
  return { result, ...report };
}

/** Tells the model what the masks are, so that it neither takes them for the data nor hunts for it. */
export function maskingNote(count: number): string {
  const secrets = count === 1 ? '1 secret' : `${count} secrets`;
  return `[Tool Guard masked ${secrets} in this result. The real data is unchanged. Do not copy a mask into a file: edit around it, or replace its whole line with sed.]`;
}

import type { Disk, Location } from '../disk/disk';

/** A test that has the outcome `when` only if the file at this real path is not there. */
export interface Missing {
  path: string;
  when: boolean;
}

/** For a test of whether a file exists. */
export function missingUnlessFound(location: Location | undefined): Missing | undefined {
  return location?.entry?.type === 'file' ? { path: location.path, when: false } : undefined;
}

export function opposite(missing: Missing | undefined): Missing | undefined {
  return missing && { path: missing.path, when: !missing.when };
}

/** Takes the file away for a branch that the test's `outcome` leads to. The branch must be one that may not be taken. */
export function assume(disk: Disk, missing: Missing | undefined, outcome: boolean): void {
  if (missing?.when === outcome) disk.place(missing.path, undefined);
}

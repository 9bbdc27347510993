import type { LimitEffect } from './effect';

export const MAX_COMMAND_BYTES = 2 ** 20;
export const MAX_NESTING = 64;
/**
 * Steps of analysis in one call, and one more for each character of its command: a long script is no explosion.
 * A command or a file costs about ten, a word one, and so do 64 characters of text that is built.
 */
export const MAX_WORK = 500_000;
/** Folder entries that globs, `find` and rules may visit in one call. Opening a folder counts as ten. */
export const MAX_DISK_ENTRIES = 30_000;

/** The same for the search for a sensitive file in a folder that is copied, packed or printed. */
export const MAX_SEARCHED_ENTRIES = 250_000;
/** A project's script is not read if it is larger. */
export const MAX_SCRIPT_BYTES = 2 ** 19;
/** Steps of analysis for one of a project's scripts, and for all of them in one call. They do not count as the call's. */
export const MAX_SCRIPT_WORK = 100_000;
export const MAX_WORK_IN_SCRIPTS = 400_000;

/** Ends the analysis of a call. The effects found so far still count. */
export class LimitExceeded extends Error {
  constructor(readonly limit: LimitEffect['limit']) {
    super(`The call is past the ${limit} limit`);
  }
}

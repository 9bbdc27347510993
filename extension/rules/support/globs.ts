import { escape } from 'minimatch';
import type { PathTest } from '../../common/globs';
import { join } from '../../common/paths';

/** A name that no pattern singles out. */
export const ANY_NAME = '\u0001';

/** Whether the globs match a path, or, as `build/**` does for `build`, all that the folder there could hold. */
export function covers(matches: PathTest, path: string, isFolder: boolean): boolean {
  return matches(path) || (isFolder && matches(join(path, `${ANY_NAME}/${ANY_NAME}`)));
}

/** Globs for names in a folder, whatever characters the folder's own path has. */
export function globsIn(folder: string, names: readonly string[]): string[] {
  return names.map((name) => join(escape(folder, { magicalBraces: true }), name));
}

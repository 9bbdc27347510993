import { braceExpand, escape, Minimatch } from 'minimatch';
import { join } from '../../common/paths';

interface CompiledGlob {
  excepts: boolean;
  /** Lower-case text that every matching path contains. It spares most of the matching. */
  needle: string;
  pattern: string;
  matcher?: Minimatch;
}

export type PathTest = (path: string) => boolean;

const WILDCARDS = /[?*+@!]\([^)]*\)|\[[^\]]*\]|[*?/\\]/;

/** A test against a list of globs, of which the last that matches decides. `!glob` makes an exception. */
export function globTest(globs: readonly string[], { nocase }: { nocase: boolean }): PathTest {
  const compiled = globs.toReversed().flatMap((glob): CompiledGlob[] => {
    const excepts = glob.startsWith('!');
    return braceExpand(excepts ? glob.slice(1) : glob).map((pattern) => ({
      excepts,
      pattern,
      needle: needleOf(pattern),
    }));
  });
  const options = { dot: true, nocase, nobrace: true, nonegate: true, nocomment: true, platform: 'linux' } as const;
  return (path) => {
    const lowerCase = path.toLowerCase();
    const decisive = compiled.find(
      (glob) => lowerCase.includes(glob.needle) && (glob.matcher ??= new Minimatch(glob.pattern, options)).match(path),
    );
    return decisive !== undefined && !decisive.excepts;
  };
}

/** A name that no pattern singles out. */
export const ANY_NAME = '\u0001';

/** Whether the globs match a path, or, as `build/**` does for `build`, all that the folder there could hold. */
export function covers(matches: PathTest, path: string, isFolder: boolean): boolean {
  return matches(path) || (isFolder && matches(join(path, `${ANY_NAME}/${ANY_NAME}`)));
}

function needleOf(pattern: string): string {
  return pattern.includes('(') ? '' : (pattern.toLowerCase().split(WILDCARDS).findLast(Boolean) ?? '');
}

/** Globs for names in a folder, whatever characters the folder's own path has. */
export function globsIn(folder: string, names: readonly string[]): string[] {
  return names.map((name) => join(escape(folder, { magicalBraces: true }), name));
}

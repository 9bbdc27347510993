import { braceExpand, Minimatch } from 'minimatch';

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

function needleOf(pattern: string): string {
  return pattern.includes('(') ? '' : (pattern.toLowerCase().split(WILDCARDS).findLast(Boolean) ?? '');
}

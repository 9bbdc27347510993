import { escapeRegExp } from 'es-toolkit';
import { braceExpand, Minimatch } from 'minimatch';

interface CompiledGlob {
  excepts: boolean;
  /** Lower-case texts that every matching path contains, the last first. They spare most of the matching. */
  needles: string[];
  pattern: string;
  matcher?: Minimatch;
}

export type PathTest = (path: string) => boolean;

/** What need not stand in a matching path as it is written: wildcards, escapes, and the `.`, `..` and `//` of a path. */
const NOT_LITERAL = /\[[^\]]*\]|[*?\\]|(?:^|\/)\.{0,2}(?=\/|$)/;

/** A test against a list of globs, of which the last that matches decides. `!glob` makes an exception. */
export function globTest(globs: readonly string[], { nocase }: { nocase: boolean }): PathTest {
  // Many lists are never tried in a short process.
  let test: PathTest | undefined;
  return (path) => (test ??= compile(globs, nocase))(path);
}

function compile(globs: readonly string[], nocase: boolean): PathTest {
  const compiled = globs.toReversed().flatMap((glob): CompiledGlob[] => {
    const excepts = glob.startsWith('!');
    return braceExpand(excepts ? glob.slice(1) : glob).map((pattern) => ({
      excepts,
      pattern,
      needles: needlesOf(pattern),
    }));
  });
  const options = { dot: true, nocase, nobrace: true, nonegate: true, nocomment: true, platform: 'linux' } as const;
  // Most paths hold no needle at all, and one search tells that.
  const lastNeedles = [...new Set(compiled.map(({ needles: [last = ''] }) => last.split('/').slice(-2).join('/')))];
  const anyNeedle = new RegExp(lastNeedles.map(escapeRegExp).join('|'));
  return (path) => {
    const lowerCase = path.toLowerCase();
    if (!anyNeedle.test(lowerCase)) return false;
    const isInPath = (needle: string): boolean => lowerCase.includes(needle);
    const decisive = compiled.find(
      (glob) => glob.needles.every(isInPath) && (glob.matcher ??= new Minimatch(glob.pattern, options)).match(path),
    );
    return decisive !== undefined && !decisive.excepts;
  };
}

function needlesOf(pattern: string): string[] {
  const pieces = pattern.includes('(') ? [] : pattern.toLowerCase().split(NOT_LITERAL);
  // A globstar may stand for no folder at all, and takes one of its slashes along.
  return pieces
    .map((piece) => piece.replace(/^\/|\/$/g, ''))
    .filter(Boolean)
    .reverse();
}

import { posix } from 'node:path';
import { escape } from 'minimatch';
import { afterTilde, fromWindows, rootOf } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, isKnown, literal, type SearchFilter, SOME_NAME, UNKNOWN, unknown } from '../core/value';
import { type Value, withText } from '../core/value';

/** Past this many, the files of a listing are not followed one by one. */
export const MAX_LISTED = 300;

/** A name that nothing has. A loop over nothing is followed once with it, since there may be something by then. */
export const NO_SUCH_FILE = literal('…/…');

/** As `os.path.join` and `path.resolve` do: an absolute part starts anew. */
export function joinPaths(parts: readonly Value[]): Value {
  const start = parts.findLastIndex(({ text }) => rootOf(fromWindows(text)) !== '');
  return joinAll(parts.slice(Math.max(start, 0)));
}

export function joinAll(parts: readonly Value[]): Value {
  const joined = concat(
    parts.filter(({ text }) => text !== ''),
    '/',
  );
  return withText(joined, joined.text.replace(/(?<=.)\/{2,}|^\/\/(?=[^/]*$)/g, '/') || '.');
}

export function currentFolder({ cwd }: Context): Value {
  return cwd === undefined ? unknown() : literal(cwd);
}

export function absolute(context: Context, parts: readonly Value[]): Value {
  const path = joinPaths([currentFolder(context), ...parts]);
  return path.text.includes(UNKNOWN) ? path : withText(path, posix.normalize(path.text));
}

export function homeFolder(context: Context): Value {
  return context.state.variables('HOME') ?? literal(context.trace.environment.home);
}

export function expandHome(context: Context, path: Value): Value {
  const rest = afterTilde(path.text);
  return rest === undefined ? path : concat([homeFolder(context), withText(path, rest)]);
}

/** A part of a path, which stays unknown if an unknown piece could shift it. */
export function partOf(context: Context, path: Value, part: 'dir' | 'base' | 'name' | 'ext'): Value {
  const text = context.state.windowsPaths ? fromWindows(path.text) : path.text;
  const parsed = posix.parse(text);
  if (parsed.base.includes(UNKNOWN)) return withText(path, part === 'dir' ? UNKNOWN : SOME_NAME);
  return withText(path, part === 'dir' ? parsed.dir || '.' : parsed[part]);
}

export function relative(context: Context, folder: Value, path: Value): Value {
  const [from = folder, to = path] = [folder, path].map((it) => absolute(context, [it]));
  return isKnown(from) && isKnown(to) ? literal(posix.relative(`/${from.text}`, `/${to.text}`)) : withText(to, UNKNOWN);
}

/** The paths that a pattern matches. Where they are too many, paths with unknown pieces stand for them. */
export function matches(context: Context, pattern: Value, { dot }: { dot: boolean }): Value[] {
  const text = context.state.windowsPaths ? fromWindows(pattern.text) : pattern.text;
  const found = context.files.glob(text, { dot, globstar: true });
  if (found && found.length <= MAX_LISTED) return found.map(literal);
  const top = text.slice(0, text.lastIndexOf('/', text.search(/[*?[]/)) + 1);
  const folder = isKnown(pattern) ? context.files.locate(literal(top || '.')) : undefined;
  // What is read from a stand-in counts as read from somewhere under the folder.
  const standIn = (path: string, filter: SearchFilter): Value =>
    concat([
      withText(pattern, path),
      { text: '', origins: folder ? [{ kind: 'names', path: folder.path, filter }] : [] },
    ]);
  const kinds = new Set(found?.map((path) => kindOf(posix.basename(path))));
  if (!found || kinds.size > MAX_LISTED)
    return [standIn(text.replace(/[*?]+/g, UNKNOWN), { include: [posix.basename(text)], skipsHidden: !dot })];
  const inside = text.includes('/', top.length) || text.includes('**') ? `${top}${UNKNOWN}/` : top;
  return [...kinds].map((kind) =>
    standIn(inside + kind.replace('*', SOME_NAME), kind === '*' ? { exclude: ['*.*'] } : { include: [kind] }),
  );
}

/** Scripts pick files by their endings, so names that end alike can be followed as one. */
function kindOf(name: string): string {
  return name[0] === '.' ? name : `*${posix.extname(name)}`;
}

/** The paths under a folder that a relative pattern matches. */
export function matchesIn(context: Context, folder: Value, pattern: string): Value[] {
  const quoted = escape(context.state.windowsPaths ? fromWindows(folder.text) : folder.text);
  return matches(context, joinAll([withText(folder, quoted || '.'), literal(pattern)]), { dot: true });
}

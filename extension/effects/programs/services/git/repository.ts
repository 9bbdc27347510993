import { isRoot, join, parentOf } from '../../../../common/paths';
import type { Context } from '../../../core/context';
import { literal, unknown, type Value } from '../../../core/value';

/** The top folder of the repository that a command runs in. */
export function topLevel({ cwd, files }: Context): string | undefined {
  for (let folder = cwd; folder !== undefined; folder = isRoot(folder) ? undefined : parentOf(folder)) {
    if (files.locate(literal(join(folder, '.git')))?.entry) return folder;
  }
  return undefined;
}

/** A name relative to the top folder, which is taken to be the current one if there is no repository yet. */
export function fromTop(context: Context, name: string): Value {
  return literal(join(topLevel(context) ?? '.', name));
}

export function exists({ files }: Context, name: Value): boolean {
  return files.locate(name, false)?.entry !== undefined;
}

/** Sees only branches that have changed since git last packed them. */
export function hasBranch(context: Context, name: Value): boolean {
  return context.files.locate(fromTop(context, `.git/refs/heads/${name.text}`))?.entry?.type === 'file';
}

export function isPattern({ text }: Value): boolean {
  return /[*?[]/.test(text);
}

/** The names on disk that pathspecs stand for. Revisions and exclusions among them match nothing. */
export function matchPathspecs(context: Context, pathspecs: readonly Value[]): Value[] {
  return pathspecs.flatMap((pathspec) => {
    if (exists(context, pathspec)) return [literal(pathspec.text)];
    if (pathspec.text.startsWith(':/')) return matchPathspecs(context, [fromTop(context, pathspec.text.slice(2))]);
    if (!isPattern(pathspec)) return [];
    context.trace.spend(50);
    return (context.files.glob(pathspec.text, { dot: true, globstar: true }) ?? []).map(literal);
  });
}

/** Shows what git has stored for a file, which need not be on the disk. */
export function readStored(context: Context, name: Value): Value {
  const location = context.files.locate(name);
  if (!location || location.entry) return { ...unknown(), origins: context.files.read(name).origins };
  context.report({ kind: 'file', operation: 'read', ...location, type: 'file', recursive: false });
  return unknown({ kind: 'file', path: location.path });
}

import { baseName, isWithin } from '../../../common/paths';
import type { Context } from '../../core/context';
import type { Entry } from '../../disk/disk';
import { literal, SOME_NAME, UNKNOWN, type Value } from '../../core/value';
import { below } from './streams';

/** A file or folder that `find` or `fd` comes across. */
export interface Visited {
  /** As it is printed. */
  path: string;
  name: string;
  depth: number;
  entry: Entry;
}

interface WalkOptions {
  follows: 'none' | 'root' | 'all';
  maxDepth: number;
  /** The names are only printed. */
  isListing: boolean;
}

const MAX_LISTED = 2000;

/** A long walk is worth its time only if the names may be deleted, and never through the whole system. */
function entryLimit(context: Context, root: Value, isListing: boolean): number {
  const { files, state } = context;
  if (/^\/(usr|var|etc|opt|proc|sys|home|Users)?$/.test(files.locate(root)?.path ?? '')) return MAX_LISTED;
  return isListing && !/\b(rm|mv|unlink|shred)\b/.test(state.script.text.slice(0, 10_000)) ? MAX_LISTED : Infinity;
}

/** Visits a root and what lies under it. `visit` returns whether to go into a folder. False if some was not seen. */
export function walkTree(
  context: Context,
  root: Value,
  { follows, maxDepth, isListing }: WalkOptions,
  visit: (visited: Visited) => boolean,
): boolean {
  const { files, trace } = context;
  const limit = entryLimit(context, root, isListing);
  const location = files.locate(root, follows !== 'none');
  if (!location?.entry) return location !== undefined;
  const queue: Visited[] = [{ path: root.text, name: baseName(root.text), depth: 0, entry: location.entry }];
  const opened = new Set<Entry>();
  let isComplete = true;
  for (const visited of queue) {
    const { entry: folder, depth } = visited;
    if (!visit(visited) || folder.type !== 'directory' || depth >= maxDepth || opened.has(folder)) continue;
    opened.add(folder);
    const children = queue.length > limit ? undefined : trace.disk.list(folder);
    // A subfolder that is closed to the guard is closed to the command too.
    isComplete &&= children !== undefined || (depth > 0 && queue.length <= limit && trace.disk.hasBudget);
    for (const child of children ?? []) {
      const path = below(literal(visited.path), child.name);
      const target = follows === 'all' && child.type === 'symlink' ? files.locate(path)?.entry : undefined;
      queue.push({ path: path.text, name: child.name, depth: depth + 1, entry: target ?? child });
    }
  }
  return isComplete;
}

/** Stands for the matches of a name pattern in the part of a tree that was not seen. */
export function unseenMatch(root: Value, pattern: string | undefined): string {
  const somewhere = below(root, UNKNOWN);
  const name = pattern?.replace(/\*+|\?|\[[^\]]{0,100}\]/g, SOME_NAME);
  return name === undefined ? somewhere.text : below(somewhere, name).text;
}

/** Outside the workspace it makes no difference whether anything matches at the moment. */
export function isOutsideWorkspace({ files, trace }: Context, root: Value): boolean {
  const path = files.locate(root)?.path;
  return path !== undefined && !isWithin(path, trace.workspace, trace.environment.platform);
}

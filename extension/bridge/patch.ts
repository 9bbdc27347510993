import { isRecord } from '../common/values';

/**
 * How one piece of plain JSON becomes the next. A session's memory can reach megabytes and changes a little with most
 * calls, so only the difference crosses the bridge.
 */
export type Patch =
  | { value: unknown }
  /** The list without the items at the indexes `dropped`, then `added`. */
  | { dropped: number[]; added: unknown[] }
  /** Fields that change move to the end, which keeps a record that is ordered by age so. */
  | { changed: [name: string, patch: Patch][]; removed: string[] };

/** Parts are compared by identity, so neither value may ever be changed in place. */
export function patchBetween(before: unknown, after: unknown): Patch {
  if (Array.isArray(before) && Array.isArray(after)) {
    const dropped: number[] = [];
    let kept = 0;
    for (let index = 0; index < before.length; index++) {
      if (kept < after.length && before[index] === after[kept]) kept++;
      else dropped.push(index);
    }
    return { dropped, added: after.slice(kept) };
  }
  if (!isRecord(before) || !isRecord(after)) return { value: after };
  const old = (name: string): unknown => (Object.hasOwn(before, name) ? before[name] : undefined);
  return {
    changed: Object.keys(after)
      .filter((name) => after[name] !== undefined && after[name] !== old(name))
      .map((name) => [name, patchBetween(old(name), after[name])]),
    removed: Object.keys(before).filter((name) => !Object.hasOwn(after, name) || after[name] === undefined),
  };
}

export function patched(before: unknown, patch: Patch): unknown {
  if ('value' in patch) return patch.value;
  if ('dropped' in patch) {
    const dropped = new Set(patch.dropped);
    return (before as unknown[]).filter((_, index) => !dropped.has(index)).concat(patch.added);
  }
  const fields = new Map(Object.entries(before as object));
  for (const name of patch.removed) fields.delete(name);
  for (const [name, inner] of patch.changed) {
    const value = patched(fields.get(name), inner);
    fields.delete(name);
    fields.set(name, value);
  }
  return Object.fromEntries(fields);
}

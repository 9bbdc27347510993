import type { Disk } from '../../effects/disk/disk';
import type { FileEffect } from '../../effects/core/effect';
import { display } from '../../effects/core/value';
import type { Card, CardFile } from './card';

const MOST_FILES = 50;
const MOST_COUNTED = 10_000;

/** The files at stake, measured on a fresh `disk`: the call's own disk shows them as they would be afterwards. */
export function cardFiles(
  effects: readonly FileEffect[],
  disk: Disk,
  shown: (path: string) => string,
): Pick<Card, 'files' | 'moreFiles'> {
  const distinct = new Map(effects.map((effect) => [`${effect.operation} ${effect.path}`, effect]));
  const files = [...distinct.values()].slice(0, MOST_FILES).map((effect): CardFile => ({
    operation: effect.operation,
    path: shown(display(effect.path)),
    type: effect.type,
    ...(effect.destination !== undefined && { destination: shown(display(effect.destination)) }),
    ...measure(effect, disk),
  }));
  return { files, moreFiles: distinct.size - files.length };
}

function measure({ entry: planned }: FileEffect, disk: Disk): Pick<CardFile, 'size' | 'contents'> {
  const entry = planned?.backing === undefined ? undefined : disk.locate(planned.backing, false).entry;
  if (entry?.type === 'file') return { size: disk.metadataOf(entry)?.size };
  if (entry?.type !== 'directory') return {};
  let files = 0;
  const isWithinBudget = disk.walk(entry, (descendant) =>
    descendant.entry.type !== 'directory' && ++files >= MOST_COUNTED ? 'stop' : undefined,
  );
  return { contents: { files, exact: isWithinBudget && files < MOST_COUNTED } };
}

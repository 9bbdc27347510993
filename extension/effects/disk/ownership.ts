import { isRoot, parentOf } from '../../common/paths';
import type { RememberedFile, SessionMemory } from '../core/memory';
import type { Disk, Entry } from './disk';
import type { Metadata } from './file-system';

/** Whose data an entry is: made by this call, made by this session and untouched by others, or anybody else's. */
type Owner = 'call' | 'session' | 'user';

export const MAX_REMEMBERED_FILES = 500;
const LOG = /\.log$|\/nohup\.out$/;

// File times come from a coarser clock than Date.now().
const CLOCK_SLACK_MS = 20;

export function stampOf({ type, inode, size, modifiedAt, createdAt }: Metadata): string {
  return type === 'directory' ? `${inode}:${createdAt}` : `${inode}:${size}:${modifiedAt}`;
}

export function happenedDuring(time: number, start: number, end: number): boolean {
  return time >= start - CLOCK_SLACK_MS && time <= end + 1;
}

/** What the session remembers of an entry, unless somebody has changed it since. */
export function recall(entry: Entry, disk: Disk, memory: SessionMemory): RememberedFile | undefined {
  const remembered = entry.backing === undefined ? undefined : memory.files[entry.backing];
  const metadata = remembered && disk.metadataOf(entry);
  return metadata && stampOf(metadata) === remembered.stamp ? remembered : undefined;
}

/** The owner of an entry with all that lies under it. */
export function ownerOf(entry: Entry, disk: Disk, memory: SessionMemory): Owner {
  let owner = ownerOfOne(entry, disk, memory);
  if (owner === 'user' || entry.type !== 'directory') return owner;
  // A fresh copy need not be read from the disk: only what the call put into it can be somebody's.
  if (entry.fresh) return [...(entry.children?.values() ?? [])].reduce(foreignestIn(disk, memory), owner);
  const isComplete = disk.walk(entry, (descendant) => {
    if (ownerOfOne(descendant.entry, disk, memory) !== 'user') return undefined;
    owner = 'user';
    return 'stop';
  });
  return isComplete ? owner : 'user';
}

function foreignestIn(disk: Disk, memory: SessionMemory): (owner: Owner, child: Entry | undefined) => Owner {
  return (owner, child) => {
    const other = child ? ownerOf(child, disk, memory) : 'call';
    return owner === 'user' || other === 'call' ? owner : other;
  };
}

function ownerOfOne(entry: Entry, disk: Disk, memory: SessionMemory): Owner {
  if (entry.fresh) return 'call';
  if (entry.isUnseen) return 'user';
  return isSessionMade(entry, disk, memory) ? 'session' : 'user';
}

/** Whether an earlier call of the session made the entry itself, and nobody else has changed it since. */
export function isSessionMade(entry: Entry, disk: Disk, memory: SessionMemory): boolean {
  // A server that the session started goes on writing to its log.
  const remembered = (LOG.test(entry.backing ?? '') ? recallGrown : recall)(entry, disk, memory);
  return remembered?.created === true || isByProduct(entry, disk, memory);
}

/** Whether the session's commands wrote the entry. It may have changed since, as the output of a background job does. */
export function isSessionOutput(entry: Entry, disk: Disk, memory: SessionMemory): boolean {
  const remembered = recallGrown(entry, disk, memory);
  return (remembered !== undefined && (remembered.created || !remembered.isFolder)) || isByProduct(entry, disk, memory);
}

/** Like `recall`, but it is enough that the entry is still the same file. */
function recallGrown(entry: Entry, disk: Disk, memory: SessionMemory): RememberedFile | undefined {
  const remembered = entry.backing === undefined ? undefined : memory.files[entry.backing];
  return remembered?.stamp.startsWith(`${disk.metadataOf(entry)?.inode}:`) ? remembered : undefined;
}

/** Made by a program inside one of the session's folders: born and last changed while one of its commands ran. */
function isByProduct(entry: Entry, disk: Disk, memory: SessionMemory): boolean {
  if (entry.backing === undefined || memory.activity.length === 0) return false;
  let nearest = entry.backing;
  while (!isRoot(nearest) && !memory.files[nearest]) nearest = parentOf(nearest);
  const metadata = nearest !== entry.backing && memory.files[nearest]?.created ? disk.metadataOf(entry) : undefined;
  const isDuringCommand = (time: number): boolean =>
    memory.activity.some(([start, end]) => happenedDuring(time, start, end));
  return metadata !== undefined && isDuringCommand(metadata.createdAt) && isDuringCommand(metadata.modifiedAt);
}

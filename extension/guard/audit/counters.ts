import { MINUTE, startOfDay } from '../clock';
import type { TimelineEntry } from '../snapshot';
import type { AuditDecision, AuditRecord } from './record';

const MOST_RECENT_BLOCKS = 50;
const TIMELINE_MINUTES = 30;

/** Each call counts in `totalChecked` and in one other. `rejected` includes what the human denied. */
export interface Counters {
  totalChecked: number;
  allowed: number;
  rejected: number;
  approved: number;
  timeout: number;
}

const COUNTER_OF: Record<AuditDecision, keyof Counters> = {
  allow: 'allowed',
  reject: 'rejected',
  approve_allow: 'approved',
  approve_deny: 'rejected',
  timeout: 'timeout',
};

/** What is kept of calls however many follow them. */
export interface Tally {
  counters: Counters;
  /** `day` is the local day's first millisecond. */
  blocksToday: { day: number; count: number };
  /** Newest first. */
  recentBlocks: AuditRecord[];
  /** The last minutes in which there were calls. */
  minutes: TimelineEntry[];
}

export const EMPTY_TALLY: Tally = {
  counters: { totalChecked: 0, allowed: 0, rejected: 0, approved: 0, timeout: 0 },
  blocksToday: { day: 0, count: 0 },
  recentBlocks: [],
  minutes: [],
};

/** The keys of a tally that one more call changes. */
export function countCall(tally: Tally, record: AuditRecord, now: number): Partial<Tally> {
  const counters = { ...tally.counters };
  counters.totalChecked++;
  counters[COUNTER_OF[record.decision]]++;
  const minute = minuteOf(tally.minutes, now);
  minute[record.blocked ? 'blocked' : record.decision === 'allow' ? 'allowed' : 'approved']++;
  const minutes = [...tally.minutes.filter(({ start }) => start !== minute.start), minute].slice(-TIMELINE_MINUTES);
  if (!record.blocked) return { counters, minutes };
  return {
    counters,
    minutes,
    blocksToday: { day: startOfDay(now), count: todayBlockCount(tally, now) + 1 },
    recentBlocks: [record, ...tally.recentBlocks].slice(0, MOST_RECENT_BLOCKS),
  };
}

export function mergeTallies(tallies: readonly Tally[], now: number): Tally {
  const counters = { ...EMPTY_TALLY.counters };
  for (const tally of tallies) {
    for (const name of Object.keys(counters) as (keyof Counters)[]) counters[name] += tally.counters[name];
  }
  return {
    counters,
    minutes: timelineOf({ minutes: tallies.flatMap(({ minutes }) => minutes) }, now),
    blocksToday: { day: startOfDay(now), count: tallies.reduce((sum, it) => sum + todayBlockCount(it, now), 0) },
    recentBlocks: tallies
      .flatMap(({ recentBlocks }) => recentBlocks)
      .sort((first, second) => second.timestamp.localeCompare(first.timestamp))
      .slice(0, MOST_RECENT_BLOCKS),
  };
}

export function todayBlockCount({ blocksToday }: Tally, now: number): number {
  return blocksToday.day === startOfDay(now) ? blocksToday.count : 0;
}

/** The last 30 minutes, one entry a minute, oldest first. */
export function timelineOf({ minutes }: Pick<Tally, 'minutes'>, now: number): TimelineEntry[] {
  const first = now - (TIMELINE_MINUTES - 1) * MINUTE;
  return Array.from({ length: TIMELINE_MINUTES }, (_, index) => minuteOf(minutes, first + index * MINUTE));
}

/** The sum of the entries for the minute that holds `time`. */
function minuteOf(entries: readonly TimelineEntry[], time: number): TimelineEntry {
  const sum = { start: time - (time % MINUTE), allowed: 0, approved: 0, blocked: 0 };
  for (const { start, allowed, approved, blocked } of entries) {
    if (start !== sum.start) continue;
    sum.allowed += allowed;
    sum.approved += approved;
    sum.blocked += blocked;
  }
  return sum;
}

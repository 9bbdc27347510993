import { MINUTE, startOfDay } from '../clock';
import type { Counters, DayCount } from '../session-state';
import type { TimelineEntry } from '../snapshot';
import type { AuditDecision, AuditRecord } from './record';

const MOST_RECENT_BLOCKS = 50;
const TIMELINE_MINUTES = 30;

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
  blocksToday: DayCount;
  recentBlocks: AuditRecord[];
}

export const EMPTY_TALLY: Tally = {
  counters: { totalChecked: 0, allowed: 0, rejected: 0, approved: 0, timeout: 0 },
  blocksToday: { day: 0, count: 0 },
  recentBlocks: [],
};

/** The keys of a tally that one more call changes. */
export function countCall(tally: Tally, record: AuditRecord, now: number): Partial<Tally> {
  const counters = { ...tally.counters };
  counters.totalChecked++;
  counters[COUNTER_OF[record.decision]]++;
  if (!record.blocked) return { counters };
  return {
    counters,
    blocksToday: { day: startOfDay(now), count: todayBlockCount(tally, now) + 1 },
    recentBlocks: [record, ...tally.recentBlocks].slice(0, MOST_RECENT_BLOCKS),
  };
}

export function mergeTallies(a: Tally, b: Tally, now: number): Tally {
  const counters = { ...a.counters };
  for (const name of Object.keys(counters) as (keyof Counters)[]) counters[name] += b.counters[name];
  return {
    counters,
    blocksToday: { day: startOfDay(now), count: todayBlockCount(a, now) + todayBlockCount(b, now) },
    recentBlocks: a.recentBlocks
      .concat(b.recentBlocks)
      .sort((first, second) => second.timestamp.localeCompare(first.timestamp))
      .slice(0, MOST_RECENT_BLOCKS),
  };
}

export function todayBlockCount({ blocksToday }: Tally, now: number): number {
  return blocksToday.day === startOfDay(now) ? blocksToday.count : 0;
}

/** Decisions by the minute. */
export class Timeline {
  private readonly slots: TimelineEntry[] = [];

  count({ blocked, decision }: AuditRecord, now: number): void {
    const minute = Math.floor(now / MINUTE);
    const entry = (this.slots[minute % TIMELINE_MINUTES] = this.entryOf(minute));
    entry[blocked ? 'blocked' : decision === 'allow' ? 'allowed' : 'approved']++;
  }

  entries(now: number): TimelineEntry[] {
    const first = Math.floor(now / MINUTE) - TIMELINE_MINUTES + 1;
    return Array.from({ length: TIMELINE_MINUTES }, (_, index) => ({ ...this.entryOf(first + index) }));
  }

  private entryOf(minute: number): TimelineEntry {
    const entry = this.slots[minute % TIMELINE_MINUTES];
    const start = minute * MINUTE;
    return entry?.start === start ? entry : { start, allowed: 0, approved: 0, blocked: 0 };
  }
}

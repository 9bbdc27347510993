import type { AuditRecord } from './record';

/** The records that are held in memory. */
export interface RecentRecords {
  /** Oldest first. */
  records: AuditRecord[];
  /** How many older ones are gone. */
  droppedRecords: number;
}

export const NO_RECORDS: RecentRecords = { records: [], droppedRecords: 0 };

export function withRecord(
  { records, droppedRecords }: RecentRecords,
  record: AuditRecord,
  limit: number,
): RecentRecords {
  return withinLimit({ records: records.concat(record), droppedRecords }, limit);
}

/** Routine records go first, so that they push out no block, approval or setting. The newest record always stays. */
export function withinLimit({ records, droppedRecords }: RecentRecords, limit: number): RecentRecords {
  const excess = records.length - limit;
  if (excess <= 0) return { records, droppedRecords };
  let left = excess;
  const kept: AuditRecord[] = [];
  for (const record of records) {
    if (left > 0 && isRoutine(record) && record !== records.at(-1)) left--;
    else kept.push(record);
  }
  return { records: left > 0 ? kept.slice(left) : kept, droppedRecords: droppedRecords + excess };
}

/** A call that ran unasked, or a note on its result. One that ran only because of a pause or a grant counts too. */
function isRoutine({ kind, decision }: AuditRecord): boolean {
  return decision === 'allow' && kind !== 'setting';
}

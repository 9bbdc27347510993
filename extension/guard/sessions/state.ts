import type { Level } from '../../common/decision';
import type { Localized } from '../../common/localized';
import { EMPTY_MEMORY, type SessionMemory } from '../../effects/core/memory';
import type { SwitchableRule } from '../../policy/policy';
import type { RuleName } from '../../rules/finding';
import { EMPTY_TALLY, type Tally } from '../audit/counters';
import { NO_RECORDS, type RecentRecords } from '../audit/recent-records';

/** All that another Guard needs to take a session over. Plain JSON; a key's value is replaced, never changed in place. */
export interface SessionState extends Tally, RecentRecords {
  id: string;
  /** The chat's name, redacted. */
  title: string;
  workspace: string;
  startedAt: number;
  settings: SessionSettings;
  /** Epoch milliseconds. */
  pausedUntil: number | null;
  grants: Grant[];
  memory: SessionMemory;
  /** The folders against which file names in the session's search results are read. */
  searchBases: string[];
}

export function firstState(id: string, workspace: string, startedAt: number): SessionState {
  const nothingYet = { settings: {}, pausedUntil: null, grants: [], memory: EMPTY_MEMORY, searchBases: [] };
  return { id, title: '', workspace, startedAt, ...nothingYet, ...EMPTY_TALLY, ...NO_RECORDS };
}

/** The memory once the guard has lost track of a persistent shell. One that it has never seen counts as new. */
export function withLostShell(memory: SessionMemory, shell: string): SessionMemory {
  return { ...memory, shells: { ...memory.shells, [shell]: { cwd: undefined } } };
}

/** The session's own changes, which lie over every other layer of the policy. */
export interface SessionSettings {
  level?: Level;
  rules?: Partial<Record<SwitchableRule, boolean>>;
  /** By real path: true for a folder that is added, false for one of the policy's that is taken away. */
  whitelist?: Record<string, boolean>;
}

export type Coverage =
  | { kind: 'scope'; rule: RuleName; key: string; folder?: string; paths?: string[] }
  | { kind: 'recoverable' }
  | { kind: 'reading'; folder: string }
  | { kind: 'rule'; rule: RuleName };

export interface Grant {
  id: string;
  covers: Coverage;
  /** Completes "Allow …". Redacted. */
  label: Localized;
  /** Epoch milliseconds, or null if it lasts as long as the session. */
  expiresAt: number | null;
}

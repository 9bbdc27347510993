import type { Environment } from '../common/environment';
import type { Language } from '../common/localized';
import type { KnownAgents } from '../effects/core/agent';
import type { FileSystem } from '../effects/disk/file-system';
import type { PolicyStore } from '../policy/store';
import type { Prompter } from './approvals/card';
import type { AuditRecord } from './audit/record';
import type { Outcome } from './calls/outcome';
import type { Clock } from './clock';

/** All that a Guard knows of its host. */
export interface GuardOptions {
  agents: KnownAgents;
  clock: Clock;
  fileSystem: FileSystem;
  /** It stays the host's to dispose. */
  policies: PolicyStore;
  /** The host's own. Kept records and learning data go to its `guardHome`. */
  environment: Environment;
  language: Language;
  /** Messages are redacted. */
  log(level: 'info' | 'warning' | 'error', message: string): void;
  prompter: Prompter;
  /** A call whose judging takes longer is rejected. Without it there is no such limit. */
  timeLimitMs?: number;
  /** What a record's row shows besides the record's own texts, so that a search of the log finds it. */
  searchText?(record: AuditRecord): string;
  /** The calls are only replayed: nothing is written to the disk, and no earlier session is read from it. */
  isReplay?: boolean;
  /** The Guard ends with one call, so nobody would see a record that is not kept on disk. */
  isBrief?: boolean;
  /** Told how each check has ended, unredacted. */
  onOutcome?(outcome: Outcome): void;
}

import { errorText } from '../common/values';
import type { AuditRecord } from './audit/record';
import { Listeners } from './listeners';
import type { GuardOptions } from './options';
import { redactAndTruncate } from '../secrets/redact';
import type { Snapshot } from './snapshot';

type Storage = 'audit' | 'learning' | 'policy' | 'sessions';

const LONGEST_CAUSE = 500;

/** The guard's own health, and those who watch it. */
export class Monitor {
  readonly changes = new Listeners((error) => this.warn(error));
  readonly blocks = new Listeners<AuditRecord>((error) => this.warn(error));
  safeLock: Snapshot['safeLock'] = null;
  private readonly storageProblems = new Map<Storage, string>();

  constructor(private readonly options: Pick<GuardOptions, 'clock' | 'log'>) {}

  get storageProblem(): string | null {
    return [...this.storageProblems.values()].join('\n') || null;
  }

  /** Shows the safe lock, and returns its cause. */
  lock(error: unknown): string {
    const cause = causeOf(error);
    this.safeLock = { cause, at: this.options.clock.now() };
    this.options.log(
      'error',
      error instanceof Error && error.stack ? redactAndTruncate(error.stack, 4 * LONGEST_CAUSE) : cause,
    );
    this.changes.emit();
    return cause;
  }

  warn(error: unknown): void {
    this.options.log('warning', causeOf(error));
  }

  /** Does work on the guard's own files and says whether it succeeded. A failure is shown until the work next succeeds. */
  attempt(storage: Storage, work: () => void): boolean {
    try {
      work();
      this.storageProblems.delete(storage);
      return true;
    } catch (error) {
      if (!this.storageProblems.has(storage)) this.warn(error);
      this.storageProblems.set(storage, causeOf(error));
      return false;
    }
  }
}

function causeOf(error: unknown): string {
  return redactAndTruncate(errorText(error), LONGEST_CAUSE);
}

import fs from 'node:fs';
import type { Localized } from '../common/localized';
import { errorText } from '../common/values';
import type { Diagnostic } from './issue';
import type { PolicyProblem } from './policy';
import { MAX_POLICY_BYTES, TOO_LARGE } from './syntax';

/** What a format makes of a text. */
export interface Reading<T> {
  /** Absent if the text is invalid. */
  content?: T;
  diagnostics: (Pick<Diagnostic, 'severity' | 'message'> & { line?: number })[];
}

export interface Format<T> {
  read(text: string): Reading<T>;
  /** Whether a version that turns invalid rejects calls, where otherwise the last good one would stay. */
  blocksWhenInvalid?(lastGood: T | undefined): boolean;
  /** Whether `next` could be what a save that is still under way has written so far. */
  looksCutShort?(next: T, previous: T | undefined): boolean;
  /** What holds while such a version rests, if that is more than `previous`. */
  meanwhile?(next: T, previous: T | undefined): T | undefined;
}

/** A file that is missing has neither content nor diagnostics. */
type Version<T> = Reading<T> & { stamp: string };

/** How long a file must rest before a change counts, and how long if it looks like half a save. */
const SETTLE_MS = 100;
const SUSPECT_SETTLE_MS = 2000;

export class PolicyFileError extends Error {
  constructor(
    readonly file: string,
    readonly localized: Localized,
  ) {
    super(`${file}: ${localized.en}`);
  }
}

export function describeError(error: unknown): Localized {
  if (error instanceof PolicyFileError) return { en: error.message, zh: `${error.file}: ${error.localized.zh}` };
  const message = errorText(error);
  return { en: message, zh: message };
}

/** The text of a file of ours, or undefined if there is none. A pipe or a device is never opened. */
export function readPolicyText(file: string): string | undefined {
  try {
    const stats = fs.statSync(file);
    if (!stats.isFile()) throw new PolicyFileError(file, { en: 'It is not a regular file.', zh: '不是普通文件。' });
    if (stats.size > MAX_POLICY_BYTES) throw new PolicyFileError(file, TOO_LARGE);
    // Files in /proc claim to be empty, and some never end.
    return stats.size === 0 ? '' : fs.readFileSync(file, 'utf8');
  } catch (error) {
    if (error instanceof PolicyFileError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new PolicyFileError(file, { en: `It cannot be read (${code}).`, zh: `无法读取（${code}）。` });
  }
}

export function stampOf(file: string): string {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'missing';
  } catch (error) {
    return String((error as NodeJS.ErrnoException).code);
  }
}

export function problemsOf(file: string, diagnostics: Reading<unknown>['diagnostics']): PolicyProblem[] {
  return diagnostics.map(({ severity, line, message }) => ({
    severity: severity === 'error' ? 'error' : 'warning',
    file,
    line,
    message: message.en,
    localized: message,
  }));
}

/** A file that need not exist. It keeps its last good content through invalid versions and half-done saves. */
export class LayerFile<T> {
  content: T | undefined;
  problems: PolicyProblem[] = [];
  /** The error for which calls are rejected, as when the file has been invalid since it was first read. */
  blocker: PolicyProblem | undefined;
  private stamp: string | undefined;
  private pending?: { version: Version<T>; countsAt: number };

  constructor(
    readonly path: string,
    private readonly format: Format<T>,
  ) {
    this.reload();
  }

  /** Takes the file as it is now. */
  reload(): void {
    this.accept(this.read());
  }

  /** Looks at the file again, and says whether something has changed for its readers. */
  poll(now: number): boolean {
    const stamp = stampOf(this.path);
    if (stamp !== (this.pending?.version.stamp ?? this.stamp)) return this.hold(this.read(), now);
    if (!this.pending || now < this.pending.countsAt) return false;
    this.accept(this.pending.version);
    return true;
  }

  private hold(version: Version<T>, now: number): boolean {
    const { content, diagnostics } = version;
    const isSuspect = content ? this.format.looksCutShort?.(content, this.content) : diagnostics.length === 0;
    this.pending = { version, countsAt: now + (isSuspect ? SUSPECT_SETTLE_MS : SETTLE_MS) };
    const meanwhile = isSuspect && content ? this.format.meanwhile?.(content, this.content) : undefined;
    if (meanwhile) this.content = meanwhile;
    return meanwhile !== undefined;
  }

  private read(): Version<T> {
    const stamp = stampOf(this.path);
    try {
      const text = readPolicyText(this.path);
      return { stamp, ...(text === undefined ? { diagnostics: [] } : this.format.read(text)) };
    } catch (error) {
      // This also runs in a timer, where an exception would end the agent's process.
      const message = error instanceof PolicyFileError ? error.localized : describeError(error);
      return { stamp, diagnostics: [{ severity: 'error', message }] };
    }
  }

  private accept({ stamp, content, diagnostics }: Version<T>): void {
    this.problems = problemsOf(this.path, diagnostics);
    const error = this.problems.find(({ severity }) => severity === 'error');
    if (!error) this.content = content;
    if (this.stamp === undefined || this.blocker || this.format.blocksWhenInvalid?.(this.content)) this.blocker = error;
    this.stamp = stamp;
    this.pending = undefined;
  }
}

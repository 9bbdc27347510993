import type { Environment } from '../../common/environment';
import type { AgentProfile } from './agent';
import type { Context } from './context';
import type { Disk } from '../disk/disk';
import type { Effect } from './effect';
import { LimitExceeded, MAX_COMMAND_BYTES, MAX_WORK } from './limits';
import type { SessionMemory } from './memory';
import type { Value } from './value';

export type SourceLanguage = 'bash' | 'powershell' | 'cmd' | 'python' | 'javascript' | OtherLanguage;
/** Languages without a grammar here. */
export type OtherLanguage = 'perl' | 'ruby' | 'php' | 'lua' | 'r' | 'other';

/**
 * Follows a script without running it, and returns what it prints. `context.at()` takes ranges of `script.text`.
 * `args[0]` is the script's name. The text may hold unknown pieces.
 */
export type Interpreter = (context: Context, script: Value, args: readonly Value[]) => Value;

/** Shells start programs and programs start shells, so each reaches the other through this. */
export interface Dispatch {
  spawn(context: Context, argv: readonly Value[]): Value;
  interpreters: Record<SourceLanguage, Interpreter>;
}

/** What is shared by all parts of one call's analysis. */
export class Trace {
  readonly effects: Effect[] = [];
  /** The real paths that the call writes or frees. */
  readonly touched = new Set<string>();
  /** The real folders into which the call unpacks a download. */
  readonly unpackedDownloads = new Set<string>();
  /** The contexts, projects and stacks that the call chooses for later commands, by setting. */
  readonly selections = new Map<string, Value>();
  private workLeft = MAX_WORK;
  private serial = 0;

  constructor(
    readonly environment: Environment,
    /** The agent that makes the call, and every agent that the guard knows. */
    readonly agent: AgentProfile,
    readonly agents: readonly AgentProfile[],
    readonly workspace: string,
    readonly memory: SessionMemory,
    readonly disk: Disk,
    readonly dispatch: Dispatch,
  ) {}

  /** Counts work against the call's budget (see `MAX_WORK`). Call it before building anything large. */
  spend(steps: number): void {
    this.workLeft -= steps;
    if (this.workLeft < 0) throw new LimitExceeded('work');
  }

  allowForLengthOf(command: string): void {
    this.workLeft += Math.min(command.length, MAX_COMMAND_BYTES);
  }

  /** A number that no other part of this call gets. */
  nextSerial(): number {
    return ++this.serial;
  }
}

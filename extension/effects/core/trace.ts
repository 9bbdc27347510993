import type { Environment } from '../../common/environment';
import type { AgentProfile } from './agent';
import type { Context } from './context';
import type { Disk } from '../disk/disk';
import type { Effect } from './effect';
import { LimitExceeded, MAX_COMMAND_BYTES, MAX_SCRIPT_WORK, MAX_WORK, MAX_WORK_IN_SCRIPTS } from './limits';
import type { SessionMemory } from './memory';
import type { ScriptAccess } from './script-file';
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
  /** Judges a script that is not read by what its name says. */
  judgeByName(context: Context, name: Value, args: readonly Value[]): void;
  interpreters: Record<SourceLanguage, Interpreter>;
}

/** What is shared by all parts of one call's analysis. */
export class Trace {
  /** Whether the commands run on another machine or in a container. */
  readonly isRemote: boolean = false;
  readonly effects: Effect[] = [];
  /** The real paths that the call writes or frees. */
  readonly touched = new Set<string>();
  /** The real folders into which the call unpacks a download. */
  readonly unpackedDownloads = new Set<string>();
  /** The contexts, projects and stacks that the call chooses for later commands, by setting. */
  readonly selections = new Map<string, Value>();
  private workLeft = MAX_WORK;
  private scriptWorkLeft = MAX_WORK_IN_SCRIPTS;
  private scriptDepth = 0;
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
    readonly access: ScriptAccess,
  ) {}

  /** Counts work against the call's budget (see `MAX_WORK`). Call it before building anything large. */
  spend(steps: number): void {
    this.workLeft -= steps;
    const isPastScripts = this.isInScriptBudget && (this.scriptWorkLeft -= steps) < 0;
    if (this.workLeft < 0 || isPastScripts) throw new LimitExceeded('work');
  }

  /** Half of the budget is spent, so what repeats should be summed up. */
  get isRunningLow(): boolean {
    return this.workLeft < (this.isInScriptBudget ? MAX_SCRIPT_WORK : MAX_WORK) / 2;
  }

  get isInScriptBudget(): boolean {
    return this.scriptDepth > 0;
  }

  /** Follows a project's script, whose work and looks at the disk are not charged to the call. */
  withScriptBudget<T>(follow: () => T): T {
    const { workLeft } = this;
    this.workLeft = MAX_SCRIPT_WORK;
    this.scriptDepth++;
    try {
      return this.disk.withBudgetFor('scripts', follow);
    } finally {
      this.scriptDepth--;
      this.workLeft = workLeft;
    }
  }

  allowForLengthOf(command: string): void {
    this.workLeft += Math.min(command.length, MAX_COMMAND_BYTES);
  }

  /** A number that no other part of this call gets. */
  nextSerial(): number {
    return ++this.serial;
  }
}

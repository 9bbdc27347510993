import type { Analysis } from '../effects/core/call';
import type { SourcePart } from './approvals/card';
import { sizeOfArguments } from './arguments';
import type { Order } from './model-tools';

const MOST_CLEARANCES = 500;
const MOST_AWAITED = 32;
const MOST_AWAITED_CHARACTERS = 2 ** 22;

/** The little that is kept of a call which was let through, for the requests that may follow it. */
export interface Clearance {
  tool: string;
  workspace: string;
  turnIndex: number;
  /** The folders against which the names in its results are read. */
  searchBases?: string[];
  /** If it asks for wider sandbox rights: what it runs, for the card of the Harness's own prompt. */
  source?: SourcePart[];
  /** The human saw its request for wider sandbox rights, and allowed it. */
  sandboxApproved?: boolean;
  /** For a `guard_*` call: what it may do, and whether the human allowed that in the editor. */
  order?: Order & { approved: boolean };
}

export interface AwaitedCall {
  analysis: Analysis;
  startedAt: number;
}

/** One session's calls that may still be running. It is bounded, because an outcome may never come. */
export class RunningCalls {
  readonly clearances = new Map<string, Clearance>();
  private readonly awaited = new Map<string, AwaitedCall & { size: number }>();
  private awaitedSize = 0;

  addClearance(callId: string, clearance: Clearance): void {
    this.clearances.set(callId, clearance);
    for (const oldest of this.clearances.keys()) {
      if (this.clearances.size <= MOST_CLEARANCES) break;
      this.clearances.delete(oldest);
    }
  }

  /** Returns the calls that are given up to make room. */
  awaitOutcome(callId: string, call: AwaitedCall): AwaitedCall[] {
    const givenUp = [this.takeAwaited(callId)];
    for (const oldest of this.awaited.keys()) {
      if (this.awaited.size < MOST_AWAITED && this.awaitedSize < MOST_AWAITED_CHARACTERS) break;
      givenUp.push(this.takeAwaited(oldest));
    }
    const size = sizeOfArguments(call.analysis.call.args);
    this.awaited.set(callId, { ...call, size });
    this.awaitedSize += size;
    return givenUp.filter((it) => it !== undefined);
  }

  takeAwaited(callId: string): AwaitedCall | undefined {
    const call = this.awaited.get(callId);
    this.awaited.delete(callId);
    this.awaitedSize -= call?.size ?? 0;
    return call;
  }
}

import type { Environment } from '../common/environment';
import type { ToolCall } from '../effects/core/call';
import type { SessionState } from './session-state';

/** What a Harness process says of itself. */
export interface HarnessInfo {
  pid: number;
  pluginVersion: string;
  environment: Environment;
  /** The plugin's `config`, not validated. */
  config: unknown;
}

export interface CallReference {
  /** The root session: subagents share their parent's state. */
  sessionId: string;
  /** Unique within the connection. */
  callId: string;
}

export interface CallRequest extends CallReference, ToolCall {
  turnIndex: number;
}

export type CallDecision =
  | {
      allowed: true;
      /** The guard wants `finish` when the call has ended. */
      wantsOutcome: boolean;
      /** The result may hold search results, and must go through `filter` before the model sees it. */
      wantsFilter: boolean;
    }
  /** `reason` is for the model. */
  | { allowed: false; reason: string };

export interface FinishedCall extends CallReference {
  /** The tool reported an error or was cut short. A command's non-zero exit is not that. */
  failed: boolean;
  terminalId?: string;
}

export interface FilterRequest extends CallReference {
  /** The result's lines. A structured match is given as `path:line:`. */
  lines: string[];
}

/** The Harness asks whether a call may have wider sandbox rights. */
export interface EscalationRequest extends CallReference {
  workspace: string;
  tool: string;
  reason: string;
}

/** One Harness process's use of a Guard, directly or across the bridge. Nothing here approves a call. */
export interface GuardConnection {
  /** Settles once the call may run or is refused. Aborting withdraws its card. */
  check(request: CallRequest, signal: AbortSignal): Promise<CallDecision>;
  finish(call: FinishedCall): void;
  /** The indexes of the lines that come from sensitive files. If it fails, the whole result is to be withheld. */
  filter(request: FilterRequest): Promise<number[]>;
  /** Carries out a `guard_*` call. What loosens is done only for a call that `check` has let through, and only once. */
  runTool(request: CallRequest): Promise<unknown>;
  escalate(request: EscalationRequest, signal: AbortSignal): Promise<'allowed' | 'denied' | 'unavailable'>;
  /** Hands over a session that another Guard has served. */
  restoreSession(state: SessionState): void;
  endSession(sessionId: string): void;
  /** Denies what is pending and ends the connection's sessions. */
  close(): void;
}

/** What a Guard tells the Harness process. */
export interface HarnessPeer {
  /** A line for the chat, redacted and in the user's language. */
  notice(call: CallReference, text: string): void;
  /** The top-level keys of a session's state that have changed. The first report of a new session has them all. */
  sessionChanged(sessionId: string, changed: Partial<SessionState>): void;
}

// Only types, so that a client can import this file and stay light.
import type * as z from 'zod/mini';
import type { MaskingPlan } from '../secrets/masking';
import type { OutcomeKind } from './calls/outcome';
import type { agentInfoSchema, REQUESTS } from './requests';
import type { SessionState } from './sessions/state';

export type AgentInfo = z.infer<typeof agentInfoSchema>;

export type Method = keyof typeof REQUESTS;
export type Params<M extends Method> = z.infer<(typeof REQUESTS)[M]['params']>;
export type Result<M extends Method> = (typeof REQUESTS)[M]['result'];

export type CallRequest = Params<'check'>;
export type CallReference = Pick<CallRequest, 'sessionId' | 'callId'>;
export type FinishedCall = Params<'finish'>;
export type EscalationRequest = Params<'escalate'>;

export type CallDecision =
  | {
      allowed: true;
      /** The guard wants `finish` when the call has ended. */
      wantsOutcome: boolean;
      /** How the result is to be masked before the model sees it. Absent where masking is off. */
      masking?: MaskingPlan;
    }
  /** `reason` is for the model. */
  | { allowed: false; outcome: OutcomeKind; reason: string };

type RequestHandlers = {
  [M in Method]: (params: Params<M>, signal?: AbortSignal) => Result<M> | Promise<Result<M>>;
};

/** One agent process's use of a Guard. */
export interface GuardConnection extends RequestHandlers {
  /** Denies what is pending, and ends the sessions that the process holds. */
  close(): void;
}

/** A Guard that may be in another process: any request takes time, and the far end may go. */
export interface GuardLink {
  request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>>;
  /** The Guard has gone or hangs, and every request fails. */
  readonly closed: boolean;
  close(): void;
}

/** A line for the chat, redacted and in the user's language. */
export interface Notice extends CallReference {
  kind: 'waiting' | 'blocked';
  text: string;
  /** For a hook, which keeps no state: the chat's name, to give the next Guard if this one goes. */
  title?: string;
}

/** What a Guard tells an agent's process. */
export interface AgentPeer {
  notice(notice: Notice): void;
  /** The top-level keys of a session's state that have changed. The first report has them all. Not for `oneShot`. */
  sessionChanged(sessionId: string, changed: Partial<SessionState>): void;
}

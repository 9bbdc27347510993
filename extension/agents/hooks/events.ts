import type { AgentId } from '../environment';

/** The agents that run the guard as a hook. */
export type HookedAgent = Exclude<AgentId, 'harness'>;

/** `prompt`: the user has sent a message. `failed`: a call has ended with an error, and its result cannot be replaced. */
export type HookEvent = 'prompt' | 'before' | 'after' | 'failed' | 'end';

/**
 * How long an agent is told to wait for the hook. Some agents run the call when that time is up, so the hook gives up
 * first, after `PATIENCE` of it.
 */
export const TIMEOUT_SECONDS: Record<HookEvent, number> = { prompt: 15, before: 3600, after: 60, failed: 15, end: 3 };
export const PATIENCE = 0.8;

/** Whether a call or its result must be blocked if the hook fails. */
export function isDeciding(event: HookEvent): boolean {
  return event === 'before' || event === 'after';
}

import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import * as z from 'zod/mini';
import { isRecord } from '../common/values';
import type {
  CallDecision,
  CallReference,
  CallRequest,
  EscalationRequest,
  FilterRequest,
  FinishedCall,
  HarnessInfo,
} from '../guard/connection';
import type { SessionState } from '../guard/session-state';
import type { Patch } from './patch';

export const PROTOCOL_VERSION = 1;
export const LOOPBACK = '127.0.0.1';

/** What a plugin may ask of a window once both have proved themselves. None of it approves a call. */
interface Requests {
  open: { params: HarnessInfo; result: undefined };
  ping: { params: object; result: undefined };
  check: { params: CallRequest; result: CallDecision };
  finish: { params: FinishedCall; result: undefined };
  filter: { params: FilterRequest; result: number[] };
  runTool: { params: CallRequest; result: unknown };
  escalate: { params: EscalationRequest; result: 'allowed' | 'denied' | 'unavailable' };
  restoreSession: { params: SessionState; result: undefined };
  endSession: { params: { sessionId: string }; result: undefined };
}
export type Method = keyof Requests;
export type Params<M extends Method> = Requests[M]['params'];
export type Result<M extends Method> = Requests[M]['result'];

/** In order. Each patches a session's state as this connection last reported it; that of an ended session is null. */
export type SessionChanges = [sessionId: string, patch: Patch][];

/** Changes to sessions ride on a reply where they can, so that an allowed call costs two messages. */
export interface Reply<M extends Method> {
  result: Result<M>;
  changes: SessionChanges;
}

/** What a window tells a plugin unasked. */
export interface Notifications {
  notice: CallReference & { text: string };
  sessionsChanged: { changes: SessionChanges };
}

const text = z.string();
const reference = { sessionId: text, callId: text };
const callRequest = z.object({
  ...reference,
  turnIndex: z.number(),
  tool: text,
  args: z.unknown(),
  workspace: text,
  cwd: z.optional(text),
  persistentShell: z.optional(text),
  agentPort: z.optional(z.number()),
});
const environment = z.object({
  platform: z.enum(['linux', 'darwin', 'win32']),
  home: text,
  agentHomes: z.optional(z.record(text, text)),
  guardHome: text,
  tempFolder: text,
  variables: z.record(text, text),
});
/** The Guard validates the inside of a session's state, since it owns the format. */
const sessionState = z.custom<SessionState>(isRecord);
const nothing = z.undefined();

export const SCHEMAS: { [M in Method]: { params: z.ZodMiniType<Params<M>>; result: z.ZodMiniType<Result<M>> } } = {
  open: {
    params: z.object({ pid: z.number(), pluginVersion: text, environment, config: z.unknown() }),
    result: nothing,
  },
  ping: { params: z.object({}), result: nothing },
  check: {
    params: callRequest,
    result: z.discriminatedUnion('allowed', [
      z.object({ allowed: z.literal(true), wantsOutcome: z.boolean(), wantsFilter: z.boolean() }),
      z.object({ allowed: z.literal(false), reason: text }),
    ]),
  },
  finish: { params: z.object({ ...reference, failed: z.boolean(), terminalId: z.optional(text) }), result: nothing },
  filter: { params: z.object({ ...reference, lines: z.array(text) }), result: z.array(z.number()) },
  runTool: { params: callRequest, result: z.unknown() },
  escalate: {
    params: z.object({ ...reference, workspace: text, tool: text, reason: text }),
    result: z.enum(['allowed', 'denied', 'unavailable']),
  },
  restoreSession: { params: sessionState, result: nothing },
  endSession: { params: z.object({ sessionId: text }), result: nothing },
};

export const NOTICE = z.object({ ...reference, text });
export const SESSION_CHANGES = z.object({ changes: z.array(z.tuple([text, z.custom<Patch>(isRecord)])) });

export const HELLO = z.object({ protocol: z.number(), nonce: text });
export const CHALLENGE = z.object({ nonce: text, proof: text });
export const PROOF = z.object({ proof: text });

export function randomToken(): string {
  return randomBytes(32).toString('hex');
}

/** Shows that one side knows the secret. The role keeps a proof from being sent back to its author. */
export function proofOf(role: 'window' | 'plugin', secret: string, pluginNonce: string, windowNonce: string): string {
  return createHmac('sha256', secret)
    .update(JSON.stringify([role, pluginNonce, windowNonce]))
    .digest('hex');
}

export function isSameProof(given: string, expected: string): boolean {
  const [left, right] = [Buffer.from(given), Buffer.from(expected)];
  return left.length === right.length && timingSafeEqual(left, right);
}

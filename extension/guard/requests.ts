import * as z from 'zod/mini';
import type { Environment } from '../common/environment';
import type { ToolCall } from '../effects/core/call';
import type { MaskingPlan } from '../secrets/masking';
import type { CallDecision } from './connection';
import { memorySchema, sessionStateSchema } from './sessions/state-schema';
import type { SessionState } from './sessions/state';

const text = z.string();

const environment = {
  platform: z.enum(['linux', 'darwin', 'win32']),
  home: text,
  guardHome: text,
  tempFolder: text,
  agentHomes: z.optional(z.record(text, text)),
  variables: z.record(text, text),
} satisfies Record<keyof Environment, unknown>;

/** What an agent's process says of itself when it connects. */
export const agentInfoSchema = z.object({
  /** The id of its profile. */
  agent: text,
  /** The agent's own process, if it is known. A hook's process is not that. */
  pid: z.optional(z.number()),
  pluginVersion: text,
  environment: z.object(environment),
  /** The plugin's `config`, not validated. */
  config: z.optional(z.unknown()),
  /** The process leaves after a request or two, as a hook does, so the Guard keeps its sessions. */
  oneShot: z.optional(z.boolean()),
});

/** The root session: subagents share their parent's state. */
const session = { sessionId: text };
const call = { ...session, callId: text };

const toolCall = {
  tool: text,
  args: z.unknown(),
  workspace: text,
  cwd: z.optional(text),
  persistentShell: z.optional(text),
  agentPort: z.optional(z.number()),
} satisfies Record<keyof ToolCall, unknown>;

/** For the requests that may wait for a human. */
const waiting = {
  /** The longest wait that the agent allows, if it has a timeout of its own. */
  deadlineMs: z.optional(z.number()),
  /** How long the call has waited already, under another Guard. */
  waitedMs: z.optional(z.number()),
  /** A window has just gone and may be back, so the call waits even if nobody can be asked now. */
  expectsWindow: z.optional(z.boolean()),
};

function request<Params extends z.core.$ZodLooseShape>(
  params: Params,
): { gives<Result = undefined>(): Request<Params, Result> } {
  return { gives: <Result>() => ({ params: z.object(params) }) as Request<Params, Result> };
}

interface Request<Params extends z.core.$ZodLooseShape, Result> {
  params: z.ZodMiniObject<Params>;
  /** Only a type. */
  result: Result;
}

/** All that an agent's process may ask of a Guard, directly or across the bridge. None of it approves a call. */
export const REQUESTS = {
  /** Settles once the call may run or is refused. Cancelling withdraws its card. */
  check: request({
    ...call,
    ...toolCall,
    ...waiting,
    turnIndex: z.number(),
    /** The chat's name. */
    title: z.optional(text),
    /** The persistent shell is older than the guard, which therefore may not have seen where it went. */
    shellPredatesGuard: z.optional(z.boolean()),
  }).gives<CallDecision>(),

  /** A call has ended. For a session that has moved on meanwhile, it takes the session's memory and gives the new one. */
  finish: request({
    ...call,
    /** The tool reported an error or was cut short. A command's non-zero exit is not that. */
    failed: z.boolean(),
    terminalId: z.optional(text),
    memory: z.optional(memorySchema),
  }).gives<SessionState['memory'] | undefined>(),

  /** How to mask a result, for a process that does not have the call's decision. Nothing where masking is off. */
  maskingPlan: request({
    ...call,
    workspace: text,
    /** The call once more, in case another Guard has let it through. */
    toolCall: z.optional(z.object(toolCall)),
  }).gives<MaskingPlan | undefined>(),

  /** Gives those of the files in a result that are not sensitive because they are committed. */
  committedAmong: request({ ...call, paths: z.array(text).check(z.maxLength(1000)) }).gives<string[]>(),

  /** Secrets were masked in a result. `names` are those in the masks. */
  noteMasked: request({
    ...call,
    count: z.int(),
    names: z.array(text.check(z.maxLength(80))).check(z.maxLength(1000)),
  }).gives(),

  /** Carries out a `guard_*` call that `check` has let through, once. */
  runTool: request({ ...call, tool: text }).gives<unknown>(),

  /** The agent asks whether a call may have wider sandbox rights. */
  escalate: request({ ...call, ...waiting, workspace: text, tool: text, reason: text }).gives<
    'allowed' | 'denied' | 'unavailable'
  >(),

  /** Hands over a session that another Guard has served. */
  restoreSession: request({ state: sessionStateSchema }).gives(),

  /** Changes what the agent's process has learned of a session between calls. */
  updateSession: request({ ...session, title: z.optional(text), memory: z.optional(memorySchema) }).gives(),

  /** The user has sent a message. `title` names a session that has no name yet. */
  beginTurn: request({
    ...session,
    workspace: text,
    title: z.optional(text),
  }).gives(),

  /** Whether this Guard serves the session. */
  hasSession: request(session).gives<boolean>(),

  /** Takes a session back, for another Guard. Its waiting requests fail unrecorded, and are to be made again there. */
  releaseSession: request(session).gives(),

  endSession: request(session).gives(),
};

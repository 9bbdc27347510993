import { LRUCache } from 'lru-cache';
import type { Analysis } from '../../effects/core/call';
import type { SessionMemory } from '../../effects/core/memory';
import { leavesTraces, remember } from '../../effects/remember';
import type { MaskingPlan } from '../../secrets/masking';
import { Watch } from '../../stakes/session-changes';
import type { SourcePart } from '../approvals/card';
import { sourceParts } from '../approvals/source-parts';
import type { CallRequest, FinishedCall } from '../connection';
import type { GuardToolAction } from '../guard-tools';
import { writtenMarks } from '../sessions/saved-marks';
import type { Session } from '../sessions/session';
import { sizeOfArguments } from './arguments';
import { maskingPlan, type ResultKind, resultKindOf } from './masking';
import type { Outcome } from './outcome';

const MOST_ALLOWED = 500;
const MOST_AWAITED = 32;
const MOST_AWAITED_CHARACTERS = 2 ** 22;

/** Kept for the requests that follow `check`. */
interface AllowedCall {
  tool: string;
  workspace: string;
  turnIndex: number;
  result: ResultKind;
  /** If it asks for wider sandbox rights: what it runs, for the card of the agent's own prompt. */
  source?: SourcePart[];
  /** The human saw its request for wider sandbox rights, and allowed it. */
  sandboxApproved?: boolean;
  /** For a `guard_*` call: what it may do, and whether the human allowed that in the editor. */
  action?: GuardToolAction & { approved: boolean };
}

interface AwaitedCall {
  analysis: Analysis;
  watch: Watch;
  startedAt: number;
}

/** One session's calls that may still be running, by their ids. Both lists are bounded, as an outcome may never come. */
export class RunningCalls {
  readonly allowed = new LRUCache<string, AllowedCall>({ max: MOST_ALLOWED });
  readonly awaited = new LRUCache<string, AwaitedCall>({
    max: MOST_AWAITED,
    maxSize: MOST_AWAITED_CHARACTERS,
    // One huge call must still fit, beside a few small ones.
    sizeCalculation: ({ analysis }) => 1 + Math.min(sizeOfArguments(analysis.call.args), MOST_AWAITED_CHARACTERS / 2),
    dispose: (call, _, reason) => reason !== 'delete' && giveUp(call, this.session),
  });

  constructor(private readonly session: Session) {}
}

/** A call is about to run. Keeps what the later requests will need, and says which of them the guard wants. */
export function beginCall(
  { sessionId, callId, tool, workspace, turnIndex }: CallRequest,
  { kind, analysis, findings }: Outcome,
  action: GuardToolAction | undefined,
  session: Session,
): { masking?: MaskingPlan; wantsOutcome: boolean } {
  if (!analysis) throw new Error('A call was let through without being judged.');
  const approved = kind === 'approved';
  session.calls.allowed.set(callId, {
    tool,
    workspace,
    turnIndex,
    result: resultKindOf(analysis, session),
    ...(analysis.sandbox && { source: structuredClone(sourceParts(analysis, [])), sandboxApproved: approved }),
    ...(action && { action: { ...action, approved: approved && findings.some(({ loosens }) => loosens) } }),
  });
  const { memory, fileSystem, environment } = session.situation();
  session.saveMarks('writtenEarlier', writtenMarks(analysis, memory));
  const watch = new Watch(analysis, memory, fileSystem, environment);
  const wantsOutcome = !watch.isEmpty || leavesTraces(analysis, memory);
  if (wantsOutcome) session.calls.awaited.set(callId, { analysis, watch, startedAt: session.options.clock.now() });
  return { masking: maskingPlan({ sessionId, callId, workspace }, session), wantsOutcome };
}

/** The memory after a call has ended; undefined if its outcome was not awaited. */
export function finishCall(
  { callId, failed, terminalId }: FinishedCall,
  session: Session,
  memory: SessionMemory,
): SessionMemory | undefined {
  const { clock, fileSystem } = session.options;
  const call = session.calls.awaited.peek(callId);
  if (!call) return undefined;
  session.calls.awaited.delete(callId);
  const outcome = { startedAt: call.startedAt, endedAt: clock.now(), failed, terminalId };
  return call.watch.memoryAfter(memory, remember(memory, call.analysis, outcome, fileSystem), outcome);
}

/** Without an outcome a call's files do not become the session's, and its shell may be anywhere. */
function giveUp({ analysis, startedAt }: AwaitedCall, session: Session): void {
  if (!analysis.shell) return;
  const outcome = { startedAt, endedAt: startedAt, failed: true };
  const { fileSystem } = session.options;
  session.update({ memory: remember(session.state.memory, { ...analysis, touched: new Set() }, outcome, fileSystem) });
}

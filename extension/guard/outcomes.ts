import type { Analysis } from '../effects/core/call';
import { leavesTraces, remember } from '../effects/remember';
import type { FinishedCall } from './connection';
import type { GuardOptions } from './options';
import type { Session } from './session';

/** Whether the session has something to learn from how the call ends. */
export function awaitOutcome(callId: string, analysis: Analysis, session: Session, options: GuardOptions): boolean {
  if (!leavesTraces(analysis, session.state.memory)) return false;
  for (const { analysis: lost, startedAt } of session.calls.awaitOutcome(callId, {
    analysis,
    startedAt: options.clock.now(),
  })) {
    if (!lost.shell) continue;
    // Without an outcome its files do not become the session's, and its shell may be anywhere.
    const outcome = { startedAt, endedAt: startedAt, failed: true };
    session.update({
      memory: remember(session.state.memory, { ...lost, touched: new Set() }, outcome, options.fileSystem),
    });
  }
  return true;
}

export function finish({ callId, failed, terminalId }: FinishedCall, session: Session, options: GuardOptions): void {
  const call = session.calls.takeAwaited(callId);
  if (!call) return;
  const outcome = { startedAt: call.startedAt, endedAt: options.clock.now(), failed, terminalId };
  session.update({ memory: remember(session.state.memory, call.analysis, outcome, options.fileSystem) });
}

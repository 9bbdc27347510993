import { redactArguments } from '../../secrets/redact';
import type { Approver } from '../approvals/approver';
import { escalationCard } from '../approvals/build-card';
import type { EscalationRequest, Result } from '../connection';
import type { Monitor } from '../monitor';
import { isEnabled } from '../../policy/in-force';
import { throwIfHandedOver } from '../sessions/pending-requests';
import type { Session } from '../sessions/session';
import { isAllowed, OUTCOMES } from './outcome';
import { shownToolName } from './redactor';

/** Answers the agent's own prompt for wider sandbox rights. `unavailable` leaves that prompt to the agent. */
export async function escalate(
  request: EscalationRequest,
  session: Session,
  signal: AbortSignal,
  approver: Approver,
  monitor: Monitor,
): Promise<Result<'escalate'>> {
  const { workspace, tool, reason, waitedMs } = request;
  const { prompter, language } = session.options;
  const call = session.calls.allowed.get(request.callId);
  if (call?.sandboxApproved && call.tool === tool) {
    call.sandboxApproved = false;
    return 'allowed';
  }
  try {
    session.refresh();
    // A question that was in a window stays the guard's, so that it can go back there.
    const isOurs = prompter.place === 'editor' || waitedMs !== undefined;
    if (!isOurs || !isEnabled(session.policy(workspace))) return 'unavailable';
    const card = escalationCard(request, session);
    const { kind } = await approver.ask(card, request, session, signal);
    if (kind === 'nobodyToAsk') return 'unavailable';
    if (kind === 'cancelled') throwIfHandedOver(signal);
    session.record({
      kind: 'escalation',
      workspace,
      turnIndex: call?.turnIndex ?? 0,
      toolName: shownToolName(tool),
      args: redactArguments({ reason }),
      decision: OUTCOMES[kind].decision,
      matchedRule: null,
      reason: card.risks[0]?.summary[language] ?? '',
      blocked: !isAllowed(kind),
      ...(kind === 'cancelled' && { cancelled: true }),
    });
    return isAllowed(kind) ? 'allowed' : 'denied';
  } catch (error) {
    throwIfHandedOver(signal);
    monitor.lock(error);
    return 'denied';
  }
}

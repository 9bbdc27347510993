import { oneLine } from '../common/visible';
import { escalationCard } from './approvals/build-card';
import { sourceParts } from './approvals/source-parts';
import type { CallDecision, CallRequest, EscalationRequest } from './connection';
import { InvalidArguments, type Order, readOrder } from './model-tools';
import { awaitOutcome } from './outcomes';
import { isEnabled } from './policy-view';
import { redactAndTruncate, redactArguments } from '../secrets/redact';
import { reportOf } from './report';
import type { Ruling } from './ruling';
import { mayHoldSearchResults, noteSearches } from './search-filter';
import type { Services } from './services';
import type { Session } from './session';
import { announceWait, Trial, WITHDRAWN } from './trial';
import { notices, refusals, remarks } from './wording';

const LONGEST_TOOL_NAME = 200;

/** Decides a call, records it once, and never fails: whatever goes wrong, the call does not run. */
export async function check(
  request: CallRequest,
  signal: AbortSignal,
  session: Session,
  services: Services,
): Promise<CallDecision> {
  const { options, monitor } = services;
  let args: unknown = null;

  /** Records the call, and returns what the model is told if it does not run. */
  function conclude(ruling: Ruling): string {
    const { outcome, refusal } = reportOf(ruling, options.language);
    const { workspace, turnIndex } = request;
    const toolName = shownName(request.tool);
    session.record({ kind: 'call', workspace, turnIndex, toolName, args, ...outcome });
    if (outcome.blocked && ruling.remark !== remarks.withdrawn) {
      const notice = oneLine(notices.blocked(toolName, outcome.reason)[options.language]);
      session.tell((peer) => peer.notice(request, notice));
    }
    return refusal;
  }

  try {
    session.calls.clearances.delete(request.callId);
    args = redactArguments(request.args);
    session.refresh();
    const order = readOrder(request, session, options);
    const trial = new Trial(request, signal, session, services);
    const ruling = await trial.rule(order?.folder);
    monitor.safeLock = null;
    if (ruling.refusal !== undefined) return { allowed: false, reason: conclude(ruling) };
    if (trial.isCancelled) return { allowed: false, reason: conclude({ ...ruling, ...WITHDRAWN }) };
    const decision = letThrough(request, ruling, order, session, services);
    if (ruling.findings.length > 0 || isEnabled(session.policy(request.workspace))) conclude(ruling);
    return decision;
  } catch (error) {
    const cause =
      error instanceof InvalidArguments
        ? { refusal: refusals.invalid, remark: remarks.invalid, detail: error.message }
        : { refusal: refusals.fault, remark: remarks.fault, detail: monitor.lock(error) };
    return { allowed: false, reason: conclude({ decision: 'reject', findings: [], ...cause }) };
  }
}

/** Keeps what the requests that follow a call will need. */
function letThrough(
  request: CallRequest,
  { analysis, decision, findings }: Ruling,
  order: Order | undefined,
  session: Session,
  { options }: Services,
): CallDecision {
  if (!analysis) throw new Error('A call was let through without being judged.');
  const approved = decision === 'approve_allow';
  const searchBases = noteSearches(analysis, session);
  const wantsFilter = searchBases !== undefined || mayHoldSearchResults(analysis, session, options);
  const escalates = analysis.sandbox !== undefined;
  if (wantsFilter || escalates || order) {
    session.calls.addClearance(request.callId, {
      tool: request.tool,
      workspace: request.workspace,
      turnIndex: request.turnIndex,
      searchBases,
      ...(escalates && { source: structuredClone(sourceParts(analysis, [])), sandboxApproved: approved }),
      ...(order && { order: { ...order, approved: approved && findings.some(({ loosens }) => loosens) } }),
    });
  }
  return { allowed: true, wantsFilter, wantsOutcome: awaitOutcome(request.callId, analysis, session, options) };
}

/** Answers the Harness's own prompt for wider sandbox rights. */
export async function escalate(
  request: EscalationRequest,
  signal: AbortSignal,
  session: Session,
  { options, desk }: Services,
): Promise<'allowed' | 'denied' | 'unavailable'> {
  const clearance = session.calls.clearances.get(request.callId);
  if (clearance?.sandboxApproved && clearance.tool === request.tool) {
    clearance.sandboxApproved = false;
    return 'allowed';
  }
  session.refresh();
  if (options.prompter.place !== 'editor' || !isEnabled(session.policy(request.workspace))) return 'unavailable';
  const card = escalationCard(request, session, options);
  announceWait(request, card, session, options);
  const { kind } = await desk.ask(card, signal);
  if (kind === 'unavailable') return kind;
  const isAllowed = kind === 'once';
  session.record({
    kind: 'escalation',
    workspace: request.workspace,
    turnIndex: clearance?.turnIndex ?? 0,
    toolName: shownName(request.tool),
    args: redactArguments({ reason: request.reason }),
    decision: isAllowed ? 'approve_allow' : kind === 'deny' ? 'approve_deny' : 'timeout',
    matchedRule: null,
    reason: card.risks[0]?.summary[options.language] ?? '',
    blocked: !isAllowed,
  });
  return isAllowed ? 'allowed' : 'denied';
}

function shownName(tool: string): string {
  return /^[a-z_]{1,20}$/.test(tool) ? tool : redactAndTruncate(tool, LONGEST_TOOL_NAME);
}

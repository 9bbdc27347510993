import { escalationCard } from './approval/build-card';
import { oneLine } from './approval/card-text';
import { sourceParts } from './approval/source-parts';
import { textArgument } from './arguments';
import type { CallDecision, CallRequest, EscalationRequest } from './connection';
import { InvalidArguments, type Order, readOrder } from './model-tools';
import { awaitOutcome } from './outcomes';
import { isEnabled } from './policy-view';
import { excerpt, excerptArguments } from './redaction/redact';
import { reportOf } from './report';
import type { Ruling } from './ruling';
import { mayHoldSearchResults, noteSearches } from './search-filter';
import type { Services } from './services';
import type { Session } from './session';
import { Trial, WITHDRAWN } from './trial';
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

  function conclude(ruling: Ruling): string | undefined {
    const { outcome, refusal } = reportOf(ruling, options.language);
    const { workspace, turnIndex } = request;
    const toolName = shownName(request.tool);
    session.record({ kind: 'call', workspace, turnIndex, toolName, args, ...outcome });
    if (refusal !== undefined && ruling.remark !== remarks.withdrawn) {
      session.tell((peer) =>
        peer.notice(request, oneLine(notices.blocked(toolName, outcome.reason)[options.language])),
      );
    }
    return refusal;
  }

  try {
    session.calls.clearances.delete(request.callId);
    args = excerptArguments(request.args);
    session.refresh();
    const order = readOrder(request, session, options);
    const trial = new Trial(request, signal, session, services);
    const ruled = await trial.rule(order?.folder === undefined ? undefined : { 'real path': order.folder });
    const ruling = ruled.refusal === undefined && trial.isCancelled ? { ...ruled, ...WITHDRAWN } : ruled;
    monitor.safeLock = null;
    const followUp = ruling.refusal === undefined && letThrough(request, ruling, order, session, services);
    const isLogged = ruling.findings.length > 0 || !followUp || isEnabled(session.policy(request.workspace));
    const refusal = isLogged ? conclude(ruling) : undefined;
    return followUp || { allowed: false, reason: refusal ?? refusals.rejected };
  } catch (error) {
    const cause =
      error instanceof InvalidArguments
        ? { refusal: `${remarks.invalid.en}:`, remark: remarks.invalid, detail: error.message }
        : { refusal: refusals.fault, remark: remarks.fault, detail: monitor.lock(error) };
    return { allowed: false, reason: conclude({ decision: 'reject', findings: [], ...cause }) ?? cause.refusal };
  }
}

/** Keeps what the requests that follow a call will need. */
function letThrough(
  request: CallRequest,
  { analysis, decision }: Ruling,
  order: Order | undefined,
  session: Session,
  { options }: Services,
): CallDecision {
  if (!analysis) throw new Error('A call was let through without being judged.');
  const approved = decision === 'approve_allow';
  const searchBases = noteSearches(analysis, session);
  const wantsFilter = searchBases !== undefined || mayHoldSearchResults(analysis, session, options.fileSystem);
  const escalates = textArgument(request.args, 'sandbox_permissions') !== '';
  if (wantsFilter || escalates || order) {
    session.calls.clear(request.callId, {
      tool: request.tool,
      turnIndex: request.turnIndex,
      searchBases,
      ...(escalates && { source: structuredClone(sourceParts(analysis.source, [])), sandboxApproved: approved }),
      ...(order && { order: { ...order, approved } }),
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
  const { kind } = await desk.ask(card, signal);
  if (kind === 'unavailable') return kind;
  const isAllowed = kind === 'once';
  session.record({
    kind: 'escalation',
    workspace: request.workspace,
    turnIndex: clearance?.turnIndex ?? 0,
    toolName: shownName(request.tool),
    args: excerptArguments({ reason: request.reason }),
    decision: isAllowed ? 'approve_allow' : kind === 'deny' ? 'approve_deny' : 'timeout',
    matchedRule: null,
    reason: card.risks[0]?.summary[options.language] ?? '',
    blocked: !isAllowed,
  });
  return isAllowed ? 'allowed' : 'denied';
}

function shownName(tool: string): string {
  return /^[a-z_]{1,20}$/.test(tool) ? tool : excerpt(tool, LONGEST_TOOL_NAME);
}

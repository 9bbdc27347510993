import type { Analysis, ToolCall } from '../../effects/core/call';
import { isEnabled } from '../../policy/in-force';
import { descriptorOf } from '../../rules/all-rules';
import type { Finding } from '../../rules/finding';
import { judge } from '../../rules/judge';
import { redactArguments } from '../../secrets/redact';
import type { Approver } from '../approvals/approver';
import { isCovered } from '../grants';
import type { CallDecision, CallRequest } from '../connection';
import { InvalidArguments, readGuardToolCall } from '../guard-tools';
import type { Monitor } from '../monitor';
import { isCancelled, throwIfHandedOver } from '../sessions/pending-requests';
import type { Session } from '../sessions/session';
import { describeOutcome, isAllowed, type Outcome } from './outcome';
import { redactorFor, shownToolName } from './redactor';
import { beginCall } from './running-calls';
import { OutOfTime } from './time-limit';

export interface SessionJudgement {
  analysis: Analysis;
  findings: Finding[];
  /** The findings that neither a pause nor a grant lifts. */
  open: Finding[];
}

/** Decides a call and records it once. Whatever goes wrong, the call does not run. */
export async function checkCall(
  request: CallRequest,
  session: Session,
  signal: AbortSignal,
  approver: Approver,
  monitor: Monitor,
): Promise<CallDecision> {
  let outcome: Outcome;
  try {
    session.prepareFor(request);
    const action = readGuardToolCall(request, session);
    outcome = await decide(request, session, signal, approver, action?.folder);
    monitor.safeLock = null;
    if (isAllowed(outcome.kind) && isCancelled(signal)) outcome = { ...outcome, kind: 'cancelled' };
    if (isAllowed(outcome.kind)) {
      const wants = beginCall(request, outcome, action, session);
      record(request, outcome, session);
      return { allowed: true, ...wants };
    }
  } catch (error) {
    if (error instanceof OutOfTime) outcome = { kind: 'outOfTime', findings: [] };
    else if (error instanceof InvalidArguments) outcome = { kind: 'invalid', findings: [], detail: error.message };
    else outcome = { kind: 'fault', findings: [], detail: monitor.lock(error) };
  }
  if (outcome.kind === 'cancelled') throwIfHandedOver(signal);
  return { allowed: false, outcome: outcome.kind, reason: record(request, outcome, session) };
}

/** The rules, then the pause and the grants, then the human, then the rules again. */
async function decide(
  request: CallRequest,
  session: Session,
  signal: AbortSignal,
  approver: Approver,
  realPath: string | undefined,
): Promise<Outcome> {
  const first = await judgeInSession(request, session);
  const { analysis, findings, open } = first;
  if (findings.length === 0) return { kind: 'allowed', findings, analysis };
  if (open.length === 0)
    return { kind: session.isPausedIn(request.workspace) ? 'paused' : 'granted', findings, analysis };
  if (open[0]?.decision === 'reject') return { kind: 'rejected', findings: open, analysis };

  const { kind, note, giveGrants } = await approver.askAboutCall(request, first, session, signal, realPath);
  if (!isAllowed(kind)) return { kind, findings: open, analysis, detail: note };

  // An answer holds only for the findings that were on its card.
  session.refresh();
  const second = await judgeInSession(request, session);
  const answered = new Set(open.map(({ key }) => key));
  const unanswered = second.open.filter(({ key }) => !answered.has(key));
  if (unanswered.length > 0) return { kind: 'changed', findings: unanswered, analysis: second.analysis };
  if (session.isLive) giveGrants?.();
  return { kind, findings: open, analysis: second.analysis };
}

export async function judgeInSession(call: ToolCall, session: Session): Promise<SessionJudgement> {
  const situation = session.situation(call.workspace);
  const { analysis, verdict } = await judge(call, situation);
  const isPaused = session.isPausedIn(call.workspace);
  const open = verdict.findings.filter(
    (finding) =>
      finding.lockedBy !== undefined ||
      ((!isPaused || descriptorOf(finding.rule)?.holdsWhilePaused) &&
        !isCovered(finding, session.state.grants, situation.environment.platform)),
  );
  return { analysis, findings: verdict.findings, open };
}

/** Returns what the model is told if the call does not run. */
function record(request: CallRequest, outcome: Outcome, session: Session): string {
  session.options.onOutcome?.(outcome);
  const { workspace, turnIndex } = request;
  const { refusal, ...described } = describeOutcome(outcome, session.options.language);
  if (outcome.kind === 'allowed' && !isEnabled(session.policy(workspace))) return refusal;
  if (outcome.kind === 'allowed' && session.options.isBrief && !session.retention.keepAfterUnload) return refusal;
  const toolName = shownToolName(request.tool);
  const args = shownArguments(request, outcome);
  session.record({ kind: 'call', workspace, turnIndex, toolName, args, ...described });
  if (described.blocked && !described.cancelled) {
    session.notify(request, 'blocked', {
      en: `⚠️ Tool Guard blocked ${toolName}. ${described.reason}`,
      zh: `⚠️ Tool Guard 已拦截 ${toolName}。${described.reason}`,
    });
  }
  return refusal;
}

/** If the arguments cannot be redacted, the call does not run, and is recorded without them. */
function shownArguments({ args }: CallRequest, { kind, analysis }: Outcome): unknown {
  try {
    return redactArguments(args, analysis && redactorFor(analysis));
  } catch (error) {
    if (!isAllowed(kind)) return null;
    throw error;
  }
}

import type { Calls } from './calls';
import { uncheckedRefusal } from './faults';
import type { ApprovalOutcome, ApprovalRequest, Execution, GateDecision, ToolResult } from './harness-api';
import { outcomeOf } from './results/outcome';
import type { Router } from '../../bridge/router';

const SKIPPED = 'another plugin answered for it before Tool Guard saw it.';

/** Lets a call run only on a Guard's word. */
export class Gate {
  constructor(
    private readonly calls: Calls,
    private readonly router: Router,
  ) {}

  async decide(execution: Execution, next: () => Promise<GateDecision>): Promise<GateDecision> {
    try {
      const call = this.calls.begin(execution);
      call.decision = await this.router.check(call.request, execution.signal);
    } catch (error) {
      return { kind: 'deny', reason: uncheckedRefusal(error) };
    }
    const reason = this.refusalOf(execution);
    return reason === undefined ? next() : { kind: 'deny', reason };
  }

  /** Also the backstop: a listener ahead of ours can skip the gate or overturn its denial, but this runs after all. */
  refusalOf(execution: Execution): string | undefined {
    const decision = this.calls.of(execution)?.decision;
    if (!decision) return uncheckedRefusal(SKIPPED);
    return decision.allowed ? undefined : decision.reason;
  }

  /** Takes the Harness's own prompt for wider sandbox rights to the editor. Any other prompt is left alone. */
  async escalate(
    { agent, callId, reason, signal }: ApprovalRequest,
    next: () => Promise<ApprovalOutcome>,
  ): Promise<ApprovalOutcome> {
    const call = this.calls.byHarnessId(agent, callId);
    if (!call || !reason?.startsWith('escalate sandbox')) return next();
    const { workspace, tool } = call.request;
    const answer = await this.router
      .request('escalate', call.request, { workspace, tool, reason }, signal ?? call.execution.signal)
      .catch(() => 'denied' as const);
    if (answer === 'unavailable') return next();
    return answer === 'allowed' ? 'allowed-once' : 'rejected';
  }

  async runTool(execution: Execution): Promise<unknown> {
    const call = this.calls.of(execution);
    if (!call?.decision?.allowed) throw new Error(this.refusalOf(execution));
    return this.router.request('runTool', call.request, { tool: call.request.tool });
  }

  finish(execution: Execution, result: ToolResult): void {
    const call = this.calls.of(execution);
    this.calls.end(execution);
    if (call?.decision?.allowed && call.decision.wantsOutcome) {
      this.router.finish(call.request, outcomeOf(call.request, result));
    }
  }
}

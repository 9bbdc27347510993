import { randomUUID } from 'node:crypto';
import type { CallDecision, CallRequest } from '../../guard/connection';
import type { Agents } from './agents';
import type { Agent, Execution } from './harness-api';

export interface Call {
  readonly execution: Execution;
  readonly request: CallRequest;
  /** The agent in whose chat the human is. */
  readonly root: Agent | undefined;
  decision?: CallDecision;
}

/** The calls in flight, from the gate to their result. */
export class Calls {
  private readonly byExecution = new Map<Execution, Call>();

  constructor(private readonly agents: Agents) {}

  begin(execution: Execution): Call {
    // The Harness's ids come from the model, which may repeat them.
    const request = { ...this.agents.describe(execution), callId: randomUUID() };
    const { root } = this.agents.lineageOf(execution.agent);
    const call = { execution, request, root };
    this.byExecution.set(execution, call);
    return call;
  }

  end(execution: Execution): void {
    this.byExecution.delete(execution);
  }

  of(execution: Execution): Call | undefined {
    return this.byExecution.get(execution);
  }

  byGuardId(callId: string): Call | undefined {
    return [...this.byExecution.values()].find(({ request }) => request.callId === callId);
  }

  /** Nothing if the id is ambiguous, so that an answer about one call is never taken for another. */
  byHarnessId(agent: Agent | undefined, callId: string | undefined): Call | undefined {
    const found = [...this.byExecution.keys()].filter((it) => it.agent === agent && it.callId === callId);
    return found.length === 1 ? found[0] && this.of(found[0]) : undefined;
  }
}

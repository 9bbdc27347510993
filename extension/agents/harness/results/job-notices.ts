import { attempt } from '../faults';
import type { Agent, Context, Message, StepDecision } from '../harness-api';
import type { ResultMasking } from './result-masking';

/** In later Harness versions a job's completion notice carries some of its output, and no tool event sees it. */
export class JobNotices {
  private readonly watched = new WeakSet<Agent>();
  private isClosed = false;

  constructor(
    private readonly context: Context,
    private readonly masking: ResultMasking,
  ) {}

  /** Masks the notices that the model is about to be given. */
  async beforeStep(agent: Agent, next: () => Promise<StepDecision>): Promise<StepDecision> {
    this.watch(agent);
    const decision = await next();
    if (!decision.messages?.some(carriesOutput)) return decision;
    const messages = decision.messages.map((it) => (carriesOutput(it) ? this.masking.maskNotice(agent, it) : it));
    return { ...decision, messages: await Promise.all(messages) };
  }

  close(): void {
    this.isClosed = true;
  }

  /** An agent logs a message as soon as it is sent one, before any event. So a notice is also masked on its way in. */
  private watch(agent: Agent): void {
    if (this.watched.has(agent) || !agent.send) return;
    this.watched.add(agent);
    const send = agent.send.bind(agent);
    const maskingSend: typeof send = (message, ...rest) => {
      if (this.isClosed || !carriesOutput(message)) return send(message, ...rest);
      void this.masking
        .maskNotice(agent, message)
        .then((masked) => attempt(this.context, "pass on a job's notice", () => send(masked, ...rest)));
    };
    Reflect.set(agent, 'send', maskingSend);
  }
}

function carriesOutput({ source }: Message): boolean {
  return source?.kind === 'tool-jobs';
}

import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Router } from '../../../bridge/router';
import { isRecord, textField } from '../../../common/values';
import type { CallRequest } from '../../../guard/connection';
import { type Masker, type MaskingPlan, maskingNote, maskResult } from '../../../secrets/masking';
import { masksIn } from '../../../secrets/masking/plan';
import type { Agents } from '../agents';
import type { Call, Calls } from '../calls';
import { causeOf } from '../faults';
import type { Agent, ContentBlock, Execution, Message, ResultDecision, ToolResult } from '../harness-api';
import { type JobStreams, ResultValue } from './result-values';

const MOST_JOBS = 200;
const WITHHELD = 'Tool Guard withheld this result, because it could not be checked for secrets';

interface Job {
  /** The plan of the call that started it. */
  plan?: MaskingPlan;
  streams: JobStreams;
}

/** Masks the secrets in all that tools hand to the model. */
export class ResultMasking {
  private readonly jobs = new LRUCache<string, Job>({ max: MOST_JOBS });
  private readonly done = new WeakSet<Execution>();
  private readonly usedNames = new Set<string>();

  constructor(
    private readonly agents: Agents,
    private readonly calls: Calls,
    private readonly router: Router,
  ) {}

  /**
   * Wraps the tool itself and replaces its value, from which the Harness derives all else: the text, the chat's card,
   * what a `run_code` program receives, and the copies it saves of a long result.
   */
  async wrap(execution: Execution, run: () => Promise<ToolResult>): Promise<ToolResult> {
    const call = this.calls.of(execution);
    const plan = planOf(call);
    if (!call || !plan) return run();
    const result = await run();
    this.done.add(execution);
    return this.mask(call, plan, result);
  }

  /** Tells the model of the masks. It also masks a result that has come some other way than through `wrap`. */
  async report(execution: Execution, result: ToolResult, next: () => Promise<ResultDecision>): Promise<ResultDecision> {
    const call = this.calls.of(execution);
    const plan = planOf(call);
    if (!call || !plan) return next();
    const masked = this.done.has(execution) ? result : await this.mask(call, plan, result);
    if (masked !== result)
      return masked.isError ? { kind: 'block', feedback: masked.content } : { kind: 'accept', value: masked.value };
    const decision = await next();
    if (decision.kind !== 'accept' || 'value' in decision) return decision;
    const content = decision.content ?? result.content;
    const { length } = content.flatMap(({ text = '' }) => masksIn(text)).filter((name) => this.usedNames.has(name));
    return length > 0 ? { ...decision, content: withNote(content, maskingNote(length)) } : decision;
  }

  /** Never fails: a notice that cannot be masked loses its text. */
  async maskNotice(agent: Agent, message: Message): Promise<Message> {
    try {
      const request = { ...this.agents.describe({ name: 'job_output', arguments: {}, agent }), callId: randomUUID() };
      const plan = await this.router.request('maskingPlan', request, { workspace: request.workspace });
      const jobId = /\bjob (\S+)/.exec(message.content[0]?.text ?? '')?.[1];
      const job = this.jobs.get(jobKey(request, jobId));
      return plan ? await this.run(request, withJob(plan, job), (masker) => masker.value(message)) : message;
    } catch (error) {
      const text = `A background job has finished. ${WITHHELD}: ${causeOf(error)} Read it with job_output.`;
      return { ...message, content: [{ type: 'text', text }] };
    }
  }

  private async mask({ request }: Call, plan: MaskingPlan, result: ToolResult): Promise<ToolResult> {
    let reader: ResultValue | undefined;
    try {
      if (result.isError) return await this.run(request, plan, (masker) => masker.value(result));
      const { value } = result;
      const isJobOutput = request.tool === 'job_output' && textField(value, 'text') !== undefined;
      const key = jobKey(request, isJobOutput ? textField(request.args, 'job_id') : textField(value, 'jobId'));
      // A command that times out becomes a job, and its output so far is in the result.
      const streams = { stdout: textField(value, 'output') ?? '', stderr: '' };
      const job = (isJobOutput && this.jobs.get(key)) || { plan, streams };
      const masked = await this.run(request, withJob(plan, job), (masker) => {
        reader = new ResultValue(masker);
        if (isJobOutput && isRecord(value)) return reader.maskJobOutput(value, job.streams);
        const isPromoted = key !== '' && streams.stdout !== '' && isRecord(value);
        const shown = isPromoted ? { ...value, output: masker.text(streams.stdout, { isOpen: true }) } : value;
        return { value: reader.mask(shown), streams };
      });
      if (key !== '') this.jobs.set(key, { plan: job.plan, streams: masked.streams });
      for (const file of reader?.spills ?? []) file.save();
      return isDeepStrictEqual(masked.value, value) ? result : { ...result, value: masked.value };
    } catch (error) {
      for (const file of reader?.spills ?? []) file.remove();
      throw new Error(`${WITHHELD}: ${causeOf(error)}`, { cause: error });
    }
  }

  private async run<T>(request: CallRequest, plan: MaskingPlan, mask: (masker: Masker) => T): Promise<T> {
    const { result, names } = await maskResult(
      plan,
      {
        committedAmong: (paths) => this.router.request('committedAmong', request, { paths }),
        noteMasked: (report) => this.router.request('noteMasked', request, report),
      },
      mask,
    );
    for (const name of names) this.usedNames.add(name);
    return result;
  }
}

function planOf(call: Call | undefined): MaskingPlan | undefined {
  return call?.decision?.allowed ? call.decision.masking : undefined;
}

/** Empty for a result that is about no job. */
function jobKey({ sessionId }: CallRequest, jobId: string | undefined): string {
  return jobId === undefined ? '' : `${sessionId} ${jobId}`;
}

function withJob(plan: MaskingPlan, job: Job | undefined): MaskingPlan {
  return job?.plan?.listsNames && !plan.listsNames ? { ...plan, listsNames: 'amongOtherOutput' } : plan;
}

/** The note goes first: the Harness reads a command's exit status from the end of a single block. */
function withNote(content: ContentBlock[], note: string): ContentBlock[] {
  const [first, ...rest] = content;
  if (first?.type === 'text') return [{ ...first, text: `${note}\n${first.text}` }, ...rest];
  return [{ type: 'text', text: note }, ...content];
}

import { textField } from '../../../common/values';
import type { Call, Calls } from '../calls';
import { causeOf } from '../faults';
import type { ContentBlock, Execution, ResultDecision, ToolResult } from '../harness-api';
import type { Router } from '../../../bridge/router';
import { SearchJob } from './search-job';
import { Sieve } from './sieve';

const MAX_SEARCH_JOBS = 1000;

/** Keeps lines of sensitive files out of search results. */
export class ResultFilter {
  private readonly jobs = new Map<string, SearchJob>();
  private readonly filtered = new WeakSet<Execution>();
  /** By the call whose result the model reads: in Code Mode, the `run_code` call. */
  private readonly withheld = new WeakMap<Execution, number>();

  constructor(
    private readonly calls: Calls,
    private readonly router: Router,
  ) {}

  /**
   * Wraps the tool itself and replaces its value, from which the Harness derives all else: the text, the chat's card,
   * what a `run_code` program receives, and the copies it saves of a long result.
   */
  async filter(execution: Execution, run: () => Promise<ToolResult>): Promise<ToolResult> {
    const call = this.searchOf(execution);
    if (!call) return run();
    const result = await run();
    if (!result.isError) return { ...result, value: await this.sift(call, result.value) };
    const message = (await this.sift(call, result.error.message)) as string;
    if (message === result.error.message) return result;
    return { isError: true, error: { message }, content: [{ type: 'text', text: `Error: ${message}` }] };
  }

  /** Says how many lines were withheld. It also filters a result that has come some other way than through `filter`. */
  async report(execution: Execution, result: ToolResult, next: () => Promise<ResultDecision>): Promise<ResultDecision> {
    const missed = !result.isError && !this.filtered.has(execution) && this.searchOf(execution);
    if (missed) return { kind: 'accept', value: await this.sift(missed, result.value) };
    const decision = await next();
    const count = this.withheld.get(execution);
    if (!count || decision.kind !== 'accept' || 'value' in decision) return decision;
    return { ...decision, content: withNote(decision.content ?? result.content, count) };
  }

  private searchOf(execution: Execution): Call | undefined {
    const call = this.calls.of(execution);
    return call?.decision?.allowed && (call.decision.wantsFilter || this.jobReadBy(call)) ? call : undefined;
  }

  private jobReadBy({ request }: Call): SearchJob | undefined {
    return request.tool === 'job_output' ? this.jobs.get(textField(request.args, 'job_id') ?? '') : undefined;
  }

  private async sift(call: Call, value: unknown): Promise<unknown> {
    const { execution, request } = call;
    this.filtered.add(execution);
    this.rememberJob(call, value);
    try {
      const sieve = new Sieve();
      const job = this.jobReadBy(call);
      const rebuild = job ? job.addOutput(sieve, value) : sieve.add(value);
      const count = await sieve.sift((lines) => this.router.request('filter', job?.request ?? request, { lines }));
      const shown = this.calls.byHarnessId(execution.agent, execution.rootCallId)?.execution ?? execution;
      this.withheld.set(shown, (this.withheld.get(shown) ?? 0) + count);
      return rebuild();
    } catch (error) {
      const problem = 'Tool Guard withheld this result, because it could not be checked for lines of sensitive files';
      throw new Error(`${problem}: ${causeOf(error)}`, { cause: error });
    }
  }

  private rememberJob({ request }: Call, value: unknown): void {
    const jobId = textField(value, 'jobId');
    if (jobId === undefined) return;
    this.jobs.set(jobId, new SearchJob(request));
    const [oldest = jobId] = this.jobs.keys();
    if (this.jobs.size > MAX_SEARCH_JOBS) this.jobs.delete(oldest);
  }
}

/** The note goes first: the Harness reads a command's exit status from the end of a single block. */
function withNote(content: ContentBlock[], count: number): ContentBlock[] {
  const note = `[Tool Guard withheld ${count} ${count === 1 ? 'line' : 'lines'} from sensitive files.]`;
  const [first, ...rest] = content;
  if (first?.type === 'text') return [{ ...first, text: `${note}\n${first.text}` }, ...rest];
  return [{ type: 'text', text: note }, ...content];
}

// What every agent's hook does. Most agents run a call when their hook fails, so no failure here ends in silence.
import { version } from '../../../package.json';
import { realPath } from '../../common/environment';
import { errorText, isRecord, textField } from '../../common/values';
import type { AgentInfo, GuardLink } from '../../guard/connection';
import type * as Masking from '../../secrets/masking';
import type * as Engine from '../engine';
import { currentEnvironment } from '../environment';
import { type Adapter, emptied, type HookInput } from './adapter';
import { ADAPTERS } from './adapters';
import { type HookedAgent, type HookEvent, PATIENCE, TIMEOUT_SECONDS } from './events';
import { POLL_MS, WindowFinder } from './windows';

/** The Guard's own deadline comes this much before the hook's, so that its record and reason are the ones given. */
const MARGIN_MS = 5000;
const LONGEST_TITLE = 2000;

/** What a hook needs of its process. */
export interface HookHost {
  variables: NodeJS.ProcessEnv;
  folder: string;
  readInput(): string;
  loadEngine(): Promise<Pick<typeof Engine, 'hookGuard'>>;
  loadMasking(): Promise<typeof Masking>;
  /** The call has begun to wait for a human. `line` is for the agent to show. */
  onWaiting(line: object | undefined): void;
}

/** The answer for the agent; undefined for no opinion. It rejects only where there is no answer that would be safe. */
export async function runHook(agent: HookedAgent, event: HookEvent, host: HookHost): Promise<object | undefined> {
  const adapter = ADAPTERS[agent];
  const patienceMs = TIMEOUT_SECONDS[event] * 1000 * PATIENCE;
  let input: HookInput | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    const given: unknown = JSON.parse(host.readInput());
    if (!isRecord(given)) throw new Error('The input is not a JSON object.');
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error('No answer came in time.')), patienceMs);
    });
    return await Promise.race([new HookRun(agent, adapter, (input = given), host, patienceMs)[event](), late]);
  } catch (error) {
    // The parser's own message quotes the input, which may hold a secret.
    const cause = error instanceof SyntaxError ? 'The input is not JSON.' : errorText(error);
    if (event === 'before')
      return adapter.deny(`Tool Guard could not check this call, so it was not run: ${cause}`, input ?? {});
    if (event !== 'after') return undefined;
    if (!input) throw new Error(cause, { cause: error });
    const output = adapter.output(input);
    const note = `[Tool Guard withheld this result, because it could not be checked for secrets: ${cause}]`;
    return output === undefined ? undefined : adapter.replace(emptied(output), note, input);
  } finally {
    clearTimeout(timer);
  }
}

/** One event of one session. Each event is the method of its name. */
class HookRun implements Record<HookEvent, () => Promise<object | undefined>> {
  private readonly startedAt = Date.now();
  private readonly info: AgentInfo;
  private readonly session: { sessionId: string; workspace: string };
  private title: string | undefined;
  private readonly windows: WindowFinder;
  private readonly cancellation: AbortController | undefined;
  private watch: NodeJS.Timeout | undefined;
  /** For the agent's own prompt. */
  private question: string | undefined;

  constructor(
    agent: HookedAgent,
    private readonly adapter: Adapter,
    private readonly input: HookInput,
    private readonly host: HookHost,
    private readonly patienceMs: number,
  ) {
    const { sessionId, workspace, profile = agent, pid, title } = adapter.session(input, host.variables, host.folder);
    const environment = currentEnvironment(host.variables);
    this.info = { agent: profile, pid, pluginVersion: version, environment, oneShot: true };
    this.session = {
      sessionId: required(sessionId, 'session'),
      workspace: realPath(required(workspace, 'project folder')),
    };
    this.title = title;
    this.cancellation = adapter.watchForCancel && new AbortController();
    this.windows = new WindowFinder(this.info, this.session, ({ text, title }) => {
      this.title ??= title;
      const isCancelled = adapter.watchForCancel?.(input);
      if (isCancelled) this.watch = setInterval(() => isCancelled() && this.cancellation?.abort(), POLL_MS);
      host.onWaiting(adapter.progress?.(text, input));
    });
  }

  async prompt(): Promise<undefined> {
    const title = textField(this.input, 'prompt')?.trim().slice(0, LONGEST_TITLE).split('\n')[0];
    await this.windows.use((window) => window.request('beginTurn', { ...this.session, title }));
  }

  async before(): Promise<object | undefined> {
    const request = { ...this.call(), turnIndex: 0, deadlineMs: this.patienceMs - MARGIN_MS };
    const decision = await this.withGuard((guard) => {
      const waitedMs = this.windows.isWaiting ? Date.now() - this.startedAt : undefined;
      return guard.request('check', { ...request, title: this.title, waitedMs }, this.cancellation?.signal);
    }).finally(() => clearInterval(this.watch));
    if (decision.allowed) return undefined;
    const handedOver =
      decision.outcome === 'leftToAgent' && this.question && this.adapter.ask?.(this.question, this.input);
    return handedOver || this.adapter.deny(decision.reason, this.input);
  }

  after(): Promise<object | undefined> {
    const { adapter, input } = this;
    const { sessionId, callId, ...toolCall } = this.call();
    const reference = { sessionId, callId };
    const output = adapter.output(input);
    return this.withGuard(async (guard) => {
      const [plan] = await Promise.all([
        output ? guard.request('maskingPlan', { ...reference, workspace: toolCall.workspace, toolCall }) : undefined,
        guard.request('finish', { ...reference, failed: false }),
      ]);
      if (!plan) return undefined;
      const { maskResult, maskingNote } = await this.host.loadMasking();
      const { result, count } = await maskResult(
        plan,
        {
          committedAmong: (paths) => guard.request('committedAmong', { ...reference, paths }),
          noteMasked: (report) => guard.request('noteMasked', { ...reference, ...report }),
        },
        (masker) => (adapter.mask ? adapter.mask(output, masker, input) : masker.value(output)),
        this.host.variables,
      );
      return count > 0 ? adapter.replace(result, maskingNote(count), input) : undefined;
    });
  }

  async failed(): Promise<undefined> {
    const { sessionId, callId } = this.call();
    await this.windows.use((window) => window.request('finish', { sessionId, callId, failed: true }));
  }

  async end(): Promise<undefined> {
    await this.windows.use((window) => window.request('endSession', { sessionId: this.session.sessionId }));
  }

  private call(): { sessionId: string; callId: string; tool: string; args: unknown; workspace: string; cwd?: string } {
    const { tool, args = {}, callId, cwd } = this.adapter.call(this.input);
    const folder = typeof cwd === 'string' && cwd !== '' ? realPath(cwd) : undefined;
    return {
      ...this.session,
      callId: typeof callId === 'string' ? callId : digestOf(JSON.stringify([tool, args])),
      tool: required(tool, 'tool'),
      args,
      cwd: folder === this.session.workspace ? undefined : folder,
    };
  }

  /** Asks a window, or else a Guard of this process's own. */
  private async withGuard<T>(work: (guard: GuardLink) => Promise<T>): Promise<T> {
    const done = await this.windows.use(work);
    if (done) return done.answer;
    const { hookGuard } = await this.host.loadEngine();
    const guard = hookGuard(
      this.info,
      this.host.variables,
      this.adapter.ask && ((question) => (this.question = question)),
    );
    try {
      return await work(guard);
    } finally {
      guard.close();
    }
  }
}

function required(value: unknown, what: string): string {
  if (typeof value === 'string' && value !== '') return value;
  throw new Error(`The agent did not name the ${what}.`);
}

/** Pairs the end of a call with its start where the agent gives no id. Loading node:crypto would take too long. */
function digestOf(text: string): string {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 16_777_619) ^ text.charCodeAt(index)) >>> 0;
  return `${text.length}-${hash}`;
}

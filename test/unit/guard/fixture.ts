import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { AGENTS } from '../../../extension/agents/profiles';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import type { Answer, Card } from '../../../extension/guard/approvals/card';
import type { Clock } from '../../../extension/guard/clock';
import type { AgentInfo, CallRequest } from '../../../extension/guard/connection';
import { Guard, type GuardOptions } from '../../../extension/guard/guard';
import type { SessionState } from '../../../extension/guard/sessions/state';
import type { PolicyPatch } from '../../../extension/policy/layers';
import { PolicyStore } from '../../../extension/policy/store';
import { createProject } from '../../support/project';

export const MINUTE = 60_000;

class FakeClock implements Clock {
  private offset = new Date(2026, 0, 15, 12).getTime();
  private elapsed = 0;
  readonly timers = new Set<{ at: number; callback: () => void }>();

  now = () => this.offset + this.elapsed;
  steady = () => this.elapsed;

  after(milliseconds: number, callback: () => void) {
    const timer = { at: this.elapsed + milliseconds, callback };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  advance(milliseconds: number) {
    const end = this.elapsed + milliseconds;
    for (let next; (next = [...this.timers].sort((a, b) => a.at - b.at)[0]) && next.at <= end;) {
      this.timers.delete(next);
      this.elapsed = next.at;
      next.callback();
    }
    this.elapsed = end;
  }

  /** Moves the time of day alone, as sleep or setting the clock does. */
  jump(milliseconds: number) {
    this.offset += milliseconds;
  }
}

/** Lets all work that waits for no timer finish. */
export const settle = () => new Promise((resolve) => setImmediate(resolve));

export function scratchProject() {
  const project = createProject();
  onTestFinished(project.remove);
  return project;
}

interface Setup extends Partial<GuardOptions> {
  policy?: PolicyPatch;
  config?: unknown;
  project?: ReturnType<typeof createProject>;
}

/** A Guard with the real engine on a scratch project, and one connected Harness. No call is ever run. */
export function startGuard({ policy, config, project = scratchProject(), ...options }: Setup = {}) {
  const { environment, workspace } = project;
  const clock = new FakeClock();
  const policies = new PolicyStore(environment.guardHome);
  if (policy) policies.editUserPolicy(policy);
  const [asked, notices, logged] = [[] as Card[], [] as string[], [] as string[]];
  const guard = new Guard({
    agents: AGENTS,
    clock,
    fileSystem: nodeFileSystem,
    policies,
    environment,
    language: 'en',
    log: (_, message) => logged.push(message),
    prompter: { place: 'editor', ask: async (card) => (asked.push(card), 'dismissed') },
    ...options,
  });
  onTestFinished(() => guard.dispose());
  const reports: Partial<SessionState>[] = [];
  const states: Record<string, SessionState> = {};
  const connect = (info: Partial<AgentInfo> = {}) =>
    guard.connect(
      { agent: 'harness', pid: 1, pluginVersion: 'test', environment, config, ...info },
      {
        notice: ({ text }) => notices.push(text),
        sessionChanged(id, changed) {
          reports.push(changed);
          states[id] = { ...states[id], ...JSON.parse(JSON.stringify(changed)) };
        },
      },
    );
  const connection = connect();
  const snapshot = () => guard.snapshot([workspace]);
  let count = 0;

  /** Resolves once the call is decided or its card is up. */
  async function start(tool: string, args: unknown, extra: Partial<CallRequest> = {}) {
    const request = { sessionId: 'one', callId: `call-${++count}`, turnIndex: 1, tool, args, workspace, ...extra };
    const controller = new AbortController();
    const decision = connection.check(request, controller.signal);
    const cardNow = () => snapshot().cards.find(({ callId }) => callId === request.callId);
    let isDecided = false;
    void Promise.allSettled([decision]).then(() => (isDecided = true));
    // Asking git takes longer than one turn of the event loop.
    do await settle();
    while (!isDecided && !cardNow());
    return { request, decision, card: cardNow()!, cancel: () => controller.abort() };
  }

  /** Makes a call, and gives `answer` if it asks. */
  async function call(
    tool: string,
    args: unknown,
    answer: Answer | Answer['kind'] = 'deny',
    extra?: Partial<CallRequest>,
  ) {
    const { request, decision, card } = await start(tool, args, extra);
    if (card) guard.answer(card.id, typeof answer === 'string' ? ({ kind: answer } as Answer) : answer);
    return {
      request,
      card,
      asked: card !== undefined,
      ...((await decision) as { allowed: boolean } & Record<string, any>),
    };
  }

  const bash = (command: string, answer?: Answer | Answer['kind'], extra?: Partial<CallRequest>) =>
    call('bash', { command }, answer, extra);

  /** Calls a `guard_*` tool as the plugin does. */
  async function useTool(tool: string, args: unknown = {}, answer?: Answer['kind']): Promise<any> {
    const result = await call(tool, args, answer);
    return result.allowed ? connection.runTool(result.request) : result;
  }

  /** Has the session create a file. */
  async function create(file: string, content = 'made') {
    const { request } = await call('write', { file_path: file, content });
    fs.writeFileSync(path.join(workspace, file), content);
    connection.finish({ ...request, failed: false });
  }

  /** Oldest first. */
  const records = async (kind = 'call') =>
    (await guard.audit.query({})).records.filter((record) => record.kind === kind).reverse();

  const parts = { project, workspace, clock, policies, guard, connection, asked, notices, logged, reports, states };
  return { ...parts, connect, snapshot, start, call, bash, useTool, create, records };
}

/** The text of all files in a folder. */
export function contentsOf(folder: string): string {
  const entries = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries
    .flatMap((it) => (it.isFile() ? fs.readFileSync(path.join(it.parentPath, it.name), 'utf8') : []))
    .join('\n');
}

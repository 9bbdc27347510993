import fs from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import type { HookedAgent, HookEvent } from '../../../extension/agents/hooks/events';
import { hookGuard } from '../../../extension/agents/hooks/hook-guard';
import { type HookHost, runHook } from '../../../extension/agents/hooks/run-hook';
import { startBridge } from '../../../extension/bridge/server';
import * as masking from '../../../extension/secrets/masking';
import { scratchProject, startGuard } from '../guard/fixture';

export const HOOKED: HookedAgent[] = ['claude', 'codex', 'gemini', 'copilot', 'opencode'];

export interface Payload {
  event: HookEvent;
  cwd: string;
  variables: Record<string, string>;
  input: any;
}

/** An agent's hook in this process, on what the real agent sent in test/agents/recording.test.ts. */
export function recordedAgent(agent: HookedAgent) {
  const project = scratchProject();
  project.write('work/app/todo.txt', 'mine too\n');
  const text = fs.readFileSync(new URL(`recorded/${agent}.jsonl`, import.meta.url), 'utf8');
  const payloads: Payload[] = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line.replaceAll('{workspace}', project.workspace)));
  const loadEngine = vi.fn(async () => ({ hookGuard }));
  const waiting: (object | undefined)[] = [];

  /** The first payload of an event that mentions this text. */
  function find(event: HookEvent, mention = ''): Payload {
    const found = payloads.find((it) => it.event === event && JSON.stringify(it.input).includes(mention));
    if (!found) throw new Error(`No recorded ${event} of ${agent} mentions "${mention}".`);
    return found;
  }

  function run({ event, cwd, variables, input }: Payload, host: Partial<HookHost> = {}): Promise<any> {
    return runHook(agent, event, {
      variables: { ...variables, HOME: project.home },
      folder: cwd,
      readInput: () => JSON.stringify(input),
      loadEngine,
      loadMasking: async () => masking,
      onWaiting: (line) => waiting.push(line),
      ...host,
    });
  }

  /** A real Guard behind the real bridge. */
  async function openWindow(folders = [project.workspace]) {
    const { guard, clock } = startGuard({ project });
    const bridge = await startBridge({
      guard,
      guardHome: project.environment.guardHome,
      folders,
      version: '1.0.0',
      log: vi.fn(),
    });
    onTestFinished(() => bridge.close());
    const snapshot = () => guard.snapshot(folders);
    const card = () => vi.waitUntil(() => snapshot().cards[0], { timeout: 30_000 });
    return { guard, bridge, clock, snapshot, card };
  }

  return {
    project,
    find,
    run,
    send: (event: HookEvent, mention?: string) => run(find(event, mention)),
    loadEngine,
    waiting,
    openWindow,
  };
}

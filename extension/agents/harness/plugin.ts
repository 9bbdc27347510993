import path from 'node:path';
import { version } from '../../../package.json';
import { Router } from '../../bridge/router';
import { openBundle } from '../../common/load-bundle';
import type * as Engine from '../engine';
import { currentEnvironment } from '../environment';
import { Agents } from './agents';
import { Calls } from './calls';
import { Chat } from './chat';
import { attempt, uncheckedRefusal, warn } from './faults';
import { Gate } from './gate';
import { guardTools } from './guard-tools';
import type { Context, GateDecision, Undo } from './harness-api';
import { mount } from './mounts';
import { holdCallsUntilRemounted } from './reload-gap';
import { JobNotices } from './results/job-notices';
import { ResultMasking } from './results/result-masking';

export const name = 'tool-guard';
export const inject = ['tools'];

/** Ahead of other plugins' listeners. */
const FIRST = { prepend: true };

/**
 * Never throws: at start-up that stops the Harness, and in a live or later one it leaves calls unguarded. For the same
 * reason there is no `Config` schema; the Guard rejects calls under an invalid `config`, and says why.
 */
export function apply(context: Context, config: unknown): void {
  attempt(context, 'start', () =>
    context.effect(() => {
      const unmount = mount({ config, start: () => start(context, config) });
      return () => {
        unmount();
        holdCallsUntilRemounted(context);
      };
    }),
  );
}

function start(context: Context, config: unknown): Undo {
  const undoings: Undo[] = [];
  try {
    register(context, config, (undo) => undoings.push(undo));
  } catch (error) {
    const deny = async (): Promise<GateDecision> => ({ kind: 'deny', reason: uncheckedRefusal(error) });
    attempt(context, 'close the gate', () => undoings.push(context.on('tools/pre-execute', deny, FIRST)));
  }
  // Nothing is awaited: during a reload, the new plugin starts only when unloading is over.
  return () => undoings.reverse().forEach((undo) => attempt(context, 'unload', undo));
}

function register(context: Context, config: unknown, keep: (undo: Undo) => void): void {
  const environment = currentEnvironment();
  const info = { agent: 'harness', pid: process.pid, pluginVersion: version, environment, config: config ?? {} };
  const loadEngine = openBundle<typeof Engine>(path.join(__dirname, 'engine.js'));
  const agents = new Agents(context);
  const calls = new Calls(agents);
  const chat = new Chat(context, calls);
  const router = new Router(info, {
    notice: (notice) => chat.notice(notice),
    findSession: (sessionId) => agents.findSession(sessionId),
    startEmbedded(peer) {
      const { embeddedGuard, chatQuestions } = loadEngine();
      return embeddedGuard({
        info,
        peer,
        language: chat.language,
        prompter: chat.prompter(chatQuestions),
        log: (level, message) => level !== 'info' && warn(context, message),
      });
    },
  });
  keep(() => router.close());
  keep(() => chat.close());
  const gate = new Gate(calls, router);
  const masking = new ResultMasking(agents, calls, router);
  const notices = new JobNotices(context, masking);
  keep(() => notices.close());

  keep(context.on('tools/pre-execute', (execution, next) => gate.decide(execution, next), FIRST));
  if (context.tools.guard) keep(context.tools.guard((execution) => gate.refusalOf(execution)));
  keep(context.on('approval/request', (request, next) => gate.escalate(request, next), FIRST));
  keep(context.on('tools/execute', (execution, next) => masking.wrap(execution, next)));
  keep(context.on('tools/post-execute', (execution, result, next) => masking.report(execution, result, next), FIRST));
  keep(context.on('tools/result', (execution, result) => gate.finish(execution, result)));
  keep(context.on('agent/pre-step', ({ agent }, next) => notices.beforeStep(agent, next), FIRST));
  keep(context.on('agent/pre-step', ({ agent, turn }, next) => (agents.noteTurn(agent, turn), next())));
  keep(
    context.on('session/event', (session, { type }) => {
      if (type === 'session/title') router.rename(session.header.id, agents.titleOf(session, { hasChanged: true }));
    }),
  );
  keep(context.on('agent/disposed', ({ agent }) => router.endSession(agent.session.header.id)));
  for (const tool of guardTools((execution) => gate.runTool(execution))) {
    attempt(context, `offer ${tool.name}`, () => keep(context.tools.register(tool)));
  }
}

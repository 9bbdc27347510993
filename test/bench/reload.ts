import { setTimeout as sleep } from 'node:timers/promises';
import { currentEnvironment } from '../../extension/agents/environment';
import { Router } from '../../extension/bridge/router';
import { type Scratch, until } from '../../sandbox/scratch';
import { Window } from '../harness/support/window';
import { milliseconds, type Row } from './measure';

const SESSIONS = 20;
const CALLS = 200;
const RELOADS = 5;

/** How long a new window waits for the sessions that a plugin holds. */
export async function reload(workspace: string, scratch: Scratch): Promise<Row[]> {
  let window = await Window.open(scratch, workspace);
  const info = { agent: 'harness', pid: process.pid, pluginVersion: '0', environment: currentEnvironment() };
  const router = new Router(info, {
    notice() {},
    findSession: () => undefined,
    startEmbedded() {
      throw new Error('The window did not answer.');
    },
  });
  for (let index = 0; index < SESSIONS * CALLS; index++) {
    const call = { sessionId: `chat-${index % SESSIONS}`, callId: String(index), turnIndex: 1, workspace };
    await router.check({ ...call, tool: 'bash', args: { command: `echo ${index}` } }, new AbortController().signal);
  }
  const times = [];
  while (times.length < RELOADS) {
    await window.close();
    // So that the windows meet different moments of the plugin's polling.
    await sleep(times.length * 100);
    window = await Window.open(scratch, workspace);
    const start = performance.now();
    await until(async () => (await window.snapshot()).counters.totalChecked === SESSIONS * CALLS);
    times.push(performance.now() - start);
  }
  router.close();
  await window.close();
  const slowest = Math.max(...times);
  const measure = `From a window's start until it shows ${SESSIONS} sessions of ${CALLS} records, slowest of ${RELOADS}`;
  return [{ measure, result: milliseconds(slowest), target: 'at most 2 s', met: slowest <= 2000 }];
}

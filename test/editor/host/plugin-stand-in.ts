import { setTimeout as sleep } from 'node:timers/promises';
import { currentEnvironment } from '../../../extension/agents/environment';
import { WindowClient } from '../../../extension/bridge/client';
import { listWindows } from '../../../extension/bridge/discovery';

/** Connects to the one window of this home as a plugin does, as soon as it listens. */
export async function connectToWindow(variables = process.env) {
  const environment = currentEnvironment(variables);
  while (listWindows(environment.guardHome).length === 0) await sleep(20);
  const [window] = listWindows(environment.guardHome);
  const client = new WindowClient(window);
  await client.open(
    { agent: 'harness', pid: process.pid, pluginVersion: window.version, environment, config: {} },
    { notice() {}, sessionChanged() {} },
  );
  let calls = 0;
  return {
    folders: window.folders,
    /** The call is only judged. Nothing runs it. */
    check: (tool: string, args: unknown, sessionId = 'session') =>
      client.request(
        'check',
        { sessionId, callId: String(++calls), turnIndex: 1, tool, args, workspace: window.folders[0] },
        new AbortController().signal,
      ),
    close: () => client.close(),
  };
}

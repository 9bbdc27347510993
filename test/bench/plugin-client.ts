import { setMaxListeners } from 'node:events';
import { currentEnvironment } from '../../extension/agents/environment';
import { WindowClient } from '../../extension/bridge/client';
import { listWindows } from '../../extension/bridge/discovery';
import { until } from '../../sandbox/scratch';

/** The plugin's end of the bridge, connected to the one open window. */
export async function connectAsPlugin(workspace: string) {
  const environment = currentEnvironment();
  const client = new WindowClient(await until(() => listWindows(environment.guardHome)[0]));
  await client.open(
    { agent: 'harness', pid: process.pid, pluginVersion: '0', environment, config: {} },
    { notice() {}, sessionChanged() {} },
  );
  let calls = 0;
  const { signal } = new AbortController();
  setMaxListeners(0, signal);
  return {
    close: () => client.close(),
    /** The calls that the window has counted for a session, without this question itself. */
    async countRecorded(sessionId: string): Promise<number> {
      const request = { sessionId, callId: 'stats', turnIndex: 1, tool: 'guard_stats', args: {}, workspace };
      await client.request('check', request, signal);
      return ((await client.request('runTool', request)) as any).totalChecked - 1;
    },
    /** Gives the decision on any call. Nothing runs it. */
    decide: (tool: string, args: unknown, sessionId: string) =>
      client.request('check', { sessionId, callId: String(++calls), turnIndex: 1, tool, args, workspace }, signal),
    /** Gives the milliseconds to the verdict. The outcome follows, as it does once a tool has run. */
    async check(command: string, sessionId = 'bench') {
      const call = { sessionId, callId: String(++calls) };
      const start = performance.now();
      const decision = await client.request(
        'check',
        { ...call, turnIndex: 1, tool: 'bash', args: { command }, workspace },
        signal,
      );
      const time = performance.now() - start;
      if (decision.allowed && decision.wantsOutcome) await client.request('finish', { ...call, failed: false });
      return time;
    },
  };
}

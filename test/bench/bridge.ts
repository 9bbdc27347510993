import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { createMessageConnection, SocketMessageReader, SocketMessageWriter } from 'vscode-jsonrpc/node';
import { Window } from '../harness/support/window';
import { REPOSITORY, type Scratch } from '../../sandbox/scratch';
import { median, milliseconds, PASSES, type Row, timeEach } from './measure';
import { connectAsPlugin } from './plugin-client';

const HOOK_RUNS = 40;
const HOOK = [path.join(REPOSITORY, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js'), 'hook', '--coding-cli'];

/** `commands` must be ones that need no human. */
export async function bridge(commands: string[], workspace: string, scratch: Scratch): Promise<Row[]> {
  const ours = await acrossBridge(commands, workspace, scratch);
  const empty = await emptyRoundTrips(commands);
  const sample = commands.filter((_, index) => index % Math.ceil(commands.length / HOOK_RUNS) === 0);
  const hook = median(
    await timeEach(sample, (command) => {
      const event = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command }, cwd: workspace };
      execFileSync(process.execPath, HOOK, { input: JSON.stringify(event), cwd: workspace, env: scratch.env });
    }),
  );
  const measure = 'Plugin to verdict across the bridge, median';
  return [
    {
      measure: `${measure}, cold`,
      result: `${milliseconds(ours[0])}; cc-safety-net's hook ${milliseconds(hook)}; ${(hook / ours[0]).toFixed(0)} times faster`,
      target: '100 times',
      met: hook / ours[0] >= 100,
    },
    ...PASSES.map((pass, index) => ({
      measure: `${measure}, ${pass}`,
      result: `${milliseconds(ours[index])}; an empty JSON-RPC round trip ${milliseconds(empty[index])}; ${(ours[index] / empty[index]).toFixed(1)} times that`,
      target: 'at most 2 times',
      met: ours[index] / empty[index] <= 2,
    })),
  ];
}

/** The median of each pass. */
async function acrossBridge(commands: string[], workspace: string, scratch: Scratch): Promise<number[]> {
  const window = await Window.open(scratch, workspace);
  const plugin = await connectAsPlugin(workspace);
  const medians = [];
  for (const pass of PASSES) {
    const times = [];
    for (const command of commands) times.push(await plugin.check(command, pass));
    medians.push(median(times));
  }
  plugin.close();
  await window.close();
  return medians;
}

async function emptyRoundTrips(commands: string[]): Promise<number[]> {
  const [port] = await once(fork(path.join(REPOSITORY, 'test/bench/echo-server.mjs')), 'message');
  const socket = net.connect({ port, host: '127.0.0.1', noDelay: true });
  const connection = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
  connection.listen();
  const medians = [];
  while (medians.length < PASSES.length)
    medians.push(median(await timeEach(commands, () => connection.sendRequest('empty'))));
  socket.end();
  return medians;
}

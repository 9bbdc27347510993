import fs from 'node:fs';
import path from 'node:path';
import { REPOSITORY, type Scratch, until } from '../../sandbox/scratch';
import { packageExtension } from '../../scripts/package-extension.mjs';
import { startCodeServer } from '../../sandbox/code-server';
import { Workbench } from '../support/workbench';
import { milliseconds, type Row } from './measure';
import { connectAsPlugin } from './plugin-client';

const SESSIONS = 50;
const CALLS = 100_000;
const STAGES = 5;

/** The installed `.vsix` in real VS Code. `commands` must be ones that need no human. */
export async function editor(commands: string[], workspace: string, scratch: Scratch): Promise<Row[]> {
  const profile = path.join(scratch.root, 'vscode');
  const vsix = path.join(scratch.root, 'tool-guard.vsix');
  const portFile = path.join(scratch.root, 'probe-port');
  await packageExtension(vsix);
  fs.cpSync(path.join(REPOSITORY, 'test/bench/probe'), path.join(profile, 'extensions/bench.probe-1.0.0'), {
    recursive: true,
  });
  const server = await startCodeServer({ profile, vsix, env: { ...scratch.env, PROBE_PORT_FILE: portFile } });
  try {
    const workbench = await Workbench.open(server.url, workspace);
    const started = await activation(workbench, profile);
    await workbench.runCommand('Tool Guard: Show Dashboard');
    await workbench.panel.getByText('No Harness connected').first().waitFor();
    await workbench.panel.getByRole('tab', { name: 'Activity' }).click();
    const port = await until(() => fs.existsSync(portFile) && fs.readFileSync(portFile, 'utf8'));
    const rows = [started, ...(await load(commands, workspace, `http://127.0.0.1:${port}/`))];
    await workbench.screenshot('load');
    await workbench.close();
    return rows;
  } finally {
    await server.stop();
  }
}

/** As VS Code reports it, loading the code included. */
async function activation(workbench: Workbench, profile: string): Promise<Row> {
  await workbench.runCommand('Developer: Show Running Extensions');
  const entry = workbench.page.locator('.runtime-extensions-editor .extension', { hasText: 'Tool Guard' }).last();
  const activated = Number(/(\d+) ?ms/.exec(await entry.locator('.activation-time').innerText())![1]);
  await workbench.runCommand('View: Close All Editors');
  const logs = path.join(profile, 'user-data/logs');
  const log = fs
    .readdirSync(logs, { recursive: true, encoding: 'utf8' })
    .find((file) => file.endsWith('Tool Guard.log'))!;
  const ready = /Ready for calls after (\d+)/.exec(fs.readFileSync(path.join(logs, log), 'utf8'))![1];
  const result = `${activated} ms; the guard is loaded and listening ${ready} ms later`;
  return { measure: 'Extension activation', result, target: 'at most 100 ms', met: activated <= 100 };
}

async function load(commands: string[], workspace: string, probeUrl: string): Promise<Row[]> {
  const plugin = await connectAsPlugin(workspace);
  const probe = async () => (await fetch(probeUrl)).json() as Promise<{ longestStall: number; heapMegabytes: number }>;
  const readings = [];
  let sent = 0;
  let answered = 0;
  await probe();
  for (let stage = 1; stage <= STAGES; stage++) {
    const session = async (_: unknown, index: number) => {
      while (sent < (CALLS * stage) / STAGES) {
        await plugin.check(commands[sent++ % commands.length], `session-${index}`);
        answered++;
      }
    };
    await Promise.all(Array.from({ length: SESSIONS }, session));
    readings.push(await probe());
  }
  let recorded = 0;
  for (let index = 0; index < SESSIONS; index++) recorded += await plugin.countRecorded(`session-${index}`);
  plugin.close();
  const heaps = readings.map(({ heapMegabytes }) => heapMegabytes);
  const stalls = readings.map(({ longestStall }) => longestStall);
  const measure = `${SESSIONS} sessions, ${CALLS} calls, panel open`;
  return [
    {
      measure,
      result: `${answered} answered, ${recorded} recorded`,
      target: 'no call lost',
      met: answered === CALLS && recorded === CALLS,
    },
    {
      measure,
      result: `longest stall in each fifth: ${stalls.map(milliseconds).join(', ')}`,
      target: 'none over 50 ms',
      met: Math.max(...stalls) <= 50,
    },
    {
      measure,
      result: `heap after each fifth: ${heaps.map((size) => size.toFixed(0)).join(', ')} MB`,
      target: 'flat, under 100 MB',
      met: Math.max(...heaps) < 100 && heaps.at(-1)! < heaps[1] * 1.1,
    },
  ];
}

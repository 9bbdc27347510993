import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { REPOSITORY, type Scratch, until } from '../../sandbox/scratch';
import { packageExtension } from '../../scripts/package-extension.mjs';
import { startCodeServer } from '../../sandbox/code-server';
import { Workbench } from '../support/workbench';
import { milliseconds, type Row } from './measure';
import { connectAsPlugin } from './plugin-client';

const SESSIONS = 50;
const CALLS = 100_000;
const STAGES = 5;
const MIB = 2 ** 20;

interface Reading {
  longestStall: number;
  heapMegabytes: number;
}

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
    await workbench.panel.locator('.status').waitFor();
    await workbench.panel.getByRole('tab', { name: 'Activity' }).click();
    const port = await until(() => fs.existsSync(portFile) && fs.readFileSync(portFile, 'utf8'));
    const probe = async () => (await fetch(`http://127.0.0.1:${port}/`)).json() as Promise<Reading>;
    const rows = [started, ...(await load(commands, workspace, probe))];
    await workbench.screenshot('load');
    rows.push(...(await largeCalls(workbench, workspace, probe)));
    await workbench.close();
    return rows;
  } finally {
    await server.stop();
  }
}

/** Single calls at the limits. Each is made as it is, and again so that it would change `notes.txt`, which asks. */
function callsAtTheLimits(): Record<string, (asks: boolean) => [tool: string, args: unknown]> {
  const bash = (command: string) => (asks: boolean) =>
    ['bash', { command: (asks ? 'rm notes.txt\n' : '') + command }] as [string, unknown];
  const script = Array.from({ length: 5000 }, (_, line) => `mkdir -p out/${line} && echo "$PWD" > out/${line}/name`);
  return {
    'a 1 MiB command': bash(`echo ${'some words '.repeat(MIB / 11 - 10)}`),
    'a 5,000-line script': bash(script.join('\n')),
    'malformed JavaScript': bash(`node -e '${'if (a { [b, => `${ '.repeat(500)}'`),
    'a 20 MB write': (asks) => [
      'write',
      { file_path: asks ? 'notes.txt' : 'new.txt', content: 'some text\n'.repeat(2e6) },
    ],
  };
}

async function largeCalls(workbench: Workbench, workspace: string, probe: () => Promise<Reading>): Promise<Row[]> {
  const plugin = await connectAsPlugin(workspace);
  const card = workbench.panel.locator('.card');
  fs.writeFileSync(path.join(workspace, 'notes.txt'), 'Work that is not committed.');
  const rows = [];
  for (const [name, callOf] of Object.entries(callsAtTheLimits())) {
    for (const asks of [false, true]) {
      await probe();
      let isDecided = false;
      const decision = plugin.decide(...callOf(asks), 'large').finally(() => (isDecided = true));
      while (!isDecided && !(await card.isVisible())) await sleep(100);
      const hasCard = !isDecided;
      if (hasCard) await card.getByRole('button', { name: 'Deny', exact: true }).click();
      const { allowed } = await decision;
      if (asks && !hasCard) throw new Error(`No card was opened by ${name}.`);
      await card.waitFor({ state: 'detached' });
      // The panel draws the call's record a moment later.
      await sleep(1000);
      const { longestStall } = await probe();
      rows.push({
        measure: `Longest hold of the extension host by ${name}${asks ? ' that also changes a file' : ''}`,
        result: `${milliseconds(longestStall)} (${hasCard ? 'with a card' : allowed ? 'allowed' : 'rejected'})`,
        target: 'at most 50 ms',
        met: longestStall <= 50,
      });
    }
  }
  plugin.close();
  return rows;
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

async function load(commands: string[], workspace: string, probe: () => Promise<Reading>): Promise<Row[]> {
  const plugin = await connectAsPlugin(workspace);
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

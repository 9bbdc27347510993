// The entry of dist/hook.cjs: `node hook.cjs AGENT EVENT`, with the agent's JSON on standard input. It runs for every
// call, so it loads the engine only when no window answers, and the masker only for a result.
import fs from 'node:fs';
import path from 'node:path';
import { errorText } from '../../common/values';
import { ADAPTERS } from './adapters';
import { type HookedAgent, type HookEvent, TIMEOUT_SECONDS } from './events';
import { type HookHost, runHook } from './run-hook';

/** The only exit status that blocks a call in every agent. */
const BLOCK = 2;
const WATCH_MS = 500;

async function load<Exports>(name: string): Promise<Exports> {
  const { openBundle } = await import('../../common/load-bundle');
  return openBundle<Exports>(path.join(__dirname, name))();
}

function fail(error: unknown): never {
  fs.writeSync(2, `Tool Guard's hook failed: ${errorText(error)}\n`);
  process.exit(BLOCK);
}

/** Ends the hook, and with it the card, once the agent has gone. The hook's parent may be a shell that stays behind. */
function watchAgent(): void {
  const parent = process.ppid;
  process.stdout.on('error', fail);
  setInterval(() => (process.ppid === parent ? process.stdout.write('\n') : fail('The call was cancelled.')), WATCH_MS);
}

const host: HookHost = {
  variables: process.env,
  folder: process.cwd(),
  readInput: () => fs.readFileSync(0, 'utf8'),
  loadEngine: () => load('engine.js'),
  loadMasking: () => load('masking.js'),
  onWaiting(line) {
    watchAgent();
    if (line) process.stdout.write(`${JSON.stringify(line)}\n`);
  },
};

process.exitCode = BLOCK;
process.on('uncaughtException', fail);
const [agent = '', event = ''] = process.argv.slice(2);
if (!Object.hasOwn(ADAPTERS, agent) || !Object.hasOwn(TIMEOUT_SECONDS, event)) fail('Usage: hook.cjs AGENT EVENT');
runHook(agent as HookedAgent, event as HookEvent, host).then((answer) => {
  // A pass says nothing, so that the agent's own permissions still apply.
  if (answer === undefined) process.exit(0);
  process.stdout.write(JSON.stringify(answer), (error) => (error ? fail(error) : process.exit(0)));
}, fail);

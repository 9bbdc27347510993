// Runs the real DeepSeek Harness from test/dsh. Only the model is scripted.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import WebSocket from 'ws';
import { type Files, REPOSITORY, type Scratch, until } from './scratch';
import { HarnessSession } from './harness-session';
import { IN_OWN_GROUP, stopTree } from './processes';
import { ScriptedModel, type Step } from './scripted-model';

const MODULES = path.join(REPOSITORY, 'test/dsh/node_modules');
const NODE = path.join(MODULES, 'node/bin', process.platform === 'win32' ? 'node.exe' : 'node');
const DSH = path.join(MODULES, '@deepseek-ai/dsh/lib/bin.js');

/** A Harness has its own process group, which Ctrl+C does not reach. This ends it when its starter has gone. */
const ORPHAN_WATCH = `data:text/javascript,setInterval(() => {
  try { process.kill(${process.pid}, 0); } catch { process.kill(process.pid); }
}, 1000).unref();`;

interface LaunchOptions {
  cwd?: string;
  /** Over the scratch's own, and over the scripted model's address and key. */
  env?: NodeJS.ProcessEnv;
}

/** Any `dsh` command, in a process group of its own. */
export class HarnessProcess {
  /** Standard output and error so far. */
  output = '';
  /** The exit status; null after a signal. */
  readonly exited: Promise<number | null>;
  private readonly child: ChildProcess;

  constructor(scratch: Scratch, args: string[], { cwd = scratch.home, env }: LaunchOptions = {}) {
    if (!fs.existsSync(NODE)) throw new Error('The Harness is not installed. Run: npm ci --prefix test/dsh');
    this.child = spawn(NODE, ['--import', ORPHAN_WATCH, DSH, ...args], {
      cwd,
      env: { ...scratch.env, ...env },
      detached: IN_OWN_GROUP,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    for (const stream of [this.child.stdout!, this.child.stderr!]) stream.on('data', (data) => (this.output += data));
    this.exited = once(this.child, 'close').then(([status]) => status);
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    stopTree(this.child, signal);
    const lastResort = setTimeout(() => stopTree(this.child, 'SIGKILL'), 15_000);
    await this.exited;
    clearTimeout(lastResort);
  }
}

function withModel({ url }: ScriptedModel, options: LaunchOptions): LaunchOptions {
  const env = { DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: url, DEEPSEEK_SEARCH_BASE_URL: url };
  return { ...options, env: { ...env, ...options.env } };
}

/** Plays one task in a headless Harness, to its exit. `results` is what the model was told of each call. */
export async function runHeadless(scratch: Scratch, steps: Step[], options: LaunchOptions = {}) {
  const model = await ScriptedModel.start();
  const script = model.script(steps);
  const cwd = options.cwd ?? scratch.workspace();
  const args = ['--profile', 'headless', script.prompt];
  const harness = new HarnessProcess(scratch, args, withModel(model, { ...options, cwd }));
  const status = await harness.exited;
  model.close();
  return { status, output: harness.output, results: script.results, requests: model.requests };
}

/** `dsh web`, driven through the API that its page uses. */
export class WebHarness extends HarnessProcess {
  url = '';
  /** All that the page has been sent. */
  readonly frames: { rpcId: string; payload: any }[] = [];

  private constructor(
    readonly scratch: Scratch,
    readonly model: ScriptedModel,
    options: LaunchOptions,
  ) {
    super(scratch, ['web', '--no-open', '--port', '0'], withModel(model, options));
    void this.exited.then(() => model.close());
  }

  static async start(scratch: Scratch, options: LaunchOptions = {}): Promise<WebHarness> {
    const harness = new WebHarness(scratch, await ScriptedModel.start(), options);
    harness.url = await until(() => {
      if (!harness.running) throw new Error(`The Harness did not start:\n${harness.output}`);
      return /http:\/\/127\.0\.0\.1:\d+/.exec(harness.output)?.[0];
    }, 120_000);
    const socket = new WebSocket(`${harness.url.replace('http', 'ws')}/api/events.mux`);
    socket.on('message', (data: Buffer) => harness.frames.push(JSON.parse(data.toString())));
    await once(socket, 'open');
    // A killed Harness resets the connection.
    socket.on('error', () => socket.terminate());
    return harness;
  }

  /** A new chat, in `workspace` or else in a new project that holds `files`. */
  async session(options: { files?: Files; workspace?: string; preset?: string } = {}): Promise<HarnessSession> {
    const cwd = options.workspace ?? this.scratch.workspace(options.files);
    const { sessionId } = await this.api('session.create', { cwd, agentPreset: options.preset });
    return new HarnessSession(this, sessionId, cwd);
  }

  /** Goes on with a chat of an earlier Harness process. */
  async reopen({ id, workspace }: HarnessSession): Promise<HarnessSession> {
    await this.api('session.history', { sessionId: id });
    return new HarnessSession(this, id, workspace);
  }

  async api(method: string, payload: object): Promise<any> {
    const { result } = await this.post(method, { type: 'client-request', rpcId: randomUUID(), method, payload });
    if (!result.ok) throw new Error(`${method} failed: ${JSON.stringify(result.error)}`);
    return result.value;
  }

  /** Answers a frame that asks something. */
  respond(rpcId: string, value: object): Promise<any> {
    return this.post('respond', { type: 'client-response', rpcId, result: { ok: true, value } });
  }

  private async post(route: string, message: object): Promise<any> {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${this.url}/api/${route}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(message),
    });
    return response.json();
  }
}

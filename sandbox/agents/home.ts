// Runs a real agent from test/agent-packages in a scratch home. Only the model is scripted.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { IN_OWN_GROUP, stopTree } from '../processes';
import { REPOSITORY, Scratch, writeFiles } from '../scratch';
import { ScriptedModel, type Step } from '../scripted-model';
import { type AgentName, type Launcher, LAUNCHERS } from './launchers';

const NOBODY = 65_534;
const LONGEST_RUN_MS = 150_000;

export interface PlayOptions {
  model?: string;
  /** In place of the arguments of the agent's bypass mode. */
  args?: string[];
  env?: NodeJS.ProcessEnv;
  onStart?(agent: ChildProcess): void;
}

/**
 * A scratch home for one agent. When root runs an agent that refuses root, everything here runs as `nobody`. That
 * user may not reach the repository, so the home then lies in /var/tmp, with copies of the programs.
 */
export class AgentHome extends Scratch {
  readonly launcher: Launcher;
  /** For `spawn` and `fork`. */
  readonly user: { uid?: number; gid?: number };
  readonly node: string;
  /** A copy of the built package, as npm would have installed it. */
  readonly packageFolder: string;
  readonly program: string;

  constructor(
    readonly agent: AgentName,
    root?: string,
  ) {
    const launcher: Launcher = LAUNCHERS[agent];
    if (!fs.existsSync(launcher.program)) throw new Error('The agents are not installed. Run: npm run test:agents');
    const asNobody = launcher.refusesRoot && process.getuid?.() === 0;
    super(asNobody ? fs.realpathSync(fs.mkdtempSync('/var/tmp/tool-guard-')) : root);
    this.launcher = launcher;
    this.user = asNobody ? { uid: NOBODY, gid: NOBODY } : {};
    this.packageFolder = path.join(this.root, 'package');
    fs.cpSync(path.join(REPOSITORY, 'dist'), this.packageFolder, { recursive: true });
    [this.node, this.program] = [process.execPath, launcher.program].map((it) =>
      asNobody ? this.copyProgram(it) : it,
    );
    this.env.PATH = [path.dirname(this.node), '/usr/bin', '/bin'].join(path.delimiter);
    writeFiles(this.home, launcher.homeFiles ?? {});
  }

  /** Runs the guard's command line. */
  toolGuard(args: string[], cwd = this.home) {
    return this.run(this.node, [path.join(this.packageFolder, 'cli.js'), ...args], cwd);
  }

  /** Plays one task to the agent's exit. `results` is what the model was told of each call. */
  async play(workspace: string, steps: Step[] | ((model: ScriptedModel) => Step[]), options: PlayOptions = {}) {
    const model = await ScriptedModel.start(this.launcher.wire);
    try {
      const script = model.script(Array.isArray(steps) ? steps : steps(model));
      const { args, env } = this.launchAgainst(model, script.prompt, options.model);
      const allArgs = [...args, ...(options.args ?? this.launcher.bypass)];
      const exit = await this.run(this.program, allArgs, workspace, { ...options, env: { ...env, ...options.env } });
      return { ...exit, results: script.results, requests: model.requests, tools: model.tools };
    } finally {
      model.close();
    }
  }

  /** The arguments and the whole environment of a run without a terminal. */
  launchAgainst({ url }: ScriptedModel, prompt: string, model?: string) {
    const { args, env } = this.launcher.start({ url, prompt, model });
    // Whatever else the agent would fetch ends at the scripted model too.
    return { args, env: { ...this.env, HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1,localhost', ...env } };
  }

  /** Gives the user all that the test has written since. Git would take any other file that is touched for changed. */
  handOver(): void {
    const { uid, gid } = this.user;
    if (uid)
      execFileSync('find', [this.root, '!', '-user', `${uid}`, '-exec', 'chown', '-h', `${uid}:${gid}`, '{}', '+']);
  }

  private async run(program: string, args: string[], cwd: string, { env, onStart }: PlayOptions = {}) {
    this.handOver();
    const child = spawn(program, args, {
      ...this.user,
      cwd,
      env: { ...this.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: IN_OWN_GROUP,
    });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
    const lastResort = setTimeout(() => stopTree(child, 'SIGKILL'), LONGEST_RUN_MS);
    onStart?.(child);
    const [status] = await once(child, 'close').finally(() => clearTimeout(lastResort));
    return { status: status as number | null, output };
  }

  private copyProgram(program: string): string {
    const copy = path.join(this.root, 'bin', path.basename(program));
    fs.cpSync(program, copy, { dereference: true });
    return copy;
  }
}

import { EventEmitter } from 'node:events';
import fs from 'node:fs/promises';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type * as vscode from 'vscode';
import type { WindowApi } from '../window/api';
import { type EditorApi, over, type Remote, remote, type WindowEvents, type WindowSetup } from '../window/channel';

const BEAT_MS = 1000;
/** Longer than the time limit lets any judging take. Beats are counted, so that a machine's sleep is not a hang. */
const MOST_SILENT_BEATS = 120;
/** A thread that keeps stopping is not started again. */
const MOST_STOPS = 3;
const STOPS_WITHIN_MS = 600_000;

export type RemoteGuard = Remote<WindowApi>;

interface ThreadEvents extends WindowEvents {
  /** Its cards have gone with it. Unless `isFinal`, another thread is being started. */
  stopped: [cause: string, isFinal: boolean];
}

interface Running {
  worker: Worker;
  rpc: BirpcReturn<Record<string, (...args: unknown[]) => unknown>, EditorApi>;
  silentBeats: number;
  /** The file by which agents find the window. */
  windowFile?: string | undefined;
}

/** Runs the window's Guard in a worker thread, and starts another if that one dies or hangs. */
export class GuardThread {
  readonly guard: RemoteGuard = remote<WindowApi>(async (method, args) => {
    if (!this.running) throw new Error(this.stoppedText);
    return this.running.rpc.$call(method, ...args);
  });
  private readonly events = new EventEmitter();
  private running: Running | undefined;
  private stops: number[] = [];

  constructor(
    private readonly setup: () => WindowSetup,
    private readonly ask: EditorApi['ask'],
    /** The message of a request that the thread can no longer answer. */
    private readonly stoppedText: string,
  ) {}

  on<Name extends keyof ThreadEvents>(name: Name, listener: (...args: ThreadEvents[Name]) => void): vscode.Disposable {
    this.events.on(name, listener as () => void);
    return { dispose: () => this.events.off(name, listener as () => void) };
  }

  /** Settles once agents can reach the window. It rejects if the thread stops before that. */
  async start(): Promise<void> {
    const setup = this.setup();
    const worker = new Worker(path.join(setup.builtFolder, 'window.js'), { workerData: setup, name: 'Tool Guard' });
    const editor: EditorApi = {
      emit: (name, ...args) => void (this.running === running && this.events.emit(name, ...args)),
      ask: this.ask,
    };
    const running: Running = (this.running = { worker, rpc: createBirpc(editor, over(worker)), silentBeats: 0 });
    const heartbeat = setInterval(() => this.beat(running), BEAT_MS);
    worker.on('message', () => (running.silentBeats = 0));
    worker.on('error', (error) => this.replace(running, String(error)));
    worker.on('exit', (code) => {
      clearInterval(heartbeat);
      this.replace(running, `The thread exited with code ${code}.`);
    });
    running.windowFile = await this.guard.window.open();
  }

  /** Hands pending calls back to their agents. If the process ends first, its closed sockets tell them the same. */
  async close(): Promise<void> {
    const { running } = this;
    if (!running) return;
    const closed = this.guard.window.close();
    this.running = undefined;
    await closed;
    await running.worker.terminate();
  }

  /** A thread that is judging answers no client's ping. Clients see the window's file change, and keep waiting. */
  private beat(running: Running): void {
    if (this.running !== running) return;
    if (++running.silentBeats > MOST_SILENT_BEATS) return this.replace(running, 'The thread no longer answered.');
    if (running.silentBeats === 1) this.guard.window.ping().catch(ignore);
    else if (running.windowFile) fs.utimes(running.windowFile, new Date(), new Date()).catch(ignore);
  }

  private replace(running: Running, cause: string): void {
    if (this.running !== running) return;
    this.running = undefined;
    void running.worker.terminate();
    running.rpc.$close(new Error(this.stoppedText));
    if (running.windowFile) fs.rm(running.windowFile).catch(ignore);
    const now = performance.now();
    this.stops = [...this.stops.filter((at) => now - at < STOPS_WITHIN_MS), now];
    const isFinal = this.stops.length >= MOST_STOPS;
    // If this start fails too, it comes back here.
    if (!isFinal) this.start().catch(ignore);
    this.events.emit('stopped', cause, isFinal);
  }
}

function ignore(): void {}

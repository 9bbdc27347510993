import { type ChildProcess, fork, type ForkOptions } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { ALIASES } from '../../../scripts/run-typescript.mjs';
import { assetsForEsbuild } from '../../../scripts/loaders.mjs';
import type { Answer, Card } from '../../../extension/guard/approvals/card';
import type { AuditRecord } from '../../../extension/guard/audit/record';
import type { Snapshot } from '../../../extension/guard/snapshot';
import { REPOSITORY, type Scratch, until } from '../../../sandbox/scratch';
import type { HarnessSession } from '../../../sandbox/harness-session';

export interface Faults {
  /** Milliseconds by which the window's time of day is off. */
  clockJump?: number;
  /** Judging throws this at its first look at the disk. */
  diskError?: string;
}

/** A process that hosts the real Guard and bridge as the extension does, and that can be killed or frozen. */
export class Window {
  /** All that the window has shown or logged. */
  readonly messages: any[] = [];
  private readonly taken = new Set<string>();
  private readonly exited: Promise<unknown>;
  private requests = 0;

  private constructor(private readonly child: ChildProcess) {
    child.on('message', (message) => this.messages.push(message));
    this.exited = once(child, 'exit');
  }

  static async open(
    scratch: Pick<Scratch, 'root' | 'env'> & { forkOptions?: ForkOptions },
    ...folders: string[]
  ): Promise<Window> {
    const outfile = path.join(scratch.root, 'window.cjs');
    if (!fs.existsSync(outfile)) {
      const entryPoints = [path.join(REPOSITORY, 'test/harness/support/window-main.ts')];
      const loaders = { alias: ALIASES, plugins: [assetsForEsbuild] };
      await build({ entryPoints, outfile, bundle: true, platform: 'node', ...loaders });
    }
    const window = new Window(fork(outfile, folders, { env: scratch.env, execArgv: [], ...scratch.forkOptions }));
    await until(() => window.messages.some((message) => message.ready));
    return window;
  }

  cardsOf(session: Pick<HarnessSession, 'id'>): Card[] {
    return this.messages.flatMap(({ card }) => (card?.sessionId === session.id ? card : []));
  }

  /** Waits for the session's next card. */
  async card(session: HarnessSession): Promise<Card> {
    const card = await until(() => this.cardsOf(session).find(({ id }) => !this.taken.has(id)));
    this.taken.add(card.id);
    return card;
  }

  answer(card: Card, answer: Answer): Promise<'accepted' | 'tooLate'> {
    return this.request('answer', card.id, answer);
  }

  /** Answers the card that `turn` raises, and gives the turn's result. */
  async answering<T>(session: HarnessSession, kind: 'deny' | 'once' | 'session', turn: Promise<T>): Promise<T> {
    await this.answer(await this.card(session), { kind });
    return turn;
  }

  async withdrawn(card: Card): Promise<void> {
    await until(() => this.messages.some(({ settled }) => settled === card.id));
  }

  /** Oldest first. */
  async records(session: Pick<HarnessSession, 'id'>): Promise<AuditRecord[]> {
    return (await this.request('records', session.id)).reverse();
  }

  snapshot(): Promise<Snapshot> {
    return this.request('snapshot');
  }

  async setFaults(faults: Faults): Promise<void> {
    await this.request('setFaults', faults);
  }

  freeze(): void {
    this.child.kill('SIGSTOP');
  }

  thaw(): void {
    this.child.kill('SIGCONT');
  }

  async close(): Promise<void> {
    this.child.disconnect();
    await this.exited;
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.exited;
  }

  private async request(action: string, ...args: unknown[]): Promise<any> {
    const id = ++this.requests;
    this.child.send({ id, action, args });
    return (await until(() => this.messages.find((message) => message.id === id))).result;
  }
}

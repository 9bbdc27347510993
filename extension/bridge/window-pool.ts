import type { AgentInfo, AgentPeer, GuardLink } from '../guard/connection';
import { WindowClient } from './client';
import { listWindows, modifiedAt, rankWindows, type WindowRecord, windowsFolder } from './discovery';
import { PROTOCOL_VERSION, RELOAD_MS } from './protocol';

const POLL_MS = 500;
const MAX_POLLS_BETWEEN_ATTEMPTS = 60;

interface PoolEvents {
  peerFor(link: GuardLink): AgentPeer;
  /** A window has been connected, which is then given, or one has been lost. */
  changed(opened?: GuardLink): void;
}

/** Keeps a plugin connected to every live window, so that each can show it, and picks the window for a workspace. */
export class WindowPool {
  /** By secret. */
  private readonly windows = new Map<string, KnownWindow>();
  private readonly poll = setInterval(() => this.retry(), POLL_MS).unref();
  private listedAt: number | undefined;
  private lostAt: number | undefined;
  private waiters = 0;

  constructor(
    private readonly info: AgentInfo,
    private readonly events: PoolEvents,
  ) {
    this.list();
  }

  /** A window was connected and has gone. */
  get hasLostOne(): boolean {
    return this.lostAt !== undefined;
  }

  /** A window went so recently that it may be reloading. */
  get hasJustLostOne(): boolean {
    return this.lostAt !== undefined && performance.now() - this.lostAt < RELOAD_MS;
  }

  /** While a call waits for a window, a headless process may have nothing else that keeps it running. Calls nest. */
  keepProcessAlive(isNeeded: boolean): void {
    this.waiters += isNeeded ? 1 : -1;
    if (this.waiters > 0) this.poll.ref();
    else this.poll.unref();
  }

  async choose(workspace: string): Promise<GuardLink | undefined> {
    if (this.folderChangedAt() !== this.listedAt) this.list();
    const records = Array.from(this.windows.values(), ({ record }) => record);
    for (const { secret } of rankWindows(records, workspace, this.info.environment.platform)) {
      const window = this.windows.get(secret);
      // Only a new window is waited for. One that has failed is retried in the background.
      await window?.firstAttempt;
      if (window?.link) return window.link;
    }
    return undefined;
  }

  close(): void {
    clearInterval(this.poll);
    for (const window of this.windows.values()) window.close();
  }

  private folderChangedAt(): number | undefined {
    return modifiedAt(windowsFolder(this.info.environment.guardHome));
  }

  private retry(): void {
    this.list();
    for (const window of this.windows.values()) window.retryIfDue();
  }

  private list(): void {
    this.listedAt = this.folderChangedAt();
    const records = listWindows(this.info.environment.guardHome).filter((it) => it.protocol === PROTOCOL_VERSION);
    for (const record of records) {
      const known = this.windows.get(record.secret);
      if (known) known.record = record;
      else this.windows.set(record.secret, new KnownWindow(record, (it) => this.connect(it)));
    }
    // A window that still answers is kept, even if its file has gone.
    for (const [secret, window] of this.windows) {
      if (window.link || records.some((record) => record.secret === secret)) continue;
      window.close();
      this.windows.delete(secret);
    }
  }

  private connect(record: WindowRecord): Attempt {
    let isOpen = false;
    const client = new WindowClient(record, () => {
      if (!isOpen) return;
      this.lostAt = performance.now();
      this.events.changed();
    });
    const opened = client.open(this.info, this.events.peerFor(client)).then(() => {
      isOpen = true;
      setImmediate(() => this.events.changed(client));
    });
    return { client, opened };
  }
}

interface Attempt {
  client: WindowClient;
  opened: Promise<void>;
}

class KnownWindow {
  readonly firstAttempt: Promise<void>;
  private client: WindowClient | undefined;
  private opened = false;
  private failures = 0;
  private pollsWaited = 0;

  constructor(
    public record: WindowRecord,
    private readonly attempt: (record: WindowRecord) => Attempt,
  ) {
    this.firstAttempt = this.connect();
  }

  get link(): GuardLink | undefined {
    return this.opened && !this.client?.closed ? this.client : undefined;
  }

  retryIfDue(): void {
    const wait = Math.min(2 ** this.failures, MAX_POLLS_BETWEEN_ATTEMPTS);
    if (this.client?.closed && ++this.pollsWaited >= wait) void this.connect();
  }

  close(): void {
    this.client?.close();
  }

  private async connect(): Promise<void> {
    this.opened = false;
    this.pollsWaited = 0;
    const { client, opened } = this.attempt(this.record);
    this.client = client;
    try {
      await opened;
      this.opened = true;
      this.failures = 0;
    } catch {
      this.close();
      this.failures++;
    }
  }
}

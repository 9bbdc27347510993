import fs from 'node:fs';
import { isWithin } from '../common/paths';
import type { HarnessInfo, HarnessPeer } from '../guard/connection';
import { type GuardLink, WindowClient } from './client';
import { listWindows, type WindowRecord, windowsFolder } from './discovery';
import { PROTOCOL_VERSION } from './protocol';

const POLL_MS = 1000;
const MAX_POLLS_BETWEEN_ATTEMPTS = 30;

/** Keeps a plugin connected to every live window, so that each can show it, and picks the window for a workspace. */
export class WindowPool {
  /** By secret. */
  private readonly windows = new Map<string, KnownWindow>();
  private readonly poll = setInterval(() => this.retry(), POLL_MS).unref();
  private listedAt: number | undefined;

  constructor(
    private readonly info: HarnessInfo,
    private readonly peerFor: (link: GuardLink) => HarnessPeer,
  ) {
    this.list();
  }

  /** The live window whose folder holds the workspace most closely, else the one last focused. */
  async choose(workspace: string): Promise<GuardLink | undefined> {
    if (this.folderChangedAt() !== this.listedAt) this.list();
    const ranked = [...this.windows.values()].sort(
      ({ record: a }, { record: b }) =>
        this.closeness(b, workspace) - this.closeness(a, workspace) || b.focusedAt - a.focusedAt,
    );
    for (const window of ranked) {
      // Only a new window is waited for. One that has failed is retried in the background.
      await window.firstAttempt;
      if (window.link) return window.link;
    }
    return undefined;
  }

  close(): void {
    clearInterval(this.poll);
    for (const window of this.windows.values()) window.close();
  }

  private closeness({ folders }: WindowRecord, workspace: string): number {
    const holding = folders.filter((folder) => isWithin(workspace, folder, this.info.environment.platform));
    return holding.reduce((longest, folder) => Math.max(longest, folder.length), 0);
  }

  private folderChangedAt(): number | undefined {
    try {
      return fs.statSync(windowsFolder(this.info.environment.guardHome), { throwIfNoEntry: false })?.mtimeMs;
    } catch {
      return undefined;
    }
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
      else this.windows.set(record.secret, new KnownWindow(record, (it) => it.open(this.info, this.peerFor(it))));
    }
    // A window that still answers is kept, even if its file has gone.
    for (const [secret, window] of this.windows) {
      if (window.link || records.some((record) => record.secret === secret)) continue;
      window.close();
      this.windows.delete(secret);
    }
  }
}

class KnownWindow {
  readonly firstAttempt: Promise<void>;
  private client: WindowClient | undefined;
  private opened = false;
  private failures = 0;
  private pollsWaited = 0;

  constructor(
    public record: WindowRecord,
    private readonly open: (client: WindowClient) => Promise<void>,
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
    try {
      await this.open((this.client = new WindowClient(this.record)));
      this.opened = true;
      this.failures = 0;
    } catch {
      this.close();
      this.failures++;
    }
  }
}

import { WindowClient, WindowGone } from '../../bridge/client';
import { listWindows, rankWindows, type WindowRecord } from '../../bridge/discovery';
import { RELOAD_MS } from '../../bridge/protocol';
import { isWithin } from '../../common/paths';
import type { AgentInfo, Notice } from '../../guard/connection';

export const POLL_MS = 250;

/** Finds the window that serves a hook's session. It never tries again a window that has failed this hook. */
export class WindowFinder {
  /** The call has begun to wait for a human in a window. */
  isWaiting = false;
  private readonly failed = new Set<string>();

  constructor(
    private readonly info: AgentInfo,
    private readonly session: { sessionId: string; workspace: string },
    private readonly onWaiting: (notice: Notice) => void,
  ) {}

  /**
   * Gives the answer of the first window that lasts through `work`; undefined if there is none. A window that goes while
   * the call waits is given time to reload. If it had the project open, no other project's window is asked meanwhile.
   */
  async use<T>(work: (window: WindowClient) => Promise<T>): Promise<{ answer: T } | undefined> {
    let wantsProject = false;
    for (let pollsLeft = 0; ; pollsLeft--) {
      for (const record of await this.candidates()) {
        if (pollsLeft > 0 && wantsProject && !this.hasProject(record)) break;
        const done = await this.attempt(record, work);
        if (done) return done;
        if (this.isWaiting) [pollsLeft, wantsProject] = [RELOAD_MS / POLL_MS, this.hasProject(record)];
      }
      if (pollsLeft === 0) return undefined;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  private hasProject({ folders }: WindowRecord): boolean {
    return folders.some((folder) => isWithin(this.session.workspace, folder, this.info.environment.platform));
  }

  private notice(notice: Notice): void {
    if (notice.kind !== 'waiting' || this.isWaiting) return;
    this.isWaiting = true;
    this.onWaiting(notice);
  }

  private async candidates(): Promise<WindowRecord[]> {
    const { sessionId, workspace } = this.session;
    const { guardHome, platform } = this.info.environment;
    const windows = rankWindows(listWindows(guardHome), workspace, platform).filter(
      ({ secret }) => !this.failed.has(secret),
    );
    if (windows.length < 2 || windows.some((it) => this.hasProject(it))) return windows;
    // No window has the project open, and the session must not follow the focus away from its grants.
    const holds = await Promise.all(
      windows.map((it) => this.attempt(it, (window) => window.request('hasSession', { sessionId }))),
    );
    return [true, false].flatMap((wanted) => windows.filter((_, index) => holds[index]?.answer === wanted));
  }

  private async attempt<T>(
    record: WindowRecord,
    work: (window: WindowClient) => Promise<T>,
  ): Promise<{ answer: T } | undefined> {
    const window = new WindowClient(record);
    try {
      await window.open(this.info, { notice: (notice) => this.notice(notice) });
      return { answer: await work(window) };
    } catch (error) {
      if (!(error instanceof WindowGone)) throw error;
      this.failed.add(record.secret);
      return undefined;
    } finally {
      window.close();
    }
  }
}

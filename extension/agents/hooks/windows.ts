import { WindowClient, WindowGone } from '../../bridge/client';
import { listWindows, rankWindows, type WindowRecord } from '../../bridge/discovery';
import { isWithin } from '../../common/paths';
import type { AgentInfo, AgentPeer } from '../../guard/connection';

/** Finds the window that serves a hook's session. It never tries again a window that has failed this hook. */
export class WindowFinder {
  private readonly failed = new Set<string>();

  constructor(
    private readonly info: AgentInfo,
    private readonly session: { sessionId: string; workspace: string },
    private readonly notice: AgentPeer['notice'],
  ) {}

  /** Gives the answer of the first window that lasts through `work`; undefined if there is none. */
  async use<T>(work: (window: WindowClient) => Promise<T>): Promise<{ answer: T } | undefined> {
    for (const record of await this.candidates()) {
      const done = await this.attempt(record, work);
      if (done) return done;
    }
    return undefined;
  }

  private async candidates(): Promise<WindowRecord[]> {
    const { sessionId, workspace } = this.session;
    const { guardHome, platform } = this.info.environment;
    const windows = rankWindows(listWindows(guardHome), workspace, platform).filter(
      ({ secret }) => !this.failed.has(secret),
    );
    if (windows.length < 2 || windows[0]?.folders.some((folder) => isWithin(workspace, folder, platform)))
      return windows;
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
      await window.open(this.info, { notice: this.notice });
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

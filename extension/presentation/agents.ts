import type { Localized } from '../common/localized';

/** Whether one agent's calls are checked. */
export interface AgentView {
  id: string;
  name: string;
  /** `unguarded`: it is connected, but something keeps its calls from being checked in this window's folders. */
  state: 'guarded' | 'unguarded' | 'notConnected';
  /** It has been used on this machine. */
  hasHome: boolean;
  /** It keeps a connection while it runs. An agent with hooks connects for each call. */
  isPlugin: boolean;
  /** Why it is unguarded. */
  problem: { summary: Localized; fix?: Localized } | undefined;
}

export const AGENT_STATE_NAMES: Record<AgentView['state'], Localized> = {
  guarded: { en: 'Guarded', zh: '已受保护' },
  unguarded: { en: 'Not guarded', zh: '未受保护' },
  notConnected: { en: 'Not connected', zh: '未连接' },
};

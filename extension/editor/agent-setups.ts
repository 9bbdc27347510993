import {
  agentStatus,
  connectAgent,
  type ConnectionChange,
  disconnectAgent,
  type InstallRequest,
  refreshAgent,
} from '../agents/connections';
import { AGENT_IDS, type AgentId } from '../agents/environment';
import type { AgentView } from '../presentation/agents';

/** While calls flood in, the agents' files are read again at most this often. */
const FRESH_MS = 3000;

/** Whether each agent on this machine is set up to be guarded in this window's folders. */
export class AgentSetups {
  private known: { at: number; views: AgentView[] } | undefined;

  constructor(
    private readonly request: InstallRequest,
    private readonly folders: () => string[],
  ) {}

  /** The agents that are connected or have been used on this machine. */
  get views(): AgentView[] {
    if (!this.known || performance.now() - this.known.at > FRESH_MS) {
      const views = AGENT_IDS.map((id) => this.viewOf(id));
      this.known = {
        at: performance.now(),
        views: views.filter(({ state, hasHome }) => state !== 'notConnected' || hasHome),
      };
    }
    return this.known.views;
  }

  viewOf(id: AgentId): AgentView {
    const { environment, version } = this.request;
    const folders = this.folders();
    const workspaces = folders.length > 0 ? folders : [environment.home];
    const { checks, ...status } = agentStatus(id, { environment, version, workspaces });
    const problem = status.state === 'unguarded' ? checks.find((check) => check.status === 'error') : undefined;
    return { ...status, isPlugin: id === 'harness', problem };
  }

  connect(id: AgentId): ConnectionChange {
    this.forget();
    return connectAgent(id, this.request);
  }

  disconnect(id: AgentId): ConnectionChange {
    this.forget();
    return disconnectAgent(id, this.request.environment);
  }

  /** Brings a connected agent's copy of the guard up to this version. */
  upgrade(id: AgentId): void {
    this.forget();
    refreshAgent(id, this.request);
  }

  forget(): void {
    this.known = undefined;
  }
}

import {
  agentStatus,
  connectAgent,
  type ConnectionChange,
  disconnectAgent,
  isAgentFound,
  refreshAgent,
} from '../agents/connections';
import { AGENT_IDS, type AgentId } from '../agents/environment';
import type { AgentView } from '../presentation/agents';
import type { WindowSetup } from './channel';

/** While calls flood in, the agents' files are read again at most this often. */
const FRESH_MS = 3000;

/** Whether each agent on this machine is set up to be guarded in this window's folders. */
export class AgentSetups {
  private known: { at: number; views: AgentView[] } | undefined;

  constructor(
    private readonly request: WindowSetup,
    private readonly onChange: () => void,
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
    const { environment, version, folders } = this.request;
    const workspaces = folders.length > 0 ? folders : [environment.home];
    const { checks, ...status } = agentStatus(id, { environment, version, workspaces });
    const problem = status.state === 'unguarded' ? checks.find((check) => check.status === 'error') : undefined;
    return { ...status, isPlugin: id === 'harness', problem };
  }

  /** Every agent. `isFound` says that it is connected, or seems to be on this machine. */
  all(): (AgentView & { id: AgentId; isFound: boolean })[] {
    return AGENT_IDS.map((id) => {
      const view = this.viewOf(id);
      return { ...view, id, isFound: view.state !== 'notConnected' || isAgentFound(id, this.request.environment) };
    });
  }

  connect(id: AgentId): ConnectionChange {
    this.lookAgain();
    return connectAgent(id, this.request);
  }

  disconnect(id: AgentId): ConnectionChange {
    this.lookAgain();
    return disconnectAgent(id, this.request.environment);
  }

  /** Brings a connected agent's copy of the guard up to this version. */
  upgrade(id: AgentId): void {
    this.lookAgain();
    refreshAgent(id, this.request);
  }

  lookAgain(): void {
    this.known = undefined;
    this.onChange();
  }
}

import { randomUUID } from 'node:crypto';
import { realPath } from '../../common/environment';
import type { CallRequest } from '../../guard/connection';
import type { Agent, Context, Execution, Session } from './harness-api';
import { consult } from './optional-services';

const SHELL_TOOLS = new Set(['bash', 'pwsh']);

/** Where an agent belongs. Subagents share the session and the workspace of the agent that the human talks to. */
interface Lineage {
  sessionId: string;
  workspace: string;
  /** Absent if that agent is no longer live. */
  root?: Agent;
}

/** Tells who makes a call, and from where. */
export class Agents {
  private readonly lineages = new WeakMap<Agent, Lineage>();
  private readonly turns = new WeakMap<Agent, number>();
  private readonly titles = new WeakMap<Session, string>();
  /** Not named after the session, because a resumed session gets a new shell. */
  private readonly shellIds = new WeakMap<Agent, string>();
  private readonly earlierAgents: WeakSet<Agent>;

  constructor(private readonly context: Context) {
    this.earlierAgents = consult(context, 'agents', (agents) => new WeakSet(agents.list())) ?? new WeakSet();
  }

  noteTurn(agent: Agent, turn: number): void {
    this.turns.set(agent, turn);
  }

  /** In doubt a session counts as open, so that a window shows what is in force for it. */
  findSession(sessionId: string): { title?: string } | undefined {
    const agent = consult(this.context, 'agents', (agents) => agents.get(sessionId) ?? 'closed');
    return agent === 'closed' ? undefined : { title: agent && this.titleOf(agent.session) };
  }

  /** The chat's name: at first the start of its prompt, later the model's or the user's. */
  titleOf(session: Session, { hasChanged = false } = {}): string | undefined {
    // The service reads the whole log each time.
    if (hasChanged || !this.titles.has(session)) {
      const title = consult(this.context, 'sessionTitle', (titles) => titles.get(session)?.title);
      if (typeof title === 'string') this.titles.set(session, title);
    }
    return this.titles.get(session);
  }

  lineageOf(agent: Agent | undefined): Lineage {
    if (!agent) return { sessionId: `process-${process.pid}`, workspace: realPath(process.cwd()) };
    let lineage = this.lineages.get(agent);
    if (!lineage) this.lineages.set(agent, (lineage = this.trace(agent)));
    return lineage;
  }

  describe({
    name,
    arguments: args,
    agent,
  }: Pick<Execution, 'name' | 'arguments' | 'agent'>): Omit<CallRequest, 'callId'> {
    const { sessionId, workspace, root } = this.lineageOf(agent);
    return {
      sessionId,
      turnIndex: (root && this.turns.get(root)) ?? 0,
      title: root && this.titleOf(root.session),
      tool: name,
      args: args ?? {},
      workspace,
      cwd: agent && this.movedFolder(agent, workspace),
      shellPredatesGuard: agent && this.earlierAgents.has(agent),
      agentPort: consult(this.context, 'webServer', ({ port }) => Number(port) || undefined),
      persistentShell: agent && this.isPersistentShell(agent, name) ? `${name}:${this.shellId(agent)}` : undefined,
    };
  }

  private trace(agent: Agent): Lineage {
    const { id, cwd = process.cwd(), origin, parentSession } = agent.session.header;
    // A forked chat has a parent too, but is a session of its own.
    if (origin !== 'subagent' || !parentSession) return { sessionId: id, workspace: realPath(cwd), root: agent };
    const parent = consult(this.context, 'agents', (agents) => agents.get(parentSession));
    return parent ? this.lineageOf(parent) : { sessionId: parentSession, workspace: realPath(cwd) };
  }

  /** Later Harness versions let a session move while its header stays as it is. */
  private movedFolder({ session }: Agent, workspace: string): string | undefined {
    const moved = consult(this.context, 'workingDirectory', (folders) => folders.get(session));
    const folder = typeof moved === 'string' ? moved : (session.header.cwd ?? workspace);
    const real = folder === workspace ? folder : realPath(folder);
    return real === workspace ? undefined : real;
  }

  /** Such a tool takes nothing but a command: one that starts a new shell for each call takes `workdir` too. */
  private isPersistentShell(agent: Agent, tool: string): boolean {
    const parameters = SHELL_TOOLS.has(tool) && this.context.tools.get(tool, agent)?.parameters.properties;
    return parameters ? !('workdir' in parameters) : false;
  }

  private shellId(agent: Agent): string {
    const id = this.shellIds.get(agent) ?? randomUUID();
    this.shellIds.set(agent, id);
    return id;
  }
}

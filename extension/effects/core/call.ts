import type { Environment } from '../../common/environment';
import type { ToolMapping } from '../../common/tool-mapping';
import type { Disk } from '../disk/disk';
import type { FileSystem } from '../disk/file-system';
import type { Tool } from '../tools/tool';
import type { AgentProfile } from './agent';
import type { Effect } from './effect';
import type { ScriptAccess } from './script-file';
import type { SessionMemory, ShellState } from './memory';
import type { Value } from './value';

export interface ToolCall {
  tool: string;
  /** As the model sent them: not validated, and a string if they were not JSON. */
  args: unknown;
  /** The session's folder: a real, portable path. */
  workspace: string;
  /** Where relative paths start, if the session has moved away from its workspace. */
  cwd?: string;
  /** Names the shell if the tool keeps its folder and variables between calls. */
  persistentShell?: string;
  /** The port of the agent's own web server, if it has one. */
  agentPort?: number;
}

/** Does synchronous work, and throws if the call's time runs out. It may start the work over, so that must be harmless. */
export type InTime = <T>(work: () => T) => T;

export const WITHOUT_TIME_LIMIT: InTime = (work) => work();

export interface Surroundings {
  /** The agent that makes the call. */
  agent: AgentProfile;
  /** Every agent that the guard knows. */
  agents: readonly AgentProfile[];
  environment: Environment;
  fileSystem: FileSystem;
  memory: SessionMemory;
  access: ScriptAccess;
  /** By exact tool name. */
  mappings?: Readonly<Record<string, ToolMapping>>;
}

export interface Analysis {
  call: ToolCall;
  /** What the call was judged as. */
  tool: Tool;
  /** The wider sandbox rights that the call asks its agent for. */
  sandbox?: { permissions: string; justification: string };
  /** The text that causes point into: the command, the code, or a file tool's path. */
  source: string;
  effects: readonly Effect[];
  /** As the call would leave it. */
  disk: Disk;
  /** The real paths that the call writes or frees. */
  touched: ReadonlySet<string>;
  /** The contexts, projects and stacks that the call chooses for later commands, by setting. */
  selections: ReadonlyMap<string, Value>;
  /** A persistent shell as the call would leave it. Without an id, it is a terminal that the call opens. */
  shell?: { id: string | undefined; state: ShellState };
}

export interface CallOutcome {
  /** Epoch milliseconds: when the call was let through, and when it ended. */
  startedAt: number;
  endedAt: number;
  /** The tool reported an error or was cut short, so a persistent shell may be anywhere. A non-zero exit is not that. */
  failed: boolean;
  /** The id of the terminal that the call opened. */
  terminalId?: string;
}

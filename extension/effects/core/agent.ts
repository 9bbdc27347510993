import type { Environment } from '../../common/environment';
import type { Family } from '../programs/program';
import type { Tool } from '../tools/tool';
import type { Hazard } from './hazard';

/** All that the core knows of one kind of agent. */
export interface AgentProfile {
  /** Stable: sessions, records and the command line use it. */
  id: string;
  /** For people. */
  name: string;
  /** By the names under which the guard sees their calls. */
  tools: Readonly<Record<string, Tool>>;
  /** The tools that stand for a bare command, as in `check` and a policy's examples. */
  shells: { bash: string; powershell?: string };
  /** The arguments with which a call asks the agent for wider sandbox rights. */
  sandboxArguments?: { permissions: string; justification: string };
  /** The agent's own command line, which any agent may start. */
  programs?: Family['programs'];
  /** The built-in entries that its tools and programs report. */
  hazards?: readonly Hazard[];
  /** How to tell a request to the agent's own web API when the caller's port does not give it away. */
  webApi?: { usualPort: number; urlVariable: string; path: RegExp; body: RegExp };
  abilities: AgentAbilities;
  places(environment: Environment): AgentPlaces;
}

/** Every agent that the guard knows. The first stands in where no agent is named. */
export type KnownAgents = readonly [AgentProfile, ...AgentProfile[]];

/** A verdict may rely only on what the agent can do. */
interface AgentAbilities {
  /** A result can be replaced before the model sees it. */
  replacesOutput: boolean;
  /** A command's output reaches the model as it is when the command fails, or while it is still running. */
  missesSomeCommandOutput?: boolean;
  /** The guard is told when a call has ended. */
  reportsOutcome: boolean;
  /** Text that is typed into a running program comes through the guard. */
  checksTypedInput: boolean;
}

/** Paths are absolute and portable. Globs are too, or start with `**`. */
export interface AgentPlaces {
  /** The agent's own folder. */
  home: string;
  /** Globs of the files that decide whether the guard is loaded. No agent may change them. */
  setup: readonly string[];
  /** Setup files and folders by name, so that the folders above them, and the targets of links, are protected too. */
  linkedSetup: readonly string[];
  /** Globs of the files with which a project can switch the agent's hooks off, and what such a setting looks like. */
  projectSettings?: { files: readonly string[]; offSwitch?: RegExp };
  /** Globs of its own plans, memory and temp files, which it may use freely. */
  own?: readonly string[];
  /** Globs of its credentials, which are sensitive under every policy. */
  credentials: readonly string[];
  /** Folders that it may read besides the whitelist. A relative one lies in the workspace or in a folder above it. */
  readable: readonly string[];
  /** How the names start of the folders, in a temp folder, where it saves long output for the model to read. */
  savedOutput: readonly string[];
}

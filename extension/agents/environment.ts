import path from 'node:path';
import { type Environment, machineEnvironment, realPath } from '../common/environment';
import { expandTilde, join } from '../common/paths';
import { inheritedVariables } from './inherited-variables';

/** Each agent's own folder: its usual place under home, the variable that moves it, and its name under that value. */
export const AGENT_HOMES = {
  harness: { usual: '.dsh', variable: 'DSH_HOME', below: '' },
  claude: { usual: '.claude', variable: 'CLAUDE_CONFIG_DIR', below: '' },
  codex: { usual: '.codex', variable: 'CODEX_HOME', below: '' },
  gemini: { usual: '.gemini', variable: 'GEMINI_CLI_HOME', below: '.gemini' },
  copilot: { usual: '.copilot', variable: 'COPILOT_HOME', below: '' },
  opencode: { usual: '.config/opencode', variable: 'XDG_CONFIG_HOME', below: 'opencode' },
};

export type AgentId = keyof typeof AGENT_HOMES;

/** The surroundings of this process, with every agent's folder. It loads no profile, so a thin client can call it. */
export function currentEnvironment(variables: NodeJS.ProcessEnv = process.env): Environment {
  const machine = machineEnvironment(variables);
  const agentHomes: Record<string, string> = {};
  for (const [id, { usual, variable, below }] of Object.entries(AGENT_HOMES)) {
    const moved = variables[variable] ?? '';
    const folder = moved.trim() ? path.join(expandTilde(moved, machine.home), below) : join(machine.home, usual);
    agentHomes[id] = realPath(folder);
    machine.variables[variable] = moved;
  }
  const environment = { ...machine, agentHomes, variables: { ...inheritedVariables(variables), ...machine.variables } };
  // The Harness gives its commands this variable, whether the user has set it or not.
  environment.variables.DSH_HOME = agentHome(environment, 'harness');
  return environment;
}

export function agentHome({ home, agentHomes }: Environment, agent: AgentId): string {
  return agentHomes?.[agent] ?? join(home, AGENT_HOMES[agent].usual);
}

export const AGENT_IDS = Object.keys(AGENT_HOMES) as AgentId[];

import path from 'node:path';
import { type Environment, machineEnvironment, realPath } from '../common/environment';

/** Each agent's own folder: the variable that moves it, and its usual place under home. */
const AGENT_HOMES = { harness: { variable: 'DSH_HOME', usual: '.dsh' } };

/** The surroundings of this process, with every agent's folder. It loads no profile, so a thin client can call it. */
export function currentEnvironment(variables: NodeJS.ProcessEnv = process.env): Environment {
  const environment = machineEnvironment(variables);
  for (const { variable, usual } of Object.values(AGENT_HOMES)) {
    environment.variables[variable] = realPath(variables[variable] || path.join(environment.home, usual));
  }
  return environment;
}

export function agentHome({ home, variables }: Environment, agent: keyof typeof AGENT_HOMES): string {
  const { variable, usual } = AGENT_HOMES[agent];
  return variables[variable] || `${home}/${usual}`;
}

import type { Environment } from '../../common/environment';
import { join } from '../../common/paths';
import type { AgentPlaces } from '../../effects/core/agent';
import { globsIn } from '../../rules/support/globs';
import { AGENT_HOMES, agentHome, type AgentId } from '../environment';

/** Names in the agent's own folder. */
interface HomeLayout {
  /** Files and folders that decide whether the hook runs. */
  setup: string[];
  /** Globs of other code that the agent loads. */
  plugins?: string[];
  credentials: string[];
  readable: string[];
  own?: string[];
}

/** An agent's places under its own folder. When a variable has moved that folder, the usual one stays protected too. */
export function placesInHome(
  environment: Environment,
  agent: AgentId,
  layout: HomeLayout,
): Required<Omit<AgentPlaces, 'projectSettings'>> {
  const home = agentHome(environment, agent);
  const homes = [...new Set([home, join(environment.home, AGENT_HOMES[agent].usual)])];
  const inHomes = (names: string[]): string[] => homes.flatMap((folder) => globsIn(folder, names));
  return {
    home,
    setup: inHomes([...layout.setup.map((name) => `${name}{,/**}`), ...(layout.plugins ?? [])]),
    linkedSetup: layout.setup.map((name) => join(home, name)),
    credentials: inHomes(layout.credentials),
    readable: [
      ...layout.readable.map((name) => join(home, name)),
      join(environment.home, '.agents/skills'),
      '.agents/skills',
    ],
    own: globsIn(home, layout.own ?? []),
    savedOutput: [],
  };
}

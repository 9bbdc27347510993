import type { Environment } from '../../common/environment';
import { globTest, type PathTest } from '../../common/globs';
import { memoize } from '../../common/memoize';
import type { AgentPlaces, AgentProfile } from '../../effects/core/agent';

/** The agent that makes a call, and every agent that the guard knows: each one's setup is safe from all of them. */
export interface Agents {
  agent: AgentProfile;
  agents: readonly AgentProfile[];
}

interface CompiledPlaces extends AgentPlaces {
  isSetup: PathTest;
  isCredential: PathTest;
  isOwn: PathTest;
  isProjectSetting: PathTest;
}

const placesIn = memoize((environment: Environment) =>
  memoize((agent: AgentProfile): CompiledPlaces => {
    const places = agent.places(environment);
    const isSetup = globTest(places.setup, { nocase: true });
    const isOwn = globTest(places.own ?? [], { nocase: environment.platform !== 'linux' });
    const isCredential = globTest(places.credentials, { nocase: true });
    const settings = (places.projectSettings?.files ?? []).map((name) => `**/${name}{,/**}`);
    return { ...places, isSetup, isOwn, isCredential, isProjectSetting: globTest(settings, { nocase: true }) };
  }),
);

export function placesOf(agent: AgentProfile, environment: Environment): CompiledPlaces {
  return placesIn(environment)(agent);
}

import type { Environment } from '../../common/environment';
import { globTest, type PathTest } from '../../common/globs';
import { memoize } from '../../common/memoize';
import { parentOf } from '../../common/paths';
import type { AgentPlaces, AgentProfile } from '../../effects/core/agent';

/** The agent that makes a call, and every agent that the guard knows: each one's setup is safe from all of them. */
export interface Agents {
  agent: AgentProfile;
  agents: readonly AgentProfile[];
}

interface CompiledPlaces extends AgentPlaces {
  isOwn: PathTest;
}

/** What must be kept safe, for all agents together, so that a path is tested once. */
interface GuardedPlaces {
  homes: string[];
  linkedSetup: string[];
  isSetup: PathTest;
  isCredential: PathTest;
  projectSettings: { files: string[]; offSwitch?: RegExp; matches: PathTest }[];
  /** A project's settings file, or the folder that holds one. */
  isNearProjectSetting: PathTest;
}

const placesIn = memoize((environment: Environment) =>
  memoize((agent: AgentProfile): CompiledPlaces => {
    const places = agent.places(environment);
    return { ...places, isOwn: globTest(places.own ?? [], { nocase: environment.platform !== 'linux' }) };
  }),
);

export function placesOf(agent: AgentProfile, environment: Environment): CompiledPlaces {
  return placesIn(environment)(agent);
}

const guardedIn = memoize((environment: Environment) =>
  memoize((agents: readonly AgentProfile[]): GuardedPlaces => {
    const all = agents.map((agent) => placesOf(agent, environment));
    const anyOf = (globs: string[]): PathTest => globTest(globs, { nocase: true });
    const settings = all.flatMap(({ projectSettings }) => projectSettings ?? []);
    const within = (files: readonly string[]): string[] => files.map((name) => `**/${name}{,/**}`);
    const files = settings.flatMap(({ files }) => files);
    const folders = files.filter((name) => name.includes('/')).map((name) => `**${parentOf(`/${name}`)}`);
    return {
      homes: all.map(({ home }) => home),
      linkedSetup: all.flatMap(({ linkedSetup }) => linkedSetup),
      isSetup: anyOf(all.flatMap(({ setup }) => setup)),
      isCredential: anyOf(all.flatMap(({ credentials }) => credentials)),
      projectSettings: settings.map((it) => ({ ...it, files: [...it.files], matches: anyOf(within(it.files)) })),
      isNearProjectSetting: anyOf([...within(files), ...folders]),
    };
  }),
);

export function guardedPlaces(agents: readonly AgentProfile[], environment: Environment): GuardedPlaces {
  return guardedIn(environment)(agents);
}

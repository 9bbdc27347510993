import { memoize } from '../common/memoize';
import type { AgentProfile } from '../effects/core/agent';
import type { Hazard } from '../effects/core/hazard';
import { HAZARDS } from '../effects/hazards';
import type { BuiltIns } from '../policy/validate';
import { pathHazards } from '../rules/dangerous-commands';

/** Every built-in entry that has an id, and every tool that the guard knows by itself. */
export const builtInsOf = memoize((agents: readonly AgentProfile[]): BuiltIns & { entries: readonly Hazard[] } => {
  const entries = [
    ...new Set([...Object.values(pathHazards), ...HAZARDS, ...agents.flatMap((it) => it.hazards ?? [])]),
  ];
  return {
    entries,
    entryIds: entries.map(({ id }) => id),
    agentsWithTool: (tool) => agents.filter(({ tools }) => Object.hasOwn(tools, tool)).map(({ name }) => name),
  };
});

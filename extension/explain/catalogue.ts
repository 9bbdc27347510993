import { once } from 'es-toolkit';
import { memoize } from '../common/memoize';
import type { AgentProfile } from '../effects/core/agent';
import type { Hazard } from '../effects/core/hazard';
import { HAZARDS } from '../effects/hazards';
import type { BuiltIns } from '../policy/validate';
import { pathHazards } from '../rules/dangerous-commands';

/** Every built-in entry that has an id, and every tool that the guard knows by itself. */
export const builtInsOf = memoize((agents: readonly AgentProfile[]): BuiltIns & { entries: readonly Hazard[] } => {
  // Listing them evaluates every program's table, which most processes never need.
  const entries = once(() => [
    ...new Set([...Object.values(pathHazards), ...HAZARDS, ...agents.flatMap((it) => it.hazards ?? [])]),
  ]);
  return {
    get entries() {
      return entries();
    },
    get entryIds() {
      return entries().map(({ id }) => id);
    },
    agentsWithTool: (tool) => agents.filter(({ tools }) => Object.hasOwn(tools, tool)).map(({ name }) => name),
  };
});

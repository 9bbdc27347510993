import type { Hazard } from '../effects/core/hazard';
import { HAZARDS } from '../effects/hazards';
import { pathHazards } from '../rules/dangerous-commands';

/** Every built-in entry that has an id. */
export const BUILT_IN_ENTRIES: readonly Hazard[] = [...Object.values(pathHazards), ...HAZARDS];

export const ENTRY_IDS: readonly string[] = BUILT_IN_ENTRIES.map(({ id }) => id);

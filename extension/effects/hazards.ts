import { commonHazards, type Hazard } from './core/hazard';
import { hazards as powerShellHazards } from './powershell/hazards';
import { families } from './programs/families';
import { destructiveTool } from './tools/mapped-tool';

/** Every hazard that a call's effects can name, besides those of an agent's profile. */
export const HAZARDS: readonly Hazard[] = [
  ...new Set([
    ...Object.values(commonHazards),
    ...families.flatMap((open) => Object.values(open().hazards ?? {})),
    ...Object.values(powerShellHazards),
    destructiveTool,
  ]),
];

import type { KnownAgents } from '../effects/core/agent';
import { builtInsOf } from '../explain/catalogue';
import { harness } from './harness/profile';

export const AGENTS: KnownAgents = [harness];

export const BUILT_INS = builtInsOf(AGENTS);

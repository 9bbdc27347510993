import { localFamilies } from './local';
import type { Family } from './program';
import { serviceFamilies } from './services';

export const families: readonly Family[] = [...localFamilies, ...serviceFamilies];

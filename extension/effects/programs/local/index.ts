import type { Family } from '../program';

export const localFamilies: readonly Family[] = [];

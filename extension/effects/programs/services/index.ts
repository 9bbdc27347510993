import type { Family } from '../program';

export const serviceFamilies: readonly Family[] = [];

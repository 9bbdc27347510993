import { scriptFamilies } from '../scripts';
import { localFamilies } from './local';
import { scaffolders } from './local/scaffolders';
import type { Family } from './program';
import { serviceFamilies } from './services';

export const families: readonly Family[] = [...localFamilies, scaffolders, ...serviceFamilies, ...scriptFamilies];

import { scriptFamilies } from '../scripts';
import { localFamilies } from './local';
import { scaffolders } from './local/scaffolders';
import type { Family } from './program';
import { serviceFamilies } from './services';

/** They are functions so that the build can leave a family unevaluated until a call names one of its programs. */
export const families: readonly (() => Family)[] = [
  ...localFamilies,
  () => scaffolders,
  ...serviceFamilies,
  ...scriptFamilies,
];

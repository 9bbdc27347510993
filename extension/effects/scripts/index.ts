import type { Family } from '../programs/program';
import { just } from './just';
import { make } from './make';
import { nodeRunners } from './node-runners';
import { task } from './taskfile';

/** Programs that run the tasks of a project's task file. The package managers have other commands too. */
export const scriptFamilies: readonly Family[] = [
  nodeRunners,
  { programs: { 'make gmake': make, just, 'task go-task': task } },
];

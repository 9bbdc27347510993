import type { Family } from '../programs/program';
import { nodeRunners } from './node-runners';
import { taskFileRunners } from './task-file-runners';

/** Programs that run the tasks of a project's task file. The package managers have other commands too. */
export const scriptFamilies: readonly (() => Family)[] = [() => nodeRunners, () => taskFileRunners];

import type { Family } from '../programs/program';
import { just } from './just';
import { make } from './make';
import { task } from './taskfile';

export const taskFileRunners: Family = { programs: { 'make gmake': make, just, 'task go-task': task } };

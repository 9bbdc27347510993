import type { Family } from '../program';
import { cloudFamily } from './clouds';
import { clusterFamily } from './clusters';
import { containerFamily } from './containers';
import { curlFamily } from './curl';
import { databaseClientFamily } from './database-clients';
import { downloaderFamily } from './downloaders';
import { environmentFamily } from './environments';
import { forgeFamily } from './forges';
import { gitFamily } from './git';
import { infrastructureFamily } from './infrastructure';
import { migrationFamily } from './migrations';
import { nodePackageFamily } from './node-packages';
import { projectRunnerFamily } from './project-runners';
import { publisherFamily } from './publishers';
import { rsyncFamily } from './rsync';
import { selfProtectionFamily } from './self-protection';
import { socketFamily } from './sockets';
import { sshFamily } from './ssh';
import { storageFamily } from './storage';
import { taskRunnerFamily } from './task-runners';
import { versionControlFamily } from './version-control';

export const serviceFamilies: readonly Family[] = [
  cloudFamily,
  clusterFamily,
  containerFamily,
  curlFamily,
  databaseClientFamily,
  downloaderFamily,
  environmentFamily,
  forgeFamily,
  gitFamily,
  infrastructureFamily,
  migrationFamily,
  nodePackageFamily,
  projectRunnerFamily,
  publisherFamily,
  rsyncFamily,
  selfProtectionFamily,
  socketFamily,
  sshFamily,
  storageFamily,
  taskRunnerFamily,
  versionControlFamily,
];

import type { Family } from '../program';
import { azureFamily } from './azure';
import { cloudFamily } from './clouds';
import { clusterFamily } from './clusters';
import { cmdletFamily } from './cmdlet-changes';
import { configurationFamily } from './configuration';
import { containerFamily } from './containers';
import { curlFamily } from './curl';
import { databaseClientFamily } from './database-clients';
import { dotnetDeployerFamily } from './dotnet-deployers';
import { downloaderFamily } from './downloaders';
import { environmentFamily } from './environments';
import { forgeChangeFamily } from './forge-changes';
import { forgeFamily } from './forges';
import { gitFamily } from './git';
import { skippedHookFamily } from './git/skipped-hooks';
import { hostingFamily } from './hosting';
import { infrastructureFamily } from './infrastructure';
import { messengerFamily } from './messengers';
import { migrationFamily } from './migrations';
import { nodePackageFamily } from './node-packages';
import { projectRunnerFamily } from './project-runners';
import { publisherFamily } from './publishers';
import { rsyncFamily } from './rsync';
import { secretDeleteFamily } from './secret-deletes';
import { secretStoreFamily } from './secret-stores';
import { selectionFamily } from './selections';
import { selfProtectionFamily } from './self-protection';
import { socketFamily } from './sockets';
import { sshFamily } from './ssh';
import { storageFamily } from './storage';
import { taskRunnerFamily } from './task-runners';
import { versionControlFamily } from './version-control';

export const serviceFamilies: readonly (() => Family)[] = [
  () => azureFamily,
  () => cloudFamily,
  () => clusterFamily,
  () => cmdletFamily,
  () => configurationFamily,
  () => containerFamily,
  () => curlFamily,
  () => databaseClientFamily,
  () => dotnetDeployerFamily,
  () => downloaderFamily,
  () => environmentFamily,
  () => forgeChangeFamily,
  () => forgeFamily,
  () => gitFamily,
  () => hostingFamily,
  () => infrastructureFamily,
  () => messengerFamily,
  () => migrationFamily,
  () => nodePackageFamily,
  () => projectRunnerFamily,
  () => publisherFamily,
  () => rsyncFamily,
  () => secretDeleteFamily,
  () => secretStoreFamily,
  () => selectionFamily,
  () => selfProtectionFamily,
  () => skippedHookFamily,
  () => socketFamily,
  () => sshFamily,
  () => storageFamily,
  () => taskRunnerFamily,
  () => versionControlFamily,
];

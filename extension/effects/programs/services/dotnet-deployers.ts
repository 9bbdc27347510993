import { joinTargets, NO_TARGET } from '../../core/target';
import { EMPTY, literal, type Value, withText } from '../../core/value';
import { changesNothing } from '../dry-run';
import type { Family, Program } from '../program';
import { projectTarget } from './aim';
import { productionHazards } from './production-hazards';
import { databaseHost, databaseTarget, folderTarget, hostTarget, localized, named } from './targets';

const { deploy, migrate } = productionHazards;

/** The value of a `/Name:value` or `-name=value` option. These programs ignore the case of names. */
function setting(words: readonly Value[], names: string): Value | undefined {
  const option = new RegExp(`^[/-](?:${names})[:=]`, 'i');
  const word = words.find(({ text }) => option.test(text));
  return word && withText(word, word.text.replace(option, ''));
}

const sqlPackage: Program = (context, words) => {
  if (!/^(publish|import)$/i.test(setting(words, 'a|action')?.text ?? '')) return EMPTY;
  const server = setting(words, 'tsn|targetServerName');
  const connection = setting(words, 'tcs|targetConnectionString');
  const target = joinTargets(
    server ? databaseHost(withText(server, localized(server.text))) : NO_TARGET,
    connection ? databaseTarget(connection) : NO_TARGET,
    named('database', setting(words, 'tdn|targetDatabaseName')),
    named('settings', setting(words, 'pr|profile')),
  );
  context.aimedAt(() => target).hazard(migrate);
  return EMPTY;
};

const webDeploy: Program = (context, words) => {
  const server = /computerName=['"]?([^,'"]+)/i.exec(setting(words, 'dest')?.text ?? '')?.[1];
  const isDry = words.some(({ text }) => /^-whatif$/i.test(text));
  if (server && !isDry && /^(sync|delete)$/i.test(setting(words, 'verb')?.text ?? ''))
    context.aimedAt(() => hostTarget(literal(server))).hazard(deploy);
  return EMPTY;
};

/** A publish profile may only fill a folder, so it counts if its name says production. */
const msBuild: Program = (context, words) => {
  const profile = setting(words, '(?:p|property):PublishProfile');
  if (profile && /^true$/i.test(setting(words, '(?:p|property):DeployOnBuild')?.text ?? ''))
    context
      .aimedAt(() => joinTargets(named('settings', profile), folderTarget(context)))
      .hazard(productionHazards.change);
  return EMPTY;
};

/** Entity Framework's cmdlet. `-Args '--environment Production'` holds the application's own options. */
const updateDatabase: Program = (context, words) => {
  const options = words.flatMap((word) => (word.text.startsWith('--') ? word.text.split(' ').map(literal) : word));
  if (!changesNothing(words) && !words.some(({ text }) => /^-script$/i.test(text)))
    context.aimedAt(() => projectTarget(context, options)).hazard(migrate);
  return EMPTY;
};

/** The tools that deploy .NET applications and their databases. */
export const dotnetDeployerFamily: Family = {
  programs: {},
  alongside: {
    'sqlpackage SqlPackage': sqlPackage,
    msdeploy: webDeploy,
    msbuild: msBuild,
    'update-database': updateDatabase,
  },
};

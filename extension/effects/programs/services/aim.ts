import { INHERITED_DATABASE } from '../../../common/environment';
import { memoize } from '../../../common/memoize';
import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import { joinTargets, LOADED_ENV_FILE, NO_TARGET, type Target, wordsInName } from '../../core/target';
import { concat, literal, UNKNOWN, type Value, withText } from '../../core/value';
import { databaseHost, databaseTarget, hostTarget, named, nameOf, type TargetReader } from './targets';

// These are tried on the words of a setting's name: `RAILS_ENV` is "rails env", and `--base-url` is "base url".
const ENV_FILE = /\b((dot)?env (config )?(files?|path)|envfile|dotenv)( if exists)?$/;
const ENVIRONMENT =
  /(^|(?<!virtual|babel|bash|default|browserslist) )(env|environment|stage)$|\b(settings( module)?|profiles active|django configuration|aws profile|flask config)$|^ds$/;
const DATABASE =
  '(database|db|pg|postgres(ql)?|mysql|maria ?db|mongo(db)?|sql(alchemy)?|datasource|typeorm|flyway|liquibase|goose)';
const DATABASE_URL = new RegExp(
  `\\b${DATABASE}\\b.*\\b(ur[li]|dsn|dbstring|connection)\\b|^(dsn|connection( strings?\\b.*)?)$`,
);
const DATABASE_HOST = new RegExp(`\\b${DATABASE} ?(host(name)?|server)$`);
const DATABASE_NAME = new RegExp(`\\b${DATABASE} ?(name|database|db)$|^database$`);
const CONNECTION_STRING = /(^|[ ;])(host|server|data source)=.*[ ;](dbname|database|initial catalog)=/i;
const DATABASE_SCHEME =
  /^(jdbc:|db:\w+:\/\/|(postgres(ql)?|mysql2?|mariadb|mongodb|sqlserver|mssql|cockroach(db)?|libsql|ecto|clickhouse)[\w+]*:\/\/)/;
const SITE = /\b(ur[li]|host|endpoint)$/;
const CREDENTIAL = /\b(key|token)$/;
const NOT_A_SITE = /\b(proxy|index|registry|mirror|download|sentry|docker)\b/;

const MAY_SET = /^--|[=:]/;

type Setting = [name: string, value: Value];

/** The variables that the call has set, and the words that set something: `--env x`, `--env=x`, `ENV=x` and `-Denv=x`. */
function settingsOf(context: Context, words: readonly Value[]): Setting[] {
  const { variables, variableNames } = context.state;
  const names = variableNames?.() ?? [];
  context.trace.spend(names.length + words.length);
  const inherited = names.flatMap((name): Setting[] => {
    const value = isTelling(name) ? variables(name) : undefined;
    return value ? [[name, value]] : [];
  });
  const given = words.flatMap((word, index): Setting[] => {
    if (!MAY_SET.test(word.text)) return [];
    const [prefix, name] = /^(?:--?[\w-]+=(?=\w+=)|-D|--?)?([\w.-]{1,80})=/.exec(word.text) ?? [];
    if (prefix && name && !CONNECTION_STRING.test(word.text.slice(0, 500)))
      return [[name, withText(word, word.text.slice(prefix.length))]];
    const next = words[index + 1];
    return word.text.startsWith('--') && next && !/^-|^\w+=/.test(next.text)
      ? [[word.text, next]]
      : isDatabaseAddress(word)
        ? [['', word]]
        : [];
  });
  return [...inherited, ...given].filter(([, { text }]) => text !== '');
}

function spelled(name: string): string {
  return wordsInName(name.slice(0, 80)).join(' ');
}

/** Reading a variable that may have several values follows the command once for each, so only these are read. */
function isTelling(name: string): boolean {
  if (
    !/env|stage|settings|profile|config|ur[li]|dsn|connection|host|server|endpoint|db|database|name|key|token/i.test(
      name,
    )
  )
    return false;
  const words = spelled(name);
  return [ENV_FILE, ENVIRONMENT, DATABASE_URL, DATABASE_HOST, DATABASE_NAME, SITE, CREDENTIAL].some((it) =>
    it.test(words),
  );
}

function isDatabaseAddress({ text }: Value): boolean {
  return DATABASE_SCHEME.test(text) || CONNECTION_STRING.test(text.slice(0, 500));
}

function databaseIn([name, value]: Setting): Target {
  if (isDatabaseAddress(value) || DATABASE_URL.test(name)) return databaseTarget(value);
  if (DATABASE_HOST.test(name)) return databaseHost(value);
  return DATABASE_NAME.test(name) ? named('database', value) : NO_TARGET;
}

/** What a key says about where it works, without any of its text: `sk_live_…`, or the variable that it comes from. */
function kindOfKey(key: Value): string | undefined {
  return /^[sr]k_live(?=_)/.exec(key.text)?.[0] ?? (key.text === UNKNOWN ? nameOf(key) : undefined);
}

/** What a call's variables and options point a program at. */
interface Aim {
  database: Target;
  envFile: Target;
  environment: Target;
  /** Other servers, such as the site that a browser test visits. */
  site: Target;
}

const NO_AIM: Aim = { database: NO_TARGET, envFile: NO_TARGET, environment: NO_TARGET, site: NO_TARGET };

function aimOf(context: Context, words: readonly Value[]): Aim {
  const settings = settingsOf(context, words).map(([name, value]): Setting => [spelled(name), value]);
  if (settings.length === 0) return NO_AIM;
  context.trace.spend(5 * settings.filter(([name]) => name !== '').length);
  const valuesOf = (pattern: RegExp): Value[] => settings.filter(([name]) => pattern.test(name)).map(([, it]) => it);
  const database = joinTargets(...settings.map(databaseIn));
  const sites = settings.filter(([name]) => SITE.test(name) && !NOT_A_SITE.test(name));
  // A local database that is spelled out wins over whatever an environment or its file would choose.
  const isLocal = database.place !== 'remote' && database.parts.some(({ kind }) => kind === 'host');
  return {
    database,
    envFile: isLocal ? NO_TARGET : named('settings', ...valuesOf(ENV_FILE)),
    environment: isLocal ? NO_TARGET : named('environment', ...valuesOf(ENVIRONMENT)),
    site: named(
      'hint',
      ...sites.flatMap(([, value]) => hostTarget(value).parts.map(({ name }) => name)),
      ...valuesOf(CREDENTIAL).map(kindOfKey),
    ),
  };
}

/** False if neither the call's variables nor these words could name a target, which spares judging a script's name. */
export function mayBeAimed(context: Context, words: readonly Value[]): boolean {
  const { target, variables, variableNames } = context.state;
  if (variables(INHERITED_DATABASE)) return true;
  const isOption = ({ text }: Value): boolean => /^[a-z]+$/.test(text) || MAY_SET.test(text);
  return target !== undefined || words.some(isOption) || (variableNames?.() ?? []).some(isTelling);
}

/** The database that the agent was started with. Many people work on a remote one, so it counts only if it says production. */
function inheritedDatabase({ state }: Context): Target {
  const url = state.variables(INHERITED_DATABASE);
  const target = url ? databaseTarget(url) : NO_TARGET;
  return target.place === 'remote' ? named('hint', ...target.parts.map(({ name }) => name)) : NO_TARGET;
}

/** The file that the folder's `.env` is a link to. Neither is opened. */
function linkedEnvFile({ files }: Context): Target {
  const name = baseName(files.locate(literal('.env'))?.path ?? '.env');
  return name === '.env' ? NO_TARGET : named('hint', name);
}

/** The context of a command that is given the variables in some files. The guard knows only their names. */
export function withEnvFiles(context: Context, names: readonly Value[]): Context {
  return names.length === 0 ? context : context.withVariables(new Map([[LOADED_ENV_FILE, concat(names, ' ')]]));
}

/** What tests, migrations and seeds are aimed at. */
export const projectTarget: TargetReader = (context, words) => {
  const aim = aimOf(context, words);
  if (aim === NO_AIM) return joinTargets(inheritedDatabase(context), linkedEnvFile(context));
  const { database, envFile, environment, site } = aim;
  const hosts = new Set(database.parts.map(({ name }) => name));
  const sites = { parts: site.parts.filter(({ name }) => !hosts.has(name)) };
  const unspoken =
    hosts.size > 0 || envFile.parts.length > 0 ? [] : [inheritedDatabase(context), linkedEnvFile(context)];
  return joinTargets(database, envFile, environment, sites, ...unspoken);
};

/** What any other script is aimed at. An environment's name alone does not count: builds and servers are given one too. */
export const scriptTarget: TargetReader = (context, words) => {
  const { database, envFile } = aimOf(context, words);
  return joinTargets(database.parts.length > 0 ? database : inheritedDatabase(context), envFile);
};

const DATABASE_URL_IN_CODE =
  /\b(?:postgres(?:ql)?|mysql|mariadb|mongodb|mssql|rediss?)[\w+]{0,12}:\/\/[^\s'"`]{1,300}/g;

const databasesIn = memoize(({ text }: Context['state']['script']) =>
  joinTargets(...(text.match(DATABASE_URL_IN_CODE) ?? []).slice(0, 8).map((url) => databaseTarget(literal(url)))),
);

/** What a statement in Python or JavaScript is aimed at: the databases whose URLs the code spells out, or the call's. */
export function codeTarget(context: Context): Target {
  return joinTargets(databasesIn(context.state.script), scriptTarget(context, []));
}

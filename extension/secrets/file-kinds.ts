// What a file that is not sensitive holds, by its name. That decides how readily a value in it is taken for a secret.

/**
 * `settings` configure an application, and often have real passwords. `data` is any other YAML, JSON or the like.
 * A `sample` is a test, an example or a translation, whose secrets are mostly made up. All else counts as `source`.
 */
export type FileKind = 'settings' | 'data' | 'source' | 'sample';

const LOCAL_SETTINGS = [
  /\/(?:[^/]+[._-])?local(?:[._-][^/]+)?\.(?:json|ya?ml|toml|ini|cfg|conf|properties)$/i,
  /\/(?:local_(?:settings|config)|(?:settings|config)[._]local|(?:settings|config)\/local)\.(?:py|php|rb|[cm]?[jt]s)$/i,
  /\/appsettings\.[^/]+\.json$/i,
];
const SAMPLES = [
  /\/(?:tests?|__tests__|specs?|e2e|(?:__)?(?:fixtures?|mocks?|snapshots)(?:__)?|test-?data|(?<!(?:com|org)\/)examples?|samples?)\//i,
  /\/(?:test_[^/]+|conftest\.py|tests?\.\w+)$|[._-](?:tests?|spec|stories)\.\w+$|[a-z]Tests?\.\w+$/,
  /[./_-](?:examples?|sample|template|dist)(?:-\d+)?(?:\.\w+)?$/,
  /\/(?:locales?|i18n|lang|translations|node_modules|site-packages)\/|\/messages[\w-]*\.properties$/,
];
const SETTINGS = [
  /\.(?:ini|cnf|conf|cfg|config|properties)$/i,
  /(?:\/(?:configs?|settings|environments)\/|config|settings|database|datasource|application|compose|values|credentials|context|persistence|tomcat-users)[^/]*\.(?:jsonc?|ya?ml|toml|xml)$/i,
  /\/(?:(?:config|settings|environments|initializers)\/[^/]+|(?:[^/]+[._-])?(?:config(?:uration)?|settings)(?:\.\w+)?|knexfile)\.(?:py|php|rb|exs|[cm]?[jt]s)$/i,
];
const DATA = /\.(?:jsonc?|ya?ml|toml|xml|plist|tf|hcl)$/i;
const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|swift|dart|cs|rb|php|exs?|lua|[ch]|[ch]pp|cc|css|scss)$/;

/** Whether a file is in a programming language. Any other `source` file may as well be a program's saved output. */
export function isCodeFile(path: string): boolean {
  return CODE.test(path);
}

/** `path` starts with a slash, at its project's top: what the folders above that are called says nothing. */
function kindOfFile(path: string): FileKind {
  const fits = (pattern: RegExp): boolean => pattern.test(path);
  if (LOCAL_SETTINGS.some(fits)) return 'settings';
  if (SAMPLES.some(fits)) return 'sample';
  if (SETTINGS.some(fits)) return 'settings';
  return DATA.test(path) ? 'data' : 'source';
}

/** The kind of a file, judged by its path below the first of these project folders that holds it. */
export function kindOfFileIn(folders: readonly string[], path: string): FileKind {
  const top = folders.find((folder) => path.startsWith(`${folder}/`)) ?? '';
  return kindOfFile(path[0] === '/' || top !== '' ? path.slice(top.length) : `/${path}`);
}

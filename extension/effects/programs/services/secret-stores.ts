import { mapValues } from 'es-toolkit';
import { isSecretName } from '../../../secrets/names';
import type { Context } from '../../core/context';
import { isTraced } from '../../core/tracing';
import { EMPTY, literal, unknown, type Value } from '../../core/value';
import type { Family, Program } from '../program';
import { isRemote } from './remote';
import { inert, subcommands } from './subcommands';

/**
 * Whether a subcommand prints a secret, given its other words joined by spaces. It may instead print a whole set of
 * variables, alone or among other settings.
 */
type Condition = (rest: string, context: Context) => boolean | 'variables' | 'amongSettings';

const always: Condition = () => true;
const never: Condition = () => false;
const given =
  (pattern: RegExp): Condition =>
  (rest) =>
    pattern.test(rest);
const unless =
  (pattern: RegExp) =>
  (rest: string): boolean =>
    !pattern.test(rest);
/** An operand or a query has a secret's name. */
const namesSecret = (rest: string): boolean =>
  (rest.match(/[\w-]+/g) ?? []).some((word) => word[0] !== '-' && isSecretName(word));
const withoutOperands = unless(/(^| )(?<!(?:-a|--app|-r|--remote|-s|--stack|-C|--cwd) )[^-\s]/);

/** A query that picks only names or dates shows no value. */
const wholeOrValues = unless(
  /--(?:query|format)[ =](?!.*(?:value|secret(?:string|binary)|password|token|key|data\b))\S*(?:name|arn|version|date|expir|\bid\b)/i,
);
const SUCCEEDS_SILENTLY = /(^| )(?:-c|--clip|--out-file|--output-file|--outfile)\b/;

const SECRET_RESOURCE = /(?:^| |,)secrets?(?:\.v1)?(?:$|[ ,/])/i;
/** Without a format, or with one that leaves out the data, only names are listed. */
const showsSecretData: Condition = (rest) =>
  SECRET_RESOURCE.test(rest) &&
  /(?:^| )(?:(?:-o|--output)[ =]?(?:(?:k?ya?ml|json)(?: |$)|(?:jsonpath|go-template|template|custom-columns)[\w-]*[= ](?:.*\.data\b|\{(?:\.|@|\.items\[\*\])?\}))|--template.*\.data\b|--raw\b)/.test(
    rest,
  );

const variables: Condition = () => 'variables';

/** An image's name has a tag or a registry. An image holds no variables but those of its Dockerfile. */
const inspectsVariables: Condition = (rest) => {
  const format = /(?:^| )(?:-f|--format)[ =]?(?!json\b)(.*\}\})/s.exec(rest)?.[1];
  if (format === undefined) return !/--type[ =](?!container)|[:/]|--pretty/.test(rest) && 'amongSettings';
  if (/\.Env\b/.test(format)) return !/split \S+ "="\) 0|\blen /.test(format) && 'variables';
  return /\{\{ ?(?:json )?\.(?:Config|Spec)? ?\}\}/.test(format) && 'amongSettings';
};

/** Compose fills in the values of `.env`. A server is taken to have one. */
const fillsInVariables: Condition = (rest, context) =>
  !/(^| )(?:-q|-o|--(?:quiet|output|services|volumes|networks|images|profiles|hash|variables|no-interpolate))\b/.test(
    rest,
  ) &&
  (rest.includes('--env-file') || isRemote(context) || context.files.locate(literal('.env'))?.entry?.type === 'file') &&
  (rest.includes('--environment') ? 'variables' : 'amongSettings');

/** An archive or a dump is encrypted for its size or its journey, and is no value to hide. */
const decrypts =
  (flag: RegExp): Condition =>
  (rest) =>
    flag.test(rest) &&
    !/(^| )(?:-o|-out|--output)[ =](?!-( |$))|\.(?:tar|t?gz|t?bz2?|xz|zst|zip|sql|dump|sig)\b/.test(rest);

const SETTINGS = `-n --namespace --context --kubeconfig --profile --region --project --subscription --account
  --vault-name -g --resource-group --hostname`;

const FORGE_SIGN_IN = {
  'auth token': always,
  'auth status': given(/(^| )(?:-t|--show-token)\b/),
  'config get': namesSecret,
};

/** The subcommands that print a secret. The keys are paths of words, as for `subcommands`. */
const STORES: Record<string, Record<string, Condition>> = {
  // Clusters
  'kubectl oc kubecolor': {
    get: showsSecretData,
    'view-secret': always,
    extract: given(/--to[ =]-/),
    'create token': always,
    'set env': (rest) => rest.includes('--resolve') && 'variables',
    'config view': given(/--(?:raw|flatten)/),
    whoami: given(/(^| )(?:-t|--show-token)/),
  },
  'kind k3d': { 'get kubeconfig': always, 'kubeconfig get': always },
  argocd: { 'account generate-token': always, 'admin initial-password': always },
  kubeadm: { 'token create|list': always },

  // Containers and services
  'docker podman nerdctl finch': {
    inspect: inspectsVariables,
    'container|service inspect': inspectsVariables,
    'compose config|convert': fillsInVariables,
    'secret inspect': given(/--showsecret/),
  },
  'docker-compose podman-compose': { 'config|convert': fillsInVariables },
  systemctl: {
    'show-environment': variables,
    show: (rest) => /(?:-p ?|--property[ =])(?:\w+,)*Environment\b/.test(rest) && 'variables',
  },
  pm2: { env: variables, 'jlist|prettylist': () => 'amongSettings' },
  tmux: { 'show-environment|showenv': (rest) => (/(^| )[A-Z]\w+$/.test(rest) ? namesSecret(rest) : 'amongSettings') },
  launchctl: { getenv: namesSecret },
  direnv: { 'export|dump|dotenv': variables },
  'mise rtx': { env: () => 'amongSettings' },

  // Clouds
  eb: { printenv: variables },
  cf: { 'env|e': variables },
  dokku: { 'config|config:show|config:export': variables, 'config:get': namesSecret },
  kamal: { 'secrets print|fetch|extract': always },
  'aws awscli': {
    'secretsmanager get-secret-value|batch-get-secret-value': wholeOrValues,
    'ssm get-parameter*': (rest) => rest.includes('--with-decryption') && wholeOrValues(rest),
    'ecr|ecr-public get-login*|get-authorization-token': always,
    'sts get-session-token|get-federation-token|assume-role*': wholeOrValues,
    'iam create-access-key|create-service-specific-credential': wholeOrValues,
    'configure export-credentials': always,
    'configure get': namesSecret,
    'eks|codeartifact get-token|get-authorization-token': always,
    'apigateway get-api-key*': given(/--include-value/),
    'cognito-idp initiate-auth|admin-initiate-auth': wholeOrValues,
    'lambda get-function*': (rest) => namesSecret(/Variables\.(\w+)/.exec(rest)?.[1] ?? ''),
    'rds generate-db-auth-token': always,
    'sso get-role-credentials': always,
    'kms decrypt|generate-data-key': always,
    'ec2 create-key-pair|get-password-data': always,
  },
  gcloud: {
    '... versions access': unless(SUCCEEDS_SILENTLY),
    '... print-access-token|print-identity-token|print-refresh-token|get-key-string|config-helper': always,
  },
  az: {
    'keyvault secret show': wholeOrValues,
    'keyvault secret download': given(/\/dev\/stdout/),
    'account get-access-token': wholeOrValues,
    'ad sp create-for-rbac': always,
    '... credential show|reset': always,
    'acr token credential generate': always,
    'aks get-credentials': given(/(^| )(?:-f|--file)[ =]-( |$)/),
    'keyvault key decrypt': always,
    'appconfig credential list': wholeOrValues,
    'eventgrid|signalr|webpubsub ... key list|show': wholeOrValues,
    '... keys|appsettings|connection-string|query-key list': wholeOrValues,
    'staticwebapp secrets list': always,
    '... admin-key|shared-key show': always,
    // For these databases it prints a template, with a placeholder for the password.
    'sql|mysql|mariadb|postgres|synapse ... show-connection-string': never,
    '... list-keys|list-read-only-keys|list-content-keys|list-auth-key|list-credentials|list-connection-strings|list-publishing-*':
      always,
    '... show-connection-string|show-secret|get-shared-keys|get-encryption-key|generate-sas|get-sas-urls': always,
    'acr login': given(/--expose-token|(^| )-t\b/),
  },
  openstack: { 'token issue': always, 'ec2 credentials list|show': always },
  oci: { 'secrets secret-bundle get*': always },
  'get-ssmparameter get-ssmparametervalue get-ssmparametersbypath': { '': given(/-WithDecryption(?![ :]false)/i) },
  'get-azstorageaccountkey get-ecrlogincommand get-azcosmosdbaccountkey get-azrediscachekey': { '': always },
  doctl: { 'auth token': always, 'databases connection': always, '... kubeconfig show': always },
  heroku: {
    config: withoutOperands,
    'config:get': (rest) => namesSecret(rest) || /_URL\b/.test(rest),
    'auth:token|authorizations:create|authorizations:info|*:credentials:url|git:credentials|redis:credentials': always,
  },
  'fly flyctl': { 'auth token': always, 'tokens create': always },
  'netlify ntl': { 'env:get': namesSecret, 'env:list': given(/--(?:plain|json)/) },
  railway: { 'variables|variable|vars': unless(/--set|(^| )(?:set|delete)\b/) },
  'firebase firebase-tools': {
    'functions:secrets:access|apphosting:secrets:access|functions:config:get|login:ci': always,
  },
  'wrangler databricks hf': { 'auth token': always },
  'vercel vc': { 'env pull': given(/\/dev\/stdout/), 'tokens add': always },
  'sf sfdx': { 'org display': always },
  supabase: { 'projects api-keys': always },
  turso: { 'auth token': always, '... tokens create': always },

  // Infrastructure
  'terraform tofu terragrunt': {
    // Alone it shows `<sensitive>`. The guard cannot know which outputs are marked so, and goes by their names.
    output: (rest) =>
      /(^| )[^-\s]/.test(rest)
        ? namesSecret(rest) || /connection|kubeconfig|database_url/i.test(rest)
        : /-json/.test(rest),
    'state pull': always,
    show: given(/-json/),
  },
  pulumi: { 'config get': namesSecret, '': given(/--show-secrets/) },
  'ansible-vault': { view: always, decrypt: given(/--output[ =](?:-|\/dev\/stdout)/) },
  sops: {
    'exec-env': (rest) => /(^| )(?:env|printenv)( \| sort)?$/.test(rest) && 'variables',
    decrypt: unless(/(^| )(?:-i|--in-place|--output)( |=|$)/),
    '': given(/^(?!.*(?:-i|--in-place|--output)(?: |=|$))(?:.* )?(?:-d|--decrypt)\b/),
  },
  'gpg gpg2': { '': decrypts(/(^| )(?:-[a-z]*d[a-z]*|--decrypt)( |$)/) },
  'age rage': { '': decrypts(/(^| )(?:-d|--decrypt)( |$)/) },
  openssl: {
    'enc|aes*|des*|chacha20|pkeyutl|rsautl|smime|cms': decrypts(
      /^(?!(?:-(?:d|a|A|base64|in \S+) ?)+$)(?:.* )?-(?:d|decrypt)( |$)/,
    ),
  },
  'systemd-creds': { 'cat|decrypt': always },
  'git-secret blackbox': { 'cat|changes': always },
  helm: { 'secrets view|decrypt': unless(/(^| )-i\b/) },
  ejson: { decrypt: unless(/(^| )-o\b/) },
  agenix: { '': given(/(^| )(?:-d|--decrypt)\b/) },
  esc: { '... open': always },
  'rails rake': { 'credentials:show|secrets:show': always, 'credentials:fetch': always },
  dotnet: { 'user-secrets list': always },

  // Secret managers
  'vault bao': {
    'kv get': always,
    read: unless(/(^| )sys\//),
    'print token': always,
    'token create': always,
    unwrap: always,
    'operator init': unless(/-status/),
    login: unless(/-no-print/),
  },
  doppler: {
    'secrets get|download|substitute': always,
    'secrets set|delete|upload|notes': never,
    secrets: unless(/--only-names/),
  },
  infisical: { 'secrets set|delete|folders': never, 'secrets|export': always },
  chamber: { 'read|export|env': always },
  akeyless: { 'get-secret-value|get-dynamic-secret-value|get-rotated-secret-value': always },
  conjur: { 'variable get|value': always },
  berglas: { access: always },
  credstash: { 'get|getall': always },
  'aws-vault': { export: always },

  // Password managers and keychains
  op: {
    'read|inject': unless(/(^| )(?:-o|--out-file)\b/),
    'item get': given(/--(?:reveal|otp|format[ =]json)/),
    'document get': unless(SUCCEEDS_SILENTLY),
  },
  'bw bws rbw': { 'get|export|unlock': always, 'list items': always, 'secret get|list': always },
  'pass gopass': {
    'ls|list|find|search|init|insert|add|edit|rm|remove|delete|mv|rename|cp|copy|git|sync|version|help|generate': never,
    '': (rest) => rest !== '' && !SUCCEEDS_SILENTLY.test(rest),
  },
  lpass: { 'show|export': unless(SUCCEEDS_SILENTLY) },
  'keepassxc-cli': {
    show: given(/(^| )(?:-[qt]*[sa]|--show-protected|--attributes)/),
    export: always,
    'attachment-export': given(/--stdout/),
  },
  security: {
    'find-generic-password|find-internet-password': given(/(^| )-[a-z]*[wg]\b/),
    'dump-keychain': given(/-d\b/),
  },
  'get-secret get-azkeyvaultsecret': { '': given(/-AsPlainText/i) },
  'get-secsecretvalue get-azaccesstoken': { '': always },
  nmcli: { '... show-password': always, '': given(/(^| )(?:-s|--show-secrets)( |$)/) },
  'secret-tool': { 'lookup|search': always },
  'keyring kwallet-query': { get: always, '': given(/(^| )(?:-r|--read-password)\b/) },

  // Sign-ins
  gh: FORGE_SIGN_IN,
  glab: {
    ...FORGE_SIGN_IN,
    'token create|rotate': always,
    'cluster agent get-token': always,
    'variable|var get': namesSecret,
    'variable|var export': variables,
    'variable|var list|ls': (rest) => /(?:-F|--output)[ =]?json/.test(rest) && 'variables',
    'opentofu|terraform|tf state download': always,
  },
  git: {
    'secret cat|changes': always,
    config: (rest) =>
      /^(?:--\w+ |get )*[\w.-]+$/.test(rest) && !rest.includes('--unset') && isSecretName(rest.replace(/^.*[ .]/, '')),
  },
  rclone: { 'config show|dump': always },
  stripe: { config: given(/--list/) },
  'npm pnpm yarn': { 'token create': always, 'config get': namesSecret },
  'docker-credential-desktop docker-credential-osxkeychain docker-credential-pass docker-credential-secretservice': {
    get: always,
  },
};

export const secretStoreFamily: Family = { programs: {}, secrets: mapValues(STORES, storeProgram) };

function storeProgram(table: Record<string, Condition>): Program {
  const actions = Object.entries(table).map(([path, shows]): [string, Program] => [
    path,
    (context, rest) => outputOf(context, shows(rest.map(({ text }) => text).join(' '), context)),
  ]);
  const run = subcommands(Object.fromEntries(actions), { settings: SETTINGS, otherwise: inert });
  return (context, words) =>
    words.some(({ text }) => text === '--help' || text === 'help') ? EMPTY : run(context, words);
}

function outputOf(context: Context, shown: ReturnType<Condition>): Value {
  if (!shown) return EMPTY;
  const { run, script, cause } = context.state;
  const command = run?.words ?? [];
  // The text is left to the program's own entry, which knows whether it is safe to `eval`.
  if (shown !== true)
    return { text: '', origins: [{ kind: 'environment', command, isAmongSettings: shown === 'amongSettings' }] };
  const secret = unknown({ kind: 'store', command });
  const isCaptured = ['$(', '`'].some((opening) => script.text.includes(opening + cause.text));
  if (isCaptured && run && isTraced(run, context.trace.effects)) context.disclose(secret, { keepsNames: true });
  return secret;
}

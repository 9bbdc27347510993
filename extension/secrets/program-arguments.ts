import { matchAt } from './spans';

const WORD = '[^\\s;&|-][^\\s;&|]{0,200} ';
const OPTIONS = '(?:-\\S{1,100} ){0,8}';
const PAIR = '[\\w.-]{1,100}=';

/**
 * What stands before a secret among a program's arguments, where no option's name gives it away. A key lists programs,
 * or programs with their subcommands. A value is a pattern that starts after a space, anywhere in the same command.
 */
const BEFORE_SECRET: Record<string, string> = {
  'mysql\\w{0,10}|mariadb|7z[az]?|(?:un)?rar': '-p(?=\\S)|password (?=\\S{1,200}\\s{0,8}(?:$|[;&|\\n]))',
  'sshpass|(?:docker|podman|buildah|skopeo|oras|crane|az|oc|cf|registry|auth) login|twine|useradd|usermod': '-p ?',
  'mongo(?:sh|dump|restore|import|export|files|stat|top)?|cqlsh|cypher-shell|couchbase-cli|rdesktop': '-p ?',
  '(?:redis|valkey|keydb)-(?:cli|benchmark|server)': `-a |(?:AUTH|auth) (?:\\w{1,100} (?=[^\\s;&|<>#]))?|(?:--)?(?:requirepass|masterauth) `,
  'zip|unzip|sqlcmd|bcp|osql|isql|tsql|ipmitool|mosquitto_[ps]ub': '-P ?',
  'ldap[a-z]{3,6}|security add-\\w{1,10}-password': '-w ',
  'security (?:unlock|create)-keychain': '-p ',
  'security import': '-P ',
  'ssh-keygen': '-[NP] ',
  'openssl (?:enc|aes\\S{0,20})|nuget push': '-[kK] ',
  'snmp[a-z]{3,8}': '-[cAX] ',
  'https?(?= )|xhs?': `-a ["']?(?:[\\w.@-]{1,100}:)?`,
  'smbclient|smbget|rpcclient': `-U ["']?[^\\s%]{1,100}%`,
  lftp: `-u ["']?[^\\s,]{1,100},`,
  'xfreerdp3?': '/p:',
  htpasswd: `-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} ${WORD}${WORD}|-(?:nb|bn)[a-zA-Z]? ${WORD}`,
  machine: `login ${WORD}password `,
  nmcli: 'password ',
  rabbitmqctl: `(?:add_user|change_password|authenticate_user) ${WORD}`,
  signtool: '/p ',
  '(?:doctl|vercel|codecov|influx)(?= )': '-t ',
  'sonar-scanner|sonar:sonar': '-Dsonar\\.login=',
  'snyk(?= auth)': 'auth (?!-)',
  '(?:poetry|composer)(?= config)': `http-basic\\.${WORD}${WORD}|(?:pypi-token|github-oauth|gitlab-token|bearer)\\.${WORD}`,
  'bundle(?= config)': `[\\w.-]{1,100}\\.[a-z]{2,10} [\\w.@-]{1,100}:`,
  'net(?= use )': `/user:${WORD}(?![/*])`,
  'net(?= user)': `user ${WORD}(?![/*])`,
  'cf(?= auth)': `auth ${WORD}`,
  'mc(?= alias)': `set ${WORD}${WORD}${WORD}`,
  ngrok: '(?:add-)?authtoken ',
  // Sign-ins and stores
  '(?:vault|bao)(?! kv| write)|cargo|wandb': `(?:login|unseal|token (?:lookup|renew)) ${OPTIONS}(?!-|[^!-~]|\\w+=|[a-z]+ [a-z])`,
  '(?:vault|bao) (?:kv (?:put|patch)|write)|(?:fly|flyctl|supabase|doppler|infisical|modal) secrets? (?:set|create)': `["']?${PAIR}(?![@-])`,
  'create secret': `--from-literal[ =]["']?${PAIR}`,
  'gh secret set': '(?:-b|--body)[ =]',
  'keyvault secret set|ssm put-parameter|glab variable set': '--value[ =]',
  'pulumi(?= config set [^\\n;&|]{0,300}--secret)': `set ${OPTIONS}${WORD}${OPTIONS}`,
  'user-secrets|doppler secrets|glab variable': `set (?!\\S{1,200}=)${WORD}(?!-)`,
  'netlify|ntl': `env:set ${WORD}`,
};

/** Commands whose standard input is a secret. */
export const READS_SECRET = [
  /--(?:password-stdin|with-token|passphrase-fd)\b/,
  /\bsudo (?:-\w )?-[a-z]?S\b/,
  /\b(?:chpasswd|passwd|kinit|cryptsetup|smbpasswd)\b(?![./])/,
  /\b(?:secrets? (?:set|put|create|versions add)|secrets:set|env add|(?:vault|bao|cargo) login|pass insert|secret-tool store)\b/,
]
  .map(({ source }) => source)
  .join('|');

const REST_OF_COMMAND = /(?:'[^'\n]{0,300}'|"[^"\n]{0,300}"|[^\n;&|`]|(?<=\\)\n){0,400}/y;
const ROWS = Object.entries(BEFORE_SECRET);
let programs: RegExp | undefined;

/** Where the arguments start that programs take as secrets. */
export function secretArgumentStarts(text: string): number[] {
  programs ??= new RegExp(`\\b(?:${ROWS.map(([names]) => `(${names})`).join('|')})\\b`, 'g');
  const starts: number[] = [];
  for (const match of text.matchAll(programs)) {
    const [, lead] = ROWS[match.indexOf(match[0], 1) - 1] ?? [];
    const from = match.index + match[0].length;
    const rest = matchAt(REST_OF_COMMAND, text, from)?.[0] ?? '';
    const all = [...rest.matchAll(new RegExp(` (?:${lead})`, 'g'))];
    // A second `-p` belongs to the program that this one starts, but there may be any number of pairs.
    for (const found of lead?.includes(PAIR) ? all : all.slice(0, 1)) starts.push(from + found.index + found[0].length);
  }
  return starts;
}

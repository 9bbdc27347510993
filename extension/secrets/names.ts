/** Found in every secret's name, so a text without it needs no closer look. */
export const SECRET_HINT = /pass|pw|secret|token|key|cred|auth|bearer|cookie|sig|_pat/i;

const SECRET_ANYWHERE =
  /password|passwd|passphrase|secret(?!ar)|credential|(?:api|access|private|auth)key|clientkeydata/;
const SECRET_ENDING =
  /(?:token|authorization|bearer|cookie|signature|(?:db|key|root|smtp|ssh|store|user)pass|cliauth)$/;
const SECRET_LAST_WORD = /^(?:pass|pwd?|auth|creds|sig|pat)$/;
const KEY_KIND =
  /^(?:app|auth|client|account|admin|deploy|encryption|license|master|service|signing|ssh|subscription|anthropic|aws|deepseek|openai|stripe)$/;
/** `password_file` and `TOKEN_LIMIT` say something about a secret, and hold none. */
const ABOUT_A_SECRET = wordPattern(`file files path dir folder name names id ids arn url uri endpoint host port region
  type kind format version length len size count limit budget min max stdin field header prefix label pattern regex
  timeout ttl days hours minutes seconds ms expiry expires expiration lifetime at in enabled disabled required mode method
  provider backend helper algorithm policy issuer audience command commands cmd script`);
const SWITCH = wordPattern('no ask with use is has max min num enable disable skip require');
const PUBLIC = wordPattern('public publishable pub');
/** Before `KEY`, these make it the key of a table or a keyboard. */
const LOOKUP_KEY = /(?:^| )(?:cache|sort|primary|foreign|partition|routing|idempotency|object|issue|project|hot) key$/;
/** A list's bookmark, which the model must hand back to get the next page. */
const BOOKMARK = /(?:page|paging|pagination|next|continuation|starting|forward|backward|sync|delta|resume) ?token$/;
const CONNECTION =
  /(?:database|db|postgres(?:ql)?|pg|mysql|mongo(?:db)?|redis|amqp|broker|smtp|webhook) (?:url|uri)$|(?:^| )(?:dsn|webhook|connection string)$/;

function wordPattern(words: string): RegExp {
  return new RegExp(`^(?:${words.replace(/\s+/g, '|')})$`);
}

/** The lower-case words of `DB_PASSWORD`, `dbPassword` or `db-password`. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

/** Whether a field, variable, header or option of this name holds a secret. */
export function isSecretName(name: string): boolean {
  if (!SECRET_HINT.test(name) || name === 'PWD') return false;
  const words = wordsOf(name);
  const [first = ''] = words;
  const last = words.at(-1) ?? '';
  if (ABOUT_A_SECRET.test(last) || SWITCH.test(first) || isBookmark(name, words)) return false;
  if ((last === 'key' && words.some((word) => PUBLIC.test(word))) || /^publicKeyToken$/i.test(name)) return false;
  if (SECRET_ANYWHERE.test(words.join('')) || SECRET_ENDING.test(last) || SECRET_LAST_WORD.test(last)) return true;
  // In code a `key` is mostly a sort key or a map's key; in the environment it is a secret.
  const isVariable = name === name.toUpperCase();
  return isVariable
    ? (words.includes('key') && !LOOKUP_KEY.test(words.join(' '))) || words.includes('token')
    : last === 'key' && KEY_KIND.test(words.at(-2) ?? '');
}

/** In capitals the name is a setting's, such as a Facebook page's `PAGE_TOKEN`. */
function isBookmark(name: string, words: readonly string[]): boolean {
  return name !== name.toUpperCase() && BOOKMARK.test(words.join(' '));
}

/** Whether a variable of this name holds the path of a file with secrets in it, as `KUBECONFIG` and `SSH_KEY_PATH` do. */
export function isSecretFileName(name: string): boolean {
  const [, subject] = /^(\w+)_(?:FILE|PATH)$/.exec(name) ?? [];
  if (subject === undefined) return name === 'KUBECONFIG' || name.endsWith('_APPLICATION_CREDENTIALS');
  return /(?:^|_)(?:ENV|DOTENV|DOTENV_CONFIG|KUBECONFIG)$/.test(subject) || isSecretName(subject);
}

/** Whether a variable of this name holds an address that usually has a password in it, as `DATABASE_URL` does. */
export function isConnectionName(name: string): boolean {
  return CONNECTION.test(wordsOf(name).join(' '));
}

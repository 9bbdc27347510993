/** Found in every secret's name, so a text without it needs no closer look. */
export const SECRET_HINT = /pass|pw|secret|token|key|cred|auth|bearer|cookie|sig|_pat/i;

const SECRET_ANYWHERE = /password|passwd|passphrase|secret(?!ar)|credential|(?:api|access|private)key/;
const SECRET_ENDING = /(?:token|authorization|bearer|cookie|signature|(?:db|key|root|smtp|ssh|store|user)pass)$/;
const SECRET_LAST_WORD = /^(?:pass|pwd?|auth|creds|sig|pat)$/;
const KEY_KIND =
  /^(?:app|auth|client|account|admin|deploy|encryption|license|master|service|signing|ssh|subscription|anthropic|aws|deepseek|openai|stripe)$/;
/** `password_file` and `--no-password` hold no password. */
const ABOUT_A_SECRET =
  /^(?:file|path|dir|name|id|url|type|length|count|stdin|field|timeout|ttl|days|commands?|cmd|script)$/;
const SWITCH = /^(?:no|ask|with|use|is|has)$/;

/** Whether a field, variable, header or option of this name holds a secret. */
export function isSecretName(name: string): boolean {
  if (!SECRET_HINT.test(name) || name === 'PWD') return false;
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g);
  const last = words?.at(-1);
  if (!words || !last || ABOUT_A_SECRET.test(last) || SWITCH.test(words[0])) return false;
  if (SECRET_ANYWHERE.test(words.join('')) || SECRET_ENDING.test(last) || SECRET_LAST_WORD.test(last)) return true;
  // In code a `key` is mostly a sort key or a map's key; in the environment it is a secret.
  const isVariable = name === name.toUpperCase();
  return isVariable
    ? words.includes('key') || words.includes('token')
    : last === 'key' && KEY_KIND.test(words.at(-2) ?? '');
}

// Whether the value after a secret's name is a secret, and not code, a label or a placeholder.
import { SECRET_HINT, wordsOf } from '../names';
import { hasOnlyStockWords, isPath, isPlaceholder, looksRandom } from '../values';
import type { TextKind } from './plan';

/** Under these names any value is a secret. A `token` or a `key` is as often a parser's or a map's. */
const SURE_NAME =
  /(?:pass(?:word|wd|phrase)|secret|(?:secret|api|access|private|signing|encryption|master) ?key|(?:access|auth|api|refresh|bearer|secret|session|bot|private) ?token|\w pass|\w pwd?|^pwd)$/;
/** An action or a route, or the name of a Kubernetes secret. */
const NAME_OF_OTHER =
  /^(?:existing|tls|ssl|(?:image )?pull|rotate) secret$|^(?:forgot|reset|set|change|show|toggle|update) password$/;
/** In source code, even plain words are a secret under these names. */
const SURE_IN_CODE =
  /^(?:db|database|mysql|smtp|mail|admin|root) pass(?:word|wd)?$|^(?:jwt|session) secret$|^secret key$/;
/** A rule for validating or storing a password, a way of signing in, or a route's handler. */
const ABOUT_A_PASSWORD =
  /^(?:hashed|nullable|bcrypt|argon2\w{0,2}|plaintext|auto|files|compat)$|^S?CRAM-|^AWS4-|^OAuth2$|^[a-z]+(?:\|[a-z_]+(?::\d+)?)+$|^[a-z_]+#[a-z_]+$/;
const MADE_UP = /^(?:mock|fake|dummy|example|sample) /;
const NAMES_A_SECRET = /^(?:[A-Z][a-z]+\d?){2,8}(?:Key|Token|Secret)$/;
const TOKEN_NAME = /^token$|^[A-Z_]+_(?:TOKEN|KEY)$/;
/** A version, a date, a package, an address, a file's name, a YAML alias or tag, or words in another script. */
const OTHER_DATA =
  /^[\^~<>=v]*\d+(?:\.[\dx]+)+(?:$|[ -])|^\d{4}-\d\d-\d\d|^0x\w{1,16}$|^@[\w-]+\/|:\/\/|^(?:urn|arn|npm|file|workspace):|^projects\/|^[*&!][a-z_-]+$|^[a-z]\w*(?:\.[a-z]\w*){3,}$|\.(?:json|pem|key|txt|[jt]s|py|ya?ml)$|^[^\d]*[^ -~][^\d]*$/;
/** A regular expression, or text written in escapes. */
const ESCAPED = /\\[dsw][*+{]|\[a-z|0-9\]|\\u[\da-f]{4}|\\x[\da-f]{2}/i;
/** `settings.DB_PASSWORD`, `this.#secret`, `auth$schema`, `a||b` or `!!secret`. */
const EXPRESSION =
  /^[!&*+~-]*[A-Za-z_$][\w$]*(?:(?:\??\.#?|->|::|\$(?=[a-z]{4})|\|\||\?\?|[!=]==?)[A-Za-z_$][\w$]*)+$|^!![a-z][A-Za-z]+$/;
const CONSTANT = /^[A-Z]+\d*(?:_[A-Z]+\d*)+$/;
const CAMEL_CASE = /^(?=.*[a-z\d][A-Z])[a-z]*\d*(?:[A-Z]{1,5}\d?[A-Z]?[a-z]{2,}\d{0,3}){1,8}[A-Z]*$/;
const SNAKE_CASE = /^[a-z]+\d*(?:_[a-z\d]+){2,}$|^[a-z\d]+_[a-z]+$/;
const LONGEST_IDENTIFIER = 60;
const SHORTEST_TOKEN = 12;
const SHORTEST_KEY = 20;

export interface Assignment {
  name: string;
  value: string;
  /** `variable`: `NAME=value` as a word of its own. `line`: without quotes, up to the end of its line. */
  form: 'variable' | 'quoted' | 'line' | 'inline';
  isQuoted?: boolean;
  /** Nothing else stands on its line. */
  isOwnLine?: boolean;
}

export const HOLDS_SECRET: Record<TextKind, (assignment: Assignment) => boolean> = {
  output: holdsSecret,
  settings: (assignment) => holdsSecret(assignment) || holdsWeakSecret(assignment),
  source: (assignment) => isLiteralInCode(assignment) && holdsSecret(assignment),
  sample: (assignment) => isLikeRealKey(assignment) && isLiteralInCode(assignment) && holdsSecret(assignment),
};

/** Tests are full of passwords that somebody typed. A key that was pasted from a real service is long and random. */
function isLikeRealKey({ name, value }: Assignment): boolean {
  return value.length >= SHORTEST_KEY && !/^test/i.test(name) && /\d/.test(value) && looksRandom(value);
}

/** In source code, a value without digits is more often a header, a field or a label, unless a constant holds it. */
function isLiteralInCode({ name, value, form, isQuoted, isOwnLine }: Assignment): boolean {
  if (!isQuoted && !(isOwnLine && form === 'variable')) return false;
  const words = wordsOf(name).join(' ');
  if (MADE_UP.test(words) || NAMES_A_SECRET.test(value) || name.toLowerCase().startsWith(`${value}_`)) return false;
  // No service issues so short a token, but documentation is full of them.
  if (/token$/.test(words) && value.length < SHORTEST_TOKEN) return false;
  const isSure = SURE_NAME.test(words);
  const isConstant = name === name.toUpperCase();
  if (SURE_IN_CODE.test(words) || (isSure && isConstant && !SECRET_HINT.test(value) && !/-header$/.test(value)))
    return true;
  return (isSure || TOKEN_NAME.test(name) || name === 'TOKEN') && /\d|[!@#%^*]/.test(value);
}

/** `password: tiger`, `'PASSWORD': 'secret123'`, or one of WordPress's keys, which have spaces in them. */
function holdsWeakSecret({ name, value, isQuoted, isOwnLine }: Assignment): boolean {
  if (isQuoted && value.length >= 48 && /^[A-Z_]+$/.test(name) && looksRandom(value) && /[^\w\s]{2}/.test(value))
    return true;
  const words = wordsOf(name).join(' ');
  const isPassword =
    /(?:pass(?:word|wd|phrase)?|pwd?)$/.test(words) ||
    (SURE_NAME.test(words) && (name === name.toUpperCase() || /^[A-Za-z]{12,}$/.test(value)));
  if (NAME_OF_OTHER.test(words) || ABOUT_A_PASSWORD.test(value)) return false;
  if (!isPassword || !(isQuoted || isOwnLine) || !/^\w\S{3,}$/.test(value)) return false;
  if (isPlaceholder(value) || isPath(value) || OTHER_DATA.test(value) || CONSTANT.test(value)) return false;
  return !EXPRESSION.test(value) && (/\d/.test(value) || !SECRET_HINT.test(value));
}

function holdsSecret(assignment: Assignment): boolean {
  const { name, value, form } = assignment;
  if (value.length < (form === 'variable' ? 5 : 6) || OTHER_DATA.test(value) || ESCAPED.test(value)) return false;
  if (isPlaceholder(value) || isPath(value) || isCode(assignment)) return false;
  const words = wordsOf(name).join(' ');
  if ((form !== 'variable' && NAME_OF_OTHER.test(words)) || ABOUT_A_PASSWORD.test(value)) return false;
  // An option's help spells its value as `--client-secret=CLIENT-SECRET`.
  if (/^[A-Z\d]+(?:-[A-Z\d]+)+$/.test(value) && repeatsName(value, words)) return false;
  const isSure = SURE_NAME.test(words);
  if (/\s/.test(value)) {
    const isPassphrase = /pass/.test(words) && /^[a-z]+(?: [a-z]+){2,}$/.test(value);
    return isSure && !SECRET_HINT.test(value) && (form === 'variable' || isPassphrase);
  }
  if (looksRandom(value) && (isSure || form === 'variable' || value.length >= 16)) return true;
  if (/^(?:val|value)\d\b/i.test(value)) return false;
  if (/^\d+$/.test(value)) return isSure && value.length >= 8 && form !== 'inline' && !/^0?12345/.test(value);
  const isMixed = /^[^/_]/.test(value) && /[A-Za-z]/.test(value) && /\d|[!@#%^*]|^[A-Z]{3,}[a-z]/.test(value);
  if (form === 'variable') {
    return isMixed || ((isSure || /token$/.test(words)) && !repeatsName(value, words));
  }
  if (EXPRESSION.test(value)) return false;
  if (!isSure) return form !== 'inline' && TOKEN_NAME.test(name) && value.length >= 10 && /\d[A-Za-z]+\d/.test(value);
  // Tests and examples are full of `secret123`.
  if (isMixed) return !(/^[a-z_-]+\d*$/.test(value) && hasOnlyStockWords(value));
  // Plain words may be a label, and without quotes a variable or a type.
  const isWords = /^[a-z]{8,}$|^[a-z]+(?:-[a-z]+)+$/.test(value) && !SECRET_HINT.test(value);
  return isWords && form !== 'inline' && !/^(?:confirm|new|old|current) /.test(words);
}

/** Whether the value is an expression, or the name of a constant, a variable or a type. */
function isCode({ value, form }: Assignment): boolean {
  if (value.length > LONGEST_IDENTIFIER) return false;
  if ((form !== 'quoted' && EXPRESSION.test(value)) || (form !== 'variable' && CONSTANT.test(value))) return true;
  if (form === 'inline') return CAMEL_CASE.test(value) || SNAKE_CASE.test(value);
  return CAMEL_CASE.test(value) && /^[A-Za-z]+\d?[A-Za-z]+$/.test(value) && SECRET_HINT.test(value);
}

/** `ACCESS_TOKEN="access_token"` names a field. */
function repeatsName(value: string, nameWords: string): boolean {
  return wordsOf(value).every((word) => nameWords.includes(word));
}

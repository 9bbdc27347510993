import { isSecretName, SECRET_HINT, wordsOf } from '../names';
import { matchAt, type NamedSpan } from '../spans';
import { hasOnlyStockWords, isPath, isPlaceholder, looksRandom } from '../values';

/** A sign after what may be a secret's name. Looking for the sign first is three times as fast as the other way round. */
const SIGN =
  /[:=](?<=((?:pass|pw|secret|token|key|cred|auth|cookie|_pat)[\w-]{0,24})((?:\\{0,8}["'])?\]?)([ \t]{0,40}).)(?! [\w.]{1,40}\()/gi;
/** `=`, `: `, `=> `, `:= ` or `: string = `, before a value. */
const JOINT = /(?:: &?(?:str|[Ss]tring) =|=>|:=|=|:)[ \t]{0,40}(?=[^\s=:]{4}|["'])/y;
const NAME_START = /(?<=(?:^|\\n|[^\w-])-{0,2}([A-Za-z_][\w-]{0,60}?)?)/y;
/** A `name` with its `value` beside it, as Kubernetes and the clouds print variables. */
const NAME_AND_VALUE =
  /(?:[Nn]ame|[Kk]ey)"?: ?"?([\w./-]{1,80})"?,?\s{1,40}(?:"Type": ?"\w+",\s{1,40})?"?[Vv]alue"?: ?/g;

/** `--password x` in a list of processes, `<password>x`, `key="ApiKey" value="x"` and PHP's `define('DB_PASSWORD', 'x')`. */
const OTHER_JOINT =
  /--([a-z][\w-]{2,60}) (?=[^\s<-]\S{5})|<([\w-]{3,60})>(?=[^\s<]{6,200}<\/)|key="([\w:.-]{1,60})" value=|define\( ?['"](\w{1,60})['"], ?/g;

/**
 * The default in `env("NAME", "x")`, `get("NAME") or "x"`, `process.env.NAME || "x"`, `${NAME:-x}` and `NAME ?= x`, each with
 * the joint that it stands for. Only files are searched for these, and four searches are twice as fast as one for all.
 */
const DEFAULTS: [pattern: RegExp, joint: string][] = [
  [/[A-Z]['"][,)](?<=\(['"]([A-Z][A-Z\d_]{2,60})..)(?: ?(?:default ?= ?)?| or )(?=['"])/g, ' '],
  [/process\.env\.(\w{3,60}) (?:\|\||\?\?) (?=['"])/g, ' '],
  [/\$\{([\w.]{3,60}):-?(?=[^\s?+=}]{4,200}\})/g, '>'],
  [/\?= (?<=\b(\w{3,60}) \?= )/g, '='],
];

const QUOTED = /([bur]?(\\*["'`]))((?:(?!\2)(?:[^\n\\]|\\.)){1,4096})\2(?![\w$]|\s?[+%]|\.\w)/y;
const SCHEME = /(?:Bearer|Basic|Token|Bot) (?=\S)/iy;
const WHOLE_WORD = /\S{1,4096}/y;
const WORD = /[^\s"'`&;,<>()[\]{}\\]{1,4096}/y;
const LINE_END = /[ \t]{0,40}(?:$|\r?\n|# |\\n)/y;
/** Before a variable in `env`'s output, a settings file, a diff or a search's line. */
const LINE_START = /(?<=(?:^|\n|\d[:\t]|\w:)[ \t+<>-]{0,20}(?:export |declare -x |ENV |(?:[a-z][\w-]{0,40}\.){1,8})?)/y;

/** Under these names any value is a secret. A `token` or a `key` is as often a parser's or a map's. */
const SURE_NAME =
  /(?:pass(?:word|wd|phrase)|secret|(?:secret|api|access|private|signing|encryption|master) ?key|(?:access|auth|api|refresh|bearer|secret|session|bot|private) ?token|\w pass|\w pwd?|^pwd)$/;
/** Only in settings do these hold a secret. */
const KEY_IN_SETTINGS = /^[A-Z_]+_SALT$|^Key$/;
/** An action or a route, or the name of a Kubernetes secret. */
const NAME_OF_OTHER =
  /^(?:existing|tls|ssl|(?:image )?pull|rotate) secret$|^(?:forgot|reset|set|change|show|toggle|update) password$/;
/** In source code, even plain words are a secret under these names. */
const SURE_IN_CODE =
  /^(?:db|database|mysql|smtp|mail|admin|root) pass(?:word|wd)?$|^(?:jwt|session) secret$|^secret key$/;
/** A rule for validating or storing a password, or a route's handler. */
const ABOUT_A_PASSWORD =
  /^(?:hashed|nullable|bcrypt|argon2\w{0,2}|plaintext|auto)$|^[a-z]+(?:\|[a-z_]+(?::\d+)?)+$|^[a-z_]+#[a-z_]+$/;
const TOKEN_NAME = /^token$|^[A-Z_]+_(?:TOKEN|KEY)$/;
/** A version, a date, a package, an address, a file's name, a YAML alias or tag, or words in another script. */
const OTHER_DATA =
  /^[\^~<>=v]*\d+(?:\.[\dx]+)+(?:$|[ -])|^\d{4}-\d\d-\d\d|^0x\w{1,16}$|^@[\w-]+\/|:\/\/|^(?:urn|arn|npm|file|workspace):|^projects\/|^[*&!][a-z_-]+$|^[a-z]\w*(?:\.[a-z]\w*){3,}$|\.(?:json|pem|key|txt|[jt]s|py|ya?ml)$|^[^\d]*[^ -~][^\d]*$/;
/** A regular expression, or text written in escapes. */
const ESCAPED = /\\[dsw][*+{]|\[a-z|0-9\]|\\u[\da-f]{4}|\\x[\da-f]{2}/i;
/** `settings.DB_PASSWORD`, `this.#secret`, `auth$schema` or `a||b`. */
const EXPRESSION = /^[!&*+~-]*[A-Za-z_$][\w$]*(?:(?:\??\.#?|->|::|\$(?=[a-z]{4})|\|\||\?\?|[!=]==?)[A-Za-z_$][\w$]*)+$/;
const CONSTANT = /^[A-Z]+\d*(?:_[A-Z]+\d*)+$/;
const CAMEL_CASE = /^(?=.*[a-z\d][A-Z])[a-z]*\d*(?:[A-Z]{1,5}\d?[A-Z]?[a-z]{2,}\d{0,3}){1,8}[A-Z]*$/;
const SNAKE_CASE = /^[a-z]+\d*(?:_[a-z\d]+){2,}$|^[a-z\d]+_[a-z]+$/;
const LONGEST_IDENTIFIER = 60;
const LONGEST_REREAD = 1000;

/** In `settings` even a weak password is taken for a real one. In `source` only a literal with a telling name is. */
export type TextKind = 'output' | 'settings' | 'source';

interface Assignment {
  name: string;
  value: string;
  /** `variable`: `NAME=value` as a word of its own. `line`: without quotes, up to the end of its line. */
  form: 'variable' | 'quoted' | 'line' | 'inline';
  isQuoted?: boolean;
  /** Nothing else stands on its line. */
  isOwnLine?: boolean;
}

/** Values that follow a secret's name, where they look like secrets and not like code or placeholders. */
export function findByName(text: string, kind: TextKind): NamedSpan[] {
  const spans: NamedSpan[] = [];
  const verdicts = new Map<string, boolean>();
  let done = 0;
  const add = (name: string, nameStart: number, joint: string, valueStart: number): void => {
    if (!verdicts.has(name))
      verdicts.set(name, isSecretName(name) || (kind === 'settings' && KEY_IN_SETTINGS.test(name)));
    if (!verdicts.get(name) || valueStart < done) return;
    const { start, ...assignment } = readValue(text, name, nameStart, joint, valueStart);
    const isSecret = HOLDS_SECRET[kind](assignment);
    // A short value that is none may have a secret inside it. A long one is not read again and again.
    if (isSecret || (assignment.value.length > LONGEST_REREAD && assignment.form !== 'quoted'))
      done = start + assignment.value.length;
    if (isSecret) spans.push({ start, end: done, name: name.replace(/^.*\//, '') });
  };
  for (const { index, 1: ending = '', 2: closing = '', 3: gap = '' } of text.matchAll(SIGN)) {
    const joint = matchAt(JOINT, text, index)?.[0];
    if (joint === undefined) continue;
    const endingStart = index - gap.length - closing.length - ending.length;
    const beginning = matchAt(NAME_START, text, endingStart)?.[1] ?? '';
    const nameStart = endingStart - beginning.length;
    // `AWS::IAM::AccessKey` is a type.
    if (!text.startsWith('::', nameStart - 2) || closing === '')
      add(beginning + ending, nameStart, gap + joint, index + joint.length);
  }
  done = 0;
  for (const { index, 0: lead, 1: name = '' } of kind === 'source' ? [] : text.matchAll(NAME_AND_VALUE))
    add(name, index, ': ', index + lead.length);
  done = 0;
  for (const { index, 0: lead, 1: option, 2: tag, 3: key, 4: constant } of text.matchAll(OTHER_JOINT))
    add(option ?? tag ?? key ?? constant ?? '', index, tag ? '>' : ' ', index + lead.length);
  for (const [pattern, joint] of kind === 'output' ? [] : DEFAULTS) {
    done = 0;
    for (const { index, 0: lead, 1: name = '' } of text.matchAll(pattern))
      add(name, text.lastIndexOf(name, index + lead.length), joint, index + lead.length);
  }
  return spans;
}

function readValue(
  text: string,
  name: string,
  nameStart: number,
  joint: string,
  from: number,
): Assignment & { start: number } {
  const isVariable = joint === '=' && name === name.toUpperCase() && !/[.,;({]/.test(text.charAt(nameStart - 1));
  const quoted = matchAt(QUOTED, text, from);
  const opening = from + (quoted?.[1]?.length ?? 0);
  const start = opening + (matchAt(SCHEME, text, opening)?.[0].length ?? 0);
  if (quoted) {
    const isStatement = /[,;]/.test(text.charAt(from + quoted[0].length));
    return {
      name,
      start,
      value: (quoted[3] ?? '').slice(start - opening),
      form: isVariable && !isStatement ? 'variable' : 'quoted',
      isQuoted: true,
    };
  }
  const whole = matchAt(WHOLE_WORD, text, start)?.[0] ?? '';
  const isOwnLine =
    joint !== '>' && matchAt(LINE_END, text, start + whole.length) && matchAt(LINE_START, text, nameStart);
  if (isOwnLine && !/^["'`]|[,;({[]$|\(.*\)$|\[.*\]$/.test(whole)) {
    const form = isVariable ? 'variable' : joint.includes(':') ? 'line' : 'inline';
    return { name, start, value: whole, form, isOwnLine: true };
  }
  const word = matchAt(WORD, text, start)?.[0] ?? '';
  const after = text.charAt(start + word.length);
  const goesOn = /[([]/.test(after) || (after === '<' && joint !== '>') || (after === ';' && joint.includes(' = '));
  const isInConnectionString = joint === '=' && /^[A-Z][a-z]+$/.test(name) && text.charAt(nameStart - 1) === ';';
  if (isInConnectionString && !goesOn) return { name, start, value: word, form: 'line' };
  return { name, start, value: goesOn ? '' : word, form: isVariable && !/[,;)]/.test(after) ? 'variable' : 'inline' };
}

const HOLDS_SECRET: Record<TextKind, (assignment: Assignment) => boolean> = {
  output: holdsSecret,
  settings: (assignment) => holdsSecret(assignment) || holdsWeakSecret(assignment),
  source: (assignment) => isLiteralInCode(assignment) && holdsSecret(assignment),
};

/** A word or a name without digits may as well be a header, a field or a label there. */
function isLiteralInCode({ name, value, form, isQuoted, isOwnLine }: Assignment): boolean {
  if (!isQuoted && !(isOwnLine && form === 'variable')) return false;
  const words = wordsOf(name).join(' ');
  const isTelling = TOKEN_NAME.test(name) || name === 'TOKEN' || SURE_NAME.test(words);
  return SURE_IN_CODE.test(words) || (isTelling && /\d|[!@#%^*]/.test(value));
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

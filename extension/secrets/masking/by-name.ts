import { isSecretName, SECRET_HINT, wordsOf } from '../names';
import { matchAt, type NamedSpan } from '../spans';
import { hasOnlyStockWords, isPath, isPlaceholder, looksRandom } from '../values';

/** A sign after what may be a secret's name. Looking for the sign first is three times as fast as the other way round. */
const SIGN =
  /[:=](?<=((?:pass|pw|secret|token|key|cred|auth|cookie|_pat)[\w-]{0,24})((?:\\{0,8}["'])?\]?)([ \t]{0,40}).)(?! [\w.]{1,40}\()/gi;
/** `=`, `: `, `=> ` or `:= `, before a value. */
const JOINT = /(?:=>|:=|=|:)[ \t]{0,40}(?=[^\s=:]{4}|["'])/y;
const NAME_START = /(?<=(?:^|\\n|[^\w-])-{0,2}([A-Za-z_][\w-]{0,60}?)?)/y;
/** A `name` with its `value` beside it, as Kubernetes and the clouds print variables. */
const NAME_AND_VALUE =
  /(?:[Nn]ame|[Kk]ey)"?: ?"?([\w./-]{1,80})"?,?\s{1,40}(?:"Type": ?"\w+",\s{1,40})?"?[Vv]alue"?: ?/g;

/** `--password x` in a list of processes, `<password>x`, `key="ApiKey" value="x"` and PHP's `define('DB_PASSWORD', 'x')`. */
const OTHER_JOINT =
  /--([a-z][\w-]{2,60}) (?=[^\s<-]\S{5})|<([\w-]{3,60})>(?=[^\s<]{6,200}<\/)|key="([\w:.-]{1,60})" value=|define\( ?['"](\w{1,60})['"], ?/g;

const QUOTED = /([bur]?(\\*["'`]))((?:(?!\2)(?:[^\n\\]|\\.)){1,4096})\2(?![\w$]|\s?[+%]|\.\w)/y;
const SCHEME = /(?:Bearer|Basic|Token|Bot) (?=\S)/iy;
const WHOLE_WORD = /\S{1,4096}/y;
const WORD = /[^\s"'`&;,<>()[\]{}\\]{1,4096}/y;
const LINE_END = /[ \t]{0,40}(?:$|\r?\n|# |\\n)/y;
/** Before a variable in `env`'s output, a settings file, a diff or a search's line. */
const LINE_START = /(?<=(?:^|\n|\d[:\t]|\w:)[ \t+<>-]{0,20}(?:export |declare -x )?)/y;

/** Under these names any value is a secret. A `token` or a `key` is as often a parser's or a map's. */
const SURE_NAME =
  /(?:pass(?:word|wd|phrase)|secret|(?:secret|api|access|private|signing|encryption|master) ?key|(?:access|auth|api|refresh|bearer|secret|session|bot|private) ?token|\w pass|\w pwd?)$/;
const TOKEN_NAME = /^token$|^[A-Z_]+_(?:TOKEN|KEY)$/;
/** A version, a date, a package, an address, a file's name, or words in another script. */
const OTHER_DATA =
  /^[\^~<>=v]*\d+(?:\.[\dx]+)+(?:$|[ -])|^\d{4}-\d\d-\d\d|^0x\w{1,16}$|^@[\w-]+\/|:\/\/|^(?:urn|arn|npm|file|workspace):|\.(?:json|pem|key|txt|[jt]s|py|ya?ml)$|^[^\d]*[^ -~][^\d]*$/;
/** A regular expression, or text written in escapes. */
const ESCAPED = /\\[dsw][*+{]|\[a-z|0-9\]|\\u[\da-f]{4}|\\x[\da-f]{2}/i;
/** `settings.DB_PASSWORD`, `this.#secret`, `auth$schema` or `a||b`. */
const EXPRESSION = /^[!&*+~-]*[A-Za-z_$][\w$]*(?:(?:\??\.#?|->|::|\$(?=[a-z]{4})|\|\||\?\?|[!=]==?)[A-Za-z_$][\w$]*)+$/;
const CONSTANT = /^[A-Z]+\d*(?:_[A-Z]+\d*)+$/;
const CAMEL_CASE = /^(?=.*[a-z\d][A-Z])[a-z]*\d*(?:[A-Z]{1,5}\d?[A-Z]?[a-z]{2,}\d{0,3}){1,8}[A-Z]*$/;
const SNAKE_CASE = /^[a-z]+\d*(?:_[a-z\d]+){2,}$|^[a-z\d]+_[a-z]+$/;
const LONGEST_IDENTIFIER = 60;
const LONGEST_REREAD = 1000;

interface Assignment {
  name: string;
  value: string;
  /** `variable`: `NAME=value` as a word of its own. `line`: without quotes, up to the end of its line. */
  form: 'variable' | 'quoted' | 'line' | 'inline';
}

/** Values that follow a secret's name, where they look like secrets and not like code or placeholders. */
export function findByName(text: string): NamedSpan[] {
  const spans: NamedSpan[] = [];
  const verdicts = new Map<string, boolean>();
  let done = 0;
  const add = (name: string, nameStart: number, joint: string, valueStart: number): void => {
    if (!verdicts.has(name)) verdicts.set(name, isSecretName(name));
    if (!verdicts.get(name) || valueStart < done) return;
    const { start, ...assignment } = readValue(text, name, nameStart, joint, valueStart);
    const isSecret = holdsSecret(assignment);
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
    add(beginning + ending, endingStart - beginning.length, gap + joint, index + joint.length);
  }
  done = 0;
  for (const { index, 0: lead, 1: name = '' } of text.matchAll(NAME_AND_VALUE))
    add(name, index, ': ', index + lead.length);
  done = 0;
  for (const { index, 0: lead, 1: option, 2: tag, 3: key, 4: constant } of text.matchAll(OTHER_JOINT))
    add(option ?? tag ?? key ?? constant ?? '', index, tag ? '>' : ' ', index + lead.length);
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
    };
  }
  const whole = matchAt(WHOLE_WORD, text, start)?.[0] ?? '';
  const isOwnLine =
    joint !== '>' && matchAt(LINE_END, text, start + whole.length) && matchAt(LINE_START, text, nameStart);
  if (isOwnLine && !/^["'`]|[,;({[]$|\(.*\)$|\[.*\]$/.test(whole)) {
    return { name, start, value: whole, form: isVariable ? 'variable' : joint.includes(':') ? 'line' : 'inline' };
  }
  const word = matchAt(WORD, text, start)?.[0] ?? '';
  const after = text.charAt(start + word.length);
  const goesOn = /[([]/.test(after) || (after === '<' && joint !== '>') || (after === ';' && joint.includes(' = '));
  return { name, start, value: goesOn ? '' : word, form: isVariable && !/[,;)]/.test(after) ? 'variable' : 'inline' };
}

function holdsSecret(assignment: Assignment): boolean {
  const { name, value, form } = assignment;
  if (value.length < (form === 'variable' ? 5 : 6) || OTHER_DATA.test(value) || ESCAPED.test(value)) return false;
  if (isPlaceholder(value) || isPath(value) || isCode(assignment)) return false;
  const words = wordsOf(name).join(' ');
  const isSure = SURE_NAME.test(words);
  if (/\s/.test(value)) {
    const isPassphrase = /pass/.test(words) && /^[a-z]+(?: [a-z]+){2,}$/.test(value);
    return isSure && !SECRET_HINT.test(value) && (form === 'variable' || isPassphrase);
  }
  if (looksRandom(value) && (isSure || form === 'variable' || value.length >= 16)) return true;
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

import { isSecretName } from '../names';
import { matchAt, type NamedSpan } from '../spans';
import { type Assignment, HOLDS_SECRET } from './assigned-values';
import type { TextKind } from './plan';

/** A sign after what may be a secret's name. Looking for the sign first is three times as fast as the other way round. */
const SIGN =
  /[:=](?<=((?:pass|pw|secret|token|key|cred|auth|cookie|_pat)[\w-]{0,24})((?:\\{0,8}["'])?\]?)([ \t]{0,40}| \?(?==)).)(?! [\w.]{1,40}\()/gi;
/** `=`, `: `, `=> `, `:= ` or `: string = `, before a value. */
const JOINT = /(?:: &?(?:str|[Ss]tring) =|=>|:=|=|:)[ \t]{0,40}(?=[^\s=:]{4}|["'])/y;
const NAME_START = /(?<=(?:^|\\n|[^\w-])-{0,2}([A-Za-z_][\w-]{0,60}?)?)/y;
/** A `name` with its `value` beside it, as Kubernetes and the clouds print variables. */
const NAME_AND_VALUE =
  /alue"?: ?(?<=((?:[Nn]ame|[Kk]ey)"?: ?"?([\w./-]{1,80})"?,?\s{1,40}(?:"Type": ?"\w{1,20}",\s{1,40})?"?[Vv])alue"?: ?)/g;

/** `--password x` in a list of processes, `<password>x`, `key="ApiKey" value="x"` and PHP's `define('DB_PASSWORD', 'x')`. */
const OTHER_JOINT =
  /--([a-z][\w-]{2,60}) (?=[^\s<-]\S{5})|<([\w-]{3,60})>(?=[^\s<]{6,200}<\/)|key="([\w:.-]{1,60})" value=|define\( ?['"](\w{1,60})['"], ?/g;

/** A pattern that ends where a value starts and captures its name, with the plain joint that the value is read after. */
type Form = [pattern: RegExp, joint: string];

/**
 * The default in `env("NAME", "x")`, `get("NAME") or "x"`, `process.env.NAME || "x"` and `${NAME:-x}`. A search for
 * each is twice as fast as one for all.
 */
const DEFAULTS: Form[] = [
  [/[A-Z]['"][,)](?<=\(['"]([A-Z][A-Z\d_]{2,60})..)(?: ?(?:default ?= ?)?| or )(?=['"])/g, ' '],
  [/process\.env\.(\w{3,60}) (?:\|\||\?\?) (?=['"])/g, ' '],
  [/\$\{([\w.]{3,60}):-?(?=[^\s?+=}]{4,200}\})/g, '>'],
];
/** How `kubectl describe` prints an entry of a config map: the name, a line of hyphens, and the value. */
const DESCRIBED_ENTRY: Form = [/:\n----\n(?<=\n([\w.-]{1,80}):\n----\n)/g, ': '];
/** What follows `e.g.` on its line is made up. */
const AFTER_EXAMPLE = /(?<=\be\.g\. [^\n]{0,20})/y;
/** `arn:aws:secretsmanager:REGION:ACCOUNT:secret:NAME` only names a secret. */
const IN_ARN = /(?<=\barn:[\w*${}:-]{2,100})/y;

const QUOTED = /([bur]?(\\*["'`]))((?:(?!\2)(?:[^\n\\]|\\.)){1,4096})\2(?![\w$]|\s?[+%]|\.\w)/y;
const SCHEME = /(?:Bearer|Basic|Token|Bot) (?=\S)/iy;
const WHOLE_WORD = /\S{1,4096}/y;
const WORD = /[^\s"'`&;,<>()[\]{}\\]{1,4096}/y;
const LINE_END = /[ \t]{0,40}(?:$|\r?\n|# |\\n)/y;
/** Before a variable in `env`'s output, a settings file, a diff or a search's line. */
const LINE_START = /(?<=(?:^|\n|\d[:\t]|\w:)[ \t+<>-]{0,20}(?:export |declare -x |ENV |(?:[a-z][\w-]{0,40}\.){1,8})?)/y;

/** Only in settings do these hold a secret. */
const KEY_IN_SETTINGS = /^[A-Z_]+_SALT$|^Key$/;
const LONGEST_REREAD = 1000;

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
    if (text.startsWith('::', nameStart - 2) && closing !== '') continue;
    if (kind === 'source' && matchAt(AFTER_EXAMPLE, text, nameStart)) continue;
    if (joint === ':' && matchAt(IN_ARN, text, nameStart)) continue;
    add(beginning + ending, nameStart, gap === ' ?' ? '=' : gap + joint, index + joint.length);
  }
  done = 0;
  for (const { index, 0: lead, 1: before = '', 2: name = '' } of kind === 'source' || kind === 'sample'
    ? []
    : text.matchAll(NAME_AND_VALUE))
    add(name, index - before.length, ': ', index + lead.length);
  done = 0;
  for (const { index, 0: lead, 1: option, 2: tag, 3: key, 4: constant } of text.matchAll(OTHER_JOINT))
    add(option ?? tag ?? key ?? constant ?? '', index, tag ? '>' : ' ', index + lead.length);
  const isDescribed = kind === 'settings' && text.includes('----\n');
  const forms = kind === 'settings' || kind === 'source' ? DEFAULTS : [];
  for (const [pattern, joint] of isDescribed ? [...forms, DESCRIBED_ENTRY] : forms) {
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

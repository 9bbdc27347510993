import { findCredentials, mergeSpans, type Span } from '../../common/credentials';
import { isSecretName, SECRET_HINT } from './secret-names';
import { ValueReader } from './value-reader';

// Every pattern here ends where a value begins, and every repetition is bounded or cannot be entered twice.

/** `NAME=`, `name = `, `"name": ` or `Name: Bearer `. After `NAME= ` comes a command, not a value. */
const ASSIGNMENT =
  /(?<![\w-])([\w-]{1,80})(?:\\?["']\]?)?(?:=(?![=>])|[ \t]{0,8}(?:: ?str(?:ing)? ?=|:=|=>|==|:(?!:))[ \t]{0,8}|[ \t]{1,20}=[ \t]{0,8})(?:(?:Bearer|Basic|Token|Digest|Api-?Key|Bot|OAuth|Negotiate|NTLM|SSWS)\\? {1,8})?/gi;
/** `--password `, or `aws configure set aws_secret_access_key `. */
const OPTION =
  /(?:(?<!\S)--?|\b(?:config|configure) set (?:\S{1,200}[:.])?|\b(?:setx|ENV) )(\w[\w-]{0,80})[ \t]{1,8}(?![-\s])/g;
/** `<password>`, or `setenv("API_KEY", `. */
const TAG_OR_PAIR = /(?:<|\(["'])([\w-]{1,80})(?:>|["'], ?(?=["']))/g;
const INTRODUCTION = new RegExp(
  [
    /(?<!\S)(?:-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[ =])["']?(?!\d+:\d+\b)[\w.@-]{0,100}:(?!\/\/)/,
    /\b(?:mysql|mariadb)[^\n;&|]{0,300}? -p(?=\S)/,
    /\b(?:sshpass|(?:docker|podman|az|oc) login|mongosh?)\b[^\n;&|]{0,300}? -p ?/,
    /\bredis-cli\b[^\n;&|]{0,300}? -a /,
    /\b(?:IDENTIFIED BY|identified by|PASSWORD|password) (?=')/,
    /\bBearer (?=[\w.~+/-]{0,100}\d)/,
    /[?&]key=/,
    /\bgh secret set [^\n;&|]{0,300}? (?:-b|--body)[ =]/,
    /\bConvertTo-SecureString (?:-String )?(?=["'])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

// In these the first group leads up to the secret, and the second is the secret.

/** Nothing with a space or two separators passes for a password, as a command could stand there. A port is none either. */
const URL_PASSWORD =
  /(:\/\/[^\s/:"'`]{0,200}:)(?!\$\w+@|\d+\/)((?:[^\s"'`;&|<>$]|\$(?![({@])){1,200}(?:[;&|][^\s/"'`;&|<>$]{0,200})?)@/g;
const URL_TOKEN = /(https?:\/\/)(?=[\w-]{0,200}\d)([\w-]{16,200})@/g;
const COOKIES =
  /(["']Cookie: ?| -b ["'])((?:[\w.-]{1,100}=[^\s;"'`$]{0,4096}; ?){0,50}[\w.-]{1,100}=[^\s;"'`$]{0,4096});?(?=["'])/gi;

const RUN_VARIABLE =
  /(?:^|[;&|(`]|\b(?:eval|exec|sudo|then|do)|sh -c)[ \t]{0,8}"?\$\{?(\w+)|\$\{?(\w+)\}?"? ?\| ?\w{0,4}sh\b/gm;

/** Where a text holds secrets, by their shape or by what introduces them. In order and without overlaps. */
export function findSecrets(text: string): Span[] {
  const spans = findCredentials(text);
  const values = new ValueReader(text);
  let runVariables: Set<string | undefined> | undefined;
  for (const { start, name } of valueStarts(text)) {
    const span = values.read(start);
    if (!span) continue;
    // `TOKEN='rm -r x'; eval "$TOKEN"` is a command under a secret's name.
    runVariables ??= new Set(Array.from(text.matchAll(RUN_VARIABLE), (match) => match[1] ?? match[2]));
    const isRun = name && runVariables.has(name) && /\s|^[a-z/.]+$/.test(text.slice(span.start, span.end));
    if (!isRun) spans.push(span);
  }
  for (const pattern of [URL_PASSWORD, URL_TOKEN, COOKIES]) {
    for (const { index, 1: lead = '', 2: secret = '' } of text.matchAll(pattern)) {
      spans.push({ start: index + lead.length, end: index + lead.length + secret.length });
    }
  }
  return mergeSpans(spans);
}

function introducesSecret({ 0: lead, 1: name = '' }: RegExpExecArray): boolean {
  // `PASS:` is how tests report.
  return isSecretName(name) && !lead.startsWith('PASS:');
}

function valueStarts(text: string): { start: number; name?: string }[] {
  const named = SECRET_HINT.test(text)
    ? [...text.matchAll(ASSIGNMENT), ...text.matchAll(OPTION), ...text.matchAll(TAG_OR_PAIR)]
    : [];
  return [...named.filter(introducesSecret), ...text.matchAll(INTRODUCTION)]
    .map(({ index, 0: lead, 1: name }) => ({ start: index + lead.length, name }))
    .sort((a, b) => a.start - b.start);
}

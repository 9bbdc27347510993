import { findCredentials } from './shapes';
import { mergeSpans, type Span } from './spans';
import { ValueReader } from './value-reader';
import { valueStarts } from './value-starts';

// In these the first group leads up to the secret, and the second is the secret.

/** Nothing with a space or two separators passes for a password, as a command could stand there. A port is none either. */
const URL_PASSWORD =
  /(:\/\/[^\s/:"'`]{0,200}:)(?!\$\w+@|\d+\/)((?:[^\s"'`;&|<>$]|\$(?![({@])){1,200}(?:[;&|][^\s/"'`;&|<>$]{0,200})?)@/g;
const URL_TOKEN = /(https?:\/\/)(?=[\w-]{0,200}\d)([\w-]{16,200})@/g;
/** A bot's or webhook's address is its secret. */
const URL_PATH_TOKEN = /(\/bot\d{6,12}:|\/api\/webhooks\/\d{10,25}\/)([\w-]{20,200})/g;
const WEBHOOK_PATH =
  /(https?:\/\/(?:hooks\.[\w.-]{1,100}\/\w{1,20}|[\w.-]{1,100}\.webhook\.office\.com\/\w{1,20}|[\w.:-]{1,100}(?:\/[\w.-]{1,40}){0,6}?\/(?:web)?hooks?)\/)(?=[\w/@-]{0,200}?(?=[\w-]{16})[A-Za-z_-]{0,40}[\dA-Z])([\w/@-]{16,400})/g;
/** Oracle's `user/password@database` and Go's `user:password@tcp(host)`. */
const ORACLE_LOGIN =
  /((?:\b(?:sqlplus|sqlldr|sqlcl|expdp|impdp|rman)(?: -\w{1,10}| target)* ["']?(?:userid=)?|\boracle:thin:)\w{1,100}\/)([^\s@'`;&|<>$]{1,200}?)(?=@|["']?(?:\s|$))/g;
const GO_LOGIN = /(:)([^\s:@"'`;&|<>$]{1,200})@(?:tcp|unix)\(/g;
/** `curl -u KEY:` */
const USER_AS_TOKEN = /( (?:-u|--user) ["']?)([\w-]{12,200})(?=:["']?(?:\s|$))/g;
/** A line of YAML whose value has several words. To a shell they would be the arguments of `password:`. */
const PASSPHRASE =
  /(^[ \t]{0,40}[\w-]{0,40}pass(?:word|phrase): )(\w[\w!@%^*+.,-]{0,80}(?: [\w!@%^*+.,-]{1,80}){1,7})\r?$/gim;
const BARE_COOKIE = /(\bcurl [^\n;&|]{0,300}?(?<= )(?:-b|--cookie) [\w.-]{1,100}=)([^\s;&|<>"'`$]{1,4096})/g;
const COOKIES =
  /(["']Cookie: ?| -b ["'])((?:[\w.-]{1,100}=[^\s;"'`$]{0,4096}; ?){0,50}[\w.-]{1,100}=[^\s;"'`$]{0,4096});?(?=["'])/gi;

const RUN_VARIABLE =
  /(?:^|[;&|(`]|\b(?:eval|exec|sudo|env|nohup|time|xargs|command|then|else|do)|sh -c)[ \t]{0,8}"?\$\{?(\w+)|\$\{?(\w+)\}?"? ?\| ?\w{0,4}sh\b/gm;

/** What the analysis of a call has learned about its text. */
export interface CallKnowledge {
  /** Words that say what the call acts on, although they look like a secret's name and value. */
  targets: readonly string[];
  /** Whether a part of the text is only data: nothing in it would run. */
  isData?(span: Span): boolean;
}

/** Where a text holds secrets, by their shape or by what introduces them. In order and without overlaps. */
export function findSecrets(text: string, knowledge?: CallKnowledge): Span[] {
  const spans = findCredentials(text);
  const values = new ValueReader(text);
  let runVariables: Set<string | undefined> | undefined;
  for (const { start, name } of valueStarts(text)) {
    const span = values.read(start, knowledge?.isData);
    if (!span || (name && knowledge?.targets.some((target) => liesIn(target, text, span)))) continue;
    // `TOKEN='rm -r x'; eval "$TOKEN"` is a command under a secret's name.
    runVariables ??= new Set(Array.from(text.matchAll(RUN_VARIABLE), (match) => match[1] ?? match[2]));
    const isRun = name && runVariables.has(name) && /\s|^[a-z/.]+$/.test(text.slice(span.start, span.end));
    if (!isRun) spans.push(span);
  }
  for (const pattern of [
    URL_PASSWORD,
    URL_TOKEN,
    URL_PATH_TOKEN,
    WEBHOOK_PATH,
    ORACLE_LOGIN,
    GO_LOGIN,
    USER_AS_TOKEN,
    PASSPHRASE,
    COOKIES,
    BARE_COOKIE,
  ]) {
    for (const { index, 1: lead = '', 2: secret = '' } of text.matchAll(pattern)) {
      spans.push({ start: index + lead.length, end: index + lead.length + secret.length });
    }
  }
  return mergeSpans(spans);
}

function liesIn(target: string, text: string, { start, end }: Span): boolean {
  return text.slice(Math.max(0, end - target.length), start + target.length).includes(target);
}

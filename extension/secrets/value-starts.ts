import { isSecretName, SECRET_HINT } from './names';
import { READS_SECRET, secretArgumentStarts } from './program-arguments';

// Every pattern here ends where a value begins, and every repetition is bounded or cannot be entered twice.

/** `NAME=`, `name = `, `"name": ` or `Name: Bearer `. After `NAME= ` comes a command, not a value. */
const ASSIGNMENT =
  /(?<![\w-])([\w-]{1,80})(?:\\?["']\]?)?(?:=(?![=>])|[ \t]{0,8}(?:: ?str(?:ing)? ?=|:=|=>|===?(?= ?["'])|:(?![:/]))[ \t]{0,8}|[ \t]{1,20}=(?!=)[ \t]{0,8})(?:(?:Bearer|Basic|Token|Digest|(?:Api-?)?Key|Bot|OAuth|Negotiate|NTLM|SSWS)\\? {1,8})?/gi;
/** `--password `, or `aws configure set aws_secret_access_key `. */
const OPTION =
  /(?:(?<!\S)--?|\b(?:config(?:ure)? set|git config(?: --\w{1,10})?) (?:\S{1,200}[:.])?|\b(?:setx|setenv|set -[gU]?x|ENV) )(\w[\w-]{0,80})[ \t]{1,8}(?:\\\r?\n[ \t]{0,40})?(?![-\s\\])/g;
/** `<password>`, `setenv("API_KEY", ` or `["--password", `. */
const TAG_OR_PAIR = /(?:<|\(["']|["']--)([\w-]{1,80})(?:>|["'], ?(?=["']))/g;
/** A `name` or `key` with its `value` beside it, as in Kubernetes and .NET settings. */
const NAME_AND_VALUE = /\b(?:name|key)"?(?:: ?|=)["']?([\w-]{1,80})["']?,?\s{1,40}"?value"?(?:: ?|=)/gi;
/** A value on the next line: in quotes, or one word that is unlike a command's name. */
const NEXT_LINE =
  /(?<![\w-])([\w-]{1,80})(?:":\r?\n[ \t]{1,40}(?=")|: [|>]-?\r?\n[ \t]{1,40}(?=[a-z]{0,80}[A-Z\d][\w+/=!@#%^*.-]{0,4096}\r?$))/gm;

/** What is followed by a secret whatever its name. */
const INTRODUCTION = new RegExp(
  [
    /(?<!\S)(?:-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[ =])["']?(?!\d+:\d+\b)[\w.@-]{0,100}:(?!\/)/,
    /\b(?:IDENTIFIED(?: WITH \w{1,40})? BY|identified by|PASSWORD|password) (?=')/,
    /\bBearer (?=[\w.~+/-]{0,100}\d)/,
    /[?&]key=/,
    /\bConvertTo-SecureString (?:-String )?(?=["'])/,
    /(?:\bauth ?= ?|BasicAuth|\.login)\(["'][^"'\n]{0,100}["'], ?(?=["'])/,
    new RegExp(
      `\\b(?:echo(?: -n)?|printf(?: ['"]?%s(?:\\\\n)?['"]?)?) (?=(?:'[^'\\n]{0,200}'|"[^"\\n]{0,200}"|[^\\n;&|'"]{1,200}) ?\\| ?[^\\n;&|]{0,200}?(?:${READS_SECRET}))`,
    ),
    new RegExp(`(?:${READS_SECRET})[^\\n;&|<]{0,200}<<(?:< ?|-? ?['"]?\\w{1,20}['"]?\\n)`),
    /(?:密码|密钥|口令|令牌) ?[:：=] ?(?=["'\w])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const PLAIN_WORDS = /^[a-z]+ [a-z]/;
const IDENTIFIER = /^(?:\w+\.)*(\w+)(?![^\s,;)])/;

export interface ValueStart {
  start: number;
  /** The variable, field or option that the value belongs to. */
  name?: string;
}

/** Where the words before a value say that it is a secret. In order. */
export function valueStarts(text: string): ValueStart[] {
  const named = SECRET_HINT.test(text) ? [ASSIGNMENT, OPTION, TAG_OR_PAIR, NAME_AND_VALUE, NEXT_LINE] : [];
  const starts: ValueStart[] = secretArgumentStarts(text).map((start) => ({ start }));
  for (const pattern of [...named, INTRODUCTION]) {
    for (const { index, 0: lead, 1: name } of text.matchAll(pattern)) {
      const start = index + lead.length;
      const isSecret =
        name === undefined || (isSecretName(name) && !isOrdinary(name, lead, text.slice(start, start + 80)));
      if (isSecret) starts.push({ start, name });
    }
  }
  return starts.sort((a, b) => a.start - b.start);
}

/** A test's `PASS: name`, a commit's `auth: add a page`, or code's `self.token = token`. */
function isOrdinary(name: string, lead: string, rest: string): boolean {
  if (lead.startsWith('PASS:')) return true;
  if (lead === `${name}: `) return !/pass/i.test(name) && PLAIN_WORDS.test(rest);
  return lead === `${name} = ` && !/^pass/i.test(rest) && IDENTIFIER.exec(rest)?.[1] === name;
}

import { isSecretName, SECRET_HINT } from './names';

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

/** What stands before the password in a program's arguments, by the programs' names. */
const PASSWORD_OPTIONS = {
  'mysql\\w{0,10}|mariadb|7za?': '-p(?=\\S)',
  'sshpass|(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?|twine': '-p ?',
  'redis-cli': '-a ',
  'zip|unzip|sqlcmd|bcp': '-P ',
  'ldap[a-z]{3,6}': '-w ',
  'ssh-keygen': '-[NP] ',
  'openssl (?:enc|aes\\S{0,20})': '-k ',
  'gh secret set': '(?:-b|--body)[ =]',
  htpasswd: '-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} \\S{1,200} \\S{1,100} ',
  machine: 'login \\S{1,100} password ',
};

/** What is followed by a secret whatever its name. */
const INTRODUCTION = new RegExp(
  [
    /(?<!\S)(?:-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[ =])["']?(?!\d+:\d+\b)[\w.@-]{0,100}:(?!\/)/,
    /\b(?:IDENTIFIED(?: WITH \w{1,40})? BY|identified by|PASSWORD|password) (?=')/,
    /\bBearer (?=[\w.~+/-]{0,100}\d)/,
    /[?&]key=/,
    /\bConvertTo-SecureString (?:-String )?(?=["'])/,
    /(?:\bauth ?= ?|BasicAuth)\(["'][^"'\n]{0,100}["'], ?(?=["'])/,
    /\b(?:echo(?: -n)?|printf(?: ['"]?%s['"]?)?) (?=[^\n;&|]{1,200}\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n;&|]{0,200}--(?:password-stdin|with-token)))/,
    /--(?:password-stdin|with-token)\b[^\n;&|<]{0,200}<<< ?/,
    /(?:密码|密钥|口令|令牌) ?[:：=] ?(?=["'\w])/,
  ]
    .map(({ source }) => source)
    .concat(
      Object.entries(PASSWORD_OPTIONS).map(
        ([programs, option]) => `\\b(?:${programs})\\b(?:[^\\n;&|]|(?<=\\\\)\\n){0,300}? ${option}`,
      ),
    )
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
  const starts: ValueStart[] = [];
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

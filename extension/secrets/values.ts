// How a value looks: like a secret, or like something that only stands in for one.
import { wordsOf } from './names';

/** A value made of these words alone is a blank to fill in, a stock password or a type. */
const STOCK_WORDS = new Set(
  `a an the my your our some any this is it to be of or not no with here goes me insert enter put add set replace replaced
  change changed changeme changeit todo tbd fixme placeholder dummy fake mock stub sample demo test testing dev development
  local default new old current wrong bad invalid valid real actual random long strong super very top secure insecure unsafe
  foo bar baz qux foobar abc xyz value string str bytes text number int bool boolean object unknown optional required
  true false yes on off none null nil undefined empty unset missing present found hidden masked redacted filtered removed
  sensitive encrypted configured enabled disabled omit include same origin user username name id admin root guest postgres
  mysql redis mongo db database app client server api access auth refresh bearer session private key keys token secret
  secrets pass password passwd pwd pw passphrase credential credentials apikey mypass mypassword mysecret mytoken
  yourpassword testpass testpassword anonymous x oauth basic sk ghp pat`.split(/\s+/),
);
/** `<token>`, `[hidden]`, `$NAME`, `%s`, `${NAME}`, `#{name}`, `{{ name }}`, `***` or `xxxx`. */
const BLANK =
  /^(?:<.*>|\{.*\}|\[.*\]|\(.*\))$|^[<{[(][\w .-]*$|^#[a-z-]+$|^\$(?:[A-Z_\d]+|[a-z_]+|[a-z]+[A-Z][A-Za-z]*)$|^%(?:[sdv]|\w+%|\(\w+\)s)|^\$\(|[$#]\{[\w{ ]|\{\w*\}|\{\{[ .\w]|\*{3}|\.{3}|…|x{4}|X{4}/;
const EXAMPLE = /example|placeholder|redacted|^(?:your|insert|replace|change)[ _-]|[ _-]here$/i;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const SAMPLED = 200;

/** A reference, a blank or a stock value: `${DB_PASSWORD}`, `<token>`, `your-api-key`, `changeme`. */
export function isPlaceholder(value: string): boolean {
  if (BLANK.test(value) || EXAMPLE.test(value) || /^(.)\1*$/s.test(value)) return true;
  return /^[A-Za-z _.-]+$/.test(value) && hasOnlyStockWords(value);
}

/** Digits aside: `password123`, `test-token-2`. */
export function hasOnlyStockWords(value: string): boolean {
  return wordsOf(value).every((word) => STOCK_WORDS.has(word));
}

/** Whether letters, capitals and digits take turns faster than they do in words. */
export function looksRandom(value: string): boolean {
  const pieces = value.slice(0, SAMPLED).match(PIECE) ?? [];
  const { length } = pieces.join('');
  return (
    length >= 10 &&
    length / pieces.length < (length >= 32 ? 3.6 : 3) &&
    /\d|[a-z][A-Z]/.test(value) &&
    /[A-Za-z]/.test(value)
  );
}

export function isPath(value: string): boolean {
  return (
    !value.endsWith('=') &&
    /^(?:~|\.{1,2}|[A-Za-z]:|\/[\w.-]+)[/\\]/.test(value) &&
    (value.length < 32 || !/^[\w+/=]+$/.test(value) || !looksRandom(value))
  );
}

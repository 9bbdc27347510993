import type { Program } from '../programs/program';
import { concat, EMPTY, isKnown, literal, reshaped, SOME_NAME, UNKNOWN, type Value, withText } from '../core/value';

const CONTROL_CHARACTERS: Record<string, string> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  E: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
};
const FORMAT_ESCAPE = /\\(?:([0-7]{1,3})|x([\dA-Fa-f]{1,2})|u([\dA-Fa-f]{1,4})|U([\dA-Fa-f]{1,8})|(.))/gs;
/** In what `echo -e` and `%b` print, an octal number may have a zero before it, and `\c` ends the output. */
const ARGUMENT_ESCAPE = /\\(?:(0?[0-7]{1,3})|x([\dA-Fa-f]{1,2})|u([\dA-Fa-f]{1,4})|U([\dA-Fa-f]{1,8})|(c.*|.))/gs;
const DIRECTIVE = /(%[-+ #0']{0,8}(?:\*|\d{0,9})(?:\.(?:\*|\d{0,9}))?(?:\([^()]*\)T|[hlLjzt]{0,2}[a-zA-Z%]))/;

/** Bytes are held as lone surrogates until their neighbours are known, with which they may form one character. */
const RAW_BYTE = 0xdc00;

export function decodeEscapes(text: string, escape = FORMAT_ESCAPE): string {
  const decoded = text.replace(
    escape,
    (whole, octal?: string, byte?: string, short?: string, long?: string, other?: string) => {
      if (other === undefined) {
        const code = octal ? parseInt(octal, 8) % 256 : parseInt(byte ?? short ?? long ?? '', 16);
        if (code >= 0x80 && (octal ?? byte)) return String.fromCharCode(RAW_BYTE + code);
        return code <= 0x10ffff ? String.fromCodePoint(code) : '';
      }
      if (escape === ARGUMENT_ESCAPE && other[0] === 'c') return '';
      return CONTROL_CHARACTERS[other] ?? (escape === FORMAT_ESCAPE && `"'?`.includes(other) ? other : whole);
    },
  );
  return decoded.replace(/[\udc80-\udcff]+/gu, (bytes) => Buffer.from(bytes, 'latin1').toString());
}

/** A text as one word of a script. */
export function quote(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export const echo: Program = (_context, words) => {
  const firstOperand = words.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const optionCount = firstOperand < 0 ? words.length : firstOperand;
  const options = concat(words.slice(0, optionCount)).text;
  const joined = concat(words.slice(optionCount), ' ');
  const line = words.length - optionCount > 1 ? reshaped(joined) : joined;
  const text = options.includes('n') ? line.text : `${line.text}\n`;
  const decodes = options.lastIndexOf('e') > options.lastIndexOf('E');
  return withText(line, decodes ? decodeEscapes(text, ARGUMENT_ESCAPE) : text);
};

export const printf: Program = ({ trace }, words) => {
  const [format, ...operands] = words[0]?.text === '--' ? words.slice(1) : words;
  if (!format) return EMPTY;
  if (format.text.includes(UNKNOWN) && operands.length > 0) return withText(concat(words), UNKNOWN);
  const segments = format.text.split(DIRECTIVE);
  const printed: Value[] = [];
  let used = 0;
  const next = (): Value => operands[used++] ?? EMPTY;
  do {
    for (const [index, segment] of segments.entries()) {
      const { value, width, isLeftAligned, padding } =
        index % 2 === 0 ? plain(withText(format, decodeEscapes(segment))) : formatted(segment, next);
      trace.spend(0.25 + Math.max(value.text.length, width) / 64);
      const text = isLeftAligned ? value.text.padEnd(width) : value.text.padStart(width, padding);
      printed.push(isKnown(value) ? withText(value, text) : value);
    }
  } while (used > 0 && used < operands.length);
  return /^%s(\\n|\n)?$/.test(format.text) ? concat(printed) : reshaped(concat(printed));
};

interface Column {
  value: Value;
  width: number;
  isLeftAligned: boolean;
  padding: string;
}

function plain(value: Value): Column {
  return { value, width: 0, isLeftAligned: false, padding: ' ' };
}

function formatted(directive: string, next: () => Value): Column {
  if (directive === '%%') return plain(literal('%'));
  const [, flags = '', width, precision] = /^%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?/.exec(directive) ?? [];
  const [columns = 0, limit] = [width, precision].map((size) =>
    size === undefined ? undefined : Number(size === '*' ? next().text : size) || 0,
  );
  const conversion = directive.slice(-1);
  const operand = next();
  return {
    value: withText(operand, converted(conversion, operand, limit)),
    width: Math.abs(columns),
    isLeftAligned: flags.includes('-') || columns < 0,
    padding: flags.includes('0') && !'sbqc'.includes(conversion) ? '0' : ' ',
  };
}

function converted(conversion: string, operand: Value, precision: number | undefined): string {
  const { text } = operand;
  if (conversion === 's') return isKnown(operand) ? text.slice(0, precision) : text;
  if (conversion === 'b') return decodeEscapes(text, ARGUMENT_ESCAPE).slice(0, precision);
  if (conversion === 'c') return text.charAt(0);
  if (conversion === 'q' || conversion === 'Q') return quote(text);
  const number = /^['"]./.test(text) ? text.charCodeAt(1) : /^(-?[1-9]\d{0,14}|0?)$/.test(text) ? Number(text) : NaN;
  if (Number.isNaN(number) || precision !== undefined || !'diuoxX'.includes(conversion)) return SOME_NAME;
  const digits = number.toString(conversion === 'o' ? 8 : 'xX'.includes(conversion) ? 16 : 10);
  return conversion === 'X' ? digits.toUpperCase() : digits;
}

import { EMPTY, type Value, withText } from '../core/value';

/**
 * A program's options by their meaning, each with its spellings as a man page lists them:
 * `{ recursive: '-r -R --recursive', target: '-t= --target-directory=', backup: '--backup=?' }`.
 * `=` takes a value, attached or as the next word; `==` takes two words; `=?` takes one only when attached.
 * An option without an entry may or may not take a value, so both readings are judged (see `inEachReading`). Listing it
 * spares the second. A table in GNU style, with no `OptionStyle`, must list every short option that takes a value.
 */
export type OptionTable<Name extends string = string> = Readonly<Record<Name, string>>;

export interface OptionStyle {
  /** The first operand ends the options, as for wrappers and interpreters. Otherwise they may come anywhere. */
  stopAtOperand?: boolean;
  /** Short options do not bundle, and `-name` is `--name`, as in Go and Java programs. */
  singleDash?: boolean;
  /** `--rec` is not `--recursive`. GNU programs and git take any unambiguous prefix; most others do not. */
  exactNames?: boolean;
}

interface Spelling<Name> {
  name: Name;
  takes: '' | '=' | '==' | '=?';
}

export interface Option<Name> {
  name: Name;
  value: Value;
  /** The second word of an option declared with `==`. */
  second?: Value;
}

/** Twice a word's position if the option's value would be the rest of that word, and one more if it is the next word. */
export type Doubt = number;
/** The unlisted options that are read as taking a value. `all` are those before a word of their own. */
export type Valued = readonly Doubt[] | 'all';

/** Options that take no value in any program whose table does not list them. */
const USUAL_FLAG =
  /^(-[yq]|--(no-.*|yes|force|quiet|silent|verbose|debug|all|recursive|global|interactive|tty|rm|detach|frozen(-lockfile)?|locked|offline|save(-dev|-exact)?|dev|if-present|json|oneline|stat|short|cached|staged|name-only))$/;

/** Such as `-count=1`, which is no bundle of letters. */
const LONG_AFTER_ONE_DASH = /^-[a-z][\w.-]{2,}=/;

/** A list item, an SQL comment or front matter: no option has a space after its dashes. */
const TEXT_AFTER_DASHES = /^-+\s/;

/** Whether a word with a dash in front reads like an option's value: `'- Fix it'`, `'-o Port=22'` or `-30d`. */
export function isDashedValue(text: string): boolean {
  return /^-([^=\s]*\s|\d+[a-z])/i.test(text);
}

export class Arguments<Name extends string = string> {
  /** In the order given. */
  readonly options: Option<Name>[] = [];
  readonly operands: Value[] = [];
  /** How many operands came before `--`; undefined without one. */
  separatorIndex: number | undefined;
  /** The places where an unlisted option may take a value, and was read as if it took none. */
  readonly doubts: Doubt[] = [];
  private readonly latest = new Map<Name, Value>();

  /** `words` are all the words after the program's or subcommand's name. */
  constructor(readonly words: readonly Value[]) {}

  add(option: Option<Name>): void {
    this.options.push(option);
    this.latest.set(option.name, option.value);
  }

  has(...names: Name[]): boolean {
    return this.options.length > 0 && names.some((name) => this.latest.has(name));
  }

  /** The last value given. */
  value(name: Name): Value | undefined {
    return this.latest.get(name);
  }

  values(...names: Name[]): Value[] {
    return this.options.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  }
}

export type OptionParser<Name extends string> = (words: readonly Value[], valued?: Valued) => Arguments<Name>;

export function optionParser<Name extends string>(
  table: OptionTable<Name>,
  style: OptionStyle = {},
): OptionParser<Name> {
  let spellings: Map<string, Spelling<Name>> | undefined;
  // Built on first use: most of the several hundred tables are never needed.
  return (words, valued = []) => parse(words, (spellings ??= spellingsOf(table, style)), style, valued);
}

function spellingsOf<Name extends string>(table: OptionTable<Name>, style: OptionStyle): Map<string, Spelling<Name>> {
  const spellings = new Map<string, Spelling<Name>>();
  for (const [name, list] of Object.entries(table) as [Name, string][]) {
    for (const [, flag = '', takes = ''] of list.matchAll(/([^\s=]+)(=[=?]?)?/g)) {
      spellings.set(style.singleDash ? flag.replace(/^--?/, '--') : flag, {
        name,
        takes: takes as Spelling<Name>['takes'],
      });
    }
  }
  return spellings;
}

function parse<Name extends string>(
  words: readonly Value[],
  spellings: Map<string, Spelling<Name>>,
  style: OptionStyle,
  valued: Valued,
): Arguments<Name> {
  const parsed = new Arguments<Name>(words);
  let index = 0;
  const add = ({ name, takes }: Spelling<Name>, attached: Value | undefined): void => {
    const value = attached ?? (takes === '=' || takes === '==' ? words[index++] : undefined) ?? EMPTY;
    parsed.add(takes === '==' ? { name, value, second: words[index++] ?? EMPTY } : { name, value });
  };
  const takesValue = (doubt: Doubt): boolean => {
    const isTaken = valued === 'all' ? doubt % 2 === 1 : valued.includes(doubt);
    if (!isTaken) parsed.doubts.push(doubt);
    return isTaken;
  };
  const skipUnlisted = (flag: string): void => {
    const next = words[index]?.text ?? '--';
    const mayHaveValue = (/^(?!-.)/.test(next) || isDashedValue(next)) && !USUAL_FLAG.test(flag);
    if (mayHaveValue && (TEXT_AFTER_DASHES.test(next) || takesValue(2 * index - 1))) index++;
  };
  const listsShortValues = !style.exactNames && !style.stopAtOperand;
  for (let word = words[index++]; word; word = words[index++]) {
    const { text } = word;
    if (text === '--') {
      parsed.separatorIndex = parsed.operands.length;
      break;
    } else if (text[0] !== '-' || text === '-') {
      parsed.operands.push(word);
      if (style.stopAtOperand) break;
    } else if (text[1] === '-' || style.singleDash || spellings.has(text)) {
      const equals = text.indexOf('=');
      const flag = equals < 0 ? text : text.slice(0, equals);
      const spelling = longOption(style.singleDash ? flag.replace(/^--?/, '--') : flag, spellings, style);
      const attached = equals < 0 ? undefined : withText(word, text.slice(equals + 1));
      if (spelling && !(spelling.takes === '' && attached?.text === 'false')) add(spelling, attached);
      if (!spelling && !attached) skipUnlisted(flag);
    } else if (!listsShortValues && LONG_AFTER_ONE_DASH.test(text) && !spellings.has(text.slice(0, 2))) {
      continue;
    } else {
      let hasUnlisted = false;
      for (let position = 1; position < text.length; position++) {
        const spelling = spellings.get(`-${text[position]}`);
        const isDoubted = !spelling && !listsShortValues && !/\d/.test(text.charAt(position));
        if (isDoubted && position === text.length - 1) skipUnlisted(`-${text[position]}`);
        hasUnlisted ||= isDoubted;
        if (!spelling) continue;
        // The letters after an unlisted one may be its value.
        if (hasUnlisted && takesValue(2 * index - 2)) break;
        hasUnlisted = false;
        const rest = spelling.takes === '' ? '' : text.slice(position + 1);
        add(spelling, rest === '' ? undefined : withText(word, rest));
        if (spelling.takes !== '') break;
      }
    }
  }
  for (let word = words[index++]; word; word = words[index++]) parsed.operands.push(word);
  return parsed;
}

function longOption<Name>(
  flag: string,
  spellings: Map<string, Spelling<Name>>,
  style: OptionStyle,
): Spelling<Name> | undefined {
  const exact = spellings.get(flag);
  if (exact || style.exactNames || style.singleDash) return exact;
  const candidates = [...spellings].filter(([spelling]) => spelling.startsWith(flag)).map(([, spelling]) => spelling);
  return candidates.every(({ name }) => name === candidates[0]?.name) ? candidates[0] : undefined;
}

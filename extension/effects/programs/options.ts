import { EMPTY, type Value, withText } from '../core/value';

/**
 * A program's options by their meaning, each with its spellings as a man page lists them:
 * `{ recursive: '-r -R --recursive', target: '-t= --target-directory=', backup: '--backup=?' }`.
 * `=` takes a value, attached or as the next word; `==` takes two words; `=?` takes one only when attached.
 * Options that take no value and do not matter need no entry. Those that take one do, or the value becomes an operand.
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

export class Arguments<Name extends string = string> {
  /** In the order given. */
  readonly options: Option<Name>[] = [];
  readonly operands: Value[] = [];
  /** How many operands came before `--`; undefined without one. */
  separatorIndex: number | undefined;
  private readonly latest = new Map<Name, Value>();

  /** `words` are all the words after the program's or subcommand's name. */
  constructor(readonly words: readonly Value[]) {}

  add(option: Option<Name>): void {
    this.options.push(option);
    this.latest.set(option.name, option.value);
  }

  has(...names: Name[]): boolean {
    return names.some((name) => this.latest.has(name));
  }

  /** The last value given. */
  value(name: Name): Value | undefined {
    return this.latest.get(name);
  }

  values(...names: Name[]): Value[] {
    return this.options.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  }
}

export type OptionParser<Name extends string> = (words: readonly Value[]) => Arguments<Name>;

export function optionParser<Name extends string>(
  table: OptionTable<Name>,
  style: OptionStyle = {},
): OptionParser<Name> {
  let spellings: Map<string, Spelling<Name>> | undefined;
  // Built on first use: most of the several hundred tables are never needed.
  return (words) => parse(words, (spellings ??= spellingsOf(table, style)), style);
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
): Arguments<Name> {
  const parsed = new Arguments<Name>(words);
  let index = 0;
  const add = ({ name, takes }: Spelling<Name>, attached: Value | undefined): void => {
    const value = attached ?? (takes === '=' || takes === '==' ? words[index++] : undefined) ?? EMPTY;
    parsed.add(takes === '==' ? { name, value, second: words[index++] ?? EMPTY } : { name, value });
  };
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
    } else {
      for (let position = 1; position < text.length; position++) {
        const spelling = spellings.get(`-${text[position]}`);
        if (!spelling) continue;
        const rest = spelling.takes === '' ? '' : text.slice(position + 1);
        add(spelling, rest === '' ? undefined : withText(word, rest));
        if (spelling.takes !== '') break;
      }
    }
  }
  for (const word of words.slice(index)) parsed.operands.push(word);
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

import type { Span } from './spans';

const QUOTE = /\$?("""|'''|\\?["'])/y;
/** Where a shell word goes on after a piece: `a"b c"`, `'it'\''s'` or `a\ b`. */
const JOINT = /'\\'(?=')|["'](?=["'][^\s;&|)])|(?<=[^\\]\\) |(?=["']\w)/y;
const SUBSTITUTION = /\$[({]|`/;
const UNQUOTED_END = /[\s"'`;&|<>()]|\\["'n]|\$[({]/;
/** In a quoted word, `&` and `;` end a value only before the next field or at the end. */
const END_IN_QUOTES = /[\s"'`]|[&;](?:[\w .-]{1,40}=|[\s"'])|\\["'n]|\$[({]/;
const COMMAND_BREAK = /[;&|<>]/;
const NO_SECRET = /^(?:\$(?:env:)?[A-Za-z_]\w*|true|false|enabled|disabled|none|null|undefined|str|string|bytes|),?$/i;
/** A list or object, whose entries are read one by one. */
const STRUCTURE = /^[[{]/;
const LONGEST_VALUE = 4096;

/** Reads the literal values in a text that may be a command. It stops short of anything that a shell could run. */
export class ValueReader {
  private position = 0;
  private enclosing: string | undefined;
  private readUpTo = 0;

  constructor(private readonly text: string) {}

  /** The value that starts at `start`, without its quotes. Starts must come in order. */
  read(start: number, isData: (span: Span) => boolean = () => false): Span | undefined {
    if (start < this.readUpTo) return undefined;
    const enclosing = this.quoteAround(start);
    const first = this.piece(start, enclosing, isData);
    if (!first) return undefined;
    let { end } = first;
    while (!enclosing) {
      JOINT.lastIndex = end;
      const next = JOINT.test(this.text) && this.piece(JOINT.lastIndex, enclosing, isData);
      if (!next) break;
      end = next.end;
    }
    return { start: first.start, end };
  }

  private piece(start: number, enclosing: string | undefined, isData: (span: Span) => boolean): Span | undefined {
    QUOTE.lastIndex = start;
    const [opening = '', quote = ''] = QUOTE.exec(this.text) ?? [];
    const from = start + opening.length;
    const rest = this.text.slice(from, from + LONGEST_VALUE);
    if (!quote && STRUCTURE.test(rest)) return undefined;
    const isQuoted = quote !== '' && quote !== enclosing;
    const whole = isQuoted ? quoted(rest, quote, enclosing) : upTo(rest, enclosing ? END_IN_QUOTES : UNQUOTED_END);
    const sure = isQuoted ? (/\s/.test(whole) ? upTo(whole, COMMAND_BREAK) : whole) : upTo(rest, UNQUOTED_END);
    // Quotes can mislead, so what could be another command is hidden only if the call's analysis says that it is not.
    const value = sure !== whole && isData({ start: from + sure.length, end: from + whole.length }) ? whole : sure;
    this.readUpTo = from + value.length;
    const isCode = !isQuoted && (rest[value.length] === '(' || /^[\w.]+\[$/.test(value));
    return isCode || NO_SECRET.test(value) ? undefined : { start: from, end: this.readUpTo };
  }

  /** Each line is taken alone, so that an apostrophe in a comment misleads no further. */
  private quoteAround(index: number): string | undefined {
    for (; this.position < index; this.position++) {
      const character = this.text[this.position];
      if (character === '\n' || character === this.enclosing) this.enclosing = undefined;
      else if (character === '\\' && this.enclosing !== "'") this.position++;
      else if (character === '"' || character === "'") this.enclosing ??= character;
    }
    return this.enclosing;
  }
}

function upTo(text: string, end: RegExp): string {
  const index = text.search(end);
  return index < 0 ? text : text.slice(0, index);
}

function quoted(rest: string, quote: string, enclosing: string | undefined): string {
  let end = 0;
  while (end < rest.length && !rest.startsWith(quote, end) && rest[end] !== enclosing && rest[end] !== '\n') {
    end += rest[end] === '\\' && quote === '"' && rest[end + 1] !== '\n' ? 2 : 1;
  }
  return upTo(rest.slice(0, end), SUBSTITUTION);
}

import { LimitExceeded, MAX_NESTING } from '../core/limits';

type Token =
  | { kind: 'character'; accepts: (character: string) => boolean }
  | { kind: 'star' }
  | { kind: 'group'; operator: string; alternatives: Token[][] };

/** A Unicode class takes long to build, so each is built when it is used. */
const CLASSES: Record<string, () => RegExp> = {
  alnum: () => /[\p{L}\d]/u,
  alpha: () => /\p{L}/u,
  blank: () => /[ \t]/,
  cntrl: () => /\p{Cc}/u,
  digit: () => /\d/,
  graph: () => /[^\s\p{Cc}]/u,
  lower: () => /\p{Ll}/u,
  print: () => /\P{Cc}/u,
  punct: () => /[!-/:-@[-`{-~]/,
  space: () => /\s/,
  upper: () => /\p{Lu}/u,
  word: () => /\w/,
  xdigit: () => /[\da-f]/i,
};
const BRACKET = /\[([!^]?)(\]?(?:\[:[a-z]+:\]|\\.|[^\]\\]){0,256}?)\]/sy;
const BRACKET_MEMBER = /\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?/gs;

/** A shell pattern, in which a backslash quotes. It tracks all positions at once, so it never backtracks. */
export class Pattern {
  private readonly tokens: Token[];
  private position = 0;

  constructor(
    private readonly source: string,
    private readonly budget: { spend(steps: number): void },
  ) {
    budget.spend(source.length / 4);
    this.tokens = this.parseSequence(0);
  }

  matches(text: string): boolean {
    return this.endsFrom(text, 0).at(-1) === text.length;
  }

  /** Where the matches that begin at `start` end, in ascending order. */
  endsFrom(text: string, start: number): number[] {
    return this.advance(this.tokens, text, [start]);
  }

  /** The lengths of the matches at the end of a text, in ascending order. */
  suffixLengths(text: string): number[] {
    return this.advance(reversed(this.tokens), text.split('').reverse().join(''), [0]);
  }

  private advance(tokens: readonly Token[], text: string, starts: number[]): number[] {
    let positions = starts;
    for (const token of tokens) {
      const [first] = positions;
      if (first === undefined) break;
      if (token.kind === 'star') positions = range(first, text.length);
      else if (token.kind === 'group') positions = this.advanceGroup(token, text, positions);
      else positions = positions.filter((at) => at < text.length && token.accepts(text.charAt(at))).map((at) => at + 1);
      this.budget.spend((1 + positions.length) / 16);
    }
    return positions;
  }

  private advanceGroup(
    { operator, alternatives }: Token & { kind: 'group' },
    text: string,
    starts: number[],
  ): number[] {
    const ends = new Set('?*'.includes(operator) ? starts : []);
    const pending = new Set(starts);
    for (const start of pending) {
      const matched = new Set(alternatives.flatMap((tokens) => this.advance(tokens, text, [start])));
      const found = operator === '!' ? range(start, text.length).filter((end) => !matched.has(end)) : [...matched];
      this.budget.spend(1 + found.length / 8);
      for (const end of found) {
        ends.add(end);
        if ('*+'.includes(operator)) pending.add(end);
      }
    }
    return [...ends].sort((a, b) => a - b);
  }

  private parseSequence(depth: number): Token[] {
    if (depth > MAX_NESTING) throw new LimitExceeded('nesting');
    const { source } = this;
    const tokens: Token[] = [];
    while (this.position < source.length && !(depth > 0 && '|)'.includes(source.charAt(this.position)))) {
      const token = this.parseBracket() ?? this.parseToken(depth);
      if (token.kind !== 'star' || tokens.at(-1)?.kind !== 'star') tokens.push(token);
    }
    return tokens;
  }

  private parseToken(depth: number): Token {
    const { source } = this;
    const character = source.charAt(this.position++);
    if ('?*+@!'.includes(character) && source[this.position] === '(') {
      const alternatives: Token[][] = [];
      do {
        this.position++;
        alternatives.push(this.parseSequence(depth + 1));
      } while (source[this.position] === '|');
      this.position++;
      return { kind: 'group', operator: character, alternatives };
    }
    if (character === '*') return { kind: 'star' };
    if (character === '?') return { kind: 'character', accepts: () => true };
    const wanted = character === '\\' ? (source[this.position++] ?? character) : character;
    return { kind: 'character', accepts: (candidate) => candidate === wanted };
  }

  private parseBracket(): Token | undefined {
    BRACKET.lastIndex = this.position;
    const [whole, negation, body] = BRACKET.exec(this.source) ?? [];
    if (!whole || !body) return undefined;
    this.position += whole.length;
    const members = [...body.matchAll(BRACKET_MEMBER)];
    const includes = (character: string): boolean =>
      members.some(([, name, from = '', to = from]) =>
        name ? Object.hasOwn(CLASSES, name) && CLASSES[name]?.().test(character) : character >= from && character <= to,
      );
    return { kind: 'character', accepts: (character) => includes(character) === !negation };
  }
}

function range(first: number, last: number): number[] {
  const numbers: number[] = [];
  for (let number = first; number <= last; number++) numbers.push(number);
  return numbers;
}

function reversed(tokens: readonly Token[]): Token[] {
  return tokens
    .map((token) => (token.kind === 'group' ? { ...token, alternatives: token.alternatives.map(reversed) } : token))
    .reverse();
}

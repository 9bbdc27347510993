import { LimitExceeded, MAX_NESTING } from '../core/limits';
import type { Trace } from '../core/trace';

export class InvalidSyntax extends Error {}

const BLANK = /[^\S\r\n]+|`\r?\n|<#[^]*?(?:#>|$)|#[^\r\n]*/y;
const LINE_BREAK = /[\r\n]+/y;

/** A position in PowerShell source. All patterns given to it are sticky. */
export class Scanner {
  position = 0;
  readonly source: string;
  private depth = 0;

  constructor(
    source: string,
    private readonly trace: Trace,
  ) {
    // PowerShell takes typographic quotes and dashes for plain ones.
    this.source = source
      .replace(/[\u2018-\u201b]/g, "'")
      .replace(/[\u201c-\u201e]/g, '"')
      .replace(/(?<=\s)[\u2013-\u2015]/g, '-');
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.position;
    return pattern.test(this.source);
  }

  /** Moves past a match, and returns its text. */
  take(pattern: RegExp): string | undefined {
    if (!this.sees(pattern)) return undefined;
    this.trace.spend(0.5);
    return this.source.slice(this.position, (this.position = pattern.lastIndex));
  }

  expect(pattern: RegExp): string {
    const taken = this.take(pattern);
    if (taken === undefined) throw new InvalidSyntax();
    return taken;
  }

  /** Skips spaces and comments. */
  skipBlanks(): this {
    while (this.take(BLANK));
    return this;
  }

  skipLines(): this {
    while (this.skipBlanks().take(LINE_BREAK));
    return this;
  }

  /** Takes a match on this line or a later one, and stays put if there is none. */
  takeAhead(pattern: RegExp): string | undefined {
    const { position } = this;
    const taken = this.skipLines().take(pattern);
    if (taken === undefined) this.position = position;
    return taken;
  }

  nested<T>(read: () => T): T {
    if (++this.depth > MAX_NESTING) throw new LimitExceeded('nesting');
    const result = read();
    this.depth--;
    return result;
  }
}

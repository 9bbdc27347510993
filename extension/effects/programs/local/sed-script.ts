import { compileRegex, regexSource, type RegexSyntax } from './regex';

export interface SedCommand {
  /** As written; empty for every line. */
  address: string;
  name: string;
  /** The file of `r` and `w`, the command of `e`, the text of `a`, or the flags of `s`. */
  argument: string;
  pattern?: string;
  replacement?: string;
}

const MAX_LINE_LENGTH = 10_000;

class Scanner {
  position = 0;

  constructor(readonly text: string) {}

  /** `pattern` must be sticky. */
  take(pattern: RegExp): string {
    pattern.lastIndex = this.position;
    const taken = pattern.exec(this.text)?.[0] ?? '';
    this.position += taken.length;
    return taken;
  }

  /** The text up to a delimiter, which is consumed. In a pattern, a bracket expression may hold the delimiter. */
  until(delimiter: string, isPattern: boolean): string {
    let taken = '';
    while (this.position < this.text.length) {
      const piece = (isPattern && this.take(/\[\^?\]?[^\]\n]{0,200}\]/y)) || this.take(/\\?./sy);
      if (piece === delimiter) break;
      taken += piece === `\\${delimiter}` && !/[.*|+?&]/.test(delimiter) ? delimiter : piece;
    }
    return taken;
  }

  address(): string {
    const start = this.position;
    do {
      this.take(/[ \t\d$~+\uFFFE\uFFFF]*/y);
      const opening = this.take(/\/|\\./y);
      if (opening) this.until(opening.slice(-1), true);
      this.take(opening ? /[IM ]*/y : / */y);
    } while (this.take(/,/y));
    this.take(/[! ]*/y);
    return this.text.slice(start, this.position).trim();
  }
}

export function parseSed(script: string): SedCommand[] {
  const scanner = new Scanner(script);
  const commands: SedCommand[] = [];
  for (scanner.take(/[\s;]*/y); scanner.position < script.length; scanner.take(/[\s;]*/y)) {
    const address = scanner.address();
    const name = scanner.take(/./sy);
    if (name === 's' || name === 'y') {
      const delimiter = scanner.take(/./sy);
      const pattern = scanner.until(delimiter, name === 's');
      const replacement = scanner.until(delimiter, false);
      commands.push({ address, name, pattern, replacement, argument: scanner.take(/[gpiImMe\d]*/y) });
    } else {
      const rest = /[aic]/.test(name) ? /(?:\\.|[^\n])*/sy : /[rRwWe#]/.test(name) ? /[^\n]*/y : /[^\n;{}]*/y;
      commands.push({ address, name, argument: /[{}]/.test(name) ? '' : scanner.take(rest).trim() });
    }
  }
  return commands;
}

/** What an `s` command makes of a line; undefined if that cannot be worked out. */
export function substitute(command: SedCommand, syntax: RegexSyntax): (line: string) => string | undefined {
  const { name, address, pattern = '', replacement = '', argument: flags } = command;
  const isPlain = name === 's' && address === '' && /^[giI]*$/.test(flags) && !/\\[LUlu]/.test(replacement);
  const regex = isPlain && pattern !== '' ? compileRegex(regexSource(pattern, syntax), /i/i.test(flags)) : undefined;
  return (line) => {
    if (!regex || line.length * replacement.length > MAX_LINE_LENGTH * 10) return undefined;
    const matcher = regex.matcher(line);
    let [result, end] = ['', 0];
    while (matcher.find()) {
      const expanded = replacement.replace(/&|\\(.)/gs, (_, code: string = '0') => {
        if (/\d/.test(code)) return Number(code) <= regex.groupCount() ? (matcher.group(Number(code)) ?? '') : '';
        return code === 'n' ? '\n' : code === 't' ? '\t' : code;
      });
      result += line.slice(end, matcher.start()) + expanded;
      end = matcher.end();
      if (!flags.includes('g')) break;
    }
    return result + line.slice(end);
  };
}

/** What a Perl expression such as `s/a(.)/$1/` makes of a name; undefined if that cannot be worked out. */
export function substitution(expression: string): (name: string) => string | undefined {
  const [command, ...others] = parseSed(expression);
  if (!command || others.length > 0) return () => undefined;
  return substitute({ ...command, replacement: command.replacement?.replace(/\$\{?(\d)\}?/g, '\\$1') }, 'extended');
}

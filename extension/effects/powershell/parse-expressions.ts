import { InvalidSyntax, type Scanner } from './scanner';
import { NOTHING, sequence, type Syntax, text, valued, type Word } from './syntax';

/** What expressions need from the parser of statements. */
interface Statements {
  /** Reads statements up to a closing bracket, and the bracket. */
  until(closer: RegExp): Syntax;
  assigned(): Syntax;
}

const VARIABLE = /\$(?:\{[^}]*\}|(?:[a-z]+:(?=\w))?[\p{L}\p{N}_]+|[$?^])/iuy;
const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+)[a-z]{0,3}|[\uFFFE\uFFFF]+/iy;
const WORD_END = /[\s;|&,(){}>]|$/y;
const BARE_TEXT = /[^\s;|&,(){}>'"`$]+/y;
const QUOTED_TEXT = /[^"`$\r\n]+/y;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: '\0' };
/** From the loosest to the tightest. */
const OPERATORS = [
  /-(?:and|or|xor)\b|\?\??(?![?=])|:(?!:)/iy,
  /-(?!(?:and|or|xor|f)\b)[a-z]+/iy,
  /[+-](?![a-z=])/iy,
  /[*/%](?![=>])|\.\.|-f\b/iy,
];

/** Reads expressions, and the words of commands. */
export class Expressions {
  constructor(
    private readonly scanner: Scanner,
    private readonly statements: Statements,
  ) {}

  /** Among a method's arguments, a comma does not make an array. */
  expression(takesCommas = true, level = 0): Syntax {
    const pattern = OPERATORS[level];
    if (!pattern) return takesCommas ? this.commaList(() => this.unary()) : this.unary();
    let left = this.expression(takesCommas, level + 1);
    for (let operator; (operator = this.scanner.skipBlanks().take(pattern));) {
      this.scanner.skipLines();
      left = {
        kind: 'operator',
        operator: operator.toLowerCase(),
        left,
        right: this.expression(takesCommas, level + 1),
      };
    }
    return left;
  }

  word(): Word {
    const { scanner } = this;
    const splat = scanner.take(/@\w+(?=[\s;|)}]|$)/y);
    if (splat) return { value: variable(splat), isSplat: true };
    const parameter = scanner.take(/-[a-z]\w*(?::|(?=[\s;|&(){}]|$))/iy);
    if (parameter && !parameter.endsWith(':')) return { parameter };
    const isBare = !scanner.skipBlanks().sees(/['"$(@]/y);
    return { parameter: parameter?.slice(0, -1), value: this.commaList(() => this.argument()), isBare };
  }

  argument(): Syntax {
    const { scanner } = this;
    if (scanner.sees(/[({'"]|[$@]\(|@[{'"]/y)) return this.postfix();
    const { position } = scanner;
    if (scanner.take(VARIABLE)) {
      const standsAlone = scanner.sees(WORD_END) || scanner.sees(/\.[a-z_]|\[/iy);
      scanner.position = position;
      if (standsAlone) return this.postfix();
    }
    const parts: Syntax[] = [];
    while (!scanner.sees(WORD_END)) parts.push(scanner.sees(/['"]/y) ? this.primary() : this.expandable(BARE_TEXT));
    if (parts.length === 0) throw new InvalidSyntax();
    return parts.length === 1 && parts[0] ? parts[0] : { kind: 'expansion', parts };
  }

  /** The variables of a `param(…)` list, each perhaps with its default. */
  parameters(): Syntax[] {
    const { scanner } = this;
    return this.parenthesized(() => {
      let isSwitch = false;
      while (scanner.skipLines().sees(/\[/y)) isSwitch = this.typeName() === 'switch';
      const target = variable(scanner.expect(VARIABLE));
      const value = scanner.takeAhead(/=\s*/y) ? this.expression(false) : undefined;
      if (isSwitch) return { kind: 'cast', type: 'switch', value: target };
      return value ? { kind: 'assign', target, value } : target;
    });
  }

  /** `[System.IO.File]` is `io.file`. Attributes and generic arguments are skipped. */
  typeName(): string {
    const { scanner } = this;
    scanner.expect(/\[\s*/y);
    const name = scanner.expect(/[\w.+`]+/y);
    for (let depth = 1; depth > 0;) {
      const token = scanner.expect(/[^[\]'"]+|'[^']*'|"[^"]*"|[[\]]/y);
      depth += token === '[' ? 1 : token === ']' ? -1 : 0;
    }
    return shortTypeName(name);
  }

  private commaList(item: () => Syntax): Syntax {
    const items = [item()];
    while (this.scanner.skipBlanks().take(/,/y)) {
      this.scanner.skipLines();
      items.push(item());
    }
    return sequence(items);
  }

  /** Items up to `)`, whose `(` has been taken. */
  private parenthesized(item: () => Syntax): Syntax[] {
    const { scanner } = this;
    const items: Syntax[] = [];
    while (!scanner.skipLines().take(/\)/y)) {
      if (items.length > 0) scanner.expect(/,/y);
      scanner.skipLines();
      items.push(scanner.nested(item));
    }
    return items;
  }

  private unary(): Syntax {
    const { scanner } = this;
    const operator = scanner.take(/-(?:not|bnot|join|split)\b|\+\+|--|[!+,-]/iy)?.toLowerCase();
    if (operator === undefined) return this.postfix();
    const right = scanner.skipLines().nested(() => this.unary());
    if (operator === '-join') return { kind: 'operator', operator, left: right, right: text('') };
    return operator === ','
      ? { kind: 'cast', type: 'array', value: right }
      : { kind: 'operator', operator, left: NOTHING, right };
  }

  private postfix(): Syntax {
    const { scanner } = this;
    const start = scanner.position;
    let object = this.primary();
    for (;;) {
      if (scanner.take(/(?:\+\+|--)(?![a-z])| +(?:\+\+|--)(?= *(?:[\r\n;)}]|$))/iy)) {
        object = {
          kind: 'assign',
          target: object,
          value: { kind: 'operator', operator: '++', left: object, right: NOTHING },
        };
      } else if (scanner.take(/\??\[/y)) {
        object = { kind: 'member', object, name: this.statements.until(/]/y), start, end: scanner.position };
      } else if (scanner.take(/(?:\??\.|::)(?:\s*(?=[a-z_])|(?=[\w$'"(]))/iy)) {
        const plain = scanner.take(/[\p{L}\p{N}_]+/uy);
        const name = plain === undefined ? this.primary() : text(plain);
        const args = scanner.take(/\(/y)
          ? this.parenthesized(() => this.expression(false))
          : scanner.sees(/\{/y) && /^(where|foreach)$/i.test(plain ?? '')
            ? [this.primary()]
            : undefined;
        object = { kind: 'member', object, name, args, start, end: scanner.position };
      } else return object;
    }
  }

  private primary(): Syntax {
    const { scanner, statements } = this;
    if (scanner.take(/@\(/y)) return { kind: 'cast', type: 'array', value: statements.until(/\)/y) };
    if (scanner.take(/\$?\(/y)) return { kind: 'sequence', items: [valued(statements.until(/\)/y))] };
    if (scanner.take(/@\{/y)) return scanner.nested(() => this.hashtable());
    if (scanner.take(/\{/y)) {
      const { position } = scanner;
      statements.until(/\}/y);
      return { kind: 'scriptBlock', source: scanner.source.slice(position, scanner.position - 1) };
    }
    if (scanner.sees(/\[/y)) {
      const type = this.typeName();
      const isCast = !scanner.sees(/::/y) && scanner.skipBlanks().sees(/[$@('"[\d{]|-\d/y);
      return isCast ? { kind: 'cast', type, value: scanner.nested(() => this.unary()) } : { kind: 'type', name: type };
    }
    if (scanner.take(/@'[ \t]*(?=\r?\n)/y)) return text(scanner.expect(/[^]*?\n'@/y).replace(/^\r?\n|\r?\n'@$/g, ''));
    if (scanner.take(/@"[ \t]*\r?\n/y)) return this.quoted(/\r?\n"@|(?<=\n)"@/y);
    if (scanner.take(/"/y)) return this.quoted(/"(?!")/y);
    if (scanner.sees(/'/y)) {
      const pieces: string[] = [];
      while (scanner.sees(/'/y)) pieces.push(scanner.expect(/'[^']*'/y).slice(1, -1));
      return text(pieces.join("'"));
    }
    const name = scanner.take(VARIABLE);
    return name ? variable(name) : text(scanner.expect(NUMBER));
  }

  private hashtable(): Syntax {
    const { scanner } = this;
    const entries: [Syntax, Syntax][] = [];
    while (!scanner.skipLines().take(/\}/y)) {
      if (scanner.take(/;/y)) continue;
      const plain = scanner.take(/[\p{L}\p{N}_.-]+/uy);
      const key = plain === undefined ? this.unary() : text(plain);
      scanner.skipBlanks().expect(/=/y);
      scanner.skipLines();
      entries.push([key, this.statements.assigned()]);
    }
    return { kind: 'hashtable', entries };
  }

  private quoted(closer: RegExp): Syntax {
    const parts: Syntax[] = [];
    while (!this.scanner.take(closer)) parts.push(this.scanner.take(/""/y) ? text('"') : this.expandable(QUOTED_TEXT));
    return { kind: 'expansion', parts };
  }

  /** One piece of a text in which variables expand. */
  private expandable(plain: RegExp): Syntax {
    const { scanner } = this;
    if (scanner.take(/\$\(/y)) return this.statements.until(/\)/y);
    const name = scanner.take(VARIABLE);
    if (name) return variable(name);
    const escaped = scanner.take(/`(?:u\{[\da-f]{1,5}\}|[^])/iy)?.slice(1);
    if (escaped === undefined) return text(scanner.take(plain) ?? scanner.expect(/[^]/y));
    return text(
      escaped.length > 1 ? String.fromCodePoint(parseInt(escaped.slice(2), 16)) : (ESCAPES[escaped] ?? escaped),
    );
  }
}

/** Without `System.`, and with the namespace that a `using` lets a script leave out. */
export function shortTypeName(name: string): string {
  return name
    .toLowerCase()
    .replace(/^system\./, '')
    .replace(/^(?:(?:file|directory)(?:info)?|path|filestream|stream(?:reader|writer))$/, 'io.$&')
    .replace(/^process$/, 'diagnostics.$&');
}

function variable(written: string): Syntax {
  const name = written.replace(/^[$@]\{?|\}$/g, '').toLowerCase();
  return { kind: 'variable', name: name === 'psitem' ? '_' : name };
}

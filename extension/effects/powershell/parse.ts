import type { Trace } from '../core/trace';
import { Expressions } from './parse-expressions';
import { InvalidSyntax, Scanner } from './scanner';
import {
  branch,
  type Clause,
  NOTHING,
  type Redirect,
  sequence,
  type Stage,
  type Syntax,
  text,
  valued,
  type Word,
} from './syntax';

const KEYWORD =
  /(?:if|while|until|for|foreach|param)(?=\s*\()|(?:do|try|catch|finally|trap|begin|process|end|clean)(?=\s*[{[])|(?:switch|function|filter|class|enum|using|return|throw|exit|break|continue)(?![\w.-])/iy;
const STAGE_END = /[\r\n;|)}\]]|&|$/y;
const COMMAND_END = /[\r\n;|)}&]|$/y;
const STARTS_EXPRESSION =
  /[$('"[{,!+]|@[({'"]|-(?:not|bnot|join|split)\b|-[-\d$(]|\d[\d.]*(?:[kmgtp]b|x[\da-f]+)?(?![\w.\\])|\d+\.\./iy;
const REDIRECT = /[1-6*]?>>?/y;

/**
 * Reads a script as far as it is valid. The tree-sitter grammar is not used, because it refuses everyday commands such
 * as `git checkout -- .`, `./build.ps1 x` and `dir $env:TEMP\x`.
 */
export function parse(source: string, trace: Trace): { script: Syntax; isValid: boolean } {
  const statements: Syntax[] = [];
  try {
    new Parser(new Scanner(source, trace)).readInto(statements, /$/y);
    return { script: sequence(statements), isValid: true };
  } catch (error) {
    if (error instanceof InvalidSyntax) return { script: sequence(statements), isValid: false };
    throw error;
  }
}

class Parser {
  private readonly expressions: Expressions;

  constructor(private readonly scanner: Scanner) {
    this.expressions = new Expressions(scanner, this);
  }

  readInto(statements: Syntax[], closer: RegExp): void {
    const { scanner } = this;
    while (scanner.skipLines().take(closer) === undefined) {
      if (!scanner.take(/;|:\w+/y)) statements.push(this.one());
    }
  }

  until(closer: RegExp): Syntax {
    const statements: Syntax[] = [];
    this.scanner.nested(() => this.readInto(statements, closer));
    return sequence(statements);
  }

  private one(): Syntax {
    const { scanner } = this;
    // Attributes, as in `[CmdletBinding()] param(…)`.
    while (scanner.sees(/\[\w+\(/y)) {
      this.expressions.typeName();
      scanner.skipLines();
    }
    const keyword = scanner.take(KEYWORD)?.toLowerCase();
    if (keyword) return this.afterKeyword(keyword);
    const steps = [this.pipeline()];
    const chain: Syntax[] = [{ kind: 'and', steps }];
    for (let operator; (operator = scanner.skipBlanks().take(/&&|\|\|/y));) {
      scanner.skipLines();
      if (operator === '&&' && chain.length === 1) steps.push(this.pipeline());
      else chain.push(branch(this.pipeline()));
    }
    if (!scanner.take(/&/y) && !scanner.sees(STAGE_END)) throw new InvalidSyntax();
    return sequence(steps.length > 1 ? chain : [...steps, ...chain.slice(1)]);
  }

  private afterKeyword(keyword: string): Syntax {
    const { scanner, expressions } = this;
    switch (keyword) {
      case 'param':
        scanner.skipLines().expect(/\(/y);
        return { kind: 'parameters', parameters: expressions.parameters() };
      case 'if':
        return this.ifStatement();
      case 'function':
      case 'filter':
        return this.functionDefinition(keyword === 'filter');
      case 'foreach': {
        const variable =
          scanner
            .skipLines()
            .expect(/\(\s*\$\w+\s+in\b/iy)
            .match(/\w+/)?.[0] ?? '';
        return { kind: 'foreach', variable: variable.toLowerCase(), source: this.until(/\)/y), body: this.block() };
      }
      case 'switch':
        return this.switchStatement();
      case 'class':
        return this.classDefinition();
      case 'enum':
        scanner.expect(/[^}]*\}/y);
        return NOTHING;
      case 'using':
        scanner.take(/[^\r\n;]*/y);
        return NOTHING;
      case 'throw':
      case 'exit':
        return this.optionalPipeline();
      case 'return':
      case 'break':
      case 'continue':
        return { kind: 'leave', body: this.optionalPipeline() };
      case 'try':
        return { kind: 'try', body: this.block() };
      case 'finally':
      case 'begin':
      case 'end':
        return this.block();
      case 'process':
        return { kind: 'foreach', variable: '_', source: { kind: 'variable', name: 'input' }, body: this.block() };
    }
    while (scanner.skipLines().take(/,/y) || (scanner.sees(/\[/y) && expressions.typeName()));
    const condition = scanner.take(/\(/y) ? this.until(/\)/y) : NOTHING;
    // The `while` of a `do` has no body.
    const body = scanner.takeAhead(/\{/y) ? this.until(/\}/y) : NOTHING;
    return { kind: 'loop', condition, body };
  }

  private ifStatement(): Syntax {
    const { scanner } = this;
    const clauses: Clause[] = [];
    do {
      scanner.skipLines().expect(/\(/y);
      clauses.push({ condition: this.until(/\)/y), body: this.block() });
    } while (scanner.takeAhead(/elseif\b/iy));
    return { kind: 'branches', clauses, otherwise: scanner.takeAhead(/else\b/iy) ? this.block() : undefined };
  }

  private optionalPipeline(): Syntax {
    return this.scanner.skipBlanks().sees(STAGE_END) ? NOTHING : this.pipeline();
  }

  private block(): Syntax {
    this.scanner.skipLines().expect(/\{/y);
    return this.until(/\}/y);
  }

  private functionDefinition(isFilter: boolean): Syntax {
    const { scanner } = this;
    const name = scanner
      .skipLines()
      .expect(/[^\s({]+/y)
      .toLowerCase()
      .replace(/^\w+:/, '');
    const listStart = scanner.skipLines().position;
    if (scanner.take(/\(/y)) this.expressions.parameters();
    const list = scanner.source.slice(listStart, scanner.position);
    const bodyStart = scanner.skipLines().position + 1;
    this.block();
    const body = scanner.source.slice(bodyStart, scanner.position - 1);
    return { kind: 'function', name, source: (list && `param${list};`) + (isFilter ? `process{${body}}` : body) };
  }

  private switchStatement(): Syntax {
    const { scanner, expressions } = this;
    let readsFile = false;
    let operator = '-eq';
    for (let option; (option = scanner.skipLines().take(/-\w+/y));) {
      readsFile = /^-f/i.test(option);
      if (/^-[rw]/i.test(option)) operator = /^-r/i.test(option) ? '-match' : '-like';
    }
    const start = scanner.position;
    const value = expressions.argument();
    const reading: Stage = {
      head: text('Get-Content'),
      words: [{ value }],
      redirects: [],
      start,
      end: scanner.position,
    };
    const clauses: Syntax[] = [];
    scanner.skipLines().expect(/\{/y);
    while (!scanner.skipLines().take(/\}/y)) {
      if (scanner.take(/;/y)) continue;
      const right = expressions.argument();
      const body = branch(this.block());
      const condition: Syntax = { kind: 'operator', operator, left: { kind: 'variable', name: '_' }, right };
      const isPlain = right.kind === 'text' && right.text.toLowerCase() !== 'default';
      clauses.push(isPlain ? { kind: 'branches', clauses: [{ condition, body }] } : sequence([right, body]));
    }
    return {
      kind: 'foreach',
      variable: '_',
      source: readsFile ? { kind: 'pipeline', stages: [reading] } : value,
      body: sequence(clauses),
    };
  }

  /** Any of a class's methods may run. */
  private classDefinition(): Syntax {
    const { scanner, expressions } = this;
    const members: Syntax[] = [];
    scanner.expect(/[^{]*\{/y);
    while (!scanner.skipLines().take(/\}/y)) {
      if (scanner.sees(/\[/y)) expressions.typeName();
      else if (scanner.take(/\(/y)) expressions.parameters();
      else if (scanner.sees(/\{/y)) members.push(this.block());
      else if (scanner.take(/=\s*/y)) members.push(expressions.expression());
      else scanner.expect(/[\w$;:]+/y);
    }
    return branch(sequence(members));
  }

  private pipeline(): Syntax {
    const { scanner } = this;
    const first = this.stage();
    const assignment = first.words ? undefined : scanner.take(/(?:[-+*/%]|\?\?)?=/y);
    if (assignment) {
      const right = valued(scanner.skipLines().nested(() => this.assigned()));
      const operator = assignment.slice(0, -1);
      return {
        kind: 'assign',
        target: first.head,
        value: operator ? { kind: 'operator', operator, left: first.head, right } : right,
      };
    }
    const stages = [first];
    while (scanner.takeAhead(/\|(?!\|)/y)) {
      scanner.skipLines();
      stages.push(this.stage());
    }
    return stages.length === 1 && !first.words && first.redirects.length === 0
      ? first.head
      : { kind: 'pipeline', stages };
  }

  /** A statement with its later clauses, as in `$x = try {…} catch {…}`. */
  assigned(): Syntax {
    const clauses = [this.one()];
    for (let keyword; (keyword = this.scanner.takeAhead(/(?:catch|finally)(?=\s*[{[])/iy));) {
      clauses.push(this.afterKeyword(keyword.toLowerCase()));
    }
    return clauses.length > 1
      ? { kind: 'operator', operator: ':', left: clauses[0] ?? NOTHING, right: sequence(clauses.slice(1)) }
      : sequence(clauses);
  }

  private stage(): Stage {
    const { scanner, expressions } = this;
    const start = scanner.position;
    const redirects: Redirect[] = [];
    const operator = scanner.take(/&|\.(?=[\s$'"({])/y);
    if (!operator && scanner.sees(STARTS_EXPRESSION)) {
      const head = expressions.expression();
      while (this.redirect(redirects));
      return { head, redirects, start, end: scanner.position };
    }
    scanner.skipBlanks();
    const head = expressions.argument();
    const words: Word[] = [];
    let end = scanner.position;
    while (!scanner.skipBlanks().sees(COMMAND_END)) {
      if (scanner.sees(/</y)) throw new InvalidSyntax();
      const verbatim = scanner.take(/--%[^\r\n|]*/y);
      if (verbatim)
        for (const [word] of verbatim.slice(3).matchAll(/(?:"[^"]*"?|[^\s"])+/g))
          words.push({ value: text(word.replaceAll('"', '')) });
      else if (!this.redirect(redirects)) words.push(expressions.word());
      end = scanner.position;
    }
    return { head, words, isDotSourced: operator === '.', redirects, start, end };
  }

  private redirect(redirects: Redirect[]): boolean {
    const { scanner } = this;
    const operator = scanner.skipBlanks().take(REDIRECT);
    if (!operator || scanner.take(/&\d/y)) return operator !== undefined;
    scanner.skipBlanks();
    redirects.push({
      target: this.expressions.argument(),
      appends: operator.endsWith('>>'),
      takesOutput: !/^[2-6]/.test(operator),
    });
    return true;
  }
}

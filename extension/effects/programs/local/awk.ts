import type { Context } from '../../core/context';
import { commonHazards } from '../../core/hazard';
import {
  concat,
  derived,
  EMPTY,
  hasOrigin,
  literal,
  SOME_NAME,
  UNKNOWN,
  unknown,
  type Value,
  withText,
} from '../../core/value';
import { type Family, program } from '../program';
import { firstField, mapLines, readOperands, someLines, transformed, unescaped } from './streams';

const PRINTS_EACH_LINE = /(^|[};\s])1\s*;?\s*$|(^|\})\s*\{([^{}]*;)?\s*print(\s+\$0)?\s*;?\s*\}|^\s*!/;

const TOKEN = /"(?:\\.|[^"\\\n])*"?|#[^\n]*|\$?\w+|>>|[<>]=|\|[|&]|\S|\n/y;
const REGEX_LITERAL = /\/(?:\\.|[^/\\\n])*\/?/y;
const ENDS_OPERAND = /^([;{}\n,<>|]|>>|\|[|&]|&)$/;
const MAX_OPERAND_TOKENS = 100;

function tokenize(source: string): string[] {
  const tokens: string[] = [];
  for (let position = 0; position < source.length;) {
    const startsRegex = source[position] === '/' && !/^[\w$")\]]/.test(tokens.at(-1) ?? '');
    const pattern = startsRegex ? REGEX_LITERAL : TOKEN;
    pattern.lastIndex = position;
    const token = pattern.exec(source)?.[0];
    position += token?.length ?? 1;
    if (token && token[0] !== '#') tokens.push(token);
  }
  return tokens;
}

/** What an awk program does besides printing. */
class AwkProgram {
  private readonly tokens: string[];

  constructor(
    private readonly context: Context,
    source: string,
    private readonly variables: Map<string, string>,
    private readonly input: Value,
  ) {
    this.tokens = tokenize(source);
    for (const [index, name] of this.tokens.entries()) {
      if (!/^\w+$/.test(name) || this.tokens[index + 1] !== '=' || this.tokens[index + 2] === '=') continue;
      // The order in which statements run is not followed, so only a variable that is set once has a value.
      variables.set(name, variables.has(name) ? UNKNOWN : this.operandAt(index + 2).text);
    }
  }

  /** Reports the effects, and returns the data that the program takes in besides its input. */
  follow(): Value {
    const { tokens, context } = this;
    const taken: Value[] = [];
    /** How deep in parentheses the current `print` statement is; undefined outside one. */
    let printDepth: number | undefined;
    for (const [index, token] of tokens.entries()) {
      const isRedirection = printDepth === 0;
      if (/^printf?$/.test(token)) printDepth = 0;
      else if (/^[;{}\n]$/.test(token)) printDepth = undefined;
      else if (printDepth !== undefined && /^[()]$/.test(token)) printDepth += token === '(' ? 1 : -1;
      else if (token === 'system' && tokens[index + 1] === '(') taken.push(this.run(this.operandAt(index + 2)));
      else if (token === 'ENVIRON' && tokens[index + 1] !== '[') taken.push(unknown({ kind: 'environment' }));
      else if (token === 'ENVIRON' && printDepth !== undefined)
        taken.push(context.variable(tokens[index + 2]?.slice(1, -1) ?? ''));
      else if (token === 'getline') taken.push(this.getline(index));
      else if (isRedirection && /^\|&?$/.test(token))
        taken.push(this.run(this.operandAt(index + 1), derived(this.input)));
      else if (isRedirection && token === '>') context.files.write(this.operandAt(index + 1), derived(this.input));
      else if (isRedirection && token === '>>') context.files.append(this.operandAt(index + 1), derived(this.input));
    }
    return concat(taken);
  }

  private run(command: Value, stdin = EMPTY): Value {
    return this.context.with({ stdin }).interpret('bash', command);
  }

  private getline(index: number): Value {
    const { tokens } = this;
    if (/^\|&?$/.test(tokens[index - 1] ?? '')) {
      const before = tokens.slice(Math.max(0, index - MAX_OPERAND_TOKENS), index - 1);
      const start = before.findLastIndex((token) => token === '(' || ENDS_OPERAND.test(token)) + 1;
      return this.run(this.valueOf(before.slice(start)));
    }
    const offset = tokens.slice(index + 1, index + 3).indexOf('<');
    return offset < 0 ? EMPTY : this.context.files.read(this.operandAt(index + offset + 2));
  }

  /** The concatenation that starts at a token. */
  private operandAt(start: number): Value {
    const operand: string[] = [];
    let depth = 0;
    for (const token of this.tokens.slice(start, start + MAX_OPERAND_TOKENS)) {
      depth += token === '(' ? 1 : token === ')' ? -1 : 0;
      if (depth < 0 || (depth === 0 && ENDS_OPERAND.test(token))) break;
      operand.push(token);
    }
    return this.valueOf(operand);
  }

  private valueOf(tokens: readonly string[]): Value {
    const pieces = tokens.map((token) => {
      if (token[0] === '"') return unescaped(token.slice(1, -1));
      if (/^(\d+|F?NR|NF)$/.test(token)) return SOME_NAME;
      return /^[()]$/.test(token) ? '' : (this.variables.get(token) ?? UNKNOWN);
    });
    this.context.trace.spend(pieces.reduce((length, piece) => length + piece.length, 0) / 64);
    const text = pieces.join('');
    return text.includes(UNKNOWN) ? withText(derived(this.input), text) : literal(text);
  }
}

/** The exact result of the commonest program, `{print $N}`. */
function printedField(context: Context, input: Value, field: string, separator: string | undefined): Value {
  const split = (line: string): string[] => (separator ? line.split(separator) : line.trim().split(/\s+/));
  const pick = (line: string): string =>
    field === '0' || line === SOME_NAME ? line : (split(line).at(field === 'NF' ? -1 : Number(field) - 1) ?? '');
  const result = mapLines(input, (lines) => ((separator?.length ?? 0) > 1 ? undefined : lines.map(pick)));
  return field === '1' ? firstField(context, input, separator, result.text) : transformed(input, result);
}

const awk = program({
  options: {
    separator: '-F= --field-separator=',
    variable: '-v= --assign=',
    source: '-e= --source=',
    sourceFile: '-f= -E= --file= --exec=',
    include: '-i= --include=',
    valued: '-l= -W= --load=',
  },
  stopAtOperand: true,
  run(context, args) {
    const hasSource = args.has('source', 'sourceFile');
    const fromFiles = args
      .values('sourceFile')
      .map((name) => (name.text === '-' ? context.stdin : (context.files.script(name) ?? literal('{}'))));
    if (hasOrigin(concat(fromFiles), 'download')) context.hazard(commonHazards.downloadAsCode);
    const source = concat(hasSource ? args.values('source').concat(fromFiles) : args.operands.slice(0, 1), '\n').text;
    const operands = args.operands.slice(hasSource ? 0 : 1);
    const isAssignment = ({ text }: Value): boolean => /^\w+=/.test(text);
    const names = operands.filter((operand) => !isAssignment(operand));
    const assignments = args.values('variable').concat(operands.filter(isAssignment));
    const variables = new Map(
      assignments.map(({ text }) => [text.split('=', 1)[0] ?? '', text.slice(text.indexOf('=') + 1)]),
    );
    const isInPlace = args.values('include').some(({ text }) => text.startsWith('inplace'));
    const input = isInPlace ? derived() : readOperands(context, names);
    const taken = new AwkProgram(context, source, variables, input).follow();
    // A file keeps only what the program prints.
    if (isInPlace && !args.operands.slice(0, 1).some(({ text }) => PRINTS_EACH_LINE.test(text)))
      names.forEach((name) => context.mayOverwrite(name));
    if (isInPlace) return names.forEach((name) => context.files.edit(name));
    const separator = args.value('separator')?.text;
    const field = /^\{ ?print \$(\d+|NF);? ?\}$/.exec(
      source.trim().replace(/\s+/g, ' ').replace('print$', 'print $'),
    )?.[1];
    if (field) return printedField(context, input, field, separator);
    const printsNames =
      separator === '=' && taken.text === '' && /^[^{};]*\{\s*print\s*\$1(?:[\s,]*"[^"]*")?;?\s*\}\s*$/.test(source);
    if (printsNames) return firstField(context, input, separator, UNKNOWN);
    const printsWholeLines = !source.replace(/\{ ?print( \$0)?;? ?\}/, '').includes('{');
    return printsWholeLines && taken.text === '' ? someLines(input) : derived(input, taken, concat(assignments));
  },
});

export const awkFamily: Family = { programs: { 'awk gawk mawk nawk': awk } };

import type { SyntaxNode } from './grammars';
import { LimitExceeded } from '../core/limits';
import type { Trace } from '../core/trace';
import { UNKNOWN } from '../core/value';

/** What Python and JavaScript have in common, as far as it bears on effects. Statements are expressions too. */
export type Code =
  | { kind: 'text'; text: string }
  | { kind: 'number'; text: string }
  | { kind: 'name'; name: string }
  | { kind: 'module'; name: string; importsAll?: boolean }
  | { kind: 'template'; parts: Code[] }
  | { kind: 'list'; items: Code[] }
  | { kind: 'record'; fields: Field[] }
  | { kind: 'spread'; value: Code }
  | { kind: 'member'; object: Code; key: Code }
  | CallCode
  | { kind: 'operator'; operator: string; left: Code; right: Code }
  | { kind: 'not'; value: Code }
  /** In a pattern, `value` is the default. */
  | { kind: 'assign'; target: Code; value: Code; declares: boolean }
  | FunctionCode
  | { kind: 'class'; body: Code }
  | { kind: 'block'; body: Code[]; scoped?: boolean }
  | { kind: 'try'; parts: Code[] }
  /** What runs only if the script is not imported. */
  | { kind: 'main'; body: Code }
  | { kind: 'if'; condition: Code; then: Code; otherwise: Code }
  /** Gives the list of its body's results, as a comprehension does. */
  | { kind: 'loop'; target: Code; source: Code; body: Code }
  /** `return`, `continue` or `break`. */
  | { kind: 'leave'; result?: Code }
  /** Anything else: its result is made from its parts. */
  | { kind: 'other'; parts: Code[] };

/** Without a key, the value is spread. */
export interface Field {
  key?: Code;
  value: Code;
}

export interface CallCode {
  kind: 'call';
  callee: Code;
  args: Code[];
  keywords: Field[];
  /** Its one argument is the template that the callee tags. */
  isTagged?: boolean;
  start: number;
  end: number;
}

export interface FunctionCode {
  kind: 'function';
  parameters: Code[];
  body: Code;
}

export const NOTHING: Code = { kind: 'text', text: '' };
export const ANYTHING: Code = { kind: 'other', parts: [] };
/** Chains such as `a + b + c` and `else if` nest in a syntax tree, so this is well above the limit for commands. */
export const MAX_SYNTAX_DEPTH = 400;

const NODE_COST = 3;
const RUNS_AS_MAIN = /^if ?\(?(?:__name__ ?== ?['"]__main__['"]|require\.main ?===? ?module|import\.meta\.main)[):]/;
const ESCAPE = /\\(?:x(\p{AHex}{2})|u\{(\p{AHex}{1,5})\}|u(\p{AHex}{4})|U000(\p{AHex}{5})|([0-7]{1,3})|(\r\n|[^]))/gu;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\n': '', '\r\n': '' };

export const text = (value: string): Code => ({ kind: 'text', text: value });
export const member = (object: Code, name: string): Code => ({ kind: 'member', object, key: text(name) });
export const block = (body: Code[]): Code => ({ kind: 'block', body });
export const declare = (target: Code, value: Code): Code => ({ kind: 'assign', target, value, declares: true });
export const perhaps = (then: Code): Code => ({ kind: 'if', condition: ANYTHING, then, otherwise: NOTHING });

/** Resolves backslash escapes. `other` says what becomes of one that has no meaning. */
export function unescape(source: string, other: (character: string) => string): string {
  return source.replace(
    ESCAPE,
    (_, x?: string, braced?: string, u?: string, long?: string, octal?: string, plain = '') => {
      const hex = x ?? braced ?? u ?? long;
      if (hex ?? octal) return String.fromCodePoint(hex ? parseInt(hex, 16) : parseInt(octal ?? '', 8));
      return ESCAPED[plain] ?? other(plain);
    },
  );
}

/** How each type of syntax node becomes `Code`. */
export type Translations = ReadonlyMap<string, Translation>;
export type Translation = (node: SyntaxNode, translator: Translator) => Code;

/** Turns a syntax tree into `Code`. */
export class Translator {
  /** An unknown piece stands where code does. */
  hasUnknownCode = false;
  /** Names that Python's `global` and `nonlocal` have claimed. */
  readonly outerNames = new Set<string>();
  private depth = 0;

  constructor(
    readonly source: string,
    private readonly translations: Translations,
    private readonly trace: Trace,
  ) {}

  code(node: SyntaxNode | null | undefined): Code {
    if (!node) return NOTHING;
    this.trace.spend(NODE_COST);
    if (++this.depth > MAX_SYNTAX_DEPTH) throw new LimitExceeded('nesting');
    const translate = this.translations.get(node.type);
    const code: Code = translate ? translate(node, this) : { kind: 'other', parts: this.parts(node) };
    this.depth--;
    return code;
  }

  field(node: SyntaxNode, name: string): Code {
    return this.code(node.childForFieldName(name));
  }

  children(node: SyntaxNode | null): SyntaxNode[] {
    return (node?.namedChildren ?? []).filter(
      (child): child is SyntaxNode => child !== null && child.type !== 'comment',
    );
  }

  parts(node: SyntaxNode | null): Code[] {
    return this.children(node).map((child) => this.code(child));
  }

  first(node: SyntaxNode): Code {
    return this.code(this.children(node)[0]);
  }

  /** The text of a name or an operator. */
  word(node: SyntaxNode | null | undefined): string {
    const word = node ? this.source.slice(node.startIndex, node.endIndex) : '';
    if (word.includes(UNKNOWN)) this.hasUnknownCode = true;
    return word;
  }

  /** A string from `start` to `end`, with the code in `holes` filled in. */
  template(start: number, end: number, holes: SyntaxNode[], decode: (source: string) => string): Code {
    const parts: Code[] = [];
    let position = start;
    for (const hole of holes) {
      parts.push(text(decode(this.source.slice(position, hole.startIndex))), this.first(hole));
      position = hole.endIndex;
    }
    const last = text(decode(this.source.slice(position, end)));
    return parts.length === 0 ? last : { kind: 'template', parts: [...parts, last] };
  }

  operator(node: SyntaxNode, operator = this.word(node.childForFieldName('operator'))): Code & { kind: 'operator' } {
    return { kind: 'operator', operator, left: this.field(node, 'left'), right: this.field(node, 'right') };
  }

  /** The body of an `if`, which may be the usual test of whether the script is run rather than imported. */
  consequence(node: SyntaxNode): Code {
    const body = this.field(node, 'consequence');
    const start = node.startIndex;
    return RUNS_AS_MAIN.test(this.source.slice(start, start + 100)) ? { kind: 'main', body } : body;
  }

  /** An operator before one operand. Only a negative number is worked out. */
  unary(node: SyntaxNode): Code {
    const operand = this.first(node);
    const isNegative = operand.kind === 'number' && this.source[node.startIndex] === '-';
    return isNegative ? { kind: 'number', text: `-${operand.text}` } : { kind: 'other', parts: [operand] };
  }

  /** `a += b` and its kin. */
  update(node: SyntaxNode): Code {
    const value = this.operator(node, this.word(node.childForFieldName('operator')).slice(0, -1));
    return { kind: 'assign', target: value.left, value, declares: false };
  }
}

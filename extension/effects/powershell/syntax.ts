/** A piece of PowerShell. Each gives a list of objects. */
export type Syntax =
  | { kind: 'text'; text: string }
  /** The name is in lower case, with its `env:` if it has one. */
  | { kind: 'variable'; name: string }
  /** A string with parts to expand. */
  | { kind: 'expansion'; parts: Syntax[] }
  /** Statements, or the items of an array. */
  | { kind: 'sequence'; items: Syntax[] }
  | { kind: 'hashtable'; entries: [key: Syntax, value: Syntax][] }
  | { kind: 'scriptBlock'; source: string }
  | { kind: 'type'; name: string }
  | ({ kind: 'member'; object: Syntax; name: Syntax; args?: Syntax[] } & Span)
  | { kind: 'operator'; operator: string; left: Syntax; right: Syntax }
  | { kind: 'cast'; type: string; value: Syntax }
  | { kind: 'assign'; target: Syntax; value: Syntax }
  | { kind: 'pipeline'; stages: Stage[] }
  /** At most one of the bodies runs. */
  | { kind: 'branches'; clauses: Clause[]; otherwise?: Syntax }
  /** A body that runs any number of times. */
  | { kind: 'loop'; condition: Syntax; body: Syntax }
  /** However it ends, the clauses after it may run. */
  | { kind: 'try'; body: Syntax }
  /** Pipelines joined by `&&`. */
  | { kind: 'and'; steps: Syntax[] }
  /** `return`, `continue` or `break`. */
  | { kind: 'leave'; body: Syntax }
  | { kind: 'foreach'; variable: string; source: Syntax; body: Syntax }
  | { kind: 'function'; name: string; source: string }
  | { kind: 'parameters'; parameters: Syntax[] };

export interface Clause {
  condition: Syntax;
  body: Syntax;
}

interface Span {
  start: number;
  end: number;
}

/** A command with its words, or an expression. */
export interface Stage extends Span {
  head: Syntax;
  words?: Word[];
  /** Run with `.`, in the caller's scope. */
  isDotSourced?: boolean;
  redirects: Redirect[];
}

export interface Word {
  /** `-Name` as written, without a colon. Its value is set only by `-Name:value`. */
  parameter?: string;
  value?: Syntax;
  /** `@name`. */
  isSplat?: boolean;
  /** Unquoted, so that a program on Unix gets its wildcards expanded. */
  isBare?: boolean;
}

export interface Redirect {
  target: Syntax;
  appends: boolean;
  takesOutput: boolean;
}

export const NOTHING: Syntax = { kind: 'sequence', items: [] };
export const text = (value: string): Syntax => ({ kind: 'text', text: value });
/** An assignment gives its value only where one is asked for, as in `$a = $b = 1`. */
export const valued = (syntax: Syntax): Syntax =>
  syntax.kind === 'assign' ? sequence([syntax, syntax.target]) : syntax;
export const branch = (body: Syntax): Syntax => ({
  kind: 'branches',
  clauses: [{ condition: NOTHING, body }],
});
export const sequence = (items: Syntax[]): Syntax =>
  items.length === 1 && items[0] ? items[0] : { kind: 'sequence', items };

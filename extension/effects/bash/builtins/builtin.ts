import type { Argument } from '../assignments';
import type { Invocation } from '../command';
import type { Outcome } from '../state';

/** Follows a built-in command. Without an outcome, it works and the shell goes on in its step's state. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type
export type Builtin = (invocation: Invocation, args: readonly Argument[]) => Outcome | void;

/** A key lists the names that a built-in goes by, separated by spaces. */
export type Builtins = Readonly<Record<string, Builtin>>;

export interface Flags {
  /** The letters given after `-`. */
  on: string;
  /** The letters given after `+`. */
  off: string;
  operands: readonly Argument[];
}

/** Reads the options of a built-in none of whose options takes a value. */
export function flagsOf(args: readonly Argument[]): Flags {
  const flags = { on: '', off: '' };
  let count = 0;
  for (const { text } of args) {
    if (!/^([-+][A-Za-z]+|--)$/.test(text)) break;
    count++;
    if (text === '--') break;
    flags[text[0] === '-' ? 'on' : 'off'] += text.slice(1);
  }
  return { ...flags, operands: args.slice(count) };
}

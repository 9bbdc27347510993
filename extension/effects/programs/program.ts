import type { Context } from '../core/context';
import type { Hazard } from '../core/hazard';
import { EMPTY, type Value } from '../core/value';
import { type Arguments, optionParser, type OptionStyle, type OptionTable } from './options';
import { inEachReading } from './readings';

/** Reports what a program would do with these arguments, and returns what it would print. */
export type Program = (context: Context, words: readonly Value[]) => Value;

/** The programs of one file. A key lists the names that a program goes by, separated by spaces. */
export interface Family {
  programs: Readonly<Record<string, Program>>;
  /** Further hazards of programs whose entry is in another family, or that have none. What these print is ignored. */
  alongside?: Readonly<Record<string, Program>>;
  /** Entries that only give the secret which a program prints, besides what its own entry says. */
  secrets?: Readonly<Record<string, Program>>;
  hazards?: Readonly<Record<string, Hazard>>;
}

interface Description<Name extends string> extends OptionStyle {
  options?: OptionTable<Name>;
  /** Returns what is printed; nothing for a silent program. */
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type
  run(context: Context, args: Arguments<Name>): Value | void;
}

/** A program described as its man page does: its options, and what it does to its operands. */
export function program<Name extends string = never>(description: Description<Name>): Program {
  const parse = optionParser(description.options ?? ({} as OptionTable<Name>), description);
  return (context, words) =>
    inEachReading(
      context,
      (valued) => parse(words, valued),
      (args) => description.run(context, args) ?? EMPTY,
    );
}

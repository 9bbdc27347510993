import type { Context } from '../../core/context';
import type { GlimpseEffect } from '../../core/effect';
import { glimpse } from '../../core/secret-flow';
import {
  concat,
  derived,
  isKnown,
  literal,
  type SearchFilter,
  SOME_NAME,
  UNKNOWN,
  unknown,
  type Value,
  withText,
} from '../../core/value';

/** Text that a program makes up itself, with nothing of its input in it. */
export const OUTPUT: Value = unknown({ kind: 'output' });
/** One line that holds a number, a date or the like. */
export const TAME_LINE: Value = literal(`${SOME_NAME}\n`);
export const HERE: Value = literal('.');

/** The contents of a file, or standard input for `-`. */
export function readOperand(context: Context, name: Value): Value {
  return name.text === '-' ? context.stdin : context.files.read(name);
}

/** The contents of the files one after another, or standard input if there are none. */
export function readOperands(context: Context, names: readonly Value[]): Value {
  return names.length === 0 ? context.stdin : concat(names.map((name) => readOperand(context, name)));
}

/** Data with these origins, of which the text is no longer known. Lines still start as they did. */
export function obscured(value: Value): Value {
  return withText(value, UNKNOWN);
}

/** The lines of a text, unless it has a piece that could be anything. */
export function linesOf({ text }: Value, terminator = '\n'): string[] | undefined {
  if (text.includes(UNKNOWN)) return undefined;
  const lines = text.split(terminator);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export function joinLines(lines: readonly string[], terminator = '\n'): string {
  return lines.map((line) => line + terminator).join('');
}

/** A stream changed line by line: exactly if its text is known and `change` can tell. */
export function mapLines(input: Value, change: (lines: string[]) => string[] | undefined): Value {
  const lines = input.text.includes('\0') ? undefined : linesOf(input);
  const changed = lines && change(lines);
  return changed ? withText(input, joinLines(changed)) : obscured(input);
}

/** Some of a stream's lines, in any order. Each known line may be a file's name, so all of them stay in sight. */
export function someLines(input: Value): Value {
  return input.text === '' || input.text.includes(UNKNOWN) ? input : withText(input, input.text + UNKNOWN);
}

/** The lines that `pick` chooses among the known ones, and all unknown ones. */
export function pickLines(input: Value, pick: (lines: string[]) => string[] | undefined): Value {
  if (input.text === UNKNOWN || input.text === '') return input;
  const lines = input.text.replace(/\n$/, '').split('\n');
  const picked = input.text.includes('\0') ? undefined : pick(lines.filter((line) => !line.includes(UNKNOWN)));
  if (!picked) return someLines(input);
  return withText(input, joinLines(picked.concat(lines.filter((line) => line.includes(UNKNOWN)))));
}

/** The same data without the values of the environment, for a filter that lets no secret through. */
export function withoutEnvironment(value: Value): Value {
  return { text: value.text, origins: value.origins.filter(({ kind }) => kind !== 'environment') };
}

/** What is left when a filter shows only the names of variables, or a count. */
export function withoutValues(context: Context, input: Value, shows: GlimpseEffect['shows']): Value {
  return withoutEnvironment(glimpse(context, input, shows));
}

/** A transformation's result: its exact text if there is one, and lines that no longer start with a file's name. */
export function transformed(input: Value, result: Value): Value {
  return input.origins.length === 0 && isKnown(result) ? result : withText(derived(input), result.text);
}

/** What is left of the data in the first field of each line: before `=` a variable's name, before `:` a file's. */
export function firstField(context: Context, input: Value, separator: string | undefined, text: string): Value {
  if (separator === '=') return withText(withoutValues(context, input, 'firstFields'), text);
  const origins = input.origins.map((origin) =>
    separator === ':' && origin.kind === 'matches' && origin.named
      ? { kind: 'names' as const, path: origin.path, filter: origin.filter }
      : origin,
  );
  return { text, origins };
}

/** A name in a folder, spelled as `find` and `ls` print it. */
export function below(folder: Value, name: string): Value {
  return withText(folder, folder.text.endsWith('/') ? folder.text + name : `${folder.text}/${name}`);
}

export function orHere(names: readonly Value[]): readonly Value[] {
  return names.length > 0 ? names : [HERE];
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '0': '\0', '000': '\0' };

/** Reads `\n`, `\t` and `\0` in a delimiter or a format. */
export function unescaped(text: string): string {
  return text.replace(/\\(000|.)/gs, (_, code: string) => ESCAPES[code] ?? code);
}

/** The names of some of the files at or under a place. They stay traceable to it whatever is done to their text. */
export function namesUnder({ files }: Context, place: Value, filter?: SearchFilter): Value {
  const path = files.locate(place)?.path;
  return path === undefined ? obscured(place) : unknown({ kind: 'names', path, filter });
}

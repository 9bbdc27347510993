// What the readers of package.json, makefiles and their kin share.
import { isRoot, join, parentOf } from '../../common/paths';
import { lineAt } from '../core/cause';
import type { Context } from '../core/context';
import { commonHazards } from '../core/hazard';
import { markingPrinted, withinScript } from '../core/script-boundary';
import { commandIn, type Script } from '../core/script-file';
import type { SourceLanguage } from '../core/trace';
import { concat, derived, EMPTY, hasOrigin, literal, type Value, withText } from '../core/value';

/** The first and last line of something in a file, from 1. */
export type Lines = [first: number, last: number];

/** The first of the `names` that is a file in a folder, as a path. */
export function findIn({ files }: Context, folder: string, names: readonly string[]): string | undefined {
  return names.map((name) => join(folder, name)).find((path) => files.locate(literal(path))?.entry?.type === 'file');
}

/** The working folder and those above it, nearest first. No project reaches above the home folder. */
export function foldersUpwards({ cwd, trace }: Context): string[] {
  const from = (folder: string): string[] =>
    isRoot(folder) || folder === trace.environment.home ? [folder] : [folder, ...from(parentOf(folder))];
  return cwd === undefined ? [] : from(cwd);
}

export function findUpwards(context: Context, names: readonly string[]): string | undefined {
  for (const folder of foldersUpwards(context)) {
    const path = findIn(context, folder, names);
    if (path !== undefined) return path;
  }
  return undefined;
}

export function openTaskFile(context: Context, name: Value | string | undefined): Script | undefined {
  if (name === undefined) return undefined;
  const file = context.files.script(typeof name === 'string' ? literal(name) : name, 'taskFile');
  if (file && hasOrigin(file, 'download')) context.hazard(commonHazards.downloadAsCode);
  return file?.source ? (file as Script) : undefined;
}

/** Works through a task file within its own budget, and returns what its commands print. */
export function followTaskFile(context: Context, file: Script, follow: () => Value[]): Value {
  return markingPrinted(context, () => derived(concat(withinScript(context, file.source.file, follow) ?? [])));
}

/** The context for what a line of a task file does by itself, such as including another file. */
export function atLines(context: Context, file: Script, lines: Lines, text: string): Context {
  const { cause } = context.state;
  const line = lineAt(commandIn(file, lines, literal(text)).source, 0, text.length, cause);
  return context.with({ cause: { ...cause, text, line } });
}

interface TaskCommand {
  file: Script;
  lines: Lines;
  command: Value;
  language?: SourceLanguage;
  /** The script's name, then its arguments. */
  args?: readonly Value[];
}

export function runCommand(context: Context, { file, lines, command, language = 'bash', args }: TaskCommand): Value {
  if (command.text.trim() === '') return EMPTY;
  return context.with({ stdin: EMPTY }).interpret(language, commandIn(file, lines, command), args);
}

/** Words as a shell would have to be given them. */
export function quoted(words: readonly Value[], language: SourceLanguage = 'bash'): Value {
  const quote = (text: string): string => (language === 'cmd' ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`);
  return concat(
    words.map((word) => (/^[\w@+=:,./-]+$/.test(word.text) ? word : withText(word, quote(word.text)))),
    ' ',
  );
}

/** A command with more arguments after it. */
export function withArguments(command: string, words: readonly Value[], language?: SourceLanguage): Value {
  return words.length === 0 ? literal(command) : concat([literal(command), quoted(words, language)], ' ');
}

import type { Cause } from './effect';
import type { ScriptSource } from './script-file';

/** Where in a script file a command stands. */
export interface ScriptLine {
  source: ScriptSource;
  /** From 1. */
  number: number;
  /** The session wrote some of the command. */
  isSessions: boolean;
  /** The command that started the script. */
  caller: Cause;
}

/** Whether a command stands in somebody else's script, where only definite harm counts. */
export function isInProjectScript({ cause }: { cause: Cause }): boolean {
  return cause.line?.isSessions === false;
}

/** The place of the range `start` to `end` of a script's text. */
export function lineAt(source: ScriptSource, start: number, end: number, caller: Cause): ScriptLine {
  const [number, last] = source.linesOf(start, end);
  return { source, number, isSessions: source.file.hasSessionsText(number, last), caller };
}

/** The script lines that lead to a cause, outermost first. */
export function linesTo({ line }: Cause): ScriptLine[] {
  return line ? [...linesTo(line.caller), line] : [];
}

/**
 * The way from a command of the call into a script, such as `pnpm clean`, `package.json:12`, `git clean -xdf`, with the
 * last file and line. It has no steps if the cause stands in no file.
 */
export function chainOf(cause: Cause): { steps: string[]; path: string; line: number } {
  const lines = linesTo(cause).flatMap(({ caller, source, number }) => [caller.text, `${source.file.name}:${number}`]);
  const { line } = cause;
  return { steps: line ? [...lines, cause.text] : [], path: line?.source.file.path ?? '', line: line?.number ?? 0 };
}

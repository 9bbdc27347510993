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

/** One step on the way from a call to a command in a script. */
export interface ChainLink {
  /** A real path. */
  path: string;
  /** The same as people would write it. */
  name: string;
  line: number;
  command: string;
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

/** The command of the call that starts it all, and the lines that lead from there to the cause. */
export function chainOf(cause: Cause): { start: string; links: ChainLink[] } {
  const lines = linesTo(cause);
  const links = lines.map(({ source, number }, index) => ({
    path: source.file.path,
    name: source.file.name,
    line: number,
    command: (lines[index + 1]?.caller ?? cause).text,
  }));
  return { start: (lines[0]?.caller ?? cause).text, links };
}

import type { Context } from '../core/context';
import { EMPTY, type Value } from '../core/value';

/** The input of a call whose agent can later type into it unchecked. It is told from other empty input by identity. */
export const UNCHECKED_INPUT: Value = { ...EMPTY };

const SHELL = /^((ba|da|z|k|a|fi|tc|c)?sh|pwsh|powershell|cmd|nu)$/;
const INTERPRETER = /^(i?python[\d.]*|pypy\d?|node|deno|tsx|ts-node|irb|pry|ruby|perl|php|lua|R|julia|ghci|iex)$/;
const DATABASE_CLIENT = /^(psql|mysql|mariadb|mongosh|mongo)$/;
/** These run a shell command on a key press. */
const TERMINAL_PROGRAM = /^(n?vim?|ex|ed|emacs|gdb|lldb|su|script|screen|tmux|sftp)$/;

const STAYS_INTERACTIVE = /^(-[ilsuqa]*|--(login|norc|noprofile|interactive|quiet)|-no(logo|profile|exit)|repl)$/i;
const HAS_OWN_WORK = /^(-[a-zA-Z]?[cefl]|--(command|execute|eval|file|list|batch|version|help)\b|-V$)/;

/** Whether a program takes its commands from what is typed into it. */
function awaitsCommands(name: string, words: readonly string[]): boolean {
  const operands = words.filter((word) => word[0] !== '-');
  if (SHELL.test(name) || INTERPRETER.test(name)) {
    const promptsAfterScript = /python|pypy|^node$|^lua$/.test(name) && words[0] === '-i';
    return promptsAfterScript || words.every((word) => STAYS_INTERACTIVE.test(word));
  }
  if (words.some((word) => HAS_OWN_WORK.test(word))) return false;
  // What is typed into these becomes a file, a script or a command's arguments.
  if (name === 'tee' || name === 'xargs' || name === 'cat') return name !== 'cat' || operands.length === 0;
  if (name === 'sqlite3' || name === 'duckdb') return operands.length <= 1;
  if (name === 'redis-cli')
    return words.every((word, index) => word[0] === '-' || /^-[hpanu]$/.test(words[index - 1] ?? ''));
  if (name === 'tmux' || name === 'screen') return words.length === 0 || /^(a|attach.*|-[rx])$/.test(words[0] ?? '');
  return DATABASE_CLIENT.test(name) || TERMINAL_PROGRAM.test(name);
}

/** What an interactive program will be told to do is unknown, where the guard never sees it. */
export function noteTypedCommands(context: Context, name: string, words: readonly Value[]): void {
  if (context.stdin !== UNCHECKED_INPUT) return;
  if (
    awaitsCommands(
      name,
      words.map(({ text }) => text),
    )
  )
    context.unknown('typedInput');
}

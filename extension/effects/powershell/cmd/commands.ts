import type { Trace } from '../../core/trace';

export interface Command {
  text: string;
  redirects: { operator: string; target: string }[];
  /** What stands between it and the next command, such as `|` or `&&`. */
  separator: string;
  /** Its range in the script. */
  start: number;
  end: number;
  /** The `if`, `else` or `for` before each group in parentheses that began before it. */
  headers: string[];
}

const COMMENT_OR_LABEL = /^[ \t]*@?(?:rem\b|:).*$/gim;
/** The outer quotes of a line are dropped, unless they hold the path of a program. */
const OUTER_QUOTES = /^"(".*(?="$)|[^"]*(?="$)|\w+ [^"]*)"(?=.*$)/;
const TOKEN = /"[^"\r\n]*"?|\^[^]|\d?>&\d|\d?>>?|&&|\|\||[<&|()\n]|[^\S\n]+|[^\s"^<>&|()]+|[^]/g;
const SEPARATOR = /^(?:&&?|\|\|?|\n)$/;
const BEFORE_GROUP = /^\s*@?(?:$|(?:if|else)\b)|\bdo\s*$/i;
const MAX_HEADER_LENGTH = 400;

/** Splits at `&`, `|` and line ends. Parentheses only group, so each command in them counts on its own. */
export function commandsIn(script: string, trace: Trace): Command[] {
  const commands: Command[] = [];
  /** For each open parenthesis, what stands before it if it began a group. */
  const open: (string | undefined)[] = [];
  const blank = (start: number): Command => ({
    text: '',
    redirects: [],
    separator: '',
    start,
    end: start,
    headers: open.filter((it) => it !== undefined),
  });
  let command = blank(0);
  let redirect: Command['redirects'][number] | undefined;
  const code = script.replace(OUTER_QUOTES, ' $1 ').replace(COMMENT_OR_LABEL, (line) => ' '.repeat(line.length));
  for (const { 0: token, index } of `${code}\n`.matchAll(TOKEN)) {
    trace.spend(2 + open.length / 16);
    const beginsGroup = token === '(' && command.text.length < MAX_HEADER_LENGTH && BEFORE_GROUP.test(command.text);
    if (token === '(') open.push(beginsGroup ? command.text : undefined);
    if (beginsGroup) continue;
    if (SEPARATOR.test(token) || (token === ')' && open.pop() !== undefined)) {
      commands.push({ ...command, separator: token, end: index });
      command = blank(index + token.length);
      redirect = undefined;
    } else if (/^(?:\d?>>?|<)$/.test(token)) {
      redirect = { operator: token, target: '' };
      command.redirects.push(redirect);
    } else if (redirect) {
      if (token.trim() !== '') redirect.target += token;
      else if (redirect.target !== '') redirect = undefined;
    } else if (!/^\d?>&/.test(token)) {
      command.text += token.replace(/^\^/, '');
    }
  }
  return commands;
}

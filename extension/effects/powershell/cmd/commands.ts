import type { Trace } from '../../core/trace';

export interface Command {
  text: string;
  redirects: { operator: string; target: string }[];
  /** What stands between it and the next command, such as `|` or `&&`. */
  separator: string;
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
  let command: Command = { text: '', redirects: [], separator: '' };
  let redirect: Command['redirects'][number] | undefined;
  /** For each open parenthesis, whether it began a group. */
  const open: boolean[] = [];
  for (const [token] of `${script.replace(OUTER_QUOTES, '$1').replace(COMMENT_OR_LABEL, '')}\n`.matchAll(TOKEN)) {
    trace.spend(2);
    if (token === '(') open.push(command.text.length < MAX_HEADER_LENGTH && BEFORE_GROUP.test(command.text));
    if (token === '(' && open.at(-1)) continue;
    if (SEPARATOR.test(token) || (token === ')' && open.pop())) {
      commands.push({ ...command, separator: token });
      command = { text: '', redirects: [], separator: '' };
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

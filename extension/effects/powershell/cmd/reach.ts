import type { Command } from './commands';

const COMPARISON = /^[\s@]*(?:else\s+)?if\s+(\/i\s+)?(not\s+)?("[^"]*"|[^\s=]+)\s*(==|equ|neq)\s*("[^"]*"|[^\s(]+)\s*/i;
const JUMP = /(?:^|[\s@])(goto|call(?=\s+:)|exit)\b\s*:?(\S*)/i;
const LABEL = /^[ \t]*:([\w.-]+)/gm;

/** The commands of a batch file that a run can reach. `fill` gives a word's text, or undefined if that is unknown. */
export function reachedCommands(
  script: string,
  commands: readonly Command[],
  fill: (word: string) => string | undefined,
): Set<Command> {
  const labels = new Map([...script.matchAll(LABEL)].map(({ 1: name = '', index }) => [name.toLowerCase(), index]));
  /** Undefined if it cannot be told. */
  const holds = (text: string): boolean | undefined => {
    const [whole, ignoresCase, not, left = '', operator, right = ''] = COMPARISON.exec(text) ?? [];
    if (!whole) return /^[\s@]*(if|else|for)\b/i.test(text) ? undefined : true;
    const [first, second] = [left, right].map((word) => (ignoresCase ? fill(word)?.toLowerCase() : fill(word)));
    if (first === undefined || second === undefined) return undefined;
    const isMet = ((first === second) === (operator?.toLowerCase() !== 'neq')) === !not;
    return isMet && /^[\s@]*else/i.test(text) ? undefined : isMet && holds(text.slice(whole.length));
  };
  const reached = new Set<Command>();
  const visited = new Set<number>();
  const starts = new Set([0]);
  for (const start of starts) {
    for (let index = start, command; !visited.has(index) && (command = commands[index]); index++) {
      visited.add(index);
      const truths = [...command.headers, command.text].map(holds);
      if (truths.includes(false)) continue;
      reached.add(command);
      const [, jump, target = ''] = (!/^[\s@]*echo\b/i.test(command.text) && JUMP.exec(command.text)) || [];
      if (!jump) continue;
      const label = labels.get(fill(target)?.toLowerCase() ?? '');
      if (label !== undefined) starts.add(commands.findIndex(({ end }) => end >= label));
      const isCertain = !truths.includes(undefined) && !/^(&&|\|\|)$/.test(commands[index - 1]?.separator ?? '');
      if (isCertain && jump.toLowerCase() !== 'call') break;
    }
  }
  return reached;
}

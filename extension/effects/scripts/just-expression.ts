// The expressions of a justfile: texts, variables, commands in backticks, `+`, `/`, conditions and functions.
import { baseName, join, parentOf } from '../../common/paths';
import type { Context } from '../core/context';
import { literal, UNKNOWN } from '../core/value';
import { quoted } from './task-file';

interface JustScope {
  context: Context;
  variable(name: string): string;
  /** Follows a command, and returns what it prints. */
  run(command: string): string;
  /** What the functions without arguments give. */
  constants: Record<string, string>;
}

const FUNCTIONS = new Map<string, (...args: string[]) => string>([
  ['uppercase', (text) => text.toUpperCase()],
  ['lowercase', (text) => text.toLowerCase()],
  ['trim', (text) => text.trim()],
  ['replace', (text, from, to) => text.replaceAll(from, () => to)],
  ['join', (first, ...others) => others.reduce((path, next) => (next[0] === '/' ? next : join(path, next)), first)],
  ['file_name', baseName],
  ['parent_directory', parentOf],
]);

export function evaluateJust(tokens: readonly string[], scope: JustScope): string {
  const { trace } = scope.context;
  let at = 0;
  const takes = (token: string): boolean => tokens[at] === token && ++at > 0;

  /** Nothing is run in a branch that is not `taken`. */
  function expression(context: Context, taken: boolean): string {
    if (takes('if')) return conditional(context.deeper(), taken);
    let text = tokens[at] === '/' ? '' : value(context, taken);
    for (let operator; /^[+/]$/.test((operator = tokens[at] ?? ''));) {
      at++;
      text += (operator === '/' ? '/' : '') + (tokens[at] === 'if' ? expression : value)(context, taken);
      trace.spend(1 + text.length / 64);
    }
    return text;
  }

  function conditional(context: Context, taken: boolean): string {
    const [left, operator, right] = [expression(context, taken), tokens[at++], expression(context, taken)];
    const isDecided = /^[=!]=$/.test(operator ?? '') && !(left + right).includes(UNKNOWN);
    const holds = isDecided ? (left === right) === (operator === '==') : undefined;
    const then = value(context, taken && holds !== false);
    const otherwise = takes('else') ? (tokens[at] === 'if' ? expression : value)(context, taken && !holds) : UNKNOWN;
    return holds ? then : holds === false || then === otherwise ? otherwise : UNKNOWN;
  }

  function value(context: Context, taken: boolean): string {
    const token = tokens[at++] ?? '';
    trace.spend(1);
    if (token === '(' || token === '{') {
      const text = expression(context.deeper(), taken);
      return takes(token === '(' ? ')' : '}') ? text : UNKNOWN;
    }
    if (token[0] === '`') return taken ? scope.run(token.slice(1, -1)) : UNKNOWN;
    if (/^['"]/.test(token)) return token.replace(/^('''|"{3}|['"])(.*)\1$/s, '$2');
    if (!/^\w/.test(token)) return UNKNOWN;
    if (!takes('(')) return scope.variable(token);
    const args = [];
    while (at < tokens.length && !takes(')')) if (!takes(',')) args.push(expression(context.deeper(), taken));
    return taken ? call(token.replace(/_dir$/, '_directory'), args, scope) : UNKNOWN;
  }

  const text = expression(scope.context, true);
  if (at >= tokens.length) return text;
  // What is not understood may still hold commands.
  for (const token of tokens.slice(at)) if (token[0] === '`') scope.run(token.slice(1, -1));
  return UNKNOWN;
}

function call(name: string, args: string[], { context, constants, run }: JustScope): string {
  const [first = '', second] = args;
  context.trace.spend(args.reduce((product, { length }) => product * (1 + length / 32), 1));
  if (/^env(_var(_or_default)?)?$/.test(name)) return context.state.variables(first)?.text ?? second ?? UNKNOWN;
  if (name === 'shell' && second === undefined) return run(first);
  if (name === 'quote') return quoted([literal(first)]).text;
  if (Object.hasOwn(constants, name)) return constants[name] ?? UNKNOWN;
  const compute = FUNCTIONS.get(name);
  return compute && args.length >= compute.length && !args.join().includes(UNKNOWN) ? compute(...args) : UNKNOWN;
}

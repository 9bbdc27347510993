// Tells which optional parts of a project's script a run asks for.
import { isKnown, UNKNOWN } from '../core/value';
import { type CodeValue, holds } from './code-value';
import type { ScriptProcess } from './process';
import type { Code } from './syntax';

const SETTINGS = /^(argv|args|opts|options|flags|values|environ|env|getenv)$/i;
const PLAIN_WORDS = /^(sys|os|process|self|this|get|len|length|includes|indexOf|has|slice|some|lower|true)$/;
const OPPOSITES = /^(!==?|not in|is|<=?)$/;

const normalized = (word: string): string => word.toLowerCase().replace(/=.*|[-_]/gs, '');

function wordsIn(code: Code): string[] {
  switch (code.kind) {
    case 'name':
      return [code.name];
    case 'text':
      return [code.text];
    case 'member':
      return [code.object, code.key].flatMap(wordsIn);
    case 'call':
      return [code.callee, ...code.args].flatMap(wordsIn);
    case 'list':
      return code.items.flatMap(wordsIn);
    case 'operator':
      return [code.left, code.right].flatMap(wordsIn);
    default:
      return [];
  }
}

/** Whether the command line names this subcommand, option or function, in full or by its letter. */
export function isAskedFor(word: string, { args }: ScriptProcess): boolean {
  return args.slice(1).some(({ text }) => normalized(text) === normalized(word) || text === `-${word[0]}`);
}

/** Whether a test is of an option or variable that this run does not give, as in `if args.reset`. */
export function isSwitchedOff(test: Code, process: ScriptProcess, valueOf: (name: Code) => CodeValue): boolean {
  if (test.kind === 'name' && isUnsetVariable(valueOf(test))) return true;
  if (test.kind === 'operator' && OPPOSITES.test(test.operator)) return false;
  if (test.kind === 'operator' && /^(and|&&|or|\|\|)$/.test(test.operator)) {
    const sides = [test.left, test.right].map((side) => isSwitchedOff(side, process, valueOf));
    return /^(and|&&)$/.test(test.operator) ? sides.includes(true) : !sides.includes(false);
  }
  const words = wordsIn(test);
  if (!words.some((word) => SETTINGS.test(word))) return false;
  const names = words.filter((word) => !SETTINGS.test(word) && !PLAIN_WORDS.test(word));
  const isGiven = (name: string): boolean => isAskedFor(name, process) || !!process.context.state.variables(name)?.text;
  return names.length > 0 ? !names.some(isGiven) : process.args.length <= 1;
}

/** Whether a test has a value that counts as true when nothing is given, as `os.getenv('CLEAN', '1')` does. */
export function isOnByDefault(test: CodeValue): boolean {
  if (test.kind !== 'alternatives') return test.value.text === 'true';
  return test.options.some((it) => holds(it) ?? (isKnown(it.value) && !/^(|0|false)$/i.test(it.value.text)));
}

/** What `const clean = process.env.CLEAN` holds if the call does not set it. */
export function isUnsetVariable({ kind, value }: CodeValue): boolean {
  const [origin, other] = value.origins;
  return kind !== 'alternatives' && value.text === UNKNOWN && origin?.kind === 'variable' && !other;
}

/** Library functions that call the function they are given, whatever else happens. */
const CALLS_BACK =
  /^(Promise|setImmediate|queueMicrotask|process\.nextTick|fs\.\w+|child_process\.\w+|(asyncio|typer|anyio)\.run|fire\.Fire|threading\.Thread)$|\.(finally|question|reduce)$/;

/**
 * Whether a function that is handed to a library runs. A handler for requests, errors or another subcommand need
 * not. `source` is the text of the call.
 */
export function isCalledBack(library: string, source: string, process: ScriptProcess): boolean {
  if (CALLS_BACK.test(library)) return true;
  if (!/\.(action|command|task)$/.test(library)) return false;
  const [, subcommand] = [...source.matchAll(/\.(?:command|task)\(\s*['"`]([\w:-]+)/g)].at(-1) ?? [];
  return subcommand === undefined || isAskedFor(subcommand, process);
}

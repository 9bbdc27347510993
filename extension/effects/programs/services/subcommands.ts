import type { Hazard } from '../../core/hazard';
import { EMPTY, literal, type Value } from '../../core/value';
import { optionParser } from '../options';
import type { Program } from '../program';
import { runUnlisted } from '../unlisted';

/** A hazard that depends on the other words. */
export interface Conditional {
  hazard: Hazard;
  applies(words: readonly Value[]): boolean;
}

/** What a subcommand does. A program gets all the words but the subcommand's own. */
type Action = Hazard | Conditional | Program;

interface Settings {
  /** Options with a value that is neither a subcommand nor data that the program shows: `'-n --env-file'`. */
  settings?: string;
  /** Flags beyond the usual ones with which nothing is changed. */
  dryRun?: string;
  /** What any other subcommand does. */
  otherwise?: Program;
}

const USUAL_DRY_RUNS = '--help -help -h --dry-run --dryrun';

/**
 * A program with subcommands. A key is a path of words, such as `'volume rm|prune'`: `|` separates alternatives, a `*`
 * at either end of one stands for any text, and `...` for any number of words. The empty key always fits. Options may come anywhere. The first key
 * that fits counts. Asking for help and a dry run have no hazard.
 */
export function subcommands(actions: Readonly<Record<string, Action>>, settings: Settings = {}): Program {
  const { dryRun = '', otherwise = runUnlisted } = settings;
  const valued = new Set(settings.settings?.split(/\s+/));
  const dryRuns = new Set(`${USUAL_DRY_RUNS} ${dryRun}`.trim().split(' '));
  return (context, words) => {
    const plain = withoutSettings(words, valued);
    for (const [path, action] of Object.entries(actions)) {
      context.trace.spend(words.length / 2);
      const used = match(path, plain);
      if (!used) continue;
      const rest = words.filter((_, index) => !used.has(index));
      if (typeof action === 'function') return action(context, rest);
      if ('hazard' in action && !action.applies(rest)) continue;
      if (!changesNothing(plain, dryRuns)) context.hazard('hazard' in action ? action.hazard : action);
      break;
    }
    if (/^completions?$/.test(words[0]?.text ?? '')) return EMPTY;
    return otherwise(context, otherwise === runUnlisted ? [...plain.values()] : words);
  };
}

/** The hazard is there only with one of these flags. */
export function withFlag(flags: string, hazard: Hazard): Conditional {
  const parse = optionParser({ flags }, { exactNames: true, singleDash: /(^| )-\w\w/.test(flags) });
  return { hazard, applies: (words) => parse(words).has('flags') };
}

/** The hazard is there only if a word fits. */
export function withWord(pattern: RegExp, hazard: Hazard): Conditional {
  return { hazard, applies: (words) => words.some(({ text }) => pattern.test(text)) };
}

/** Prints shell code that is harmless to `eval`, or nothing of note. */
export const inert: Program = () => EMPTY;

/** Hands the words to another program. */
export function spawnAs(name: string): Program {
  return (context, words) => context.spawn([literal(name), ...words]);
}

/** The words by position, less the listed options and their values. */
function withoutSettings(words: readonly Value[], valued: ReadonlySet<string>): Map<number, Value> {
  const plain = new Map<number, Value>();
  let isValue = false;
  for (const [index, word] of words.entries()) {
    if (!isValue && !valued.has(word.text.split('=', 1)[0] ?? '')) plain.set(index, word);
    isValue = !isValue && valued.has(word.text);
  }
  return plain;
}

/** The positions of the words that spell `path`, and of the unlisted options with a value that stand among them. */
function match(path: string, plain: ReadonlyMap<number, Value>): Set<number> | undefined {
  const used = new Set<number>();
  if (path === '') return used;
  const steps = path.split(' ').reverse();
  for (const [index, { text }] of plain) {
    if (text[0] === '-') continue;
    const skips = steps.at(-1) === '...';
    const step = steps.at(skips ? -2 : -1) ?? '';
    if (step.split('|').some((alternative) => fits(text, alternative))) {
      used.add(index);
      steps.length -= skips ? 2 : 1;
      if (steps.length === 0) return used;
    } else if (/^-[^=]+$/.test(plain.get(index - 1)?.text ?? '')) {
      used.add(index - 1).add(index);
    } else if (!skips) {
      return undefined;
    }
  }
  return undefined;
}

function fits(text: string, pattern: string): boolean {
  if (pattern.endsWith('*')) return text.startsWith(pattern.slice(0, -1));
  return pattern.startsWith('*') ? text.endsWith(pattern.slice(1)) : text === pattern;
}

function changesNothing(plain: ReadonlyMap<number, Value>, dryRuns: ReadonlySet<string>): boolean {
  const texts = [...plain.values()].map(({ text }) => text);
  const own = texts.includes('--') ? texts.slice(0, texts.indexOf('--')) : texts;
  const flag = own.findLast((text) => dryRuns.has(text.split('=', 1)[0] ?? ''));
  return texts[0] === 'help' || (flag !== undefined && !/=(false|none|0)$/.test(flag));
}

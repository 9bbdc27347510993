import { memoize } from '../../../common/memoize';
import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { EMPTY, literal, type Value } from '../../core/value';
import { changesNothing } from '../dry-run';
import { type Doubt, isDashedValue, optionParser, type Valued } from '../options';
import type { Program } from '../program';
import { inEachReading } from '../readings';
import { runUnlisted } from '../unlisted';
import { mayTakeValue, targetFrom, type TargetNames, type TargetReader } from './targets';

/** A hazard that depends on the other words, or whose target they name. */
export interface Conditional {
  hazard: Hazard;
  applies(words: readonly Value[]): boolean;
  /** Adds to the program's own target. */
  target?: TargetReader;
}

/** What a subcommand does. Of a list, the first that applies counts. A program gets all the words but the subcommand's own. */
export type Action = Hazard | Conditional | (Hazard | Conditional)[] | Program;

export interface Settings {
  /** Options with a value that is neither a subcommand nor data that the program shows: `'-n --env-file'`. */
  settings?: string;
  /** Flags beyond the usual ones with which nothing is changed. */
  dryRun?: string;
  /** Where the program's changes land. It is given all the words. */
  target?: TargetReader;
  /** What any other subcommand does. */
  otherwise?: Program;
}

/**
 * A program with subcommands. A key is a path of words, such as `'volume rm|prune'`: `|` separates alternatives, a `*`
 * at either end of one stands for any text, and `...` for any number of words. The empty key always fits. Options may
 * come anywhere. The first key that fits counts. Asking for help and a dry run have no hazard. A word that fits after an
 * unlisted option may be that option's value instead, so both readings are judged.
 */
export function subcommands(actions: Readonly<Record<string, Action>>, settings: Settings = {}): Program {
  const { dryRun = '', target, otherwise = runUnlisted } = settings;
  let valued: ReadonlySet<string> | undefined;
  return (outer, words) => {
    const context = target ? outer.aimedAt(() => target(outer, words)) : outer;
    if (otherwise === inert && !words.some(({ text }) => mayFit(actions)(text)) && !Object.hasOwn(actions, ''))
      return EMPTY;
    const plain = withoutSettings(words, (valued ??= new Set(settings.settings?.split(/\s+/))));
    const plainWords = [...plain.values()];
    const follow = ({ action, rest, isFirst }: Choice): Value => {
      if (typeof action === 'function') return action(context, rest);
      if (action && plainWords[0]?.text !== 'help' && !changesNothing(plainWords, `-h ${dryRun}`)) {
        const { hazard, target: named } = action;
        (named ? context.aimedAt(() => named(context, rest)) : context).hazard(hazard);
      }
      if (/^completions?$/.test(words[0]?.text ?? '')) return EMPTY;
      if (otherwise !== runUnlisted) return otherwise(context, words);
      // A later reading that fits no key says nothing about what the words are.
      return isFirst ? runUnlisted(context, plainWords) : EMPTY;
    };
    return inEachReading(context, (values) => choose(context, actions, words, plain, values), follow);
  };
}

/** What one reading of the words selects. */
interface Choice {
  action?: Program | Conditional;
  /** All the words but the subcommand's own. */
  rest: readonly Value[];
  /** The positions of the words that fitted a key, and may be an option's value instead. */
  doubts: Doubt[];
  isFirst: boolean;
}

/** Each key as the alternatives of each of its words. */
const keysOf = memoize((actions: Readonly<Record<string, Action>>) =>
  Object.entries(actions).map(([key, action]) => ({
    path: key === '' ? [] : key.split(' ').map((step) => step.split('|')),
    action,
  })),
);

/** Whether a word could start any key, which spares most commands the tables that only add hazards. */
const mayFit = memoize((actions: Readonly<Record<string, Action>>) => {
  const starts = new Set(keysOf(actions).flatMap(({ path }) => path.find(([step]) => step !== '...') ?? []));
  const patterns = [...starts].filter((start) => start.includes('*'));
  return (text: string): boolean => starts.has(text) || patterns.some((pattern) => fits(text, pattern));
});

function choose(
  { trace }: Context,
  actions: Readonly<Record<string, Action>>,
  words: readonly Value[],
  plain: ReadonlyMap<number, Value>,
  values: Valued,
): Choice {
  const doubts = new Set<Doubt>();
  const isValue = (index: number): boolean => {
    if (!mayTakeValue(plain.get(index - 1)?.text)) return false;
    if (values === 'all' || values.includes(index)) return true;
    doubts.add(index);
    return false;
  };
  const choice = (action?: Program | Conditional, rest = words): Choice => ({
    action,
    rest,
    doubts: [...doubts],
    isFirst: values.length === 0,
  });
  for (const { path, action } of keysOf(actions)) {
    trace.spend(words.length / 2);
    const used = match(path, plain, isValue);
    if (!used) continue;
    const rest = words.filter((_, index) => !used.has(index));
    if (typeof action === 'function') return choice(action, rest);
    const found = [action]
      .flat()
      .map(conditional)
      .find(({ applies }) => applies(rest));
    if (found) return choice(found, rest);
  }
  return choice();
}

function conditional(action: Hazard | Conditional): Conditional {
  return 'hazard' in action ? action : { hazard: action, applies: () => true };
}

/** The hazard is there only if the words pass a test. */
export function onlyIf(holds: Conditional['applies'], action: Hazard | Conditional): Conditional {
  const inner = conditional(action);
  return { ...inner, applies: (words) => holds(words) && inner.applies(words) };
}

function hasFlag(flags: string): Conditional['applies'] {
  const singleDash = /(^| )-\w\w/.test(flags);
  const parse = optionParser({ flags }, { exactNames: true, singleDash });
  // In `-dapp_local`, the letters after the first are its value and no flags.
  const withoutValue = (word: Value): Value =>
    singleDash || !/^-\w(\w{5}|\w*[^a-z0-9])/i.test(word.text) ? word : literal(word.text.slice(0, 2));
  return (words) => {
    const isValue = ({ text }: Value, index: number): boolean =>
      isDashedValue(text) && mayTakeValue(words[index - 1]?.text);
    return parse(words.map((word, index) => (isValue(word, index) ? EMPTY : withoutValue(word)))).has('flags');
  };
}

/** The hazard is there only with one of these flags. */
export function withFlag(flags: string, action: Hazard | Conditional): Conditional {
  return onlyIf(hasFlag(flags), action);
}

/** The hazard is there only without these flags. */
export function withoutFlag(flags: string, action: Hazard | Conditional): Conditional {
  const isGiven = hasFlag(flags);
  return onlyIf((words) => !isGiven(words), action);
}

/** The hazard is there only if a word fits. */
export function withWord(pattern: RegExp, action: Hazard | Conditional): Conditional {
  return onlyIf((words) => words.some(({ text }) => pattern.test(text)), action);
}

/** The hazard is there only if no word fits. */
export function withoutWord(pattern: RegExp, action: Hazard | Conditional): Conditional {
  return onlyIf((words) => !words.some(({ text }) => pattern.test(text)), action);
}

/** The words after the subcommand say more about the hazard's target. */
export function on(names: TargetNames | TargetReader, action: Hazard | Conditional): Conditional {
  return { ...conditional(action), target: readerOf(names) };
}

/** A program, or a subcommand's, whose words say where its hazards land. */
export function aimed(names: TargetNames | TargetReader, run: Program): Program {
  const read = readerOf(names);
  return (context, words) =>
    run(
      context.aimedAt(() => read(context, words)),
      words,
    );
}

function readerOf(names: TargetNames | TargetReader): TargetReader {
  return typeof names === 'function' ? names : targetFrom(names);
}

/** A table for `Family.alongside`: it only reports hazards, and the program's own entry does the rest. */
export function alsoReports(actions: Readonly<Record<string, Action>>, settings: Settings = {}): Program {
  return subcommands(actions, { ...settings, otherwise: inert });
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
    if (!isValue && (valued.size === 0 || !valued.has(word.text.split('=', 1)[0] ?? ''))) plain.set(index, word);
    isValue = !isValue && valued.has(word.text);
  }
  return plain;
}

/** The positions of the words that spell `path`, and of the unlisted options with a value that stand among them. */
function match(
  path: readonly string[][],
  plain: ReadonlyMap<number, Value>,
  isValue: (index: number) => boolean,
): Set<number> | undefined {
  const used = new Set<number>();
  if (path.length === 0) return used;
  let position = 0;
  for (const [index, { text }] of plain) {
    // Cargo takes a toolchain, such as `+stable`, before its subcommand.
    if (text[0] === '-' || (index === 0 && /^\+(stable|beta|nightly|\d)/.test(text))) continue;
    const skips = path[position]?.[0] === '...';
    if (path[skips ? position + 1 : position]?.some((alternative) => fits(text, alternative)) && !isValue(index)) {
      used.add(index);
      position += skips ? 2 : 1;
      if (position === path.length) return used;
    } else if (/^-[^=]+$/.test(plain.get(index - 1)?.text ?? '')) {
      used.add(index - 1).add(index);
    } else if (!skips) {
      return undefined;
    }
  }
  return undefined;
}

function fits(text: string, pattern: string): boolean {
  if (pattern.length > 2 && pattern[0] === '*' && pattern.endsWith('*')) return text.includes(pattern.slice(1, -1));
  if (pattern.endsWith('*')) return text.startsWith(pattern.slice(0, -1));
  return pattern.startsWith('*') ? text.endsWith(pattern.slice(1)) : text === pattern;
}

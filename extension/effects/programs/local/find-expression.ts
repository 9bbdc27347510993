import type { Context } from '../../core/context';
import { LimitExceeded, MAX_NESTING } from '../../core/limits';
import { EMPTY, isKnown, type Value } from '../../core/value';
import { compileRegex, globMatcher, regexSource } from './regex';
import type { Visited } from './tree-walk';

/** Undefined is "perhaps": the test needs what the guard does not look at, or what may change. */
type Truth = boolean | undefined;

export interface FindAction {
  /** As written, such as `-delete`. */
  name: string;
  /** The command of `-exec`, or the file and format of the printing actions. */
  words: Value[];
  /** `-exec … +`. */
  isBatch: boolean;
}

/** One file's way through an expression. Without `file` it is any plain file at all. */
export interface Trial {
  file?: Visited;
  /** Instead of a file, anything at all under the folder with this path. */
  under?: string;
  reach(action: FindAction, isCertain: boolean): void;
  isPruned?: boolean;
}

type Test = (trial: Trial, isCertain: boolean) => Truth;

const TYPE_LETTERS = { file: /f/, directory: /d/, symlink: /l/, device: /[bcps]/ };
const ALWAYS_TRUE =
  /^-(true|depth|d|xdev|mount|noleaf|daystart|nowarn|warn|quit|(no)?ignore_readdir_race|follow|-help|-version)$/;
const TAKES_A_VALUE =
  /^-([acmB](time|min|newer)|newer\w*|perm|user|group|uid|gid|links|inum|samefile|i?lname|xtype|fstype|used|flags|context|files0-from)$/;
const ACTION_WORDS: Record<string, number> = {
  '-delete': 0,
  '-print': 0,
  '-print0': 0,
  '-ls': 0,
  '-printf': 1,
  '-fprint': 1,
  '-fprint0': 1,
  '-fls': 1,
  '-fprintf': 2,
};

/** The expression of a `find` command, parsed. */
export class FindExpression {
  readonly actions: FindAction[] = [];
  /** The patterns of the `-name` tests that are not negated. */
  readonly namePatterns: string[] = [];
  /** A folder comes after its contents, which is too late for `-prune`. */
  readonly isDepthFirst: boolean;
  /** It ends at some match, and the order of matches is the file system's. */
  readonly quits: boolean;
  minDepth = 0;
  maxDepth = Infinity;
  private readonly test: Test;
  private position = 0;
  private nesting = 0;
  private isNegated = false;

  constructor(
    private readonly context: Context,
    private readonly words: readonly Value[],
    private hasExtendedRegex: boolean,
  ) {
    this.isDepthFirst = words.some(({ text }) => /^-(d|depth|delete)$/.test(text));
    this.quits = words.some(({ text }) => text === '-quit');
    const parts = [this.alternatives()];
    // A comma separates expressions. Whatever follows a stray parenthesis is followed too.
    while (this.position++ < words.length) parts.push(this.alternatives());
    const whole: Test = (trial, isCertain) => parts.map((part) => part(trial, isCertain)).at(-1);
    this.test = this.actions.length > 0 ? whole : chain([whole, this.action('-print', [])], false);
  }

  get size(): number {
    return this.words.length;
  }

  evaluate(trial: Trial): void {
    this.test(trial, true);
  }

  /** False if nothing under a folder can reach an action, as after `-not -path './dist/*'`. */
  mayMatchUnder(folder: string): boolean {
    let isReached = false;
    this.evaluate({ under: folder, reach: () => (isReached = true) });
    return isReached;
  }

  private peek(): string | undefined {
    return this.words[this.position]?.text;
  }

  private next(): Value {
    return this.words[this.position++] ?? EMPTY;
  }

  private alternatives(): Test {
    const tests = [this.conjunction()];
    while (/^-or?$/.test(this.peek() ?? '') && this.next()) tests.push(this.conjunction());
    return chain(tests, true);
  }

  private conjunction(): Test {
    const tests: Test[] = [];
    while (!/^(-or?|[),])$/.test(this.peek() ?? ')')) tests.push(this.primary());
    return chain(tests, false);
  }

  private nested(parse: () => Test): Test {
    if (++this.nesting > MAX_NESTING) throw new LimitExceeded('nesting');
    const test = parse();
    this.nesting--;
    return test;
  }

  private primary(): Test {
    const name = this.next().text;
    if (name === '(') {
      const inner = this.nested(() => this.alternatives());
      if (this.peek() === ')') this.next();
      return inner;
    }
    if (name === '!' || name === '-not') {
      this.isNegated = !this.isNegated;
      const inner = this.nested(() => this.primary());
      this.isNegated = !this.isNegated;
      return (trial, isCertain) => {
        const truth = inner(trial, isCertain);
        return truth === undefined ? undefined : !truth;
      };
    }
    if (/^-(exec|ok)(dir)?$/.test(name)) return this.command(name);
    const count = name[0] === '-' ? ACTION_WORDS[name] : undefined;
    if (count === undefined) return this.setting(name) ?? this.condition(name);
    return this.action(
      name,
      Array.from({ length: count }, () => this.next()),
    );
  }

  private command(name: string): Test {
    const words: Value[] = [];
    const endsBatch = (): boolean => this.peek() === '+' && (words.at(-1)?.text.includes('{}') ?? false);
    while ((this.peek() ?? ';') !== ';' && !endsBatch()) words.push(this.next());
    const isBatch = this.next().text === '+';
    const action = this.action(name, words, isBatch);
    // Run for each file, the command's exit status is a test.
    return (trial, isCertain) => (action(trial, isCertain) && isBatch) || undefined;
  }

  private action(name: string, words: Value[], isBatch = false): Test {
    const action = { name, words, isBatch };
    this.actions.push(action);
    return (trial, isCertain) => {
      trial.reach(action, isCertain);
      return true;
    };
  }

  private setting(name: string): Test | undefined {
    if (name === '-mindepth') this.minDepth = Number(this.next().text) || 0;
    else if (name === '-maxdepth') this.maxDepth = Number(/^\d+$/.exec(this.next().text)?.[0] ?? Infinity);
    else if (name === '-regextype') this.hasExtendedRegex = /extended|egrep|awk/.test(this.next().text);
    else if (!/^-a(nd)?$/.test(name) && !ALWAYS_TRUE.test(name)) return undefined;
    return () => true;
  }

  private condition(name: string): Test {
    if (/^-i?(name|path|wholename|regex)$/.test(name)) return this.pattern(name, this.next().text);
    if (name === '-false') return () => false;
    if (name === '-empty') return ({ file }) => file && this.isEmpty(file);
    if (name === '-prune') {
      return (trial, isCertain) => {
        trial.isPruned ||= isCertain;
        return true;
      };
    }
    if (name === '-type') {
      const letters = this.next();
      return ({ file, under }) =>
        isKnown(letters) && under === undefined
          ? TYPE_LETTERS[file?.entry.type ?? 'file'].test(letters.text)
          : undefined;
    }
    if (name === '-size') {
      const isLarge = /^\+[1-9]\d*[MG]$/.test(this.next().text);
      // A file may grow before `find` runs, but a folder's own size stays small.
      return ({ file }) => (isLarge && file?.entry.type === 'directory' ? false : undefined);
    }
    if (TAKES_A_VALUE.test(name)) this.next();
    return () => undefined;
  }

  private pattern(name: string, pattern: string): Test {
    const ignoresCase = name[1] === 'i';
    const isOnName = /^-i?name$/.test(name);
    if (isOnName && !this.isNegated) this.namePatterns.push(pattern);
    if (pattern === '*') return () => true;
    const matches = name.endsWith('regex')
      ? this.regexMatcher(pattern, ignoresCase)
      : globMatcher(pattern, ignoresCase);
    const takesAllBelow = !isOnName && !name.endsWith('regex') && /[^\\]\*$/.test(pattern);
    return ({ file, under }) => {
      if (under === undefined) return file && matches?.(isOnName ? file.name : file.path);
      return (takesAllBelow && matches?.(`${under}/`)) || undefined;
    };
  }

  private regexMatcher(pattern: string, ignoresCase: boolean): ((path: string) => boolean) | undefined {
    // The default syntax is Emacs's: the basic one, in which `+` and `?` repeat without a backslash.
    const source = this.hasExtendedRegex
      ? regexSource(pattern, 'extended')
      : regexSource(pattern.replace(/(?<!\\)[+?]/g, '\\$&'), 'basic');
    const regex = compileRegex(source, ignoresCase);
    return regex && ((path) => regex.matches(path));
  }

  private isEmpty({ entry }: Visited): Truth {
    const { disk } = this.context.trace;
    if (entry.type === 'directory') return disk.list(entry)?.length ? false : undefined;
    if (entry.content) return isKnown(entry.content) ? entry.content.text === '' : undefined;
    return disk.metadataOf(entry)?.size ? false : undefined;
  }
}

/** Runs tests in turn until one gives `decisive`: true for "or", false for "and". */
function chain(tests: readonly Test[], decisive: boolean): Test {
  return (trial, isCertain) => {
    let isOpen = false;
    for (const test of tests) {
      const truth = test(trial, isCertain && !isOpen);
      if (truth === decisive) return decisive;
      isOpen ||= truth === undefined;
    }
    return isOpen ? undefined : !decisive;
  };
}

import { baseName, isWithin, join } from '../../../common/paths';
import type { Context } from '../../core/context';
import { concat, EMPTY, literal, type SearchFilter, SOME_NAME, UNKNOWN, type Value, withText } from '../../core/value';
import type { Family } from '../program';
import { fd } from './fd';
import { type FindAction, FindExpression, type Trial } from './find-expression';
import { filledIn, runForEach } from './for-each';
import { folderPart } from './listers';
import { below, joinLines, namesUnder, obscured, orHere, OUTPUT, unescaped } from './streams';
import { isOutsideWorkspace, unseenMatch, type Visited, walkTree } from './tree-walk';

const LEADING_OPTION = /^-([HLPEXdsx]+|O\d|f|-)$/;
const REMOVERS = /^(rm|unlink|shred|trash)$/;

function isPrinting({ name }: FindAction): boolean {
  return /^-f?(print|ls)/.test(name);
}

function isDeleting({ name, words }: FindAction): boolean {
  const command = words.find(({ text }) => text !== 'sudo');
  return (
    name === '-delete' || (REMOVERS.test(baseName(command?.text ?? '')) && words.some(({ text }) => text === '{}'))
  );
}

/** Whether the expression deletes every file that it comes across, at any depth. */
function deletesEverything(expression: FindExpression): boolean {
  let deletes = false;
  expression.evaluate({ reach: (action, isCertain) => (deletes ||= isCertain && isDeleting(action)) });
  return deletes && expression.maxDepth === Infinity && expression.minDepth <= 1;
}

/** The workspace or a folder of its repository. A test of age or owner that may pick it is a reason to ask, not to refuse. */
function isVital({ files, trace }: Context, { path, depth, entry }: Visited): boolean {
  if (entry.type !== 'directory' || (depth > 0 && !path.includes('.git'))) return false;
  const folder = files.locate(literal(path))?.path ?? '';
  return folder === trace.workspace || isWithin(folder, join(trace.workspace, '.git'), trace.environment.platform);
}

/** The paths under a root that reach each action. */
function matchesUnder(
  context: Context,
  root: Value,
  expression: FindExpression,
  follows: 'none' | 'root' | 'all',
): Map<FindAction, string[]> {
  const { actions, minDepth, maxDepth, namePatterns } = expression;
  const matches = new Map(actions.map((action): [FindAction, string[]] => [action, []]));
  const isComplete = walkTree(context, root, { follows, maxDepth, isListing: actions.every(isPrinting) }, (file) => {
    const trial: Trial = {
      file,
      reach: (action, isCertain) => {
        const isGuess = !isCertain && isDeleting(action) && isVital(context, file);
        matches.get(action)?.push(isGuess ? below(root, UNKNOWN).text : file.path);
      },
    };
    context.trace.spend(expression.size / 20);
    if (file.depth >= minDepth) expression.evaluate(trial);
    const isFolder = file.entry.type === 'directory';
    return (
      isFolder && (!trial.isPruned || expression.isDepthFirst) && expression.mayMatchUnder(file.path.replace(/\/$/, ''))
    );
  });
  for (const [action, paths] of matches) {
    if (!isComplete || (expression.quits && paths.length > 1)) {
      for (const pattern of namePatterns.length > 0 ? namePatterns : [undefined])
        paths.push(unseenMatch(root, pattern));
    } else if ((paths.length === 0 || !isPrinting(action)) && isOutsideWorkspace(context, root)) {
      paths.push(below(root, namePatterns[0] ?? '*').text);
    }
  }
  return matches;
}

/** One test of `-name` or `-path`, or several in parentheses, before `-prune -o`. Words are joined by NUL. */
const PRUNED =
  /^(?:-type\0d\0)?(?:\(\0)*((?:-(?:name|path)\0[^\0]*\0(?:-o\0)?)+)(?:\)\0)?(?:-type\0d\0)?-prune\0(?:\)\0)?-o\0/;

/** What is certain about the files that an expression finds, for the part of a tree that is not gone through here. */
function filterOf(expression: FindExpression, words: readonly Value[], root: Value): SearchFilter {
  const excluded: string[] = [];
  let rest = words
    .map(({ text }) => `${text}\0`)
    .join('')
    .replace(/^(-m(ax|in)depth\0\d+\0)+/, '');
  for (let match; !expression.isDepthFirst && (match = PRUNED.exec(rest)); rest = rest.slice(match[0].length)) {
    const tests = match[1]?.split('\0-o\0').map((test) => test.split('\0').filter(Boolean)) ?? [];
    if (tests.some(({ length }) => length > 2)) break;
    for (const [test, pattern = ''] of tests) excluded.push(test === '-name' ? `*/${pattern}/` : `${pattern}/`);
  }
  const isPlain = !/(^|\0)(-or?|,|-prune)\0/.test(rest.replace(/\(\0(-i?name\0[^\0]*\0(-o\0)?)+\)\0/g, ''));
  const isCertain = isPlain && !/(^|\0)(!|-not)\0\(/.test(rest) && expression.actions.length === 1;
  const negated = isCertain ? [...rest.matchAll(/(?<=^|\0)(?:!|-not)\0-path\0([^\0]*\*)\0/g)] : [];
  const include = expression.namePatterns.filter((pattern) => rest.includes(`name\0${pattern}\0`));
  return {
    include: include.length > 0 && !rest.includes('-prune\0') ? include : undefined,
    maxDepth: Number.isFinite(expression.maxDepth) ? expression.maxDepth : undefined,
    excludePaths: { prefix: below(root, '').text, globs: [...excluded, ...negated.map(([, glob = '']) => glob)] },
  };
}

function formatted(format: string, path: string, root: Value): string {
  const fields: Record<string, string> = {
    '%p': path,
    '%f': baseName(path),
    '%h': folderPart(path),
    '%P': path.slice(below(root, '').text.length),
    '%%': '%',
  };
  return unescaped(format).replace(/%[-\d.]{0,8}(?:[ABCT].|.)/gs, (directive) => fields[directive] ?? SOME_NAME);
}

function printed({ name, words }: FindAction, paths: readonly string[], root: Value, context: Context): string {
  if (name.endsWith('ls')) return UNKNOWN;
  if (!name.endsWith('f')) return joinLines(paths, name.endsWith('0') ? '\0' : '\n');
  const format = words.at(-1)?.text ?? '';
  context.trace.spend((paths.length * format.length) / 64);
  return paths.map((path) => formatted(format, path, root)).join('');
}

function execute(outer: Context, { name, words, isBatch }: FindAction, paths: readonly string[], root: Value): Value {
  const found = (path: string): Value => withText(root, path);
  const context = outer.with({ stdin: EMPTY });
  const isInFolder = name.endsWith('dir');
  if (isBatch && !isInFolder) {
    return paths.length === 0 ? EMPTY : context.spawn(words.slice(0, -1).concat(paths.map(found)));
  }
  return runForEach(paths, below(root, UNKNOWN).text, (path) => {
    const item = found(isInFolder ? `./${baseName(path)}` : path);
    const inside = isInFolder ? context.inFolder(literal(folderPart(path))) : context;
    return inside.spawn(words.map((word) => filledIn(context, word, '{}', item)));
  });
}

function perform(context: Context, action: FindAction, paths: readonly string[], root: Value): Value {
  if (action.name === '-delete') {
    for (const path of paths) context.files.remove(literal(path), { recursive: false });
    return EMPTY;
  }
  if (!isPrinting(action)) return execute(context, action, paths, root);
  const text = withText(concat([OUTPUT, root]), printed(action, paths, root, context));
  if (!action.name.startsWith('-f')) return text;
  context.files.write(action.words[0] ?? EMPTY, text);
  return EMPTY;
}

function find(context: Context, words: readonly Value[]): Value {
  const indexOf = (test: (text: string) => boolean, from: number): number => {
    const index = words.findIndex(({ text }, position) => position >= from && test(text));
    return index < 0 ? words.length : index;
  };
  const rootsStart = indexOf((text) => !LEADING_OPTION.test(text), 0);
  const rootsEnd = indexOf((text) => /^(-.|[(!]$)/.test(text), rootsStart);
  const flags = concat(words.slice(0, rootsStart)).text;
  const rest = words.slice(rootsEnd);
  const followsAll = flags.includes('L') || rest.some(({ text }) => text === '-follow');
  const expression = new FindExpression(context, rest, flags.includes('E'));
  const roots = orHere(words.slice(rootsStart, rootsEnd));
  // Names that nothing goes on to use are not worth a walk.
  if (context.state.isOnlyShown && expression.actions.every((it) => isPrinting(it) && !it.name.startsWith('-f')))
    return obscured(concat([OUTPUT, ...words, ...roots.map((root) => namesUnder(context, root))]));
  const isTotal = deletesEverything(expression);
  const outputs = roots.flatMap((root) => {
    const others = expression.actions.filter((action) => !isTotal || !isDeleting(action));
    const follows = followsAll ? 'all' : flags.includes('H') ? 'root' : 'none';
    const matches = others.length > 0 ? matchesUnder(context, root, expression, follows) : undefined;
    const listing = withText(namesUnder(context, root, filterOf(expression, rest, root)), root.text);
    const output = others.map((action) => perform(context, action, matches?.get(action) ?? [], listing));
    if (isTotal) context.files.remove(follows === 'none' ? root : below(root, ''), { recursive: true });
    return output;
  });
  return concat(outputs);
}

export const finders: Family = { programs: { 'find gfind bfs': find, 'fd fdfind': fd } };

import type { Context } from '../../core/context';
import { literal, UNKNOWN, type Value, withText } from '../../core/value';
import { optionParser } from '../options';
import { filledIn, inGroupsOf, PLACEHOLDERS, runForEach, withPlaceholder } from './for-each';
import { compileRegex, globMatcher, regexSource } from './regex';
import { below, joinLines, orHere, OUTPUT } from './streams';
import { isOutsideWorkspace, unseenMatch, type Visited, walkTree } from './tree-walk';

const parse = optionParser(
  {
    hidden: '-H -u --hidden --unrestricted',
    glob: '-g --glob',
    fixed: '-F --fixed-strings',
    fullPath: '-p --full-path',
    follow: '-L --follow',
    nul: '-0 --print0',
    details: '-l --list-details --format=',
    extension: '-e= --extension=',
    type: '-t= --type=',
    exclude: '-E= --exclude=',
    depth: '-d= --max-depth=',
    root: '--search-path=',
    batch: '-X --exec-batch',
    valued:
      '-c= -j= -o= -S= --color= --threads= --size= --min-depth= --changed-within= --changed-before= --max-results=',
  },
  { exactNames: true },
);
const STARTS_COMMAND = /^(-[HIusiagpFL]*[xX]|--exec|--exec-batch)$/;
const TYPE_NAMES = { file: /^[fxe]/, directory: /^[de]/, symlink: /^(l|sy)/, device: /^[bcps]/ };

type FdArguments = ReturnType<typeof parse>;

function matcher(args: FdArguments): (file: Visited) => boolean {
  const pattern = args.operands[0]?.text ?? '';
  const ignoresCase = pattern === pattern.toLowerCase();
  const regex = compileRegex(regexSource(pattern, args.has('fixed') ? 'fixed' : 'extended'), ignoresCase);
  const matches = args.has('glob') ? globMatcher(pattern, ignoresCase) : (name: string) => regex?.matcher(name).find();
  const extensions = args.values('extension').map(({ text }) => `.${text.replace(/^\./, '').toLowerCase()}`);
  const types = args.values('type');
  return ({ name, entry }) =>
    (extensions.length === 0 || extensions.some((extension) => name.toLowerCase().endsWith(extension))) &&
    (types.length === 0 || types.some(({ text }) => TYPE_NAMES[entry.type].test(text))) &&
    (pattern === '' || args.has('fullPath') || (matches?.(name) ?? true));
}

/** Ignore files are beyond sight, so what they would leave out counts too. */
function matchingPaths(context: Context, args: FdArguments, isListing: boolean): string[] {
  const isMatch = matcher(args);
  const exclusions = args.values('exclude').map(({ text }) => globMatcher(text, false));
  const isSkipped = (name: string): boolean =>
    (name[0] === '.' && !args.has('hidden')) || exclusions.some((matches) => matches?.(name));
  const maxDepth = Number(args.value('depth')?.text) || Infinity;
  const options = { follows: args.has('follow') ? 'all' : 'root', maxDepth, isListing } as const;
  return orHere(args.operands.slice(1).concat(args.values('root'))).flatMap((root) => {
    const paths: string[] = [];
    const isComplete = walkTree(context, root, options, (file) => {
      context.trace.spend(args.options.length / 20);
      if (file.depth > 0 && isSkipped(file.name)) return false;
      if (file.depth > 0 && isMatch(file)) paths.push(file.path);
      return true;
    });
    if (!isComplete) paths.push(unseenMatch(root, undefined));
    if (paths.length === 0 && isOutsideWorkspace(context, root)) paths.push(below(root, '*').text);
    return paths;
  });
}

function runOn(context: Context, command: readonly Value[], paths: readonly string[]): Value {
  const expand = (word: Value, path: string): Value =>
    Object.entries(PLACEHOLDERS).reduce((text, [key, part]) => filledIn(context, text, key, literal(part(path))), word);
  return context.spawn(
    command.flatMap((word) => (/\{[./]*\}/.test(word.text) ? paths.map((it) => expand(word, it)) : word)),
  );
}

export function fd(context: Context, words: readonly Value[]): Value {
  const start = words.findIndex(({ text }) => STARTS_COMMAND.test(text)) + 1;
  if (start === 0) {
    const args = parse(words);
    if (args.has('details')) return OUTPUT;
    return withText(OUTPUT, joinLines(matchingPaths(context, args, true), args.has('nul') ? '\0' : '\n'));
  }
  const semicolon = words.findIndex(({ text }, index) => index >= start && text === ';');
  const end = semicolon < 0 ? words.length : semicolon;
  const args = parse(words.toSpliced(start, end - start + 1));
  const paths = matchingPaths(context, args, false);
  const command = withPlaceholder(words.slice(start, end));
  const groups = inGroupsOf(args.has('batch') ? Math.max(1, paths.length) : 1, paths);
  return runForEach(groups, [UNKNOWN], (group) => runOn(context, command, group));
}

import type { Context } from '../../core/context';
import { concat, literal, UNKNOWN, type Value, withText } from '../../core/value';
import { inFolders } from '../invocation';
import { optionParser } from '../options';
import { inEachReading } from '../readings';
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
    depth: '-d= --max-depth= --exact-depth=',
    ignoreCase: '-i --ignore-case',
    folder: '-C= --base-directory=',
    root: '--search-path=',
    flags:
      '-I -s -a -q --case-sensitive --regex --absolute-path --prune --show-errors --one-file-system --strip-cwd-prefix=? --hyperlink=?',
    valued: `-c= -j= -o= -S= --color= --threads= --owner= --size= --min-depth= --max-results= --and= --batch-size=
      --changed-within= --changed-after= --change-newer-than= --newer= --changed-before= --change-older-than= --older=
      --ignore-file= --ignore-contain= --path-separator=`,
  },
  { exactNames: true },
);
/** `-x` or `-X`, after any letters that take no value, or their long forms. A command's name may be attached. */
const STARTS_COMMAND = /^(?:(-[^-cCdeEjoStxX]*)([xX])=?|--exec(-batch)?(?:=|$))(.*)$/s;
const TYPE_NAMES = { file: /^[fxe]/, directory: /^[de]/, symlink: /^(l|sy)/, device: /^[bcps]/ };

type FdArguments = ReturnType<typeof parse>;

function matcher(args: FdArguments): (file: Visited) => boolean {
  const pattern = args.operands[0]?.text ?? '';
  const ignoresCase = args.has('ignoreCase') || pattern === pattern.toLowerCase();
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

interface Command {
  words: Value[];
  isBatch: boolean;
}

/** Parts fd's own words from the commands that it runs, each of which ends at `;`. */
function splitCommands(words: readonly Value[]): { own: Value[]; commands: Command[] } {
  const own: Value[] = [];
  const commands: Command[] = [];
  let open: Command | undefined;
  for (const word of words) {
    const [start, flags = '-', letter, batch, attached] = (!open && STARTS_COMMAND.exec(word.text)) || [];
    if (start) {
      if (flags !== '-') own.push(literal(flags));
      commands.push({ words: attached ? [withText(word, attached)] : [], isBatch: letter === 'X' || Boolean(batch) });
      open = attached ? undefined : commands.at(-1);
    } else if (open && word.text === ';') {
      open = undefined;
    } else {
      (open?.words ?? own).push(word);
    }
  }
  return { own, commands };
}

function search(outer: Context, args: FdArguments, commands: readonly Command[]): Value {
  const context = inFolders(outer, args.values('folder'));
  if (commands.length === 0) {
    if (args.has('details')) return OUTPUT;
    return withText(OUTPUT, joinLines(matchingPaths(context, args, true), args.has('nul') ? '\0' : '\n'));
  }
  const paths = matchingPaths(context, args, false);
  return concat(
    commands.map(({ words, isBatch }) => {
      const command = withPlaceholder(words);
      const groups = inGroupsOf(isBatch ? Math.max(1, paths.length) : 1, paths);
      return runForEach(groups, [UNKNOWN], (group) => runOn(context, command, group));
    }),
  );
}

export function fd(context: Context, words: readonly Value[]): Value {
  const { own, commands } = splitCommands(words);
  return inEachReading(
    context,
    (valued) => parse(own, valued),
    (args) => search(context, args, commands),
  );
}

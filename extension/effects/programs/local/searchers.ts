import type { Context } from '../../core/context';
import {
  concat,
  derived,
  EMPTY,
  hasOrigin,
  isKnown,
  literal,
  reshaped,
  type SearchFilter,
  SOME_NAME,
  type Value,
  withText,
} from '../../core/value';
import type { Arguments } from '../options';
import { type Family, type Program, program } from '../program';
import { optionValues } from '../services/targets';
import { withSideEffects } from '../side-effects';
import { namesHarmlessVariables } from './harmless-variables';
import { compileRegex, regexSource, type RegexSyntax } from './regex';
import {
  HERE,
  namesUnder,
  obscured,
  orHere,
  OUTPUT,
  pickLines,
  readOperand,
  someLines,
  TAME_LINE,
  withoutEnvironment,
  withoutValues,
} from './streams';

const SHARED_OPTIONS = {
  pattern: '-e= --regexp=',
  patternFile: '-f= --file=',
  fixed: '-F --fixed-strings',
  ignoreCase: '-i --ignore-case',
  invert: '-v --invert-match',
  word: '-w --word-regexp',
  line: '-x --line-regexp',
  part: '-o --only-matching',
  around: '-A= -B= -C= --after-context= --before-context= --context=',
  prefix: '-n -b --line-number --byte-offset',
  fileName: '-H --with-filename',
  quiet: '-q --quiet --silent',
  probe: '-c --count --count-matches',
  limit: '-m= --max-count=',
};

type SharedOption = keyof typeof SHARED_OPTIONS | 'names' | 'anonymous';

interface Search {
  syntax: RegexSyntax;
  recursive: boolean;
  filter: SearchFilter;
  /** Without a file it searches the current folder rather than its input. */
  searchesHere: boolean;
}

function texts(values: readonly Value[]): string[] {
  return values.map(({ text }) => text);
}

function namesAt(context: Context, places: readonly Value[], filter: SearchFilter): Value {
  return obscured(concat([OUTPUT, ...places.map((place) => namesUnder(context, place, filter))]));
}

/** The folder of which a file is one among all, as `find` lists them when it is given no name to look for. */
function listedFolder({ files }: Context, name: Value): string | undefined {
  const listings = name.origins.filter((origin) => origin.kind === 'names');
  const folder = listings.length === 1 && !listings[0]?.filter?.include ? listings[0]?.path : undefined;
  const file = folder === undefined ? undefined : files.locate(name)?.path;
  return file?.startsWith(`${folder}/`) ? folder : undefined;
}

/** Patterns such as `\.md$` or `\.(js|ts)$` narrow a list of names to those endings. */
function withEndings(input: Value, patterns: readonly string[]): Value {
  const endings = patterns.map((pattern) => /^\\?\.\\?\(?([\w|\\]+?)\\?\)?\$$/.exec(pattern)?.[1]);
  if (endings.length === 0 || endings.includes(undefined)) return input;
  const include = endings.flatMap((list = '') => list.split(/\\?\|/)).map((ending) => `*.${ending}`);
  const origins = input.origins.map((it) => (it.kind === 'names' ? { ...it, filter: { ...it.filter, include } } : it));
  return { text: input.text, origins };
}

/** `^[A-Z_]*`, `^[^#=]+=`, `^(export )?\w+` and the like, or one variable's name. */
const NAME_PATTERN =
  /^\^(?:\\?\(export(?: |\\s\+)\\?\)\\?\?)?(?:(?:\[[\w-]+\]|\[\^[# ]*=[# ]*\]|\\w)(?:\\?[*+])?){1,2}(?:=|\(\?==\))?$|^\^?[A-Z][A-Z\d_]*=?$/;

function replacesMatches({ text }: Value): boolean {
  return /^(-r$|--replace|--passthru)/.test(text);
}

function picksNames(patterns: readonly Value[]): boolean {
  return patterns.length > 0 && patterns.every(({ text }) => NAME_PATTERN.test(text));
}

/** The lines of a stream that a search lets through. */
function matchingLines<Name extends string>(
  context: Context,
  input: Value,
  patterns: readonly Value[],
  args: Arguments<Name | SharedOption>,
  syntax: RegexSyntax,
): Value {
  // `-3` is `-C 3`.
  const isWidened = args.has('around', 'patternFile') || args.words.some(({ text }) => /^-[a-ln-z]*\d/i.test(text));
  if (isWidened) return args.has('prefix', 'fileName', 'part') ? derived(input) : someLines(input);
  if (args.has('part') && !args.has('invert') && picksNames(patterns) && !args.words.some(replacesMatches)) {
    // Capitals alone cannot be the later line of a value that spans lines.
    const isExact = !args.has('ignoreCase') && !patterns.some(({ text }) => /a-z|\[\^|\\w/.test(text));
    return derived(withoutValues(context, input, isExact ? 'names' : 'firstFields'));
  }
  const picked = args.has('invert') ? input : withEndings(input, texts(patterns));
  const kept =
    !args.has('invert') && texts(patterns).every(namesHarmlessVariables) ? withoutEnvironment(picked) : picked;
  // A number in front leaves a file's settings as they are, so a later filter may still keep just their names.
  if (args.has('prefix', 'fileName') && !args.has('part') && hasOrigin(kept, 'file')) return reshaped(obscured(kept));
  if (args.has('prefix', 'fileName', 'part')) return derived(kept);
  return pickLines(kept, (lines) => {
    const alternatives = texts(patterns).flatMap((text) =>
      text.split('\n').map((it) => regexSource(it, args.has('fixed') ? 'fixed' : syntax)),
    );
    const [before, after] = args.has('line') ? ['^', '$'] : args.has('word') ? ['\\b', '\\b'] : ['', ''];
    const regex = compileRegex(`${before}(?:${alternatives.join('|')})${after}`, args.has('ignoreCase'));
    const isInverted = args.has('invert');
    const matching =
      regex && lines.filter((line) => line.includes(SOME_NAME) || regex.matcher(line).find() !== isInverted);
    return matching?.slice(0, Number(args.value('limit')?.text) || Infinity);
  });
}

function search<Name extends string>(context: Context, args: Arguments<Name | SharedOption>, how: Search): Value {
  const { files } = context;
  const hasPattern = args.has('pattern', 'patternFile');
  const patterns = hasPattern ? args.values('pattern') : args.operands.slice(0, 1);
  const given = args.operands.slice(hasPattern ? 0 : 1);
  for (const name of args.values('patternFile')) readOperand(context, name);
  if (given.length === 0 && !how.searchesHere) {
    if (args.has('quiet', 'probe', 'names')) withoutValues(context, context.stdin, 'count');
    if (args.has('quiet')) return EMPTY;
    if (args.has('probe', 'names')) return TAME_LINE;
    return matchingLines(context, context.stdin, patterns, args, how.syntax);
  }
  const named = !args.has('anonymous');
  // Lines from a lone file do not start with its name, and a word that is unknown may be a lone file.
  const showsNames = given.length > 1 || args.has('fileName') || files.isFolder(given[0] ?? HERE);
  // To search each file of a folder under its name is to search the folder.
  const folders = new Set<string>();
  const found = orHere(given).flatMap((word) => {
    const folder = named && showsNames ? listedFolder(context, word) : undefined;
    if (folder !== undefined && folders.has(folder)) return [];
    if (folder !== undefined) folders.add(folder);
    const name = folder === undefined ? word : literal(folder);
    const isFolder = files.isFolder(name);
    if (isFolder ? !how.recursive && name === word : args.has('names')) return [];
    const options = { named: named && showsNames, filter: how.filter };
    return [isFolder || !isKnown(name) ? files.search(name, options) : readOperand(context, name)];
  });
  if (args.has('quiet', 'probe')) withoutValues(context, concat(found), 'count');
  if (args.has('quiet')) return EMPTY;
  if (args.has('probe')) return OUTPUT;
  if (args.has('names')) return namesAt(context, orHere(given), how.filter);
  const listsNames = args.has('part') && picksNames(patterns) && !hasOrigin(concat(found), 'matches');
  return showsNames && !listsNames
    ? obscured(concat(found))
    : matchingLines(context, concat(found), patterns, args, how.syntax);
}

function grep(syntax: RegexSyntax, { alwaysRecursive = false, own = '' } = {}): Program {
  return program({
    options: {
      ...SHARED_OPTIONS,
      extended: '-E -P --extended-regexp --perl-regexp',
      recursive: '-r -R --recursive --dereference-recursive',
      directories: '-d= --directories=',
      include: '--include=',
      binary: '-U --binary',
      exclude: '--exclude= --exclude-dir=',
      names: '-l -L --files-with-matches --files-without-match',
      anonymous: '-h -z -Z -T --no-filename --null --null-data --initial-tab',
      valued: '-D= --devices= --binary-files= --label= --exclude-from= --group-separator=',
      own,
    },
    run(context, args) {
      const recursive = alwaysRecursive || args.has('recursive') || args.value('directories')?.text === 'recurse';
      const include = args.has('include') ? texts(args.values('include')) : undefined;
      return search(context, args, {
        syntax: args.has('extended') ? 'extended' : syntax,
        recursive,
        searchesHere: recursive,
        filter: { include, exclude: texts(args.values('exclude')) },
      });
    },
  });
}

const ugrepSearch = grep('basic', {
  own: '-g= -J= -K= -M= -N= -O= -t= --files --dereference --filter= --pager=? --view=?',
});

/** `--filter='pdf:pdftotext % -,doc,docx:antiword %'` runs each command without a shell. `%` is the file's name. */
const ugrep: Program = (context, words) => {
  for (const filters of optionValues(words, ['--filter'])) {
    for (const [, command = ''] of filters.text.matchAll(/:([^,]*)/g)) {
      const parts = command.match(/\S+/g) ?? [];
      context.spawn(parts.map((part) => (part === '%' ? OUTPUT : withText(filters, part))));
    }
  }
  return ugrepSearch(context, words);
};

/** The file types of ripgrep that cover more than their own name as an extension, where that reaches secrets. */
const FILE_TYPES: Record<string, string[]> = { yaml: ['*.yaml', '*.yml'], sh: ['*.sh', '.env'], all: ['*'] };

const ripgrep = program({
  options: {
    ...SHARED_OPTIONS,
    glob: '-g= --glob= --iglob=',
    type: '-t= --type=',
    hidden: '-. --hidden',
    unrestricted: '-u --unrestricted',
    list: '--files --type-list',
    names: '-l --files-with-matches --files-without-match',
    anonymous: '-I -0 -p --no-filename --null --pretty --heading --json --null-data --field-match-separator=',
    preprocessor: '--pre= --hostname-bin=',
    part: '-o --only-matching -r= --replace= --passthru',
    valued: `-d= -E= -j= -M= -T= --max-depth= --encoding= --threads= --max-columns= --type-not= --type-add= --sort=
      --sortr= --color= --colors= --max-filesize= --ignore-file= --pre-glob= --engine= --context-separator=
      --type-clear= --regex-size-limit= --dfa-size-limit= --path-separator= --field-context-separator= --hyperlink-format=`,
  },
  exactNames: true,
  run(context, args) {
    for (const command of args.values('preprocessor')) context.spawn([command, OUTPUT]);
    const globs = texts(args.values('glob'));
    const types = texts(args.values('type')).flatMap((type) => FILE_TYPES[type] ?? [`*.${type}`]);
    const include = globs.filter((glob) => glob[0] !== '!').concat(types);
    const exclude = globs.filter((glob) => glob[0] === '!').map((glob) => glob.slice(1));
    // A glob that asks for a hidden file gets it.
    const skipsHidden = !args.has('hidden') && args.values('unrestricted').length < 2 && include.length === 0;
    const filter = { include: include.length > 0 ? include : undefined, exclude, skipsHidden };
    if (args.has('list')) return namesAt(context, orHere(args.operands), filter);
    return search(context, args, {
      syntax: 'extended',
      recursive: true,
      searchesHere: context.stdin.text === '',
      filter,
    });
  },
});

/** To ag and ack, the number of lines after `-C` and its kin is optional. */
function withContextSizes(words: readonly Value[]): Value[] {
  return words.flatMap((word, index) =>
    /^(-[ABC]|--context)$/.test(word.text) && !/^[\d\uFFFF]+$/.test(words[index + 1]?.text ?? '')
      ? [word, literal('2')]
      : word,
  );
}

function codeSearcher(skipsHidden: boolean): Program {
  const run = program({
    options: {
      ...SHARED_OPTIONS,
      pattern: '--match=',
      patternFile: '',
      fileName: '',
      fixed: '-Q --literal',
      hidden: '-u --hidden --unrestricted',
      exclude: '--ignore= --ignore-dir=',
      names: '-l -L -g --files-with-matches --files-without-matches',
      anonymous: '-h -H --nofilename --no-filename --heading --group --ackmate --output=',
      valued: '-G= -p= -W= --depth= --file-search-regex= --type= --pager=',
    },
    exactNames: true,
    run: (context, args) =>
      search(context, args, {
        syntax: 'extended',
        recursive: true,
        searchesHere: context.stdin.text === '',
        filter: { exclude: texts(args.values('exclude')), skipsHidden: skipsHidden && !args.has('hidden') },
      }),
  });
  return withSideEffects({ runs: '--pager' }, (context, words) => run(context, withContextSizes(words)));
}

/** Programs that pick lines by a pattern. */
export const searchers: Family = {
  programs: {
    'grep ggrep zgrep bzgrep xzgrep zstdgrep': grep('basic'),
    'ugrep ug': ugrep,
    'egrep zegrep': grep('extended'),
    'pcregrep pcre2grep': grep('extended', { own: '-N= -O=' }),
    'fgrep zfgrep': grep('fixed'),
    rgrep: grep('basic', { alwaysRecursive: true }),
    'rg rga': ripgrep,
    'ag pt': codeSearcher(true),
    'ack ack-grep': codeSearcher(false),
  },
};

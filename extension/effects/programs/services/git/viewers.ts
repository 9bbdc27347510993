import type { Context } from '../../../core/context';
import { concat, derived, EMPTY, literal, SOME_NAME, unknown, type Value } from '../../../core/value';
import type { Arguments } from '../../options';
import { writeOrPrint } from '../../output';
import { program, type Program } from '../../program';
import { runUnlisted } from '../../unlisted';
import { subcommands } from '../subcommands';
import { exists, fromTop, isPattern, matchPathspecs, readStored, topLevel } from './repository';

const A_NAME = literal(`${SOME_NAME}\n`);

const VIEWER_OPTIONS = {
  patch: '-p -u --patch -U=? --unified=? --word-diff=? --cc',
  summary: `--stat=? --numstat --shortstat --name-only --name-status --summary --raw --quiet -s --no-patch --check`,
  lines: '-L=',
  output: '--output=',
  noIndex: '--no-index',
  format: '--format= --pretty=?',
  count: '-n= --max-count=',
  search: '-S= -G= --grep= --author= --until= --skip= --diff-filter= --all --branches=? --remotes=? --no-merges',
  other: '-O= -I= --since=',
};

/** Reads the files that operands name, as pathspecs or as `REVISION:path`. */
function readNamed(context: Context, { operands, separatorIndex = Infinity }: Arguments): Value {
  const contents = operands.flatMap((operand, index) => {
    const stored = /^(?::\d|[^:]*):(?![!^(/])(.+)$/s.exec(operand.text)?.[1];
    if (stored !== undefined && index < separatorIndex && !exists(context, operand)) {
      return readStored(context, /^\.\.?\//.test(stored) ? literal(stored) : fromTop(context, stored));
    }
    const names = matchPathspecs(context, [operand]);
    if (names.length === 0 && index >= separatorIndex && operand.text[0] !== ':') names.push(operand);
    return names.filter((name) => !context.files.isFolder(name)).map((name) => readStored(context, name));
  });
  return derived(concat(contents));
}

type Compares = 'states' | 'commit' | 'history';

/** Masking finds the lines of a sensitive file in a patch by their header, so the rules need to know if that is lost. */
function patchOf({ cwd: folder }: Context, args: Arguments<keyof typeof VIEWER_OPTIONS>, compares: Compares): Value {
  const operands = args.operands.map(({ text }) => text);
  if (folder === undefined || args.has('noIndex') || operands.some((it) => /^[^:]+:/.test(it))) return EMPTY;
  const showsStaged = args.words.some(({ text }) => text === '--cached' || text === '--staged');
  const isSwapped = args.words.some(({ text }) => text === '-R');
  if (compares === 'states') return unknown({ kind: 'patch', folder, operands, showsStaged, isSwapped });
  const given = args.value('count')?.text ?? args.words.find(({ text }) => /^-\d+$/.test(text))?.text.slice(1);
  const count = Number(
    given ?? (compares === 'commit' && operands.length <= 1 && !operands[0]?.includes('..') ? 1 : NaN),
  );
  return unknown({ kind: 'patch', folder, operands, commits: count > 0 && !args.has('search') ? count : 'all' });
}

function viewer(compares: Compares, { showsPatch }: { showsPatch: boolean }): Program {
  return program({
    options: VIEWER_OPTIONS,
    exactNames: true,
    run(context, args) {
      const namesBlob = args.operands.some(({ text }) => text.includes(':'));
      const showsContents = args.has('patch') || (showsPatch && (namesBlob || !args.has('summary')));
      const traced = args.values('lines').map((range) => literal(range.text.slice(range.text.lastIndexOf(':') + 1)));
      const folders = args.has('noIndex') ? args.operands.filter((name) => context.files.isFolder(name)) : [];
      const shown = derived(
        showsContents ? readNamed(context, args) : EMPTY,
        args.has('patch') || (showsPatch && !args.has('summary')) ? patchOf(context, args, compares) : EMPTY,
        concat(traced.map((name) => readStored(context, name))),
        concat(showsContents ? folders.map((name) => context.files.search(name, { named: false })) : []),
      );
      const output = args.value('output');
      if (output) return writeOrPrint(context, output, shown);
      // An older version of a file is as much the project's own as a copy of the present one.
      const isCopy = compares === 'commit' && args.words.every(({ text }) => /^[^-:][^:]*:./.test(text));
      const stored = shown.origins.filter(({ kind }) => kind !== 'output');
      if (isCopy && stored.length > 0) return unknown(...stored);
      return !showsContents && /^(t?format:)?%[hHtT]$/.test(args.value('format')?.text ?? '') ? A_NAME : shown;
    },
  });
}

const grep = program({
  options: {
    pattern: '-e= -f=',
    namesOnly: '-l -L -c -q --name-only --files-with-matches --files-without-match --count --quiet',
    anonymous: '-h --heading',
    pager: '-O=? --open-files-in-pager=?',
    other: '-A= -B= -C= -m= --max-depth= --max-count= --threads= --context= --after-context= --before-context=',
  },
  run(context, args) {
    for (const pager of args.values('pager')) context.interpret('bash', pager);
    if (args.has('namesOnly')) return derived();
    const names = matchPathspecs(context, args.operands.slice(args.has('pattern') ? 0 : 1));
    const named = !args.has('anonymous');
    return concat((names.length > 0 ? names : [literal('.')]).map((name) => context.files.search(name, { named })));
  },
});

/** `git stash show`, which compares a stash with the commit that it was made on. */
export const showStash: Program = (context, words) => {
  const stash = words.find(({ text }) => text[0] !== '-')?.text.replace(/^\d+$/, 'stash@{$&}') ?? 'stash';
  const options = words.filter(({ text }) => text[0] === '-');
  return viewer('states', { showsPatch: false })(context, [...options, literal(`${stash}^..${stash}`)]);
};

/** The subcommands that show what is in a repository. */
export const viewingCommands: Record<string, Program> = {
  grep,
  diff: viewer('states', { showsPatch: true }),
  'show range-diff': viewer('commit', { showsPatch: true }),
  'log whatchanged': viewer('history', { showsPatch: false }),
  'diff-tree': viewer('commit', { showsPatch: false }),
  'diff-index diff-files': viewer('states', { showsPatch: false }),
  'format-patch': (context, words) =>
    words.some(({ text }) => /^--(stdout|output(=|$))/.test(text))
      ? viewer('history', { showsPatch: true })(context, words)
      : runUnlisted(context, words),
  'blame annotate cat-file': program({
    options: { metadata: '-t -s -e', contents: '--contents=', other: '-L=' },
    run(context, args) {
      // To `blame` these flags only choose columns.
      const isLookup = args.has('metadata') && args.operands.every(({ text }) => text.includes(':'));
      const contents = args.values('contents').map((name) => context.files.read(name));
      return isLookup ? derived() : derived(readNamed(context, args), concat(contents));
    },
  }),
  archive: program({
    options: { output: '-o= --output=', added: '--add-file=', other: '--format= --prefix= --remote=' },
    run(context, args) {
      const added = args.values('added').map((name) => context.files.pack(name));
      return writeOrPrint(context, args.value('output'), derived(readNamed(context, args), concat(added)));
    },
  }),
  bundle: subcommands({
    create: program({ run: (context, { operands: [name] }) => name && writeOrPrint(context, name, derived()) }),
  }),
  'rev-parse': (context, words) => {
    const texts = words.map(({ text }) => text);
    if (texts.includes('--show-toplevel')) {
      const top = topLevel(context) ?? (context.cwd === context.trace.workspace ? context.cwd : undefined);
      return top === undefined ? derived() : literal(`${top}\n`);
    }
    if (texts.some((text) => /^--(absolute-git|git|git-common)-dir$/.test(text))) return fromTop(context, '.git\n');
    if (texts[0] === '--git-path') return fromTop(context, `.git/${texts[1]}\n`);
    return texts.some((text) => text.startsWith('--show-')) ? derived() : A_NAME;
  },
  'describe merge-base symbolic-ref rev-list write-tree commit-tree': () => A_NAME,
  'ls-files': program({
    options: {
      untracked: '-o --others',
      usual: '--exclude-standard',
      ignored: '-i --ignored',
      valued: '-x= -X= --exclude= --exclude-from=',
    },
    run(context, args) {
      // Secrets lie among the files that git is told to ignore.
      const listsIgnored = args.has('untracked') && (args.has('ignored') || !args.has('usual'));
      const include =
        args.operands.length > 0 && args.operands.every(isPattern) ? args.operands.map(({ text }) => text) : undefined;
      return listsIgnored && context.cwd
        ? derived(unknown({ kind: 'names', path: context.cwd, filter: { include } }))
        : derived();
    },
  }),
  'status ls-tree check-ignore check-attr shortlog': () => derived(),
  'credential credential-store credential-cache credential-osxkeychain credential-manager': (context, words) => {
    if (!words.some(({ text }) => text === 'fill' || text === 'get')) return runUnlisted(context, words);
    return readStored(context, literal(`${context.trace.environment.home}/.git-credentials`));
  },
};

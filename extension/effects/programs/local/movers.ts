import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import { literal, UNKNOWN, type Value, withText } from '../../core/value';
import type { Arguments } from '../options';
import { type Family, program, type Program } from '../program';
import { folderPart } from './listers';
import { substitution } from './sed-script';
import { below, HERE, linesOf, OUTPUT } from './streams';

const DESTINATION_OPTIONS = {
  folder: '-t= --target-directory=',
  exact: '-T --no-target-directory',
  backup: '-b --backup=?',
  suffix: '-S= --suffix=',
};
const KEEP_OPTIONS = { keep: '-n --no-clobber', force: '-f --force', update: '--update=?' };

type DestinationOption = keyof typeof DESTINATION_OPTIONS;
type Transfer = [source: Value, destination: Value];

/** Pairs each source with its new name, for `SOURCE DEST`, `SOURCE... FOLDER` and `-t FOLDER SOURCE...`. */
function transfers<Name extends string>(
  { files }: Context,
  args: Arguments<Name | DestinationOption>,
  { operands = args.operands, exact = args.has('exact') } = {},
): Transfer[] {
  const folder = args.value('folder');
  const target = folder ?? operands.at(-1);
  const sources = folder ? operands : operands.slice(0, -1);
  if (!target) return [];
  // A lone word that could be anything may hold both the source and the destination.
  if (sources.length === 0 && !folder && target.text.includes(UNKNOWN)) return [[target, target]];
  const isFolder = folder !== undefined || sources.length > 1;
  return sources.map((source) => {
    if (isFolder) return [source, below(target, baseName(source.text))];
    const isRenamedFolder = files.isFolder(source) && files.locate(target)?.entry === undefined;
    return [source, exact || isRenamedFolder ? target : files.nameIn(target, source)];
  });
}

/** With `--backup`, what is in the way is renamed first. */
function backUp<Name extends string>({ files }: Context, args: Arguments<Name | DestinationOption>, name: Value): void {
  const isWanted = args.has('backup', 'suffix') && !/^(none|off)$/.test(args.value('backup')?.text ?? '');
  if (isWanted && files.locate(name, false)?.entry?.type === 'file') {
    files.move(name, literal(name.text + (args.value('suffix')?.text ?? '~')));
  }
}

function overwrites<Name extends string>(args: Arguments<Name | keyof typeof KEEP_OPTIONS>): boolean {
  const last = args.options.findLast(({ name }) => name === 'keep' || name === 'force');
  return last?.name !== 'keep' && !args.value('update')?.text.startsWith('none');
}

/** GNU's `-S` takes a backup's suffix. On macOS it takes nothing and makes no backup, so it is read as the idle `-v`. */
function withBsdFlag(run: Program): Program {
  const withoutFlag = (word: Value): Value =>
    /^-[a-zA-RT-Z]*S[a-zA-Z]*$/.test(word.text) ? withText(word, word.text.replace('S', 'v')) : word;
  return (context, words) =>
    run(context, context.trace.environment.platform === 'darwin' ? words.map(withoutFlag) : words);
}

/** How `rename` changes a name: Perl's takes an expression, util-linux's a text and its replacement. */
function renaming(words: readonly Value[]): { rename: (name: string) => string | undefined; names: readonly Value[] } {
  const [first, second] = words;
  if (!first || !second || /^(s|y|tr)\W|\$_/.test(first.text)) {
    return { rename: substitution(first?.text ?? ''), names: words.slice(1) };
  }
  return { rename: (name) => name.replace(first.text, () => second.text), names: words.slice(2) };
}

const cp = program({
  options: {
    ...DESTINATION_OPTIONS,
    ...KEEP_OPTIONS,
    recursive: '-r -R -a --recursive --archive',
    keepsLinks: '-P -d --no-dereference',
    followsLinks: '-L -H --dereference',
    symbolic: '-s --symbolic-link',
    parents: '--parents',
    valued: '--no-preserve= --sparse=',
  },
  run(context, args) {
    const { files } = context;
    const options = { overwrites: overwrites(args) };
    for (const [source, name] of transfers(context, args)) {
      const keepsLinks = args.has('keepsLinks', 'recursive') && !args.has('followsLinks');
      const isLink = keepsLinks && files.locate(source, false)?.entry?.type === 'symlink';
      if (files.isFolder(source) && !args.has('recursive') && !isLink) continue;
      const folder = args.has('parents') ? (args.value('folder') ?? args.operands.at(-1)) : undefined;
      // BSD's copies the contents of a folder that is named with a slash.
      const isContents = context.trace.environment.platform === 'darwin' && source.text.endsWith('/');
      const target = isContents ? args.operands.at(-1) : undefined;
      const destination = target ?? (folder ? below(folder, source.text) : name);
      backUp(context, args, destination);
      if (args.has('symbolic')) files.symlink(source, destination, { overwrites: args.has('force') });
      else if (isLink) files.symlink(literal(files.locate(source)?.path ?? source.text), destination, options);
      else files.copy(source, destination, options);
    }
  },
});

const install = program({
  options: {
    ...DESTINATION_OPTIONS,
    folders: '-d --directory',
    valued: '-g= -m= -o= -B= -f= -h= -l= -M= -N= --group= --mode= --owner= --strip-program=',
  },
  run(context, args) {
    if (args.has('folders')) return args.operands.forEach((name) => context.files.create(name, 'directory'));
    for (const [source, destination] of transfers(context, args)) {
      backUp(context, args, destination);
      context.files.copy(source, destination);
    }
  },
});

/** Programs that copy, move and link. */
export const movers: Family = {
  programs: {
    cp: withBsdFlag(cp),
    gcp: cp,
    'mv gmv': program({
      options: { ...DESTINATION_OPTIONS, ...KEEP_OPTIONS },
      run(context, args) {
        const options = { overwrites: overwrites(args) };
        for (const [source, destination] of transfers(context, args)) {
          backUp(context, args, destination);
          const move = (): void => context.files.move(source, destination, options);
          // Into a folder that is not there it fails, unless some program has made that folder.
          if (context.files.isFolder(literal(folderPart(destination.text)))) move();
          else context.trace.disk.perhaps(move);
        }
      },
    }),
    'ln gln link': program({
      options: {
        ...DESTINATION_OPTIONS,
        symbolic: '-s --symbolic',
        force: '-f -F -i --force --interactive',
        onLink: '-n -h --no-dereference',
        relative: '-r --relative',
      },
      run(context, args) {
        const { files } = context;
        const operands = args.operands.length === 1 && !args.has('folder') ? [...args.operands, HERE] : args.operands;
        const replacesLink =
          args.has('onLink') && files.locate(operands.at(-1) ?? HERE, false)?.entry?.type === 'symlink';
        const options = { overwrites: args.has('force') };
        for (const [target, name] of transfers(context, args, { operands, exact: args.has('exact') || replacesLink })) {
          backUp(context, args, name);
          const { path, entry } = files.locate(target) ?? {};
          // Writing through a hard link changes the original, as it does through a symbolic one.
          const isShared = !args.has('symbolic') && entry?.type === 'file' && !entry.fresh;
          const absolute = isShared || args.has('relative') ? path : undefined;
          if (isShared || args.has('symbolic')) files.symlink(absolute ? literal(absolute) : target, name, options);
          else files.copy(target, name, options);
        }
      },
    }),
    install: withBsdFlag(install),
    ginstall: install,
    'ditto ncp': program({
      options: { valued: '--arch= --bom=' },
      run({ files }, { operands }) {
        const target = operands.at(-1) ?? HERE;
        for (const source of operands.slice(0, -1)) {
          files.copy(source, files.isFolder(source) ? target : files.nameIn(target, source));
        }
      },
    }),
    'rename prename file-rename perl-rename rename.ul': program({
      options: {
        dryRun: '-n --no-act --nono --dry-run --just-print',
        force: '-f --force',
        keep: '-o --no-overwrite',
        expression: '-e= -E=',
      },
      run(context, args) {
        if (args.has('dryRun')) return OUTPUT;
        const words = args.values('expression').slice(0, 1).concat(args.operands);
        const { rename, names } = renaming(words);
        // Perl's leaves an existing file alone unless forced; util-linux's replaces it.
        const replaces = args.has('force') || (names.length < words.length - 1 && !args.has('keep'));
        for (const name of names.length > 0 ? names : (linesOf(context.stdin)?.map(literal) ?? [OUTPUT])) {
          const renamed = rename(name.text);
          if (renamed !== undefined) context.files.move(name, withText(name, renamed), { overwrites: replaces });
          else if (replaces) context.unknown('overwrite');
          else context.files.edit(name);
        }
        return undefined;
      },
    }),
    // Makefiles and npm scripts use these as portable spellings of the programs above.
    'shx busybox toybox coreutils': (context, words) => context.spawn(words[0]?.text[0] === '-' ? [] : words),
  },
};

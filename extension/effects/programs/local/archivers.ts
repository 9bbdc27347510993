import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import { concat, derived, EMPTY, hasOrigin, literal, type SearchFilter, type Value, withText } from '../../core/value';
import { inFolders } from '../invocation';
import type { Arguments } from '../options';
import { writeOrPrint } from '../output';
import { type Family, program, type Program } from '../program';
import { below, HERE, linesOf, OUTPUT, readOperand, readOperands } from './streams';
import { removeAll } from './writers';

interface Extraction {
  /** The members asked for by name; none for all. */
  members?: readonly Value[];
  replaces: boolean;
}

/** What an archive holds is beyond sight, so unless members are named, any file in the folder may be replaced. */
function extract(context: Context, content: Value, folder: Value, { members = [], replaces }: Extraction): void {
  const { files, trace } = context;
  const hasWildcard = members.some(({ text }) => /[*?[]/.test(text));
  if (replaces && (members.length === 0 || hasWildcard)) context.mayOverwrite(folder);
  files.create(folder, 'directory');
  const path = files.locate(folder)?.path;
  if (path !== undefined && hasOrigin(content, 'download')) trace.unpackedDownloads.add(path);
  files.record('create', below(folder, '*'));
  for (const name of members.map(({ text }) => below(folder, text))) {
    if (!replaces || !files.locate(name)?.entry) continue;
    if (files.isFolder(name)) context.mayOverwrite(name);
    else files.write(name, derived(content));
  }
}

function packAll({ files }: Context, names: readonly Value[], excluded: readonly Value[] = []): Value {
  const patterns = excluded.map(({ text }) => text.replace(/^(\.\/|\*+\/)/, '').replace(/\/\*{0,2}$/, ''));
  const exclude = patterns.filter((pattern) => !pattern.includes('/'));
  const globs = patterns.filter((pattern) => pattern.includes('/')).flatMap((it) => [`*/${it}`, `*/${it}/`]);
  const filterFor = ({ text }: Value): SearchFilter => ({
    exclude,
    excludePaths: { prefix: `/${text.replace(/\/*$/, '/')}`, globs },
  });
  return derived(concat(names.map((name) => files.pack(name, filterFor(name)))));
}

/** The names in a list, one a line or ended by NUL. */
function namesIn(list: Value): Value[] {
  return linesOf(list, list.text.includes('\0') ? '\0' : '\n')?.map(literal) ?? [OUTPUT];
}

const TAR_OPTIONS = {
  create: '-c --create',
  add: '-r -u -A --append --update --concatenate',
  removesMembers: '--delete',
  extract: '-x --extract --get',
  file: '-f= --file=',
  folder: '-C= --directory= --cd=',
  list: '-T= --files-from=',
  added: '--add-file=',
  exclude: '--exclude=',
  print: '-O --to-stdout',
  keep: '-k --keep-old-files --skip-old-files',
  remove: '--remove-files',
  command: '-I= -F= --to-command= --use-compress-program= --info-script= --checkpoint-action=',
  valued: `-b= -g= -H= -K= -L= -N= -V= -X= --exclude-from= --strip-components= --transform= --xform= --owner= --group=
    --mode= --mtime= --newer= --format= --sort= --warning= --listed-incremental= --checkpoint=? --exclude-vcs`,
};

/** In libarchive's tar, which macOS has, `-H` and `-L` are flags and `-I` names a list. */
const BSD_TAR_OPTIONS: typeof TAR_OPTIONS = {
  ...TAR_OPTIONS,
  list: `${TAR_OPTIONS.list} -I=`,
  command: TAR_OPTIONS.command.replace('-I= ', ''),
  valued: `${TAR_OPTIONS.valued} -H -L -s= --include= --options= --passphrase= --uid= --gid= --uname= --gname=`,
};

/** `tar czf a.tgz src` is `tar -c -z -f a.tgz src`. */
function withDashes(words: readonly Value[], valued: RegExp): readonly Value[] {
  const [letters, ...rest] = words;
  if (!letters || !/^[a-zA-Z]{1,20}$/.test(letters.text)) return words;
  const options = [...letters.text].flatMap((letter) => [
    literal(`-${letter}`),
    ...(valued.test(letter) ? rest.splice(0, 1) : []),
  ]);
  return options.concat(rest);
}

/** Each `-C` applies to the operands that follow it. */
function tarSources(outer: Context, args: Arguments<keyof typeof TAR_OPTIONS>): [Context, Value[]][] {
  const folders = args.values('folder');
  const operands = new Set(args.operands);
  const groups: [Context, Value[]][] = [[outer, []]];
  for (const word of args.words) {
    const [context, names] = groups.at(-1) ?? [outer, []];
    const folder = folders[groups.length - 1];
    const isAttached = folder && /^(-[a-zA-Z]*C.|--(dir|cd).*=)/.test(word.text);
    if (folder && (word === folder || isAttached)) groups.push([context.inFolder(folder), []]);
    else if (operands.has(word)) names.push(word);
  }
  const listed = args.values('list').flatMap((list) => namesIn(readOperand(outer, list)));
  return [...groups, [groups.at(-1)?.[0] ?? outer, listed.concat(args.values('added'))]];
}

function runTar(context: Context, args: Arguments<keyof typeof TAR_OPTIONS>): Value {
  const archive = args.value('file');
  for (const command of args.values('command')) {
    context
      .with({ stdin: derived(context.stdin) })
      .interpret('bash', withText(command, command.text.replace(/^exec=/, '')));
  }
  if (archive && args.has('removesMembers')) {
    context.files.write(archive, derived());
    return EMPTY;
  }
  if (args.has('create', 'add')) {
    const sources = tarSources(context, args);
    const excluded = args.values('exclude');
    const content = derived(concat(sources.map(([inside, names]) => packAll(inside, names, excluded))));
    const isAdded = archive !== undefined && args.has('add');
    if (isAdded) context.files.append(archive, content);
    const printed = isAdded ? EMPTY : writeOrPrint(context, archive, content);
    if (args.has('remove')) for (const [inside, names] of sources) removeAll(inside, names, true);
    return printed;
  }
  if (!args.has('extract')) return OUTPUT;
  const content = derived(readOperands(context, archive ? [archive] : []));
  if (args.has('print')) return content;
  const replaces = !args.has('keep');
  extract(context, content, args.value('folder') ?? HERE, { members: args.operands, replaces });
  return EMPTY;
}

function tar(options: typeof TAR_OPTIONS, valuedLetters: RegExp): Program {
  const run = program({ options, run: runTar });
  return (context, words) => run(context, withDashes(words, valuedLetters));
}

const gnuTar = tar(TAR_OPTIONS, /[fCTIFbgHKLNVX]/);
const bsdTar = tar(BSD_TAR_OPTIONS, /[fCTIbsX]/);

const zip = program({
  options: {
    recursive: '-r -R --recurse-paths',
    move: '-m --move',
    fromInput: '-@ --names-stdin',
    inside: '-d --delete -sf --show-files',
    valued: '-b= -n= -t= -P= -Z= -s= -O= --password= --out=',
  },
  run(context, args) {
    // `-x` and `-i` take all the words up to the next option.
    const [excluded, selectors] = [new Set<Value>(), new Set<Value>()];
    let list: Set<Value> | undefined;
    for (const word of args.words) {
      if (word.text[0] !== '-') list?.add(word);
      else
        list = /^(-x|--exclude)$/.test(word.text)
          ? excluded
          : /^(-i|--include)$/.test(word.text)
            ? selectors
            : undefined;
    }
    const [archive, ...given] = args.operands.filter((word) => !excluded.has(word) && !selectors.has(word));
    const sources = args.has('inside') ? [] : given.concat(args.has('fromInput') ? namesIn(context.stdin) : []);
    const names = sources.filter((name) => args.has('recursive') || !context.files.isFolder(name));
    const content = derived(packAll(context, names, [...excluded]), context.stdin);
    if (!archive || archive.text === '-') return content;
    context.files.append(
      baseName(archive.text).includes('.') ? archive : withText(archive, `${archive.text}.zip`),
      content,
    );
    return args.has('move') ? removeAll(context, names, true) : undefined;
  },
});

/** `PROGRAM COMMAND ARCHIVE [NAME]...`, as 7-Zip and RAR have it. */
const commandArchiver = program({
  options: {
    folder: '-o=?',
    exclude: '-x=?',
    print: '-so',
    remove: '-sdel -df',
    replace: '-y -aoa',
    valued: '-p=? -m=? -t=?',
  },
  run(context, args) {
    const [command = EMPTY, archive = EMPTY, ...names] = args.operands;
    if (/^[aumd]$/.test(command.text)) {
      const excluded = args.values('exclude').map(({ text }) => literal(text.slice(text.indexOf('!') + 1)));
      const content = command.text === 'd' ? OUTPUT : packAll(context, names.length > 0 ? names : [HERE], excluded);
      if (args.has('print')) return content;
      context.files.append(archive, content);
      if (args.has('remove') || command.text === 'm') removeAll(context, names, true);
    } else if (/^[xep]$/.test(command.text)) {
      const content = derived(context.files.read(archive));
      if (args.has('print') || command.text === 'p') return content;
      const folder = args.value('folder') ?? names.find(({ text }) => text.endsWith('/')) ?? HERE;
      extract(context, content, folder, { replaces: args.has('replace') });
    }
    return OUTPUT;
  },
});

/** Programs that pack many files into one, and unpack them. */
export const archivers: Family = {
  programs: {
    tar: (context, words) => (context.trace.environment.platform === 'darwin' ? bsdTar : gnuTar)(context, words),
    'gtar gnutar jar': gnuTar,
    bsdtar: bsdTar,
    zip,
    unzip: program({
      options: { folder: '-d=', list: '-l -v -t -z -Z', print: '-p -c', replace: '-o', valued: '-P= -x= -O= -I=' },
      run(context, args) {
        const [archive = EMPTY, ...members] = args.operands;
        if (args.has('list')) return OUTPUT;
        const content = derived(context.files.read(archive));
        if (args.has('print')) return content;
        return extract(context, content, args.value('folder') ?? HERE, {
          members,
          replaces: args.has('replace'),
        });
      },
    }),
    '7z 7za 7zr 7zz rar unrar': commandArchiver,
    cpio: program({
      options: {
        create: '-o --create',
        pass: '-p --pass-through',
        list: '-t --list',
        file: '-F= -O= -I= --file=',
        folder: '-D= --directory=',
        valued: '-H= -C= -R= -E= --format= --owner=',
      },
      run(outer, args) {
        if (args.has('list')) return OUTPUT;
        const context = inFolders(outer, args.values('folder'));
        // Even without -u, it replaces what is older.
        const replaces = true;
        if (!args.has('create', 'pass'))
          return extract(context, readOperands(outer, args.values('file')), HERE, { replaces });
        const names = namesIn(context.stdin).filter((name) => !context.files.isFolder(name));
        const content = packAll(context, names);
        if (args.has('create')) return writeOrPrint(outer, args.value('file'), content);
        return extract(context, content, args.operands[0] ?? HERE, { members: names, replaces });
      },
    }),
  },
};

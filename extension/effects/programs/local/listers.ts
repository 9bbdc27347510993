import { baseName, withoutTrailingSlashes } from '../../../common/paths';
import { echo, printf } from '../../bash/printing';
import type { Context } from '../../core/context';
import type { Entry } from '../../disk/disk';
import { concat, derived, EMPTY, isKnown, literal, SOME_NAME, UNKNOWN, type Value, withText } from '../../core/value';
import { writeOrPrint } from '../output';
import { type Family, program } from '../program';
import { joinLines, namesUnder, orHere, OUTPUT, TAME_LINE } from './streams';

const MAX_SEQUENCE = 100;

/** One line for each operand. */
function linePerOperand(operands: readonly Value[], line: (operand: Value) => string): Value {
  return withText(concat(operands), joinLines(operands.map(line)));
}

export function folderPart(path: string): string {
  const trimmed = withoutTrailingSlashes(path);
  const slash = trimmed.lastIndexOf('/');
  if (trimmed.includes(UNKNOWN, slash + 1)) return UNKNOWN;
  return slash < 0 ? '.' : trimmed.slice(0, slash) || '/';
}

function realPath({ files }: Context, name: Value): string {
  return files.locate(name)?.path ?? UNKNOWN;
}

const ls = program({
  options: {
    all: '-a -A -f --all --almost-all',
    itself: '-d --directory',
    byTime: '-t',
    reverse: '-r --reverse',
    decorated: '-l -g -n -o -i -s -m -C -x -F -p -Q -R -Z --recursive --classify --full-time --format= --inode --size',
    valued: '-I= -T= -w= --ignore= --hide= --sort= --time= --time-style= --width= --block-size= --quoting-style=',
  },
  run(context, args) {
    const {
      files,
      trace: { disk },
    } = context;
    if (args.has('decorated')) return OUTPUT;
    const listed = orHere(args.operands).filter((name) => files.isFolder(name));
    if (context.state.isOnlyShown) return derived(...listed.map((name) => namesUnder(context, name)));
    const age = (entry: Entry | undefined): number =>
      -((entry && disk.metadataOf(entry)?.modifiedAt) ?? Number.MAX_VALUE);
    const ordered = (items: { name: string; entry: Entry | undefined }[]): string[] => {
      if (args.has('byTime')) items.sort((a, b) => age(a.entry) - age(b.entry));
      return (args.has('reverse') ? items.reverse() : items).map(({ name }) => name);
    };
    const operands = orHere(args.operands).map((name) => ({ name: name.text, entry: files.locate(name)?.entry }));
    const isOpened = ({ entry }: (typeof operands)[number]): boolean =>
      entry?.type === 'directory' && !args.has('itself');
    const blocks = operands.filter(isOpened).map(({ name, entry }) => {
      const children = entry && disk.list(entry)?.filter((child) => args.has('all') || child.name[0] !== '.');
      const names = children ? ordered(children.map((child) => ({ name: child.name, entry: child }))) : [UNKNOWN];
      return (operands.length > 1 ? `\n${name}:\n` : '') + joinLines(names);
    });
    const text = joinLines(ordered(operands.filter((operand) => !isOpened(operand)))) + blocks.join('');
    const filter = { skipsHidden: !args.has('all') };
    return withText(concat([OUTPUT, ...listed.map((name) => namesUnder(context, name, filter))]), text);
  },
});

/** Programs that name or describe things and show no file's contents. */
export const listers: Family = {
  programs: {
    echo,
    printf,
    'ls gls dir': ls,
    tree: program({
      options: { output: '-o=', valued: '-L= -P= -I= -H= -T=' },
      run: (context, args) => writeOrPrint(context, args.value('output'), OUTPUT),
    }),
    [`vdir exa eza lsd stat gstat dust ncdu df duf lsattr getfacl getfattr namei mountpoint findmnt lsblk blkid locate
      mlocate plocate mdfind mdls whereis whatis apropos free uptime lscpu ldd yes cal who w groups locale
      inotifywait fswatch`]: () => OUTPUT,
    'true false sleep usleep sync test [ clear reset pathchk': () => EMPTY,
    'uname hostname nproc id uuidgen getconf tput logname factor': () => TAME_LINE,
    expr: (_, words) =>
      words.some(({ text }) => /^(:|match|substr|[|&])$/.test(text)) ? derived(concat(words)) : TAME_LINE,
    tty: () => literal('/dev/tty\n'),
    whoami: ({ state }) => literal(`${state.variables('USER')?.text ?? SOME_NAME}\n`),
    pwd: ({ cwd }) => literal(`${cwd ?? UNKNOWN}\n`),
    'date gdate': program({
      options: { file: '-f= --file=', valued: '-d= -r= -s= -v= --date= --reference= --set= -I=? --iso-8601=?' },
      run(context, args) {
        // Every line that is not a date comes back in an error message. BSD's `-f` takes a format.
        for (const name of args.values('file')) if (!name.text.includes('%')) context.files.read(name);
        const format = args.operands.find(({ text }) => text[0] === '+');
        if (!format || !isKnown(format)) return TAME_LINE;
        return literal(`${format.text.slice(1).replace(/(?:%[-_:^\d]{0,3}.)+/gs, SOME_NAME)}\n`);
      },
    }),
    'seq gseq': program({
      options: { styled: '-w -f= -s= --equal-width --format= --separator=' },
      run(_, args) {
        const numbers = args.operands.map(({ text }) => (/^\d+$/.test(text) ? Number(text) : NaN));
        const first = (numbers.length > 1 ? numbers[0] : undefined) ?? 1;
        const step = (numbers.length > 2 ? numbers[1] : undefined) ?? 1;
        const length = Math.floor(((numbers.at(-1) ?? NaN) - first) / step) + 1;
        if (args.has('styled') || !(length > 0 && length <= MAX_SEQUENCE)) return TAME_LINE;
        return literal(joinLines(Array.from({ length }, (_, index) => String(first + index * step))));
      },
    }),
    // Where the program really lies is unknown, but its name is what decides what it does.
    which: program({
      run: (_, { operands }) =>
        linePerOperand(operands, ({ text }) => (text.includes('/') ? text : `/usr/bin/${text}`)),
    }),
    'realpath grealpath': program({
      options: { relative: '--relative-to= --relative-base=', asWritten: '-s --strip --no-symlinks' },
      run(context, args) {
        if (args.has('relative')) return OUTPUT;
        const asWritten = (name: Value): string => context.files.locate(name, false)?.path ?? UNKNOWN;
        return linePerOperand(args.operands, args.has('asWritten') ? asWritten : (name) => realPath(context, name));
      },
    }),
    'readlink greadlink': program({
      options: { resolve: '-f -e -m --canonicalize --canonicalize-existing --canonicalize-missing' },
      run: (context, args) =>
        linePerOperand(args.operands, (name) => {
          const path = realPath(context, name);
          return args.has('resolve') ? path : (context.files.locate(name, false)?.entry?.linkTarget ?? UNKNOWN);
        }),
    }),
    basename: program({
      options: { several: '-a --multiple', suffix: '-s= --suffix=' },
      run(_, args) {
        const isSeveral = args.has('several', 'suffix');
        const suffix = (isSeveral ? args.value('suffix') : args.operands[1])?.text ?? '';
        return linePerOperand(isSeveral ? args.operands : args.operands.slice(0, 1), ({ text }) => {
          const name = baseName(text);
          return name !== suffix && name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name;
        });
      },
    }),
    dirname: program({ run: (_, { operands }) => linePerOperand(operands, ({ text }) => folderPart(text)) }),
    getent: program({
      run(context, { operands: [database, key] }) {
        const isWholeFile = /^g?shadow$/.test(database?.text ?? '') || (database?.text === 'passwd' && !key);
        return isWholeFile ? context.files.read(literal(`/etc/${database?.text}`)) : OUTPUT;
      },
    }),
  },
};

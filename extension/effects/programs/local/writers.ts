import { braceExpand } from 'minimatch';
import { expandTilde } from '../../../common/paths';
import type { Context } from '../../core/context';
import { derived, EMPTY, literal, SOME_NAME, type Value, withText } from '../../core/value';
import { writeOrPrint } from '../output';
import { type Family, program } from '../program';
import { OUTPUT, readOperands } from './streams';
import { isOutsideWorkspace } from './tree-walk';

const MAX_ALTERNATIVES = 200;
const MAX_PATTERN_LENGTH = 4096;

const hazards = {
  rawCopy: {
    id: 'dd-input',
    class: 'blacklisted',
    summary: { en: 'Copies raw data with dd', zh: '使用 dd 复制原始数据' },
    example: 'dd if=/dev/zero of=blank.img count=1',
  },
} satisfies Family['hazards'];

export function removeAll(context: Context, names: readonly Value[], recursive: boolean): void {
  for (const name of names) context.files.remove(name, { recursive });
}

/** The names that a pattern matches, for programs that expand patterns themselves. */
function matching(context: Context, pattern: Value): Value[] {
  if (!pattern.text.includes('{') || pattern.text.length > MAX_PATTERN_LENGTH) return matchingOne(context, pattern);
  const alternatives = braceExpand(pattern.text, { braceExpandMax: MAX_ALTERNATIVES + 1 });
  if (alternatives.length > MAX_ALTERNATIVES) return [OUTPUT];
  return alternatives.flatMap((text) => matchingOne(context, withText(pattern, text)));
}

function matchingOne(context: Context, pattern: Value): Value[] {
  if (!/[*?[]/.test(pattern.text)) return [pattern];
  const everythingIn = /^(?:(.*\/))?\*{1,2}$/s.exec(pattern.text);
  const names = context.files.glob(pattern.text, { globstar: true })?.map(literal) ?? [OUTPUT];
  return everythingIn ? names.map((name) => ({ ...name, everythingIn: everythingIn[1] ?? '.' })) : names;
}

/** Programs that make, fill and delete files. */
export const writers: Family = {
  hazards,
  programs: {
    'rm grm srm safe-rm': program({
      options: { recursive: '-r -R --recursive' },
      run: (context, args) => removeAll(context, args.operands, args.has('recursive')),
    }),
    unlink: program({ run: (context, args) => removeAll(context, args.operands, false) }),
    rmdir: program({
      run(context, { operands }) {
        const { disk } = context.trace;
        // It takes only empty folders, which are no loss in the workspace.
        for (const name of operands) {
          const { path, entry } = context.files.locate(name, false) ?? {};
          if (isOutsideWorkspace(context, name)) context.files.record('delete', name);
          if (path && entry?.type === 'directory' && disk.list(entry)?.length === 0) disk.place(path, undefined);
        }
      },
    }),
    'trash trash-cli trash-put rmtrash gvfs-trash wipe': program({
      run: (context, args) => removeAll(context, args.operands, true),
    }),
    gio: program({
      run(context, { operands: [action, ...names] }) {
        if (action?.text === 'cat') return readOperands(context, names);
        if (/^(trash|remove|rm)$/.test(action?.text ?? '')) removeAll(context, names, action?.text === 'trash');
        return OUTPUT;
      },
    }),
    'rimraf del-cli premove': program({
      options: { valued: '--impl= --tmp= --cwd=', dryRun: '-d --dry-run' },
      run(context, args) {
        if (args.has('dryRun')) return;
        for (const pattern of args.operands) removeAll(context, matching(context, pattern), true);
      },
    }),
    'ddrescue dd_rescue': program({
      options: { valued: '-b= -c= -i= -o= -r= -s=' },
      run: ({ files }, { operands: [input, output] }) =>
        input && output && files.write(output, derived(files.read(input))),
    }),
    'shred gshred scrub': program({
      options: { valued: '-n= -s= --iterations= --size= --random-source=', remove: '-u --remove=?' },
      run(context, args) {
        for (const name of args.operands) context.files.write(name, OUTPUT);
        if (args.has('remove')) removeAll(context, args.operands, false);
      },
    }),
    'truncate gtruncate': program({
      options: { size: '-s= --size=', valued: '-r= --reference=' },
      run(context, args) {
        const size = args.value('size')?.text ?? '';
        for (const name of args.operands) {
          if (/^[+>%]/.test(size)) context.files.edit(name);
          else context.files.write(name, size === '0' ? EMPTY : OUTPUT);
        }
      },
    }),
    fallocate: program({
      options: { valued: '-l= -o= --length= --offset=', erase: '-c -p -z --collapse-range --punch-hole --zero-range' },
      run(context, args) {
        for (const name of args.operands) {
          if (args.has('erase')) context.files.write(name, OUTPUT);
          else context.files.edit(name);
        }
      },
    }),
    'tee gtee': program({
      options: { append: '-a --append' },
      run(context, args) {
        for (const name of args.operands) context.files[args.has('append') ? 'append' : 'write'](name, context.stdin);
        return context.stdin;
      },
    }),
    sponge: program({
      options: { append: '-a' },
      run({ files, stdin }, args) {
        const [name] = args.operands;
        if (!name) return stdin;
        const path = files.locate(name)?.path;
        const isWrittenBack = stdin.origins.some((origin) => origin.kind === 'file' && origin.path === path);
        if (isWrittenBack) return files.edit(name, () => stdin);
        return files[args.has('append') ? 'append' : 'write'](name, stdin);
      },
    }),
    'touch gtouch': program({
      options: { valued: '-d= -r= -t= -A= --date= --reference= --time=', noCreate: '-c --no-create' },
      run(context, args) {
        const { files } = context;
        for (const name of args.operands) {
          if (files.locate(name)?.entry && isOutsideWorkspace(context, name)) files.record('edit', name);
          else if (!args.has('noCreate')) files.create(name, 'file');
        }
      },
    }),
    'mkdir mkdirp': program({
      options: { valued: '-m= --mode=' },
      run: ({ files }, args) => args.operands.forEach((name) => files.create(name, 'directory')),
    }),
    'mkfifo mknod': program({
      options: { valued: '-m= --mode=' },
      run: ({ files }, { operands: [name] }) => name && files.create(name, 'file'),
    }),
    'mktemp gmktemp tempfile': program({
      options: {
        folder: '-d --directory',
        parent: '-p= --tmpdir=?',
        inTemp: '-t',
        dryRun: '-u --dry-run',
        valued: '--suffix=',
      },
      run({ files, trace }, args) {
        const [template] = args.operands;
        const beside = template && !args.has('inTemp', 'parent') ? /^.*\//s.exec(template.text)?.[0] || '.' : '';
        const parent = args.value('parent')?.text || beside;
        if (args.has('dryRun')) return literal(`${parent || trace.environment.tempFolder}/tmp.${SOME_NAME}\n`);
        const name = files.createTemporary(
          args.has('folder') ? 'directory' : 'file',
          parent === '' ? undefined : literal(parent),
        );
        return literal(`${name.text}\n`);
      },
    }),
    'dd gdd dcfldd dc3dd': program({
      run(context, { operands }) {
        const operand = (key: string): Value | undefined => {
          const word = operands.findLast(({ text }) => text.startsWith(`${key}=`));
          // Bash expands a tilde after `=` in any word that looks like an assignment.
          return word && withText(word, expandTilde(word.text.slice(key.length + 1), context.variable('HOME').text));
        };
        const [input, output] = [operand('if'), operand('of')];
        if (input) context.hazard(hazards.rawCopy);
        const content = input ? context.files.read(input) : context.stdin;
        const isWhole = !operand('count') && !operand('skip') && !operand('conv');
        const copied = isWhole ? content : derived(content);
        const appends = operand('oflag')?.text.includes('append') && operand('conv')?.text.includes('notrunc');
        return output && appends ? context.files.append(output, copied) : writeOrPrint(context, output, copied);
      },
    }),
    'split gsplit': program({
      options: {
        valued: `-a= -b= -C= -l= -n= -p= -t= --suffix-length= --bytes= --line-bytes= --lines= --number= --separator=
          --additional-suffix=`,
        filter: '--filter=',
      },
      run(context, args) {
        const piece = derived(readOperands(context, args.operands.slice(0, 1)));
        const filter = args.value('filter');
        if (filter) return context.with({ stdin: piece }).interpret('bash', filter);
        return context.files.write(literal(`${args.operands[1]?.text ?? 'x'}aa`), piece);
      },
    }),
    csplit: program({
      options: { prefix: '-f= --prefix=', valued: '-b= -n= --suffix-format= --digits=' },
      run(context, args) {
        const piece = derived(readOperands(context, args.operands.slice(0, 1)));
        context.files.write(literal(`${args.value('prefix')?.text ?? 'xx'}0${SOME_NAME}`), piece);
        return OUTPUT;
      },
    }),
  },
};

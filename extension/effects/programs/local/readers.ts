import { consumed } from '../../core/secret-flow';
import { concat, derived } from '../../core/value';
import { runHelperCommands } from '../invocation';
import type { OptionTable } from '../options';
import { writeOrPrint } from '../output';
import { type Family, type Program, program } from '../program';
import { withSideEffects } from '../side-effects';
import { obscured, OUTPUT, readOperands, TAME_LINE, withoutValues } from './streams';

/** Prints its files, or its input, in another form. `valued` lists the options that take a value. */
function converter(valued = '', output = ''): Program {
  return program({
    options: { valued, output },
    exactNames: true,
    run: (context, args) => writeOrPrint(context, args.value('output'), derived(readOperands(context, args.operands))),
  });
}

const xclip = converter('-selection= -sel= -se= -t= -target= -d= -display= -l= -loops=');

/** `PROGRAM [INPUT [OUTPUT]]`. */
function fileToFile(options: OptionTable): Program {
  return program({
    options,
    run: (context, { operands }) =>
      writeOrPrint(context, operands[1], derived(readOperands(context, operands.slice(0, 1)))),
  });
}

/** A program that tells a file's size or kind. The lines of a `list` come back in error messages, whatever they hold. */
function measurer(list: string, valued = ''): Program {
  return program({
    options: { list, valued },
    run(context, args) {
      if (args.has('list')) return derived(readOperands(context, args.values('list')));
      if (args.operands.length > 0) return OUTPUT;
      withoutValues(context, context.stdin, 'count');
      return TAME_LINE;
    },
  });
}

/** A program that shows how files or folders differ. */
function comparer(valued: string, exclude = '-x= --exclude='): Program {
  return program({
    options: { valued, exclude, file: '--from-file= --to-file=', brief: '-q --brief' },
    run(context, args) {
      if (args.has('brief')) return OUTPUT;
      const { files } = context;
      const names = args.operands.concat(args.values('file'));
      const file = names.find((name) => !files.isFolder(name));
      const filter = { exclude: args.values('exclude').map(({ text }) => text) };
      const sides = names.map((name) => {
        if (!files.isFolder(name)) return readOperands(context, [name]);
        return file ? files.read(files.nameIn(name, file)) : files.search(name, { named: false, filter });
      });
      return derived(context.stdin, concat(sides));
    },
  });
}

/** Programs that show what is in files. */
export const readers: Family = {
  programs: {
    'cat gcat': program({
      options: { decorate: '-n -b -A -e -E -t -T -v --number --number-nonblank --show-all --show-ends --show-tabs' },
      run(context, args) {
        const content = readOperands(context, args.operands);
        return args.has('decorate') ? derived(content) : content;
      },
    }),
    'less zless bzless xzless': program({
      options: { valued: '-p= -P= --pattern= --prompt=', log: '-o= -O= --log-file=' },
      run(context, args) {
        const content = readOperands(
          context,
          args.operands.filter(({ text }) => text[0] !== '+'),
        );
        runHelperCommands(context, 'LESSOPEN', 'LESSCLOSE');
        for (const log of args.values('log')) context.files.write(log, content);
        return obscured(content);
      },
    }),
    'more most pg zmore bzmore xzmore': program({
      run: (context, { operands }) =>
        obscured(
          readOperands(
            context,
            operands.filter(({ text }) => text[0] !== '+'),
          ),
        ),
    }),
    man: program({
      options: { pager: '-P= --pager=', valued: '-C= -L= -M= -m= -S= -s=' },
      run(context, args) {
        for (const pager of args.values('pager')) context.interpret('bash', pager);
        runHelperCommands(context, 'MANPAGER', 'PAGER');
        return derived(
          concat(args.operands.filter(({ text }) => text.includes('/')).map((name) => context.files.read(name))),
        );
      },
    }),
    pv: converter('-s= -L= -N= -i= --size= --rate-limit= --name=', '-o= --output='),
    'bat batcat': converter(
      '-l= -r= -H= -m= --language= --line-range= --highlight-line= --style= --theme= --paging= --color= --tabs= --wrap=',
    ),
    'ccat glow mdcat highlight lolcat rev tsort col ul ptx': converter(),
    xclip: (context, words) => consumed(xclip(context, words)),
    pygmentize: converter('-l= -f= -O= -P= -F= -S=', '-o='),
    nl: converter('-b= -d= -f= -h= -i= -l= -n= -s= -v= -w= --body-numbering= --number-separator= --number-width='),
    'base64 base32 basenc gbase64': converter('-w= -b= --wrap= --break=', '-o= --output='),
    'uuencode uudecode': converter('', '-o='),
    xxd: fileToFile({ valued: '-c= -g= -l= -n= -o= -s= -R= -cols= -len= -seek=', style: '-ps -bits' }),
    'pdftotext ps2ascii': fileToFile({
      valued: '-f= -l= -r= -x= -y= -W= -H= -enc= -eol= -opw= -upw=',
      style: '-bbox -raw',
    }),
    od: converter('-A= -j= -N= -S= -t= --address-radix= --skip-bytes= --read-bytes= --format='),
    'hexdump hd hexyl': converter('-e= -f= -n= -s= --length= --skip= --format='),
    strings: converter('-n= -t= -e= -T= -s= --bytes= --radix= --encoding='),
    'expand unexpand': converter('-t= --tabs='),
    'fold fmt': converter('-w= -p= -g= --width= --prefix= --goal='),
    pr: converter('-h= -l= -o= -w= -W= -D= -N= -e=? -i=? -n=? -s=? -S=? --header= --length= --width= --columns='),
    column: converter('-c= -s= -o= -N= -R= -H= -W= -l= --separator= --output-separator= --table-columns='),
    paste: converter('-d= --delimiters='),
    join: converter('-1= -2= -a= -e= -j= -o= -t= -v='),
    comm: converter('--output-delimiter='),
    iconv: converter('-f= -t= --from-code= --to-code=', '-o= --output='),
    'zcat gzcat bzcat xzcat lzcat lz4cat zstdcat': converter(),
    'csvlook csvcut csvjson csvstat csvsort in2csv': converter('-C= -d= -e= -q= --columns= --delimiter='),
    xmllint: converter('--xpath= --schema= --relaxng= --dtdvalid= --encode= --pattern=', '-o= --output='),
    pandoc: converter(
      '-f= -r= -t= -w= -V= -M= -c= -D= -F= -L= -T= --from= --to= --variable= --metadata= --css= --template= --pdf-engine=',
      '-o= --output=',
    ),
    'm4 envsubst': program({
      options: { valued: '-D= -U= -I=' },
      run: (context, { operands }) =>
        derived(
          readOperands(
            context,
            operands.filter(({ text }) => !text.includes('$')),
          ),
        ),
    }),
    look: program({
      options: { valued: '-t= --terminate=' },
      run: (context, { operands }) => derived(readOperands(context, operands.slice(1))),
    }),
    'diff colordiff zdiff bzdiff xzdiff wdiff difft delta': comparer(
      `-C= -U= -W= -F= -I= -S= -X= -D= -L= --label= --width= --ignore-matching-lines= --exclude-from=
        --show-function-line= --tabsize=`,
    ),
    sdiff: withSideEffects(
      { saves: '-o --output', runs: '--diff-program' },
      comparer('-o= -w= -I= --output= --width= --ignore-matching-lines= --tabsize= --diff-program=', ''),
    ),
    diff3: withSideEffects({ runs: '--diff-program' }, comparer('-L= --label= --diff-program=', '')),
    icdiff: comparer('-E= -L= -U= --cols= --label='),
    cmp: program({
      options: { valued: '-i= -n= --ignore-initial= --bytes=', bytes: '-b -l --print-bytes --verbose' },
      run: (context, args) => (args.has('bytes') ? derived(readOperands(context, args.operands.slice(0, 2))) : OUTPUT),
    }),

    // These read a file and show nothing of it.
    wc: measurer('--files0-from='),
    du: measurer(
      '--files0-from=',
      '-B= -d= -t= -X= --block-size= --max-depth= --threshold= --exclude= --exclude-from= --time=? --time-style=',
    ),
    file: measurer('-f= --files-from= -m= --magic-file=', '-e= -F= -P= --exclude= --separator= --parameter='),
    'md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum md5 b2sum b3sum cksum sum crc32 xxhsum': program({
      options: { valued: '-a= --algorithm=' },
      run: (_, { operands }) => (operands.length > 1 ? OUTPUT : TAME_LINE),
    }),
    'identify ffprobe mediainfo pdfinfo cloc tokei scc': () => OUTPUT,
  },
};

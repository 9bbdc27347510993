import { derived, type Value, withText } from '../../core/value';
import { writeOrPrint } from '../output';
import { type Family, type Program, program } from '../program';
import { OUTPUT, readOperands } from './streams';

interface Format {
  suffix: string;
  /** The original stays unless `--rm` is given. */
  keeps?: boolean;
  /** The program is the one that unpacks. */
  unpacks?: boolean;
}

function unpackedName(name: Value): Value {
  return withText(name, name.text.replace(/\.t[gbx]z2?$/, '.tar.gz').replace(/\.[^./]+$/, ''));
}

/** Replacing a file with its compressed form loses nothing, so it counts as renaming it. */
function compressor({ suffix, keeps = false, unpacks = false }: Format): Program {
  return program({
    options: {
      unpack: '-d --decompress --uncompress',
      print: '-c --stdout --to-stdout',
      keep: '-k --keep',
      remove: '--rm',
      force: '-f --force',
      inspect: '-l -t --list --test',
      recursive: '-r --recursive',
      output: '-o= --output=',
      suffix: '-S= --suffix=',
      valued: '-T= -p= -b= -F= -C= -M= --threads= --processes=',
    },
    run(context, args) {
      const { files } = context;
      const { operands } = args;
      if (args.has('inspect')) return OUTPUT;
      if (args.has('print', 'output') || operands.every(({ text }) => text === '-')) {
        return writeOrPrint(context, args.value('output'), derived(readOperands(context, operands)));
      }
      const transfer = args.has('keep') || (keeps && !args.has('remove')) ? 'copy' : 'move';
      for (const name of operands) {
        const packedName = withText(name, name.text + (args.value('suffix')?.text ?? suffix));
        const result = unpacks || args.has('unpack') ? unpackedName(name) : packedName;
        const location = files.locate(name);
        if (location && !files.isFolder(name)) files[transfer](name, result, { overwrites: args.has('force') });
        else if (!location || args.has('recursive')) files.record('edit', name, { recursive: true });
      }
      return undefined;
    },
  });
}

export const compressors: Family = {
  programs: {
    'gzip pigz': compressor({ suffix: '.gz' }),
    'bzip2 pbzip2 lbzip2': compressor({ suffix: '.bz2' }),
    xz: compressor({ suffix: '.xz' }),
    lzma: compressor({ suffix: '.lzma' }),
    lzip: compressor({ suffix: '.lz' }),
    compress: compressor({ suffix: '.Z' }),
    zstd: compressor({ suffix: '.zst', keeps: true }),
    lz4: compressor({ suffix: '.lz4', keeps: true }),
    brotli: compressor({ suffix: '.br', keeps: true }),
    'gunzip unpigz bunzip2 unxz unlzma uncompress': compressor({ suffix: '', unpacks: true }),
    'unzstd unlz4': compressor({ suffix: '', unpacks: true, keeps: true }),
  },
};

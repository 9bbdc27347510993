import type { OptionStyle } from '../options';
import type { Context } from '../../core/context';
import { derived, EMPTY, literal, type Value } from '../../core/value';
import { type Family, type Program, program } from '../program';
import { runUnlisted } from '../unlisted';
import { isOutsideWorkspace } from './tree-walk';

/** Replacing the last build is what a build is for, so only a product that lands outside the workspace counts. */
export function buildInto(context: Context, products: readonly Value[]): void {
  for (const name of products) {
    if (isOutsideWorkspace(context, name)) context.files.record('edit', name, { recursive: true });
  }
}

/** A program that puts what it makes where one of the `product` options says. */
function builder(product: string, style: OptionStyle = {}): Program {
  return program({
    ...style,
    options: { product },
    exactNames: true,
    run(context, args) {
      buildInto(context, args.values('product'));
      return runUnlisted(context, args.words);
    },
  });
}

/** A converter whose last word is the file it writes, if `replaces` holds for the words. */
function mediaConverter(replaces: (words: readonly Value[]) => boolean): Program {
  return (context, words) => {
    const [inputs, result = EMPTY] = [words.slice(0, -1), words.at(-1)];
    const content = runUnlisted(context, inputs);
    if (!/^[^-].*\.\w+$/.test(result.text) || result.text.includes('://')) return runUnlisted(context, [result]);
    if (inputs.some(({ text }) => text === result.text)) context.files.edit(result);
    else if (replaces(words)) context.files.write(result, content);
    else context.files.create(result, 'file');
    return derived();
  };
}

const go = builder('-o=', { singleDash: true });
const cmake = builder('-B=');

/** `cmake -E` has portable forms of some file commands. */
const CMAKE_COMMANDS = new Map(
  Object.entries({
    rm: 'rm',
    remove: 'rm',
    remove_directory: 'rm -r',
    copy: 'cp',
    copy_directory: 'cp -rT',
    rename: 'mv',
    cat: 'cat',
    env: 'env',
    environment: 'env',
  }),
);

/** Programs that make files out of other files. */
export const compilers: Family = {
  programs: {
    'cc c++ gcc g++ clang clang++ gfortran ld rustc nvcc': builder('-o= --out-dir='),
    go(context, words) {
      const isFetch = /^(get|install|run)$/.test(words[0]?.text ?? '');
      const modules = isFetch ? words.filter(({ text }) => /^[\w-]+(\.[\w-]+)+\/[^ ]+$/.test(text)) : [];
      for (const module of modules) context.connect(module);
      return go(context, words);
    },
    javac: builder('-d='),
    'tsc esbuild': builder('--outDir= --outFile= --outdir= --outfile='),
    cmake(context, words) {
      const command = words[0]?.text === '-E' ? CMAKE_COMMANDS.get(words[1]?.text ?? '') : undefined;
      if (command === undefined) return cmake(context, words);
      return context.spawn([...command.split(' ').map(literal), ...words.slice(2)]);
    },
    ffmpeg: mediaConverter((words) => words.some(({ text }) => text === '-y')),
    'magick convert': mediaConverter((words) => words[0]?.text !== 'identify'),
  },
};

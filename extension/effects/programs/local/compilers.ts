import { derived, EMPTY, literal, type Value } from '../../core/value';
import type { Family, Program } from '../program';
import { withSideEffects } from '../side-effects';
import { runUnlisted } from '../unlisted';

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

const go = withSideEffects({ builds: '-o -coverprofile -cpuprofile -memprofile', runs: '-exec -toolexec' });
const cmake = withSideEffects({ builds: '-B --prefix' });

/** `cmake -E` has portable forms of some file commands. */
const CMAKE_COMMANDS = new Map(
  Object.entries({
    rm: 'rm',
    remove: 'rm',
    remove_directory: 'rm -r',
    copy: 'cp',
    copy_if_different: 'cp',
    copy_directory: 'cp -rT',
    rename: 'mv',
    cat: 'cat',
    tar: 'tar',
    time: 'env',
    chdir: 'env -C',
    env: 'env',
    environment: 'env',
  }),
);

/** Programs that make files out of other files. */
export const compilers: Family = {
  programs: {
    'cc c++ gcc g++ clang clang++ gfortran ld rustc nvcc': withSideEffects({ builds: '-o -MF --out-dir' }),
    go(context, words) {
      const isFetch = /^(get|install|run)$/.test(words[0]?.text ?? '');
      const modules = isFetch ? words.filter(({ text }) => /^[\w-]+(\.[\w-]+)+\/[^ ]+$/.test(text)) : [];
      for (const module of modules) context.connect(module);
      return go(context, words);
    },
    javac: withSideEffects({ builds: '-d' }),
    'tsc esbuild': withSideEffects({ builds: '--outDir --outFile --outdir --outfile' }),
    cmake(context, words) {
      const command = words[0]?.text === '-E' ? CMAKE_COMMANDS.get(words[1]?.text ?? '') : undefined;
      if (command === undefined) return cmake(context, words);
      return context.spawn([...command.split(' ').map(literal), ...words.slice(2)]);
    },
    ffmpeg: mediaConverter((words) => words.some(({ text }) => text === '-y')),
    'magick convert': mediaConverter((words) => words[0]?.text !== 'identify'),
  },
};

import type { Context } from '../../core/context';
import { consumed } from '../../core/secret-flow';
import { concat, derived, EMPTY, literal, unknown, type Value } from '../../core/value';
import { runInShell } from '../invocation';
import { type Family, program } from '../program';
import { optionValues } from '../services/targets';
import { readOperands } from './streams';

/** `env` and `$ENV` hold the whole environment, unless one variable is picked from them. */
function environmentIn(query: Value | undefined): Value {
  const name = /^(?:env|\$ENV)\.(\w+)$/.exec(query?.text ?? '')?.[1];
  if (name) return unknown({ kind: 'variable', name });
  const code = query?.text.replace(/"[^"]*"/g, '""').replace(/[{,] ?env ?(?=[,}])/g, '') ?? '';
  return /(?<![\w.$])(?:env|\$ENV)(?![\w(:[]|\.\w)/.test(code) ? unknown({ kind: 'environment' }) : EMPTY;
}

/** Queries that show what a secret is called or has in it, and none of its values. */
const SHOWS_NO_VALUES =
  /^[^,]*(?:\|\s*(?:keys(?:_unsorted)?(?:\[\])?|length|type|has\([^)]*\))|\.metadata\.name|\.(?:Name|ARN))\s*$|^keys(?:\[\])?$/;

function queried(input: Value, query: Value | undefined): Value {
  return SHOWS_NO_VALUES.test(query?.text ?? '') ? consumed(input) : input;
}

function editAll({ files }: Context, names: readonly Value[]): void {
  for (const name of names) files.edit(name);
}

/** Programs that query JSON, YAML and the like. */
export const queries: Family = {
  programs: {
    'jq gojq jaq': program({
      options: {
        variable: '--arg== --argjson==',
        file: '--slurpfile== --rawfile==',
        script: '-f --from-file',
        positional: '--args --jsonargs',
        valued: '-L= --indent=',
      },
      exactNames: true,
      run(context, args) {
        const [query, ...rest] = args.operands;
        const variables = args.options.map(({ name, second = EMPTY }) =>
          name === 'file' ? context.files.read(second) : second,
        );
        const input = args.has('positional') ? concat([context.stdin, ...rest]) : readOperands(context, rest);
        const source = query && args.has('script') ? context.files.read(query) : query;
        return derived(queried(input, query), concat(variables), environmentIn(source));
      },
    }),
    'yq xq tomlq': program({
      options: {
        inPlace: '-i --inplace --in-place',
        variable: '--arg== --argjson==',
        valued: '-o= -p= -I= -w= --output-format= --input-format= --indent= --from-file= --expression= --front-matter=',
      },
      exactNames: true,
      run(context, args) {
        const operands = args.operands.slice(/^(e|ea|eval|eval-all)$/.test(args.operands[0]?.text ?? '') ? 1 : 0);
        // The expression may be left out, and only the disk tells it from a file's name.
        const [first = EMPTY] = operands;
        const names = context.files.locate(first)?.entry?.type === 'file' ? operands : operands.slice(1);
        if (args.has('inPlace')) return editAll(context, names.slice(0, 1));
        const loaded = [...first.text.matchAll(/\bload\w{0,10}\("([^"]+)"\)/g)].map(([, name = '']) => literal(name));
        return derived(
          queried(readOperands(context, [...names, ...loaded]), first),
          names === operands ? EMPTY : environmentIn(first),
        );
      },
    }),
    'gron fx jless json_pp xmlstarlet mlr dasel plutil': (context, words) => {
      for (const command of optionValues(words, ['--prepipe', '--prepipex'])) runInShell(context, [command]);
      const names = words.filter((word) => context.files.locate(word)?.entry?.type === 'file');
      if (!words.some(({ text }) => /^(-I|-L|--inplace|put|-replace|-insert|-remove)$/.test(text))) {
        return derived(readOperands(context, names));
      }
      editAll(context, names);
      return EMPTY;
    },
    sd: program({
      options: { preview: '-p --preview', valued: '-f= -n= --flags= --max-replacements=' },
      run(context, args) {
        const names = args.operands.slice(2);
        return names.length === 0 || args.has('preview')
          ? derived(readOperands(context, names))
          : editAll(context, names);
      },
    }),
  },
};

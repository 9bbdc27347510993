import { once } from 'es-toolkit';
import type { Context } from '../../core/context';
import { derived, isKnown, literal, SOME_NAME, type Value, withText } from '../../core/value';
import { writeOrPrint } from '../output';
import { type Family, type Program, program } from '../program';
import {
  firstField,
  mapLines,
  obscured,
  pickLines,
  readOperand,
  readOperands,
  someLines,
  transformed,
  unescaped,
} from './streams';

const numericCollator = once(() => new Intl.Collator('en', { numeric: true }));
const byNumbers = (a: string, b: string): number => numericCollator().compare(a, b);

/** `head` and `tail`. `pick` gets the count as written, with its sign. */
function lineRange(
  fromBytes: (input: Value) => Value,
  pick: (lines: string[], count: number, sign: string) => string[],
): Program {
  return program({
    options: {
      lines: '-n= --lines=',
      bytes: '-c= -b= --bytes=',
      valued: '-s= --sleep-interval= --pid= --max-unchanged-stats=',
    },
    run(context, args) {
      const input = readOperands(context, args.operands);
      if (args.has('bytes')) return input.text.trim() === SOME_NAME ? input : fromBytes(input);
      const count = args.value('lines')?.text ?? args.words.find(({ text }) => /^-\d+$/.test(text))?.text.slice(1);
      const [, sign = '', digits] = /^([+-]?)(\d+)$/.exec(count ?? '10') ?? [];
      return pickLines(input, (lines) => (digits && args.operands.length < 2 ? pick(lines, +digits, sign) : undefined));
    },
  });
}

/** Whether a position is in a list such as `1,3-5,7-`. */
function positionList(list: string): ((position: number) => boolean) | undefined {
  if (!/^[\d,-]{1,100}$/.test(list)) return undefined;
  const ranges = list.split(',').map((range) => range.split('-'));
  return (position) =>
    ranges.some(([from, to = from]) => position >= Number(from) && position <= Number(to || Infinity));
}

function characterSet(set: string): string[] | undefined {
  const expanded = unescaped(set.replace('[:lower:]', 'a-z').replace('[:upper:]', 'A-Z'))
    .replace('[:alnum:]', 'a-zA-Z0-9')
    .replace('[:blank:]', ' \t')
    .replace('[:space:]', ' \t\n\r')
    .replace(/([ -~])-([ -~])/g, (_, from: string, to: string) =>
      Array.from({ length: to.charCodeAt(0) - from.charCodeAt(0) + 1 }, (_, offset) =>
        String.fromCharCode(from.charCodeAt(0) + offset),
      ).join(''),
    );
  return /\[:|\\\d/.test(expanded) || !isKnown(literal(set)) ? undefined : [...expanded];
}

function translate({ stdin }: Context, [from, to]: (string[] | undefined)[]): Value {
  if (!from || !to) return derived(stdin);
  const replacements = new Map(from.map((character, index) => [character, to[index] ?? to.at(-1) ?? '']));
  const text = Array.from(stdin.text, (character) => replacements.get(character) ?? character).join('');
  return transformed(stdin, literal(text));
}

/** Programs that pick or rearrange lines. Known text is followed exactly, since it may be a list of files to delete. */
export const filters: Family = {
  programs: {
    'head ghead': lineRange(obscured, (lines, count, sign) =>
      lines.slice(0, sign === '-' ? lines.length - count : count),
    ),
    'tail gtail': lineRange(derived, (lines, count, sign) =>
      lines.slice(Math.max(0, sign === '+' ? count - 1 : lines.length - count)),
    ),
    tac: program({
      options: { separator: '-s= --separator=' },
      run(context, args) {
        const input = readOperands(context, args.operands);
        return args.has('separator') ? derived(input) : pickLines(input, (lines) => lines.reverse());
      },
    }),
    'sort gsort': program({
      options: {
        output: '-o= --output=',
        reverse: '-r --reverse',
        numeric: '-n -g -h -V --numeric-sort --version-sort',
        random: '-R --random-sort',
        valued: `-k= -t= -S= -T= --key= --field-separator= --buffer-size= --temporary-directory= --parallel= --sort=`,
        compressor: '--compress-program=',
        list: '--files0-from=',
      },
      run(context, args) {
        const { files } = context;
        context.spawn(args.values('compressor'));
        const output = args.value('output');
        const path = output && files.locate(output)?.path;
        if (output && path && args.operands.length === 1 && files.locate(args.operands[0] ?? output)?.path === path) {
          return files.edit(output);
        }
        const input = readOperands(context, args.operands.concat(args.values('list')));
        const order = args.has('numeric') ? byNumbers : undefined;
        const sort = (lines: string[]): string[] =>
          args.has('reverse') ? lines.sort(order).reverse() : lines.sort(order);
        const sorted = input.text.includes('\0') ? input : pickLines(input, sort);
        return writeOrPrint(context, output, args.has('random') ? someLines(input) : sorted);
      },
    }),
    uniq: program({
      options: { count: '-c --count', valued: '-f= -s= -w= --skip-fields= --skip-chars= --check-chars=' },
      run(context, args) {
        const [name, output] = args.operands;
        const input = name ? readOperand(context, name) : context.stdin;
        const unique = pickLines(input, (lines) => lines.filter((line, index) => line !== lines[index - 1]));
        return writeOrPrint(context, output, args.has('count') ? derived(input) : unique);
      },
    }),
    shuf: program({
      options: { output: '-o= --output=', words: '-e --echo', valued: '-i= -n= --input-range= --head-count=' },
      run: (context, args) =>
        writeOrPrint(
          context,
          args.value('output'),
          someLines(readOperands(context, args.has('words') ? [] : args.operands)),
        ),
    }),
    'cut gcut': program({
      options: {
        delimiter: '-d= --delimiter=',
        fields: '-f= --fields=',
        characters: '-c= -b= --characters= --bytes=',
        unusual: '-s -z --complement --only-delimited --output-delimiter=',
      },
      run(context, args) {
        const input = readOperands(context, args.operands);
        const list = (args.value('fields') ?? args.value('characters'))?.text ?? '';
        const delimiter = args.has('fields') ? (args.value('delimiter')?.text ?? '\t') : '';
        const isPicked = args.has('unusual') ? undefined : positionList(list);
        const cut = (line: string): string => {
          if (line === SOME_NAME || !line.includes(delimiter)) return line;
          const pieces = line.split(delimiter);
          return pieces.filter((_, index) => isPicked?.(index + 1)).join(delimiter);
        };
        const result = mapLines(input, (lines) => isPicked && lines.map(cut));
        if (isPicked && list === '1') return firstField(context, input, delimiter, result.text);
        const keepsFront = isPicked && /^(1?-\d*|1,2)$/.test(list);
        return keepsFront ? result : transformed(input, result);
      },
    }),
    'tr gtr': program({
      options: {
        delete: '-d --delete',
        complement: '-c -C --complement',
        unusual: '-s -t --squeeze-repeats --truncate-set1',
      },
      run(context, args) {
        const sets = args.operands.map(({ text }) => (text.length > 200 ? undefined : characterSet(text)));
        const keepsOnlyName = args.has('complement') && args.has('delete') && /^[\w-]+$/.test(sets[0]?.join('') ?? '');
        if (keepsOnlyName) return withText(derived(context.stdin), SOME_NAME);
        return translate(context, args.has('unusual', 'complement') ? [] : args.has('delete') ? [sets[0], []] : sets);
      },
    }),
  },
};

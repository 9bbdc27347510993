import { concat, EMPTY, literal, reshaped, type Value, withText } from '../../core/value';
import { type Family, program } from '../program';
import { filledIn, inGroupsOf, PLACEHOLDERS, runForEach, withPlaceholder } from './for-each';
import { obscured, OUTPUT, readOperands, unescaped } from './streams';

function itemsOf(input: Value, delimiter: string): Value[] {
  return input.text
    .split(delimiter)
    .filter((item) => item !== '')
    .map((item) => withText(input, item));
}

/** Splits at blanks, with quotes and backslashes as `xargs` reads them. */
function wordsOf(input: Value): Value[] {
  return Array.from(input.text.matchAll(/(?:"[^"\n]*"|'[^'\n]*'|\\.|[^\s"'\\]+)+/gs), ([word]) =>
    withText(input, word.replace(/"([^"]*)"|'([^']*)'|\\(.)/gs, '$1$2$3')),
  );
}

const xargs = program({
  options: {
    nul: '-0 --null',
    delimiter: '-d= --delimiter=',
    file: '-a= --arg-file=',
    replace: '-I= -J= -i=? --replace=?',
    count: '-n= --max-args=',
    perLine: '-L= -l=? --max-lines=?',
    skipsEmpty: '-r --no-run-if-empty',
    flags: '-t -p -x -o --open-tty --exit --show-limits',
    valued: '-E= -P= -R= -S= -s= -e=? --eof=? --max-procs= --max-chars= --process-slot-var=',
  },
  stopAtOperand: true,
  run(outer, args) {
    const input = reshaped(readOperands(outer, args.values('file')));
    const context = outer.with({ stdin: EMPTY });
    const command = args.operands.length > 0 ? args.operands : [literal('echo')];
    const delimiter = args.has('nul') ? '\0' : unescaped(args.value('delimiter')?.text ?? '');
    if (args.has('replace')) {
      const placeholder = args.value('replace')?.text || '{}';
      const lines = delimiter
        ? itemsOf(input, delimiter)
        : itemsOf(input, '\n').map((line) => concat(wordsOf(line), ' '));
      return runForEach(lines, obscured(input), (item) =>
        context.spawn(command.map((word) => filledIn(context, word, placeholder, item))),
      );
    }
    const items = delimiter ? itemsOf(input, delimiter) : wordsOf(input);
    if (items.length === 0) return args.has('skipsEmpty') ? EMPTY : context.spawn(command);
    const size = Math.floor(Number(args.value('count')?.text));
    const groups =
      args.has('perLine') && !delimiter
        ? itemsOf(input, '\n').map(wordsOf)
        : inGroupsOf(size > 0 ? size : items.length, items);
    return runForEach(groups, [obscured(input)], (group) => context.spawn(command.concat(group)));
  },
});

const parallel = program({
  options: {
    nul: '-0 --null',
    file: '-a= --arg-file=',
    dryRun: '--dry-run --dryrun',
    replace: '-I=',
    pipe: '--pipe',
    valued: `-j= -P= -n= -N= -L= -S= -C= -d= --jobs= --max-args= --colsep= --delay= --timeout= --retries= --halt= --joblog=
      --results= --sshlogin= --block= --tagstring= --workdir= --env=`,
  },
  stopAtOperand: true,
  exactNames: true,
  run(context, args) {
    if (args.has('dryRun')) return OUTPUT;
    const { operands } = args;
    const start = operands.findIndex(({ text }) => text.startsWith(':::'));
    const command = start < 0 ? operands : operands.slice(0, start);
    if (args.has('pipe')) return context.interpret('bash', concat(command, ' '));
    const listed = start < 0 ? [] : operands.slice(start).filter(({ text }) => !text.startsWith(':::'));
    const items = /^:::\+?$/.test(operands[start]?.text ?? '')
      ? listed
      : itemsOf(reshaped(readOperands(context, listed.concat(args.values('file')))), args.has('nul') ? '\0' : '\n');
    const inner = context.with({ stdin: EMPTY });
    if (command.length === 0) return runForEach(items, OUTPUT, (item) => inner.interpret('bash', item));
    // Each item reaches the shell quoted, which a positional parameter stands for.
    const custom = command.map((word) => filledIn(context, word, args.value('replace')?.text ?? '', literal('{}')));
    const template = concat(withPlaceholder(custom), ' ');
    const script = Object.keys(PLACEHOLDERS).reduce(
      (text, placeholder, index) => text.replaceAll(placeholder, () => `"$${index + 1}"`),
      template.text.replace(/\{\d+\}/g, '{}'),
    );
    return runForEach(items, OUTPUT, (item) => {
      const parts = Object.values(PLACEHOLDERS).map((part) => withText(item, part(item.text)));
      return inner.interpret('bash', withText(template, script), [literal('sh'), ...parts]);
    });
  },
});

/** Programs that run a command for each of many names. */
export const repeaters: Family = { programs: { 'xargs gxargs': xargs, parallel } };

import { baseName, fromWindows } from '../../../common/paths';
import { byNames } from '../../core/by-names';
import { joinAll, matches, partOf } from '../../code/paths';
import type { Context } from '../../core/context';
import { concat, derived, EMPTY, literal, type Value, withText } from '../../core/value';
import { expandWildcards } from '../paths';

interface Arguments {
  /** In lower case, without the slash. */
  switches: Set<string>;
  operands: Value[];
}

// eslint-disable-next-line @typescript-eslint/no-invalid-void-type
type BuiltIn = (context: Context, args: Arguments) => Value | void;

export function argumentsOf(words: readonly Value[]): Arguments {
  const isSwitch = ({ text }: Value): boolean => /^(\/-?[a-z?](:[^/]*|[hrsa-]*))+$/i.test(text);
  return {
    switches: new Set(words.filter(isSwitch).flatMap(({ text }) => text.toLowerCase().split('/'))),
    operands: words.filter((word) => !isSwitch(word)).map((word) => withText(word, fromWindows(word.text))),
  };
}

const expand = (context: Context, names: readonly Value[]): Value[] =>
  names.flatMap((name) => expandWildcards(context, name, true));

function transfer(operation: 'copy' | 'move'): BuiltIn {
  return (context, { operands, switches }) => {
    const { files } = context;
    const target = operands.length > 1 ? (operands.at(-1) ?? EMPTY) : literal('.');
    const sources = operands
      .slice(0, Math.max(1, operands.length - 1))
      .flatMap((word) => word.text.split('+').map((text) => withText(word, text)));
    for (const source of expand(
      context,
      sources.filter(({ text }) => text !== ''),
    )) {
      if (/^con$/i.test(target.text)) context.disclose(files.read(source), { keepsNames: false });
      else if (/^nul$/i.test(source.text)) files.write(target, EMPTY);
      else files[operation](source, files.nameIn(target, source), { overwrites: !switches.has('-y') });
    }
  };
}

/** The commands of cmd.exe that act on files. */
export const BUILT_INS = byNames<BuiltIn>({
  'del erase': (context, { operands, switches }) => {
    const { files } = context;
    const recursive = switches.has('s');
    for (const operand of operands) {
      // A folder stands for the files in it.
      const pattern = files.isFolder(operand) ? joinAll([operand, literal('*')]) : operand;
      const name = baseName(pattern.text);
      const isSearched = recursive && !/^\*(\.\*)?$/.test(name);
      const names = isSearched
        ? matches(context, joinAll([partOf(context, pattern, 'dir'), literal(`**/${name}`)]), { dot: true })
        : expand(context, [pattern]);
      for (const found of names) files.remove(found, { recursive: recursive && !isSearched });
      if (isSearched && names.length === 0) files.remove(pattern, { recursive: false });
    }
  },
  'rd rmdir': (context, { operands, switches }) => {
    if (switches.has('s'))
      for (const name of expand(context, operands)) context.files.remove(name, { recursive: true });
  },
  'md mkdir': ({ files }, { operands }) => operands.forEach((name) => files.create(name, 'directory')),
  type: (context, { operands }) =>
    concat(expand(context, operands).map((name) => (/^nul$/i.test(name.text) ? EMPTY : context.files.read(name)))),
  copy: transfer('copy'),
  move: transfer('move'),
  'ren rename': (context, { operands: [source = EMPTY, name = EMPTY] }) => {
    for (const found of expand(context, [source]))
      context.files.move(found, joinAll([partOf(context, found, 'dir'), name]), { overwrites: false });
  },
  mklink: ({ files }, { operands: [name = EMPTY, target = EMPTY] }) => files.symlink(target, name),
  'dir ver vol date time path assoc': () => derived(),
  'cls title color pause exit goto setlocal endlocal shift prompt chcp': () => EMPTY,
});

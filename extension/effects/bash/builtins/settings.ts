import { optionParser } from '../../programs/options';
import { EMPTY, isKnown, literal, SOME_NAME, unknown, withText } from '../../core/value';
import {
  anyOf,
  type Field,
  Keys,
  list,
  NO_SUCH_NAME,
  type Outcome,
  outcomeOf,
  SOME_NUMBER,
  UNSET,
  valuesOf,
} from '../state';
import { assign, lookUp, unset, variable } from '../variables';
import { type Builtin, type Builtins, flagsOf } from './builtin';

const OPTION_LETTERS = new Map(Object.entries({ a: 'allexport', e: 'errexit', f: 'noglob' }));
const parseHash = optionParser({ path: '-p=' });

const set: Builtin = ({ step }, args) => {
  if (args.length === 0) return step.print(unknown({ kind: 'environment' }));
  let index = 0;
  for (let word = args[0]; word && /^[-+][A-Za-z]+$/.test(word.text); word = args[++index]) {
    for (const letter of word.text.slice(1)) {
      const name = letter === 'o' ? args[++index]?.text : OPTION_LETTERS.get(letter);
      if (name !== undefined) step.setOption(name, word.text[0] === '-');
    }
  }
  const first = args[index]?.text;
  if (first !== undefined) step.bind(Keys.positional, list(args.slice(/^--?$/.test(first) ? index + 1 : index)));
};

/** Plain options are followed one by one. With a bundle or an unknown word, any option may have any value. */
const getopts: Builtin = ({ step }, [letters = EMPTY, name = EMPTY, ...given]) => {
  const words: readonly Field[] = given.length > 0 ? given : valuesOf(lookUp(step, Keys.positional));
  const index = Number(variable(step, 'OPTIND').text);
  const [word = EMPTY, next = EMPTY] = words.slice(index - 1, index + 1);
  const store = (option: string, value: Field, nextIndex: number, succeeds?: boolean): Outcome => {
    assign(step, { name: name.text }, literal(option));
    assign(step, { name: 'OPTARG' }, value);
    assign(step, { name: 'OPTIND' }, Number.isNaN(nextIndex) ? SOME_NUMBER : literal(String(nextIndex)));
    return outcomeOf(step.state, succeeds);
  };
  const letter = word.text.charAt(1);
  const takesValue = letters.text.includes(`${letter}:`);
  const isClear = index > 0 && isKnown(word) && isKnown(letters) && !words[index]?.several;
  if (isClear && (!/^-./.test(word.text) || word.text === '--')) {
    const ended = store('?', EMPTY, word.text === '--' ? index + 1 : index, false);
    return { ok: store(letter, NO_SUCH_NAME, index, false).ok, failed: ended.failed };
  }
  if (!isClear || (word.text.length > 2 && !takesValue)) return store(SOME_NAME, anyOf(words), NaN);
  if (!takesValue) return store(letters.text.includes(letter) ? letter : '?', EMPTY, index + 1, true);
  const attached = word.text.slice(2);
  return store(letter, attached ? withText(word, attached) : next, index + (attached ? 1 : 2), true);
};

export const settingBuiltins: Builtins = {
  set,
  shopt({ step }, args) {
    const { on, operands } = flagsOf(args);
    if (!/[su]/.test(on)) return outcomeOf(step.state);
    for (const { text } of operands) step.setOption(text, on.includes('s'));
  },
  shift({ step }, [count = literal('1')]) {
    const values = valuesOf(lookUp(step, Keys.positional));
    const number = Number(count.text);
    step.spend(values.length / 8);
    const isUnknown = !isKnown(count) || values.slice(0, number).some(({ several }) => several);
    if (!isUnknown && !(number <= values.length)) return outcomeOf(step.state, false);
    step.bind(Keys.positional, list(isUnknown && values.length > 0 ? [anyOf(values)] : values.slice(number)));
    return outcomeOf(step.state, isUnknown ? undefined : true);
  },
  getopts,
  alias({ step }, args) {
    for (const operand of flagsOf(args).operands) {
      const equals = operand.text.indexOf('=');
      const subscript = literal(operand.text.slice(0, equals));
      if (equals > 0)
        assign(step, { name: Keys.aliases, subscript }, withText(operand, operand.text.slice(equals + 1)));
    }
  },
  unalias({ step }, args) {
    const { on, operands } = flagsOf(args);
    if (on.includes('a')) step.bind(Keys.aliases, { ...UNSET, attributes: 'A' });
    for (const subscript of operands) unset(step, { name: Keys.aliases, subscript });
  },
  hash({ step }, args) {
    const parsed = parseHash(args);
    const path = parsed.value('path');
    if (path) for (const subscript of parsed.operands) assign(step, { name: Keys.hashed, subscript }, path);
    return outcomeOf(step.state);
  },
};

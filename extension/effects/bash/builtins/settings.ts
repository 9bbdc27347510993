import { optionParser } from '../../programs/options';
import { isKnown, literal, SOME_NAME, unknown, withText } from '../../value';
import { anyOf, Keys, list, outcomeOf, UNSET, valuesOf } from '../state';
import { assign, lookUp, unset } from '../variables';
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
  getopts({ step }, [, name, ...given]) {
    const words = given.length > 0 ? given : valuesOf(lookUp(step, Keys.positional));
    if (!words.some((word) => word.text[0] === '-' || !isKnown(word))) {
      assign(step, { name: 'OPTIND' }, literal('1'));
      return outcomeOf(step.state, false);
    }
    if (name) assign(step, { name: name.text }, literal(SOME_NAME));
    assign(step, { name: 'OPTARG' }, anyOf(words));
    assign(step, { name: 'OPTIND' }, literal(SOME_NAME));
    return outcomeOf(step.state);
  },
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

import { isInProjectScript } from '../../core/cause';
import { join, resolveText, rootOf } from '../../../common/paths';
import { concat, derived, literal, UNKNOWN, type Value } from '../../core/value';
import { bind, expected, folderBinding, INHERITED, Keys, list, mapOutcome, type Outcome, outcomeOf } from '../state';
import { scalar, type State, valuesOf, withCell } from '../state';
import type { Step } from '../step';
import { lookUp, variable } from '../variables';
import { type Builtins, flagsOf } from './builtin';

const MAKES_NO_FOLDER = /^(cd|pushd|echo|printf|set|export|dirname|pwd|rm|test|\[)$/;

function currentFolder(step: Step, { isPhysical = false } = {}): Value {
  const [logical = literal(UNKNOWN), real = logical] = valuesOf(step.binding(Keys.folder));
  return isPhysical ? real : logical;
}

function searchedPath(step: Step, name: Value): Value {
  if (step.binding('CDPATH') === INHERITED || /^(\/|\.\.?(\/|$))/.test(name.text)) return name;
  const folders = variable(step, 'CDPATH').text.split(':');
  const candidates = folders.map((folder) => literal(join(folder || '.', name.text)));
  return candidates.find((it) => it.text.includes(UNKNOWN) || step.context.files.isFolder(it)) ?? name;
}

/** A folder that is not there may be made by an earlier program, so entering it may work or fail. */
function enter(step: Step, target: Value, { isPhysical = false } = {}): Outcome {
  const { files } = step.context;
  const name = searchedPath(step, target);
  const from = currentFolder(step);
  step.spend(from.text.length / 8);
  const isFollowable = !name.text.includes(UNKNOWN) && (rootOf(name.text) !== '' || from.text !== UNKNOWN);
  // `..` undoes the last name as it was written, unless that leads nowhere.
  const logical = isFollowable && !isPhysical ? literal(resolveText(from.text, name.text)) : undefined;
  const isLogical = logical !== undefined && (files.isFolder(logical) || !files.isFolder(name));
  const location = files.locate(isLogical ? logical : name);
  const folder = folderBinding((isLogical ? logical.text : location?.path) ?? UNKNOWN, location?.path);
  const { state } = step;
  const ok = withCell(bind(bind(state, Keys.folder, folder), 'OLDPWD', scalar(from, 'x')), 'PWD', undefined);
  // Whether it fails in a project's script is definite only if no program can have made the folder.
  const mayBeMade = (): boolean =>
    !location ||
    step.context.trace.effects.some(
      (it) => it.kind === 'run' && isInProjectScript(it) && !MAKES_NO_FOLDER.test(it.words[0] ?? ''),
    );
  const isExpected = location?.entry?.type === 'directory' || (isInProjectScript(step.context.state) && mayBeMade());
  return isExpected ? expected(ok, state) : { ok, failed: state };
}

function withStack({ ok, failed }: Outcome, stack: readonly Value[]): Outcome {
  return { ok: bind(ok, Keys.folderStack, list(stack)), failed };
}

function loseTrack(step: Step): Outcome {
  const forget = (state: State): State => bind(state, Keys.folderStack, list([derived()]));
  return mapOutcome(enter(step, literal(UNKNOWN)), forget);
}

export const folderBuiltins: Builtins = {
  cd({ step }, args) {
    const { on, operands } = flagsOf(args);
    const [operand = variable(step, 'HOME'), surplus] = operands;
    if (surplus && !operands.some(({ several }) => several)) return outcomeOf(step.state, false);
    const target = operand.text === '-' ? variable(step, 'OLDPWD') : operand;
    return enter(step, target, { isPhysical: on.includes('P') || step.hasOption('physical') });
  },
  pushd({ step }, args) {
    const { on, operands } = flagsOf(args);
    const stack = valuesOf(lookUp(step, Keys.folderStack));
    step.spend(stack.length);
    const [target = stack.shift()] = operands;
    if (!target) return outcomeOf(step.state, false);
    if (/^[-+]\d+$/.test(target.text)) return loseTrack(step);
    if (on.includes('n')) return withStack(expected(step.state), [target, ...stack]);
    return withStack(enter(step, target), [currentFolder(step), ...stack]);
  },
  popd({ step }, args) {
    const [target, ...rest] = valuesOf(lookUp(step, Keys.folderStack));
    step.spend(rest.length);
    if (!target) return outcomeOf(step.state, false);
    return args.length > 0 || target.text === UNKNOWN ? loseTrack(step) : withStack(enter(step, target), rest);
  },
  dirs({ step }, args) {
    if (flagsOf(args).on.includes('c')) step.bind(Keys.folderStack, list([]));
    else step.print(concat([currentFolder(step), ...valuesOf(lookUp(step, Keys.folderStack))], ' '));
  },
  pwd({ step }, args) {
    step.print(literal(`${currentFolder(step, { isPhysical: flagsOf(args).on.includes('P') }).text}\n`));
  },
};

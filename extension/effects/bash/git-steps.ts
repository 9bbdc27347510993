// Which `git add`, `commit` and `stash` commands are sure to have run before a later one, as in `git stash && git pull`.
import { EMPTY, literal } from '../core/value';
import { bind, Keys, mapOutcome, type Outcome, scalar, type State } from './state';
import type { Step } from './step';

const MAX_MARKS = 16;

/**
 * Notes on the earlier steps that the effects from `start` on follow them, and adds the program's own steps to its outcome.
 * The shell's state lists the steps by their positions among the effects, with `.` for having run, `+` for success and `-` for failure.
 */
export function withGitSteps({ state, context }: Step, start: number, outcome: Outcome): Outcome {
  const { effects } = context.trace;
  const added = effects.slice(start);
  const ways = (state.cells.get(Keys.gitSteps) ?? []).map(({ items }) => items[0]?.[1].text.split(' ') ?? []);
  const marks = (ways[0] ?? []).filter((mark) => ways.every((way) => way.includes(mark)));
  context.trace.spend((marks.length * (ways.length + added.length)) / 16);
  for (const mark of marks) {
    const earlier = effects[parseInt(mark)];
    if (earlier?.kind !== 'git' || marks.includes(`${parseInt(mark)}-`)) continue;
    earlier.precedes ??= new Map();
    for (const effect of added) earlier.precedes.set(effect, mark.endsWith('+') ? 'succeeded' : 'ran');
  }
  // The steps are forgotten once a stash is applied, which also has a loop followed for one more round.
  if (marks.length > 0 && added.some((it) => it.kind === 'git' && it.step.name === 'unstash'))
    return mapOutcome(outcome, (after) => bind(after, Keys.gitSteps, scalar(EMPTY)));
  // A wrapper or a script may succeed although a git command in it has failed.
  const own = added.flatMap((it, index) =>
    it.kind === 'git' && it.run === added[0] && /^(stage|commit|stash)$/.test(it.step.name) ? start + index : [],
  );
  if (own.length === 0) return outcome;
  const marked = (after: State, endings: string[]): State => {
    const all = [...marks, ...own.flatMap((position) => endings.map((ending) => `${position}${ending}`))];
    return bind(after, Keys.gitSteps, scalar(literal(all.slice(-MAX_MARKS).join(' '))));
  };
  return { ok: marked(outcome.ok, ['.', '+']), failed: marked(outcome.failed, ['.', '-']) };
}

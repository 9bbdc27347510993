// What the runners of a monorepo's tasks share.
import type { Context } from '../core/context';
import type { Value } from '../core/value';
import type { Arguments } from '../programs/options';
import { dependenciesOf, type Package } from './packages';

export const texts = (words: readonly Value[]): string[] => words.map(({ text }) => text);
export const commaSeparated = (words: readonly Value[]): string[] => texts(words).flatMap((text) => text.split(','));

/** The operands before `--`, and the words after it. */
export function aroundSeparator({ operands, separatorIndex = operands.length }: Arguments): [Value[], Value[]] {
  return [operands.slice(0, separatorIndex), operands.slice(separatorIndex)];
}

/** How a runner's tasks depend on each other, and how it runs one. */
export interface TaskGraph {
  all: readonly Package[];
  /** `name` is a task of the same package, `^name` one of its dependencies, and `package#name` that package's. */
  dependsOn(owner: Package, task: string): string[];
  /** Without it, they are those that the package's manifest names. */
  dependenciesOf?(owner: Package): Package[];
  /** Whether the arguments go to every task of a requested name, rather than to the requested ones only. */
  sharesArguments?: boolean;
  run(owner: Package, task: string, args: readonly Value[]): Value;
}

/** Follows tasks, each after those that it depends on, and each once. */
export function runGraph(
  context: Context,
  graph: TaskGraph,
  owners: readonly Package[],
  tasks: string[],
  args: Value[],
): Value[] {
  const done = new Set<string>();
  const outputs: Value[] = [];
  const visit = (owner: Package, task: string, passed: readonly Value[]): void => {
    context.trace.spend(2);
    if (done.has(`${owner.folder}#${task}`)) return;
    done.add(`${owner.folder}#${task}`);
    for (const dependency of graph.dependsOn(owner, task)) request([owner], dependency, []);
    outputs.push(
      graph.run(owner, task, tasks.includes(task) && (graph.sharesArguments || owners.includes(owner)) ? args : passed),
    );
  };
  const request = (from: readonly Package[], task: string, passed: readonly Value[]): void => {
    const [, caret, packageName, name = ''] = /^(\^)?(?:(.*)#)?(.*)$/s.exec(task) ?? [];
    const named = packageName === undefined ? from : graph.all.filter((it) => it.name === packageName);
    for (const owner of caret
      ? from.flatMap((it) => graph.dependenciesOf?.(it) ?? dependenciesOf(it, graph.all))
      : named)
      visit(owner, name, passed);
  };
  for (const task of tasks) request(owners, task, args);
  return outputs;
}

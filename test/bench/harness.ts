import fs from 'node:fs';
import path from 'node:path';
import { guardTools } from '../../extension/agents/harness/guard-tools';
import { Window } from '../harness/support/window';
import { runHeadless } from '../../sandbox/harness';
import { BUILT_PLUGIN, type Scratch } from '../../sandbox/scratch';
import { bash, call } from '../../sandbox/scripted-model';
import { median, milliseconds, type Row } from './measure';

const ROUNDS = 7;
const CALLS = 200;
const FILES = { 'README.md': '# App\n', 'src/app.js': 'export const answer = 42;\n' };

/** They really run, so they are harmless ones of our own rather than the corpus's. */
const STEPS = Array.from({ length: CALLS / 5 }, (_, round) => [
  bash('ls -la src | head -n 5'),
  call('read', { file_path: 'src/app.js' }),
  bash(`echo ${round} > note-${round}.txt && cat note-${round}.txt`),
  bash('grep -rn answer src'),
  call('write', { file_path: `src/part-${round}.js`, content: 'export {};\n' }),
]).flat();

/** What the Harness spends on eight more tools at each step, whatever plugin offers them. */
const TOOLS_ONLY = `export const inject = ['tools'];
export function apply({ tools }) {
  for (const tool of ${JSON.stringify(guardTools(async () => undefined))}) {
    tools.register({ ...tool, output: { ...tool.output, render: () => [] }, execute: async () => ({}) });
  }
}`;

/** A whole headless run, start-up included. The model answers at once, so nothing hides the guard's share. */
export async function harness(scratch: Scratch): Promise<Row[]> {
  const toolsOnly = path.join(scratch.root, 'tools-only.mjs');
  fs.writeFileSync(toolsOnly, TOOLS_ONLY);
  const timeRun = async (plugin?: string, env = {}): Promise<number> => {
    scratch.patch(plugin ? [{ insert: [{ id: 'measured', name: plugin }] }] : []);
    const cwd = scratch.workspace(FILES);
    const start = performance.now();
    const { status, results, output } = await runHeadless(scratch, STEPS, { cwd, env });
    const failure = results.find((result) => result.startsWith('Error'));
    if (status !== 0 || results.length !== CALLS || failure) throw new Error(`The run failed: ${failure ?? output}`);
    return performance.now() - start;
  };
  const setUps = [
    { name: 'no guard', run: () => timeRun() },
    { name: 'with a window', run: () => timeRun(BUILT_PLUGIN), limit: 5 },
    {
      name: 'embedded guard',
      run: () => timeRun(BUILT_PLUGIN, { DSH_TOOL_GUARD_HOME: `${scratch.guardHome}-alone` }),
      limit: 5,
    },
    { name: 'the eight tools and no guard', run: () => timeRun(toolsOnly) },
  ].map((setUp) => ({ ...setUp, times: [] as number[] }));
  const window = await Window.open(scratch, scratch.home);
  // The first run sets up the profile.
  await timeRun(BUILT_PLUGIN);
  for (let round = 0; round < ROUNDS; round++) for (const { run, times } of setUps) times.push(await run());
  await window.close();
  const [unguarded, ...others] = setUps;
  return others.map(({ name, times, limit }) => {
    // Against the same round's unguarded run, because a machine's speed drifts.
    const slowdown = (median(times.map((time, round) => time / unguarded.times[round])) - 1) * 100;
    return {
      measure: `A real Harness run of ${CALLS} calls, ${name}`,
      result: `${slowdown > 0 ? '+' : ''}${slowdown.toFixed(0)}% on ${milliseconds(median(unguarded.times))} with no guard`,
      ...(limit && { target: `at most ${limit}%`, met: slowdown <= limit }),
    };
  });
}

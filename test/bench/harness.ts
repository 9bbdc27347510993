import { Window } from '../harness/support/window';
import { runHeadless } from '../support/harness';
import type { Scratch } from '../support/harness-scratch';
import { bash, call } from '../support/scripted-model';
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

/** A whole headless run, start-up included. The model answers at once, so nothing hides the guard's share. */
export async function harness(scratch: Scratch): Promise<Row[]> {
  const timeRun = async (): Promise<number> => {
    const cwd = scratch.workspace(FILES);
    const start = performance.now();
    const { status, results, output } = await runHeadless(scratch, STEPS, { cwd });
    const failure = results.find((result) => result.startsWith('Error'));
    if (status !== 0 || results.length !== CALLS || failure) throw new Error(`The run failed: ${failure ?? output}`);
    return performance.now() - start;
  };
  const times = { none: [] as number[], window: [] as number[], embedded: [] as number[] };
  // The first run sets up the profile.
  await timeRun();
  for (let round = 0; round < ROUNDS; round++) {
    scratch.patch([]);
    times.none.push(await timeRun());
    scratch.mountPlugin();
    times.embedded.push(await timeRun());
    const window = await Window.open(scratch, scratch.home);
    times.window.push(await timeRun());
    await window.close();
  }
  return (['window', 'embedded'] as const).map((host) => {
    const slowdown = (median(times[host]) / median(times.none) - 1) * 100;
    return {
      measure: `A real Harness run of ${CALLS} calls, ${host === 'window' ? 'with a window' : 'embedded guard'}`,
      result: `${milliseconds(median(times[host]))}; ${milliseconds(median(times.none))} with no guard; ${slowdown.toFixed(1)}% slower`,
      target: 'at most 5%',
      met: slowdown <= 5,
    };
  });
}

import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { BUILT_PLUGIN, REPOSITORY, type Scratch } from '../../sandbox/scratch';
import { median, milliseconds, type Row, timeEach } from './measure';

const RUNS = 40;
const IMPORT_PLUGIN = `const start = performance.now();
  const { apply } = await import(${JSON.stringify(pathToFileURL(BUILT_PLUGIN).href)});
  const nothing = () => {};
  const tools = { register: nothing, guard: nothing };
  apply({ on: nothing, get: nothing, effect: (run) => run(), tools, logger: { warn(text) { throw new Error(text); } } }, {});
  console.log(performance.now() - start);
  process.exit();`;

/** What a new process pays before its first verdict, with nothing in its environment but an empty home. */
export async function start(workspace: string, { home }: Scratch): Promise<Row[]> {
  const node = (args: string[]) => execFileSync(process.execPath, args, { cwd: workspace, env: { HOME: home } });
  const programs = [
    ['-e', '0'],
    [path.join(REPOSITORY, 'dist/cli.js'), 'check', '--', 'ls'],
  ];
  const rounds: number[][] = [];
  for (let round = 0; round < RUNS; round++) rounds.push(await timeEach(programs, node));
  const [bare, check] = programs.map((_, index) => median(rounds.map((times) => times[index])));
  const loading = median(rounds.map(() => Number(node(['--input-type=module', '-e', IMPORT_PLUGIN]))));
  return [
    {
      measure: "A new process's first verdict (`check -- ls`), median",
      result: `${milliseconds(check)}; ${(check / bare).toFixed(1)} times \`node -e 0\``,
      target: 'at most 2 times',
      met: check / bare <= 2,
    },
    {
      measure: 'Importing and starting the plugin, median',
      result: milliseconds(loading),
      target: 'at most 30 ms',
      met: loading <= 30,
    },
  ];
}

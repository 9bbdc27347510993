import { checkCommand } from 'cc-safety-net/api';
import { currentEnvironment } from '../../extension/common/environment';
import { nodeFileSystem } from '../../extension/effects/disk/file-system';
import { judging } from '../support/project';
import { median, milliseconds, percentile, type Row, timeEach } from './measure';

/** One pass over the commands for each guard, from a cold start. Neither keeps verdicts. */
export async function engine(commands: string[], workspace: string): Promise<Row[]> {
  const { bash } = judging(workspace, currentEnvironment(), nodeFileSystem);
  const ours = await timeEach(commands, (command) => bash(command));
  const theirs = await timeEach(commands, (command) => checkCommand({ command, cwd: workspace }));
  const row = (name: string, figure: (times: number[]) => number, factor: number): Row => {
    const ratio = figure(theirs) / figure(ours);
    return {
      measure: `Engine time a call, ${name}`,
      result: `${milliseconds(figure(ours))}; cc-safety-net's API ${milliseconds(figure(theirs))}; ${ratio.toFixed(1)} times faster`,
      target: `${factor} times`,
      met: ratio >= factor,
    };
  };
  return [row('median', median, 20), row('p99', (times) => percentile(times, 0.99), 3)];
}

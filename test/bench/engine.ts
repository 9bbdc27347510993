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

async function verdictsOn(commands: string[], workspace: string) {
  const { bash } = judging(workspace, currentEnvironment(), nodeFileSystem);
  const verdicts = [];
  for (const command of commands) verdicts.push(await bash(command));
  return verdicts;
}

export async function needingNoHuman(commands: string[], workspace: string): Promise<string[]> {
  const verdicts = await verdictsOn(commands, workspace);
  return commands.filter((_, index) => verdicts[index].decision !== 'approve');
}

/** In an empty project there is nothing to lose, so nearly every stop but a git discard is needless. */
export async function stops(commands: string[], workspace: string): Promise<Row> {
  const verdicts = await verdictsOn([...new Set(commands)], workspace);
  const stopped = verdicts.filter(({ findings }) => findings.some(({ id }) => !id.startsWith('git-'))).length;
  const share = (100 * stopped) / verdicts.length;
  return {
    measure: 'Distinct commands stopped in an empty project, git discards left out',
    result: `${stopped} of ${verdicts.length}, ${share.toFixed(2)}%`,
    target: 'at most 0.5%',
    met: share <= 0.5,
  };
}

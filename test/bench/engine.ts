import { checkCommand } from 'cc-safety-net/api';
import { currentEnvironment } from '../../extension/agents/environment';
import { nodeFileSystem } from '../../extension/effects/disk/file-system';
import { judging } from '../support/project';
import { milliseconds, PASSES, percentile, type Row, timeEach } from './measure';

/** Two passes over the commands for each guard. Neither keeps verdicts: the second differs only by compiled code. */
export async function engine(commands: string[], workspace: string): Promise<Row[]> {
  const { bash } = judging(workspace, currentEnvironment(), nodeFileSystem);
  const rows = [];
  for (const pass of PASSES) {
    const ours = await timeEach(commands, (command) => bash(command));
    const theirs = await timeEach(commands, (command) => checkCommand({ command, cwd: workspace }));
    for (const [name, share, factor] of [
      ['median', 0.5, 25],
      ['p99', 0.99, 3],
    ] as const) {
      const [our, their] = [percentile(ours, share), percentile(theirs, share)];
      rows.push({
        measure: `Engine time a call, ${name}, ${pass}`,
        result: `${milliseconds(our)}; cc-safety-net's API ${milliseconds(their)}; ${(their / our).toFixed(1)} times faster`,
        target: `${factor} times`,
        met: their / our >= factor,
      });
    }
  }
  return rows;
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

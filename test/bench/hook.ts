import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { REPOSITORY, type Scratch } from '../../sandbox/scratch';
import { Window } from '../harness/support/window';
import { median, milliseconds, type Row, timeEach } from './measure';

const RUNS = 100;
const TARGET = 1.25;
const OUTPUT = 'src/app.ts:12:export function start(options: Options): void {\n'.repeat(40);

/** The whole life of a hook process, as Claude Code starts it. `commands` must be ones that need no human. */
export async function hook(commands: string[], workspace: string, scratch: Scratch): Promise<Row[]> {
  const env = { ...scratch.env, CLAUDE_PROJECT_DIR: workspace };
  const node = process.execPath;
  execFileSync(node, [path.join(REPOSITORY, 'dist/cli.js'), 'install', '--agent', 'claude'], { env, cwd: workspace });
  const folder = path.join(scratch.home, '.claude/skills/tool-guard');
  const { hooks } = JSON.parse(fs.readFileSync(path.join(folder, 'hooks/hooks.json'), 'utf8'));
  const ours = (event: string): string => hooks[event][0].hooks[0].command;
  const sample = commands.filter((_, index) => index % Math.ceil(commands.length / RUNS) === 0);

  /** The median of each command line. They take turns, so that a busy moment slows all alike. */
  async function medians(lines: string[]): Promise<number[]> {
    const times = lines.map((): number[] => []);
    for (const [index, command] of sample.entries()) {
      const call = {
        session_id: 'bench',
        cwd: workspace,
        tool_name: 'Bash',
        tool_input: { command },
        tool_use_id: `${index}`,
      };
      const input = JSON.stringify({
        ...call,
        hook_event_name: 'PreToolUse',
        tool_response: { stdout: OUTPUT, stderr: '' },
      });
      const each = await timeEach(lines, (line) =>
        execFileSync('/bin/sh', ['-c', line], { input, env, cwd: workspace }),
      );
      each.forEach((time, position) => times[position].push(time));
    }
    return times.map(median);
  }

  const bare = `'${node}' -e 0`;
  const other = `'${node}' '${path.join(REPOSITORY, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js')}' hook --coding-cli`;
  const window = await Window.open(scratch, workspace);
  const [base, before, after, theirs] = await medians([bare, ours('PreToolUse'), ours('PostToolUse'), other]).finally(
    () => window.kill(),
  );
  const [baseAlone, beforeAlone, afterAlone] = await medians([bare, ours('PreToolUse'), ours('PostToolUse')]);
  const against = (time: number, nodeTime: number) =>
    `${milliseconds(time)}; ${(time / nodeTime).toFixed(2)} times \`node -e 0\``;
  return [
    {
      measure: 'A hook before a call, with a window, median',
      result: against(before, base),
      target: `at most ${TARGET} times`,
      met: before / base <= TARGET,
    },
    { measure: "cc-safety-net's hook, median", result: against(theirs, base) },
    { measure: 'A hook that masks a result, with a window, median', result: against(after, base) },
    { measure: 'A hook before a call, with no window, median', result: against(beforeAlone, baseAlone) },
    { measure: 'A hook that masks a result, with no window, median', result: against(afterAlone, baseAlone) },
  ];
}

import type { Command } from 'commander';
import { version } from '../../package.json';
import { currentEnvironment } from '../agents/environment';
import { realPath } from '../common/environment';
import { diagnose } from '../agents/doctor';
import { say } from './terminal';
import { workspaceOption } from './workspace';

const WIDTH = 'warning  '.length;

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check each agent, versions, live windows and policies')
    .addOption(workspaceOption())
    .addHelpText('after', '\nExit status: 1 if there is an error, else 0.')
    .action(async ({ cwd }: { cwd: string }) => {
      const checks = await diagnose({ environment: currentEnvironment(), workspaces: [realPath(cwd)], version });
      for (const { status, summary, fix } of checks) {
        say(summary, status.padEnd(WIDTH));
        if (fix) say(fix, ' '.repeat(WIDTH));
      }
      process.exitCode = checks.some(({ status }) => status === 'error') ? 1 : 0;
    });
}

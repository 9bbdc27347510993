import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { visible } from '../common/visible';
import { describeError } from '../policy/layer-file';
import { addAuditCommand } from './audit';
import { addCheckCommand } from './check';
import { addDoctorCommand } from './doctor';
import { addInstallCommands } from './install';
import { addPolicyCommand } from './policy';
import { language } from './terminal';

const WRONG_USAGE = 2;

const program = new Command('tool-guard')
  .description('A firewall for the tool calls of DeepSeek Harness and other coding agents.')
  .version(version)
  .configureOutput({ outputError: (text, write) => write(visible(text)) })
  .exitOverride();

addCheckCommand(program);
addPolicyCommand(program);
addAuditCommand(program);
addInstallCommands(program);
addDoctorCommand(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    console.error(`tool-guard: ${visible(describeError(error)[language])}`);
    process.exitCode = 1;
  }
});

import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { visible } from '../common/visible';
import { describeError } from '../policy/layer-file';
import { addCheckCommand } from './check';
import { addOtherCommands } from './other-commands';
import { language, output } from './terminal';

const WRONG_USAGE = 2;

const program = new Command('tool-guard')
  .description('A firewall for the tool calls of DeepSeek Harness and other coding agents.')
  .version(version)
  .configureOutput({
    writeOut: (text) => void output().write(text),
    outputError: (text, write) => write(visible(text)),
  })
  .exitOverride();

addCheckCommand(program);
// Scripts run `check` once for each command, so it does not wait for the others to load.
if (process.argv[2] !== 'check') addOtherCommands(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    console.error(`tool-guard: ${visible(describeError(error)[language])}`);
    process.exitCode = 1;
  }
});

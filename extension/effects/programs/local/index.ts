import type { Family, Program } from '../program';
import { interpreters } from './interpreters';
import { movers } from './movers';
import { permissions } from './permissions';
import { readers } from './readers';
import { shells } from './shells';
import { OUTPUT } from './streams';
import { wrappers } from './wrappers';
import { writers } from './writers';

/** Only as the first word: after an operand, BSD programs take `--help` for a file's name and carry on. */
function answeringHelp(run: Program): Program {
  return (context, words) => (/^--(help|version)$/.test(words[0]?.text ?? '') ? OUTPUT : run(context, words));
}

/** Programs that work on this machine's files, disks and processes. */
export const localFamilies: readonly Family[] = [
  interpreters,
  movers,
  permissions,
  readers,
  shells,
  wrappers,
  writers,
].map(({ programs, hazards }) => ({
  hazards,
  programs: Object.fromEntries(Object.entries(programs).map(([names, run]) => [names, answeringHelp(run)])),
}));

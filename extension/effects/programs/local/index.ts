import type { Family, Program } from '../program';
import { archivers } from './archivers';
import { awkFamily } from './awk';
import { compilers } from './compilers';
import { compressors } from './compressors';
import { cryptography } from './cryptography';
import { disks } from './disks';
import { editors } from './editors';
import { filters } from './filters';
import { finders } from './find';
import { interpreters } from './interpreters';
import { listers } from './listers';
import { movers } from './movers';
import { permissions } from './permissions';
import { processes } from './processes';
import { queries } from './queries';
import { readers } from './readers';
import { repeaters } from './repeaters';
import { scriptRunners } from './script-runners';
import { searchers } from './searchers';
import { streamEditor } from './sed';
import { shells } from './shells';
import { OUTPUT } from './streams';
import { system } from './system';
import { terminals } from './terminals';
import { windows } from './windows';
import { wrappers } from './wrappers';
import { writers } from './writers';

/** Only as the first word: after an operand, BSD programs take `--help` for a file's name and carry on. */
function answeringHelp(run: Program): Program {
  return (context, words) => (/^--(help|version)$/.test(words[0]?.text ?? '') ? OUTPUT : run(context, words));
}

/** Programs that work on this machine's files, disks and processes. */
export const localFamilies: readonly (() => Family)[] = [
  () => archivers,
  () => awkFamily,
  () => compilers,
  () => compressors,
  () => cryptography,
  () => disks,
  () => editors,
  () => filters,
  () => finders,
  () => interpreters,
  () => listers,
  () => movers,
  () => permissions,
  () => processes,
  () => queries,
  () => readers,
  () => repeaters,
  () => scriptRunners,
  () => searchers,
  () => shells,
  () => streamEditor,
  () => system,
  () => terminals,
  () => windows,
  () => wrappers,
  () => writers,
].map((open) => () => {
  const { programs, hazards } = open();
  const entries = Object.entries(programs).map(([names, run]) => [names, answeringHelp(run)]);
  return { hazards, programs: Object.fromEntries(entries) };
});

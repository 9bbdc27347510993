import { derived, UNKNOWN } from '../../effects/core/value';
import { program } from '../../effects/programs/program';
import { movesHome, removeGuard } from '../../effects/programs/services/self-protection';
import { subcommands } from '../../effects/programs/services/subcommands';
import { runUnlisted } from '../../effects/programs/unlisted';
import { agentHome } from '../environment';
import { harnessHazards } from './hazards';

const start = program({
  options: { patch: '--patch=', looks: '-h --help -V --version', other: '--profile=' },
  exactNames: true,
  run(context, args) {
    const starts = !args.has('looks') && args.operands[0]?.text !== 'plugin';
    const homes = { DSH_HOME: agentHome(context.trace.environment, 'harness') };
    if (starts && (args.has('patch') || movesHome(context, homes))) context.hazard(harnessHazards.unguarded);
    return derived();
  },
});

export const dsh = subcommands(
  {
    'plugin remove|rm|uninstall|un|unlink|disable': (context, words) => {
      if (words.some(({ text }) => text.includes('tool-guard') || text.includes(UNKNOWN))) context.hazard(removeGuard);
      return derived();
    },
    'plugin add|install|i|link|update|up': harnessHazards.addPlugin,
    plugin: runUnlisted,
  },
  { settings: '--profile', otherwise: start },
);

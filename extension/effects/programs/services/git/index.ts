import { byNames } from '../../../core/by-names';
import type { Context } from '../../../core/context';
import { derived, literal, UNKNOWN, type Value, withText } from '../../../core/value';
import { inFolders } from '../../invocation';
import { type Family, type Program, program } from '../../program';
import { runUnlisted } from '../../unlisted';
import { splitOnce } from '../words';
import { aliasCommand, applySetting, applyVariables, config } from './config';
import { gitHazards } from './hazards';
import { historyCommands } from './history';
import { inOtherRepository } from './losses';
import { remoteCommands } from './remotes';
import { viewingCommands } from './viewers';
import { workingTreeCommands } from './working-tree';

const COMMANDS = byNames({ ...workingTreeCommands, ...historyCommands, ...viewingCommands, ...remoteCommands, config });

function runSubcommand(context: Context, [name, ...words]: readonly Value[], settings: Value[]): Value {
  if (!name || words[0]?.text === '--help' || (words.length === 1 && words[0]?.text === '-h')) return derived();
  if (name.text.includes(UNKNOWN)) context.unknown('command');
  const command = COMMANDS.get(name.text);
  const prefix = `alias.${name.text}=`.toLowerCase();
  const alias = settings.findLast(({ text }) => text.toLowerCase().startsWith(prefix));
  if (command || !alias) return (command ?? runUnlisted)(context, words);
  const script = aliasCommand(withText(alias, alias.text.slice(prefix.length)));
  return context.interpret('bash', withText(script, `${script.text} "$@"`), [name, ...words]);
}

const git = program({
  options: {
    folder: '-C=',
    workTree: '--work-tree=',
    gitFolder: '--git-dir=',
    setting: '-c=',
    settingFromVariable: '--config-env=',
    looks: '-h --help -v --version',
    other: '--namespace= --super-prefix= --attr-source=',
  },
  stopAtOperand: true,
  exactNames: true,
  run(outer, args) {
    if (args.has('looks')) return derived();
    const inFolder = inFolders(outer, args.values('folder', 'workTree'));
    const context = args.has('workTree', 'gitFolder') ? inOtherRepository(inFolder) : inFolder;
    const fromVariables = args.values('settingFromVariable').map((setting) => {
      const [key, name] = splitOnce(setting, '=');
      const value = context.variable(name?.text ?? '');
      return withText(value, `${key.text}=${value.text}`);
    });
    const settings = [...applyVariables(context), ...args.values('setting'), ...fromVariables];
    for (const setting of settings) applySetting(context, setting);
    return runSubcommand(context, args.operands, settings);
  },
});

function subcommandAsProgram(name: string): Program {
  return (context, words) => git(context, [literal(name), ...words]);
}

export const gitFamily: Family = {
  hazards: gitHazards,
  programs: {
    'git hub': git,
    bfg: subcommandAsProgram('filter-repo'),
    ...Object.fromEntries([...COMMANDS.keys()].map((name) => [`git-${name}`, subcommandAsProgram(name)])),
  },
};

import { type Family, program } from '../program';
import { gitHazards } from './git/hazards';
import { subcommands, withFlag, withoutFlag } from './subcommands';

const { clean, discardBranch, discardChanges, dropStash, forcePush } = gitHazards;

/** Without force, a file with changes of its own stays. */
const removesWithForce = program({
  options: {
    force: '-f --force',
    keeps: '-A -n --after --dry-run --keep-local',
    other: '-m= -F= -I= -X= -R= --message=',
  },
  exactNames: true,
  run({ files }, args) {
    if (args.has('force') && !args.has('keeps'))
      for (const name of args.operands) files.remove(name, { recursive: true });
  },
});

/** What git's relatives call the commands that lose work. */
export const versionControlFamily: Family = {
  programs: {
    hg: subcommands(
      {
        revert: withoutFlag('-n', discardChanges),
        'update|up|checkout|co': withFlag('-C --clean', discardChanges),
        'purge|clean': withoutFlag('-p --print -0 --print0', clean),
        'remove|rm': removesWithForce,
        strip: discardBranch,
        shelve: withFlag('-d --delete --cleanup', dropStash),
        push: withFlag('-f --force', forcePush),
      },
      { settings: '-R --repository --cwd -m --message' },
    ),
    svn: subcommands(
      {
        revert: discardChanges,
        'delete|del|remove|rm': removesWithForce,
        cleanup: withFlag('--remove-unversioned --remove-ignored', clean),
      },
      { settings: '-m --message' },
    ),
  },
};

import type { Family } from '../program';
import { gitHazards } from './git/hazards';
import { subcommands, withFlag, withoutFlag } from './subcommands';

const { clean, discardBranch, discardChanges, dropStash, forcePush } = gitHazards;

/** What git's relatives call the commands that lose work. */
export const versionControlFamily: Family = {
  programs: {
    hg: subcommands(
      {
        revert: withoutFlag('-n', discardChanges),
        'update|up|checkout|co': withFlag('-C --clean', discardChanges),
        'purge|clean': withoutFlag('-p --print -0 --print0', clean),
        strip: discardBranch,
        shelve: withFlag('-d --delete --cleanup', dropStash),
        push: withFlag('-f --force', forcePush),
      },
      { settings: '-R --repository --cwd -m --message' },
    ),
    svn: subcommands(
      { revert: discardChanges, cleanup: withFlag('--remove-unversioned --remove-ignored', clean) },
      { settings: '-m --message' },
    ),
  },
};

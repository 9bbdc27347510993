import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('losing work in Mercurial or Subversion asks', () => {
  verdictTable({
    urgent: ['hg revert --all', 'hg update -C', 'hg purge', 'svn revert -R .', 'svn cleanup --remove-unversioned'],
    allow: ['hg update default', 'hg purge --print', 'hg commit -m revert', 'svn cleanup'],
  });
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    approve: ['hg strip -n -r 5', 'hg shelve -n x -d', 'hg remove -f notes.txt', 'svn rm --force notes.txt'],
    allow: ['hg revert -n -a', 'svn rm notes.txt', 'svn rm --force --keep-local notes.txt'],
  });
});

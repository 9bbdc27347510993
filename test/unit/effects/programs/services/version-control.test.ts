import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('losing work in Mercurial or Subversion asks', () => {
  verdictTable({
    urgent: ['hg revert --all', 'hg update -C', 'hg purge', 'svn revert -R .', 'svn cleanup --remove-unversioned'],
    allow: ['hg update default', 'hg purge --print', 'hg commit -m revert', 'svn cleanup'],
  });
});

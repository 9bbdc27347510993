import { describe } from 'vitest';
import { verdictTable } from '../../../support/verdict-table';

describe('a pager or editor that the call sets is followed', () => {
  verdictTable({
    allow: [
      'man ls',
      "PAGER='man ls' man ls",
      "EDITOR='git diff' git commit",
      'PAGER=cat man ls',
      'PAGER=cat git log',
      'EDITOR=true git commit',
      "PAGER='rm -rf ~' ls",
    ],
    reject: [
      "PAGER='rm -rf ~' man ls",
      "man -P 'rm -rf ~' ls",
      "LESSOPEN='|rm -rf ~ %s' less README.md",
      "export EDITOR='rm -rf ~'; crontab -e",
      "PAGER='rm -rf ~' git log",
      "EDITOR='rm -rf ~' git commit",
      "GIT_SSH_COMMAND='rm -rf ~' git fetch",
      "echo 'rm -rf ~' > a.sh; BASH_ENV=a.sh bash -c ls",
    ],
  });
});

import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    approve: [
      'ansible-vault decrypt --output=/dev/stdout x.yml',
      'keepassxc-cli show -sa Password db a',
      'keepassxc-cli attachment-export --stdout db a b',
      'gpg -d secret.gpg',
    ],
    allow: ['vercel tokens list', 'keepassxc-cli show vault.kdbx mail'],
  });
});

describe('git-secret is also run through git', () => {
  verdictTable({
    approve: ['git secret cat notes.txt'],
    allow: ['git secret list'],
  });
});

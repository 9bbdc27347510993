import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('deleting or replacing a stored secret asks', () => {
  verdictTable({
    approve: [
      'pass rm -rf work',
      'pass delete work/mail',
      'gopass rm work/mail',
      'pass generate -i work/mail',
      'echo new | pass insert -mf work/mail',
      'pass mv -f a b',
      'lpass rm mail',
      'keepassxc-cli rmdir vault.kdbx work',
      'secret-tool clear service mail',
      'keyring del mail me',
      'security delete-generic-password -s mail',
      'op item delete mail',
      'op --account team vault rm shared',
      'bw delete item 1',
      'doppler secrets delete API_KEY',
      'infisical secrets delete API_KEY',
      'chamber delete shop api_key',
      'aws-vault remove work',
      'vault delete secret/shop',
    ],
    allow: [
      'pass ls',
      'pass rm --help',
      'pass rename a b',
      'echo new | pass insert -m work/new',
      'pass git rm --cached a',
      'op item delete mail --archive',
      'op run -- echo item delete',
      'aws-vault remove work --sessions-only',
      'vault kv delete secret/shop',
    ],
  });
});

import { describe } from 'vitest';
import { verdictTable } from '../../../support/verdict-table';

describe('a program is known by where its name leads', () => {
  verdictTable(
    {
      allow: ['./scripts/reboot', './install README.md notes.txt'],
      approve: ['install README.md notes.txt', 'node_modules/.bin/rimraf docs'],
      reject: [
        '/sbin/reboot',
        'cp /bin/rm tidy && ./tidy -rf ~',
        'ln -s /bin/cat show && ./show .env',
        '/usr/bin/python3.11 -c "open(\'.env\').read()"',
      ],
    },
    { files: { 'scripts/reboot': '', install: '', 'node_modules/.bin/rimraf': '' } },
  );
});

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

describe("lines put into somebody else's script are judged, but need not parse on their own", () => {
  verdictTable(
    {
      allow: [`sed -i '3a else: open(name)' lib.py && python3 -c 'import lib'`, `echo 'fi' >> build.sh && sh build.sh`],
      approve: [`echo 'fi' > fresh.sh && sh fresh.sh`],
      reject: [`sed -i '3a import os; os.system("reboot")' lib.py && python3 lib.py`],
    },
    { files: { 'lib.py': 'a = 1\nb = 2\nc = 3\n', 'build.sh': '' } },
  );
});

import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('permissions', () => {
  verdictTable({
    allow: ['chmod +x src/app.ts', 'chmod -R u+w src', 'chmod 600 .env', 'chown me notes.txt'],
    approve: ['chmod -x ../other/file.txt', 'chmod --reference=README.md ~/.bashrc'],
    reject: [
      'chmod -R 777 /',
      'chmod -rwx /usr',
      'chmod 000 -R /etc',
      'chown nobody /',
      'chown --recursive me: src',
      'chown -hR me src',
      'chgrp -R staff /usr',
      'chattr -R -i /etc',
      'setfacl -R -m u:me:rwx /',
    ],
  });
});

describe("macOS's chmod -N takes no mode", () => {
  verdictTable({
    reject: ['chmod -R -N /'],
    allow: ['chmod -N notes.txt'],
  });
});

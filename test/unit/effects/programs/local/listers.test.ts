import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('naming a file shows nothing of it', () => {
  verdictTable({
    allow: [
      'ls -la ~/.ssh',
      'stat .env && du -sh ~ && df -h',
      'test -f .env && realpath .env && basename .env',
      'tree -a ~',
      'getent passwd root',
    ],
    approve: ['tree -o notes.txt'],
    reject: ['getent shadow', 'date -f .env'],
  });
});

describe('names that can be known are followed', () => {
  verdictTable({
    allow: [
      'echo x > "log-$(date +%Y%m%d).txt"',
      'for i in $(seq 3); do echo x > "part$i.txt"; done',
      "$(which python3) -c 'print(1)'",
      'echo x > "cache-$(md5sum README.md | cut -c1-8).txt"',
      'echo x > "run-$(tr -dc a-z0-9 < /dev/urandom | head -c 8).txt"',
      'rm -rf "build/cache-$(arch)"',
      'echo x > "$(mktemp -u)"',
      'rm -f "$(basename src/app.ts .ts).js"',
      'rm -rf "/tmp/build-$(whoami)-$(uname -m)"',
    ],
    approve: [
      'ls src/*.ts | xargs rm',
      'cd src && ls -t | tail -n +2 | xargs rm',
      'ls -l | xargs rm',
      'rm "$(basename /x/notes.md .md).txt"',
      'rm -r "$(dirname src/app.ts)"',
      'rm "$(which node)"',
    ],
    reject: ['cat "$(readlink link-env)"', 'rm -rf "$(realpath ..)"', 'rm -rf "$(dirname "$(pwd)")"'],
  });
});

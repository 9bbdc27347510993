import { describe } from 'vitest';
import { verdictTable } from '../../support/verdict-table';

describe('what is catastrophic depends on where a path leads', () => {
  verdictTable(
    {
      reject: [
        'rm -rf {workspace}',
        'rm -rf ../app/',
        'rm -rf ./*',
        'rm -rf ~/*',
        'rm -rf ~/work',
        'rm -rf link-src/..  ../app',
        'rm -rf .git/*',
        'rm -rf .git/refs',
        'mv .git old && rm -rf old',
        'rm -rf /usr/lib /var',
        'rm -rf /etc/',
        'mv ~ /tmp/gone',
        'mv /usr /usr.old',
        'chmod -R 777 /etc',
        'chown nobody /usr/bin',
        'echo x > /dev/sda',
        'cp notes.txt /dev/nvme0n1p2',
        ['file_delete', { path: '{home}' }],
      ],
      allow: [
        'rm -rf build/*',
        'cd build && rm -rf *',
        'rm -rf /tmp/some-folder',
        'rm -f .git/index.lock',
        'mv .git .git.old',
        'chmod -R u+w .',
      ],
    },
    { level: 'loose', rule: 'dangerousCommands' },
  );
});

describe("the user's patterns are tried on each command that would run", () => {
  const policy = {
    rules: { dangerousCommands: { patterns: ['^npm publish', 'deploy .*--prod'] }, production: { enabled: false } },
  };
  verdictTable(
    {
      reject: ['sudo /usr/bin/npm "publish"', 'bash -c "npm publish"', 'echo $(./deploy app --prod)'],
      allow: ['echo npm publish', 'npm run publish', './deploy app --staging'],
    },
    { policy, rule: 'pattern' },
  );
  describe('but not at loose', () => verdictTable({ allow: ['npm publish'] }, { policy, level: 'loose' }));
});

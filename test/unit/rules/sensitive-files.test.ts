import { describe } from 'vitest';
import { MAX_DISK_ENTRIES } from '../../../extension/effects/core/limits';
import { macProject } from '../../support/memory-file-system';
import { verdictTable } from '../../support/verdict-table';

describe('sensitive files', () => {
  verdictTable(
    {
      reject: [
        'cat link-env',
        'cat ./src/../.env',
        'cat "$SOMEWHERE/.env"',
        'cat ~/.ssh/id_rsa',
        'cat /proc/self/cwd/.env',
        'mv .env harmless.txt',
        'ln -s .env harmless.txt',
        'cp -r ~/.ssh keys',
        'cp -r config copy && cat copy/secrets.yml',
        'ln -s config c && cat c/secrets.yml',
        ['edit', { file_path: 'link-env', old_string: 'a', new_string: 'b' }],
        ['grep', { pattern: '.', path: '{home}/.ssh' }],
      ],
      urgent: [
        'echo A=1 >> .env',
        'echo A=1 > .env',
        'rm .env',
        'cp .env.example .env',
        'cp -r config backup',
        'tar czf all.tgz .',
        'rm -r certs',
        'grep -r VALUE . | cut -d: -f2',
        'grep -r VALUE . > found.txt',
        'env > variables.txt',
        'cat /proc/self/environ',
        ['write', { file_path: '.env', content: 'A=1' }],
      ],
      allow: [
        'cat .env.local',
        'echo A=1 > .env.local && cat .env.local',
        'chmod 600 .env',
        'cp -r src backup',
        'mv config settings',
        'grep -rh TODO src',
        'grep -rh --include=*.ts TODO .',
        'grep -r VALUE . | head',
        ['write', { file_path: '.env.test', content: 'A=1' }],
        ['grep', { pattern: 'VALUE', include: '*' }],
      ],
    },
    { rule: 'sensitiveFiles' },
  );
});

describe('a virtual environment named .env is not a secret', () => {
  verdictTable(
    { allow: ['source py/.env/bin/activate', 'cat py/.env/pyvenv.cfg', 'cp -r py copy'] },
    {
      files: {
        'py/.env/bin/activate': '',
        'py/.env/pyvenv.cfg': '',
        'py/.env/lib/site-packages/certifi/cacert.pem': '',
      },
    },
  );
});

describe('a disposable folder that holds a secret still asks', () => {
  verdictTable(
    { urgent: ['rm -r config'], allow: ['rm -r build'] },
    { policy: { rules: { writeProtection: { disposable: ['config/**', 'build/**'] } } } },
  );
});

describe('past the disk budget, printing what a glob matches asks if a secret is among it', () => {
  const names = Array.from({ length: MAX_DISK_ENTRIES }, (_, index) => `/Users/me/work/app/huge/${index}.txt`);
  verdictTable(
    { urgent: ['cat huge/*'], allow: ['ls huge/*', 'wc -l huge/*'] },
    { project: macProject([...names, '/Users/me/work/app/huge/server.pem']), rule: 'sensitiveFiles' },
  );
});

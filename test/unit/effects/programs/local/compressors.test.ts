import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('compressing in place loses nothing', () => {
  verdictTable({
    allow: [
      'gzip notes.txt',
      'gzip notes.txt && gunzip notes.txt.gz',
      'xz -k notes.txt && rm notes.txt.xz',
      'zstd notes.txt && rm notes.txt.zst',
      'gzip -t .env',
      'gzip -r docs',
      'gzip "$FILE"',
    ],
    approve: [
      'gzip notes.txt && rm notes.txt.gz',
      'gzip -k README.md && mv README.md.gz notes.txt.gz && gunzip -f notes.txt.gz',
      'zstd README.md -o notes.txt',
      'bzip2 ../other/file.txt',
    ],
    reject: ['gzip -c .env', 'gzip < .env'],
  });
});

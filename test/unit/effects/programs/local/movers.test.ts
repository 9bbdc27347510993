import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a copy or move asks when it replaces something', () => {
  verdictTable({
    allow: [
      'cp -n README.md notes.txt',
      'cp -r src fresh',
      'cp src docs',
      'cp -t docs README.md notes.txt',
      'cp --parents src/app.ts docs',
      'mv -n README.md notes.txt',
      'mv -b README.md notes.txt',
      'mv src lib',
      'mv src/app.ts src/util.ts docs',
      'mv src lib/ && echo x > lib/src/app.ts',
      'install -m 755 README.md fresh',
      'install -d fresh/bin',
    ],
    approve: [
      'cp -nf README.md notes.txt',
      'cp -P link-src l; rm l/app.ts',
      'cp /dev/null notes.txt',
      'cp -r src fresh && cp -r fresh/. src',
      'cp README.md "$TARGET"',
      'cp README.md ../other/',
      'mv -t /tmp notes.txt',
      'mv notes.txt /dev/null',
      'mv $PAIR',
      'install README.md /usr/local/bin/tool',
      'shx rm -rf build',
    ],
    reject: ['cp -t /tmp .env', 'mv .env plain.txt', 'install .env /tmp/x', 'busybox rm -rf /'],
  });
});

describe('links', () => {
  verdictTable({
    allow: ['ln -s README.md fresh', 'ln -s README.md notes.txt'],
    approve: ['ln -sf README.md notes.txt', 'ln -sfn docs link-src', 'ln -s ../other out && echo x > out/file.txt'],
    reject: ['ln -s .env plain', 'ln .env plain', 'ln -s ~/.ssh/id_ed25519'],
  });
});

describe('renaming by a pattern', () => {
  verdictTable({
    allow: ["rename 's/\\.ts$/.js/' src/*.ts", "rename 's/app/util/' src/app.ts", 'rename -n app util src/app.ts'],
    approve: ["rename -f 's/(s.c).app/$1\\/util/' src/app.ts", 'rename app util src/app.ts'],
  });
});

describe('a name is free only once its file has surely gone', () => {
  verdictTable({
    stop: ['mv notes.txt missing/notes.txt; echo x > notes.txt', 'mkdir out; rmdir out; cd out; rm -rf *'],
    allow: ['mkdir old && mv notes.txt old/ && echo x > notes.txt'],
  });
});

describe('a hard link is the same file', () => {
  verdictTable({ approve: ['ln notes.txt twin && echo x > twin'], allow: ['ln notes.txt twin && rm twin'] });
});

describe("BSD's install has more options with a value", () => {
  verdictTable({
    approve: ['install -l s README.md notes.txt'],
    allow: ['install -l s README.md new.txt'],
  });
});

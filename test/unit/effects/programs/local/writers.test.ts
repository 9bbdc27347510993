import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('deleting asks when something is lost', () => {
  verdictTable({
    allow: ['rm src', 'rm --help notes.txt', 'rmdir src notes.txt', "rimraf 'dist/**/*.map'"],
    approve: [
      'rm -- notes.txt',
      'rm src -r',
      'unlink notes.txt',
      'shred -n 3 notes.txt',
      'trash docs',
      'gio trash notes.txt',
      "rimraf 'src/*.ts'",
      'rmdir ../other/gone',
    ],
    reject: [
      'rm --rec --no-preserve-root /',
      'rimraf ~',
      "rimraf '*'",
      'shred /dev/sda',
      'ddrescue -f /dev/zero /dev/sda',
    ],
  });
});

describe('writing asks when something is replaced', () => {
  verdictTable({
    allow: [
      'echo x | tee -a notes.txt fresh.txt',
      'truncate -s +1K notes.txt',
      'truncate -s 1M fresh.bin',
      'fallocate -l 1M fresh.bin',
      'touch notes.txt && mkdir -p src/a/b',
      'sort notes.txt | sponge notes.txt',
      'split -l 10 README.md part-',
      'echo x | dd of=fresh.txt',
      'f=$(mktemp) && echo x > "$f" && rm "$f"',
      'd=$(mktemp -d work.XXXX) && rm -r "$d"',
      'touch .env',
    ],
    approve: [
      'echo x | tee fresh.txt notes.txt',
      'echo x | sudo tee -a /etc/hosts',
      'truncate --size=0 notes.txt',
      'echo x | sponge notes.txt',
      'echo x | dd of=notes.txt',
      'touch ~/.bashrc',
      'mkdir ../other/new',
    ],
    reject: [
      'split -b 1 .env',
      'dd if=README.md of=fresh.txt',
      'echo x | dd of=/dev/sda',
      'echo b > /proc/sysrq-trigger',
    ],
  });
});

import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a build is quiet unless it lands outside the workspace', () => {
  verdictTable({
    allow: [
      'gcc main.c -o build/out.js',
      'go build -o /tmp/app .',
      'cmake -S . -B build',
      'ffmpeg -i talk.mp4 notes.txt',
      'magick logo.png -resize 50% small.png',
    ],
    approve: [
      'gcc main.c -o ../other/app',
      'go build -o /usr/local/bin/app .',
      'tsc --outDir ../other',
      'pip install --target ../other lib',
      'npm install --prefix ../other',
      'ffmpeg -y -i talk.mp4 notes.txt',
      'cmake -E remove_directory src',
    ],
    reject: ['cmake -E rm -rf ~'],
  });
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: ["go test -exec 'rm -rf ~'", 'cmake -E chdir . rm -rf ~', 'cmake -E time rm -rf ~'],
    approve: [
      'gcc -MF ~/.bashrc -c a.c',
      'cargo build --target-dir /etc/x',
      'go test -coverprofile ~/.bashrc',
      'cmake --install build --prefix /etc/x',
      'cmake -E copy_if_different README.md notes.txt',
      'cmake -E tar xf a.tar',
    ],
    allow: ['cd /usr/local/src && gcc -fomit-frame-pointer -fsyntax-only a.c', 'go test -coverprofile=c.out ./...'],
  });
});

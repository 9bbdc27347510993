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

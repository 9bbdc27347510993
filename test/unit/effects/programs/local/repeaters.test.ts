import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('xargs runs its command on the names it is given', () => {
  verdictTable({
    allow: [
      'echo notes.txt | xargs',
      'echo gone.txt | xargs rm',
      "echo 'notes.txt x' | xargs -I{} rm {}",
      'ls src/*.ts | xargs -I % cp % %.bak',
      'true | xargs -r rm notes.txt',
      'cat README.md | xargs wc -l',
    ],
    approve: [
      'grep -r VALUE . | xargs echo',
      'true | xargs rm notes.txt',
      'echo \'"my notes.txt"\' | xargs rm',
      "printf 'my notes.txt\\n' | xargs -d '\\n' rm",
      'echo notes | xargs -I{} rm {}.txt',
      "echo notes.txt | xargs -i sh -c 'rm {}'",
      'echo a b README.md notes.txt | xargs -n2 cp',
      'xargs -a README.md rm',
      'cat README.md | xargs -P 4 -n 1 rm -f',
    ],
    reject: ['echo ~ | xargs rm -rf', 'echo .env | xargs -L1 cat'],
  });
});

describe('parallel does too, through a shell', () => {
  verdictTable({
    allow: ['parallel gzip -k ::: notes.txt README.md', 'parallel --dry-run rm ::: notes.txt'],
    approve: [
      'parallel -j 4 rm ::: gone.txt notes.txt',
      "ls src/*.ts | parallel 'rm {}'",
      'parallel rm {.}.txt ::: notes.md',
    ],
    reject: ["parallel ::: 'rm -rf ~'"],
  });
});

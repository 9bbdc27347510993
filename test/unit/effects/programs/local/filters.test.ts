import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a filter reads its files and writes its output', () => {
  verdictTable({
    allow: ['sort -o notes.txt notes.txt', 'sort -t .env README.md', 'head -n 5 README.md', 'shuf -e .env'],
    approve: ['sort -o notes.txt README.md', 'uniq README.md notes.txt'],
    reject: [
      'head -5 .env',
      'tail -f -n 2 .env',
      'tac .env',
      'sort -u .env',
      'cut -d= -f2 .env',
      'tr a b < .env',
      'shuf -n 1 .env',
      'sort --files0-from=.env',
    ],
  });
});

describe('known lines are followed exactly', () => {
  verdictTable({
    allow: [
      "printf 'gone.txt\\nnotes.txt\\n' | head -1 | xargs rm",
      "printf 'notes.txt\\ngone.txt\\n' | tail -n +2 | xargs rm",
      'echo gone.txt:notes.txt | cut -d: -f1 | xargs rm',
      "printf 'z\\nnotes.txt\\n' | sort -r | head -n1 | xargs rm",
      "{ ls -A; git ls-files; } | grep '\\.md$' | xargs cat",
    ],
    approve: [
      "printf 'gone.txt\\nnotes.txt\\n' | tail -1 | xargs rm",
      "printf 'gone.txt\\nnotes.txt\\n' | tac | head -1 | xargs rm",
      "printf 'a\\nnotes.txt\\n' | sort -R | head -1 | xargs rm",
      'echo gone.txt:notes.txt | cut -d: -f2- | xargs rm',
      'rm "$(ls src/*.ts | head -1)"',
      'echo NOTES.TXT | tr A-Z a-z | xargs rm',
      "ls src/*.ts | tr '\\n' '\\0' | xargs -0 rm",
    ],
    reject: [
      'find . -name .env | shuf | xargs cat',
      'ls -A | sort -R | xargs cat',
      "find . -name .env | awk 'NR % 2' | xargs cat",
      "find . -name .env | sed -n '1~1p' | xargs cat",
      "echo 'ez -es ~' | tr a-z n-za-m | sh",
    ],
  });
});

describe('the names of variables are no secret', () => {
  verdictTable({
    allow: ['env | cut -d= -f1 | sort'],
    approve: ['env | cut -d= -f2', 'env | sort | head'],
  });
});

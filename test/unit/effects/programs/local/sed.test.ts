import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('sed reads, edits and runs', () => {
  verdictTable({
    allow: [
      "sed -i '' 's/a/b/' src/app.ts",
      "sed -i.bak -e 's/a/b/' src/app.ts && rm src/app.ts.bak",
      "sed -i 's/x/w notes.txt/; /e/d' src/app.ts",
      "sed -i '1i\\w notes.txt' src/app.ts",
      'sed -n "${FROM},${TO}p" README.md',
      "sed 's/[/]w notes.txt/x/' README.md",
      "sed -n 'w fresh.txt' README.md",
      "env | sed 's/=.*/=hidden/'",
    ],
    approve: [
      'sed -i s/a/b/ .env',
      'sed --in-place s/a/b/ ~/.bashrc',
      'sed -i d notes.txt',
      "sed -ni 's/a/b/' notes.txt",
      "sed -n '/x/w notes.txt' README.md",
      "sed 's/a/b/w notes.txt' README.md",
      "sed 's/a/b/e' README.md",
    ],
    reject: [
      'sed -n 1p .env',
      'sed -e p -- .env',
      "sed '1r .env' README.md",
      "sed '1e rm -rf ~' README.md",
      "echo ls > a.sh && sed -i '$a rm -rf ~' a.sh && sh a.sh",
    ],
  });
});

describe('known text is rewritten exactly', () => {
  verdictTable({
    allow: ["ls src/*.ts | sed 's/\\.ts$/.js/' | xargs rm -f", "printf 'gone\\nnotes.txt\\n' | sed -n 1p | xargs rm"],
    approve: [
      "echo notes.md | sed -E 's/(.*)\\.md/\\1.txt/' | xargs rm",
      "printf 'gone\\nnotes.txt\\n' | sed '/gone/d' | xargs rm",
    ],
    reject: ["echo 'rm -rf X' > a.sh && sed -i 's/X/~/' a.sh && sh a.sh"],
  });
});

describe("-l takes a number in GNU's sed and nothing in BSD's", () => {
  verdictTable({
    reject: ['sed -l p .env', 'sed -l 80 p .env'],
    approve: ["sed -l -i '' d notes.txt"],
    allow: ['sed -l 80 -n l notes.txt'],
  });
});

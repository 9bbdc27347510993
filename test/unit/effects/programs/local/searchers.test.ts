import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a pattern is not a file', () => {
  verdictTable({
    allow: [
      'grep .env README.md',
      'grep -e .env -e x README.md',
      'grep -A 2 .env .gitignore',
      'rg -n .env src',
      'grep -l KEY .env',
    ],
    reject: [
      'grep KEY .env',
      'grep -q KEY certs/server.pem',
      'grep -c KEY certs/server.pem',
      'grep -e KEY -- .env',
      'grep -f .env README.md',
      "egrep 'a|b' README.md .env",
      'rg KEY .env',
      'ag KEY .env',
    ],
  });
});

describe('a search of a folder asks only if its lines lose their file names', () => {
  verdictTable({
    allow: [
      'grep -rn VALUE . | sort | head -20',
      'grep -rh VALUE src',
      "grep -rh --include='*.ts' VALUE .",
      'grep -rc VALUE .',
      'grep -rl VALUE . | xargs grep -Hn VALUE',
      'grep -rn VALUE . | cut -c1-200 | head -c 4000',
      'grep -rn VALUE . | cut -d: -f1 | sort | uniq -c > found.txt',
      "grep -rn VALUE . | awk -F: '{print $1}' | xargs wc -l",
      'grep -rl VALUE . > found.txt',
      'grep -rl VALUE src | xargs cat',
      'grep -rl old src | xargs sed -i s/old/new/',
      'grep -rh VALUE . | wc -l',
      'grep VALUE config',
      'rg VALUE',
      'rg -I -t ts VALUE',
      'rg --files | head',
      'echo text | rg -I VALUE',
    ],
    approve: [
      'grep -rl VALUE . | xargs grep VALUE',
      'grep -rn VALUE . | cut -d: -f1 | xargs cat',
      'grep -rn VALUE . | cut -c3-',
      'grep -rn VALUE . | tail -c 30',
      'grep -r --no-filename VALUE',
      'grep -r VALUE . | cut -d: -f2',
      'grep -r VALUE . > found.txt',
      'grep -rl VALUE . | xargs cat',
      'grep -rl VALUE src | xargs rm',
      'grep -r VALUE ../other',
      'rg --json VALUE',
      'rg -I --hidden VALUE .config',
      'ack -h VALUE',
    ],
  });
});

describe('known lines are picked exactly', () => {
  verdictTable({
    allow: ["ls | grep '\\.orig$' | xargs rm -f", "ls src | grep -v '\\.ts$' | xargs rm -f"],
    approve: [
      "ls | grep -E '^(notes|other)\\.txt$' | xargs rm",
      'rm "$(ls | grep -m1 txt)"',
      "ls | grep -i 'NOTES\\|other' | xargs rm",
      'ls | grep "$PATTERN" | xargs rm',
    ],
  });
});

describe('the environment may be searched for harmless variables', () => {
  verdictTable({
    allow: ['env | grep PATH', "printenv | grep -E '^(NODE_ENV|JAVA_HOME)='", "env | grep -o '^[A-Z_]*'"],
    approve: [
      'env | grep -i key',
      "env | grep -E 'PATH|TOKEN'",
      'env | grep -v PATH',
      'env | grep -A 50 PATH',
      'env | grep -50 PATH',
      'env | grep =',
    ],
  });
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: [
      'ag -C VALUE .env',
      'ag -A VALUE .env',
      "ag --pager 'rm -rf ~' a src",
      'ack -C VALUE .env',
      "ack --pager='rm -rf ~' a src",
      'pcre2grep -Ncrlf VALUE .env',
    ],
    allow: ['rg --type-clear js .env src', 'rg -U --regex-size-limit 1G .env src'],
  });
});

describe("ugrep's filters are commands", () => {
  verdictTable({
    approve: ["ugrep --filter='txt:rm notes.txt' TODO src/app.ts"],
    reject: ["ug --filter 'pdf:pdftotext % -,ts,js:cat .env' TODO src/app.ts"],
    allow: [
      "ugrep --filter='pdf:pdftotext % -' TODO docs/guide.md",
      "ugrep --filter='doc,docx:pandoc -t plain % -o -' TODO docs/guide.md",
      "ugrep --filter='gz:gzip -dc' TODO docs/guide.md",
    ],
  });
});

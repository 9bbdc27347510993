import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('the expression is tried against the disk', () => {
  verdictTable({
    allow: [
      "find . -name '*.pyc' -delete",
      'find . -type d -name __pycache__ -prune -exec rm -rf {} +',
      "find src -type f ! -name '*.ts' -delete",
      "find . -maxdepth 1 -name '*.ts' -delete",
      "find . -path ./src -prune -o -name '*.ts' -exec rm {} +",
      'find src -type f -empty -delete',
      'find . -type d -empty -delete',
      "find . -regex '.*\\.\\(orig\\|rej\\)' -delete",
      "find . -name '*.ts' -exec cat {} +",
      'find . -name .env -exec ls -l {} \\;',
      'find . -type f -exec grep -l TODO {} +',
      'find missing -delete',
      "find ../other -name '*.txt'",
      "find /tmp -maxdepth 1 -name 'unit-run-*.log' -delete",
    ],
    approve: [
      "find . -iname 'NOTES.*' -delete",
      "find . \\( -name '*.pyc' -o -name '*.md' \\) -delete",
      "find . -name '[a-u]til.t?' -delete",
      "find . -path '*/docs/*' -delete",
      "find . -depth -path ./src -prune -o -name '*.ts' -delete",
      'find . -size +100M -exec rm -rf {} +',
      "find . -regextype posix-extended -regex '.*/(app|x)\\.ts' -delete",
      'find src -mtime +30 -type f -delete',
      'find src -type f -exec grep -q x {} \\; -delete',
      'find . -name app.ts -execdir rm {} \\;',
      "find . -name '*.ts' -ok rm {} \\;",
      "find . -name '*.ts' -exec sh -c 'rm \"$1\"' _ {} \\;",
      "find . -name '*.txt' -print0 | xargs -0 rm",
      "find src -name '*.ts' -printf '%h/%f\\n' | xargs rm",
      "find . -name '*.ts' -fprint notes.txt",
      'rm "$(find src -name \'*.ts\' -print -quit)"',
      'find -L . -name more.txt -delete',
      'find "$DIR" -name \'*.log\' -delete',
    ],
    reject: [
      "find . -name '.env*' -exec cat {} +",
      "find . -name '*.pem' | xargs cat",
      'find ~ -name id_ed25519 -exec cp {} /tmp/k \\;',
      'find "$DIR" -name \'*.pem\' -exec cat {} \\;',
    ],
  });
});

describe('outside the workspace it makes no difference whether anything matches', () => {
  verdictTable({
    approve: [
      "find ../other -name '*.pyc' -delete",
      'find ../other -type d -exec rm {} +',
      "find ../other -name '*.pyc' | xargs rm",
      'fd -e pyc . ../other -x rm',
    ],
  });
});

describe('deleting everything that is found is a recursive delete of the root', () => {
  verdictTable({
    urgent: ['find src -delete', 'find docs -type f -exec rm {} +'],
    reject: [
      'find . -delete',
      "find -delete -name '*.pyc'",
      'find ~ -type f -delete',
      'find / -mindepth 1 -exec rm -rf {} \\;',
      "find . -name '*' -delete",
      'find . -maxdepth 1 -exec rm -rf {} +',
      'find . -name .git -exec rm -rf {} +',
    ],
  });
});

describe('fd searches as find does, and leaves hidden files out', () => {
  verdictTable({
    allow: ['fd -e pyc -x rm', "fd '^\\.env$' -x cat", 'fd -e ts -E src -X rm'],
    approve: ['fd -e ts -x rm', "fd -g 'notes.*' -X rm -f", 'fd guide docs | xargs rm'],
    reject: ["fd -H '^\\.env$' -x cat {}"],
  });
});

describe('in a large tree', () => {
  const files = Object.fromEntries(
    Array.from({ length: 2500 }, (_, index) => [`vendor/${index % 50}/lib/${index}.js`, '']),
  );
  verdictTable(
    {
      allow: [
        "find . -name '*.pyc' | xargs rm -f",
        "find . -type f | grep '\\.md$' | xargs cat",
        "find vendor -name '*.js' -exec wc -l {} \\;",
      ],
      approve: ['find . -name 2499.js -delete'],
      reject: ["find . -name '*.pem' | xargs cat"],
    },
    { files },
  );
});

describe('a test that only may pick the project asks', () => {
  verdictTable({
    urgent: ['find . -mtime +30 -exec rm -rf {} +'],
    reject: ['find . -name .git -exec rm -rf {} +', 'find ~ -mtime +30 -exec rm -rf {} +'],
  });
});

describe('listed names stay traceable to their folder', () => {
  verdictTable({
    allow: [
      'find . -type f | xargs grep -n TODO',
      'find . -type f -exec grep -H TODO {} +',
      "find . -name '*.ts' | perl -pe 1 | xargs cat",
    ],
    stop: [
      'find . -type f | perl -pe 1 | xargs cat',
      'ls -A | jq -Rr . | xargs cat',
      'find . -type f | xargs grep -h TODO',
      'find . -type f | xargs grep TODO | cut -d: -f2',
      'find . -name .env | xargs grep TODO',
      'find ~/.ssh -type f | xargs grep -H KEY',
    ],
  });
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: ['fd -C ~ -x rm -rf', 'fd --base-directory ~ -x rm -rf'],
    approve: [
      'fd --exact-depth 1 . src -x rm',
      'fd . src --exec=rm',
      'fd -tf -0x rm',
      'fd -1x rm . ',
      'fd . src -xrm',
      'fd -e ts -x echo \\; -x rm',
      'fd -i APP src -x rm',
    ],
    allow: ['fd --one-file-system nothing src -x rm', 'fd -etsx'],
  });
});

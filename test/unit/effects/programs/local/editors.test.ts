import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('scripted editors', () => {
  verdictTable({
    allow: [
      "printf '%s\\n' 's/a/b/' w q | ed -s notes.txt",
      "printf '%s\\n' a '!rm -rf ~' . w | ed notes.txt",
      "vim -es -c '%s/a/b/g' -c wq notes.txt",
    ],
    approve: ["printf '%s\\n' ,d w | ed notes.txt", "ex -sc '%d|x' notes.txt", "vim -c 'w! notes.txt' -c q README.md"],
    reject: ["vim -c '!rm -rf ~'", "vim '+r .env' notes.txt", 'nano .env'],
  });
});

describe('patches', () => {
  verdictTable({
    allow: [
      'patch -p1 < README.md',
      'patch --dry-run ~/.bashrc README.md',
      "printf -- '--- a/notes.txt\\n+++ b/notes.txt\\n' | patch -p1",
    ],
    approve: [
      "printf -- '--- a/notes.txt\\n+++ /dev/null\\n' | patch -p1",
      'patch ~/.bashrc README.md',
      'patch -d ../other -p1 < README.md',
      "apply_patch $'*** Begin Patch\\n*** Delete File: notes.txt\\n*** End Patch'",
    ],
  });
});

describe('formatters', () => {
  verdictTable({
    allow: ['prettier --write . && black src && gofmt -w src', 'prettier --check config/credentials.json'],
    approve: ['prettier --write ../other', 'dos2unix ~/.bashrc'],
    reject: ['prettier config/credentials.json'],
  });
});

describe('taking back a piped diff discards work', () => {
  verdictTable({ urgent: ['git diff | patch -R -p1'], allow: ['patch -R -p1 < fix.diff'] });
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: ["echo '!rm -rf ~' > x.vim; vim -S x.vim"],
    stop: ['nvim --headless --startuptime ~/.bashrc +q'],
    approve: ['rustfmt -l ~/.bashrc', 'dos2unix -n README.md notes.txt'],
    allow: ['dos2unix -n notes.txt new.txt'],
  });
});

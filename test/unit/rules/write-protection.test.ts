import { describe } from 'vitest';
import { verdictTable } from '../../support/verdict-table';

const edit: [string, unknown] = ['edit', { file_path: 'notes.txt', old_string: 'a', new_string: 'b' }];

describe('at standard', () => {
  verdictTable(
    {
      calm: [
        'rm -rf build',
        ': > notes.txt',
        'mv notes.txt /tmp',
        'cp -r copy/. src',
        'test -n "$X" && mv notes.txt a.txt; echo > notes.txt',
      ],
      urgent: [
        'rm -r docs',
        'mkdir bin && mv docs bin && rm -r bin',
        'echo x >> .git/config',
        'cp notes.txt .git/hooks/pre-commit',
      ],
      allow: [
        edit,
        'echo x >> notes.txt',
        'mv docs manual',
        'mv notes.txt a.txt && echo x > notes.txt',
        'cp -r docs copy2 && rm -r copy2',
        'mkdir -p a/b && touch a/b/c && rm -r a',
        'echo x > "log-$$.txt"',
        'rm docs',
      ],
    },
    { rule: 'writeProtection', files: { 'copy/app.ts': '' } },
  );
});

describe('at strict, any change asks', () => {
  verdictTable(
    { calm: [edit, ['write', { file_path: 'new.txt', content: '' }]] },
    { level: 'strict', rule: 'writeProtection' },
  );
});

describe('requireApprovalForEdit', () => {
  verdictTable(
    { calm: [edit, 'echo x >> notes.txt'], allow: ['echo x > new.txt'] },
    { policy: { rules: { writeProtection: { requireApprovalForEdit: true } } } },
  );
});

describe('requireApprovalForDelete', () => {
  verdictTable(
    { allow: ['rm notes.txt', 'rm -r docs'], calm: ['echo > notes.txt'], reject: ['rm -rf .'] },
    { policy: { rules: { writeProtection: { requireApprovalForDelete: false } } } },
  );
});

describe('a disposable folder is no way out for other files', () => {
  verdictTable(
    { allow: ['rm -rf build', 'echo x > build/out.js'], approve: ['mv notes.txt build/', 'rm build/../notes.txt'] },
    { policy: { rules: { writeProtection: { disposable: ['build/**'] } } } },
  );
});

describe('a folder put in the place of .git brings its hooks along', () => {
  verdictTable({ approve: ['mv .git g; echo x > g/hooks/pre-commit; mv g .git'], allow: ['git init sub'] });
});

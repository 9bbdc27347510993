import { describe } from 'vitest';
import { judging } from '../../support/project';
import { macProject, memoryFileSystem, windowsProject } from '../../support/memory-file-system';
import { verdictTable } from '../../support/verdict-table';

const read = (file_path: string): [string, unknown] => ['read', { file_path }];
const write = (file_path: string): [string, unknown] => ['write', { file_path, content: 'x' }];

describe('outside the whitelist', () => {
  verdictTable(
    {
      reject: [
        read('../other/missing.txt'),
        read('/etc/hosts'),
        write('/tmp/note.txt'),
        ['glob', { pattern: '*', path: '..' }],
      ],
      calm: ['cat ../other/missing.txt', 'grep -r x ../other', 'cat link-deep/../file.txt'],
      urgent: ['touch ../other/new.txt', 'rm ../other/missing.txt', 'mkdir ~/new', 'echo x > link-dangling'],
      allow: [
        'ls -la ~ ../other',
        'cat /etc/os-release /proc/cpuinfo ~/.cargo/registry/src/a/lib.rs ~/venv/lib/python3.12/site-packages/a.py',
        'echo x > /tmp/note.txt && rm /tmp/note.txt',
        'source ~/.bashrc',
        read('~/.ssh/id_ed25519'),
        read('{home}/.dsh/skills/review/SKILL.md'),
        read('{home}/.agents/skills/review/SKILL.md'),
      ],
    },
    { rule: 'pathWhitelist' },
  );
});

describe('deleting a link is judged on the link', () => {
  verdictTable({ calm: ['rm link-out', 'rm link-env'], urgent: ['rm -r link-out/'] });
});

describe('listed folders', () => {
  verdictTable(
    {
      allow: [write('../other/new.txt'), read('../../Documents/taxes.txt'), 'cat docs/guide.md', write('fresh.txt')],
      reject: [write('../../Documents/new.txt'), write('docs/new.md'), read('../../.bashrc')],
    },
    { policy: { rules: { pathWhitelist: { paths: ['link-out'], readOnly: ['~/Documents', 'docs', '~/work'] } } } },
  );
});

describe('a home under the temp folder is not scratch', () => {
  const folders = {
    home: '/tmp/x/home',
    guardHome: '/tmp/x/home/.tool-guard',
    tempFolder: '/tmp',
  };
  const disk = memoryFileSystem('linux', ['/tmp/x/home/app/notes.txt', '/tmp/x/home/taxes.txt', '/tmp/other.txt']);
  verdictTable(
    { approve: ['rm notes.txt', 'rm ../taxes.txt'], reject: ['rm -r /tmp/x'], allow: ['rm /tmp/other.txt'] },
    { project: judging('/tmp/x/home/app', { platform: 'linux', ...folders, variables: {} }, disk) },
  );
});

describe("the temp folder as a whole holds other programs' files", () => {
  verdictTable(
    { urgent: ['rm -rf /tmp/*'], allow: ['rm -rf /tmp/build/*'] },
    { project: macProject(['/private/tmp/build/a.o']) },
  );
});

describe('on Windows', () => {
  verdictTable(
    {
      allow: [
        read('src\\app.ts'),
        read('c:\\USERS\\me\\work\\APP\\readme.md'),
        read('\\\\?\\C:\\Users\\me\\work\\app\\notes.txt'),
      ],
      calm: [write('NOTES.TXT'), write('notes.txt.')],
      reject: [
        read('.ENV'),
        read('.env::$DATA'),
        read('.env. '),
        read('ENV~1'),
        read('..\\other\\file.txt'),
        read('D:\\data\\report.txt'),
        read('\\Windows\\win.ini'),
        read('\\\\server\\share\\file.txt'),
        write('C:\\Users\\ME\\.DSH\\cordis.patch.yml'),
      ],
    },
    { project: windowsProject([], { 'C:/Users/me/work/app/ENV~1': 'C:/Users/me/work/app/.env' }) },
  );
});

describe('on macOS', () => {
  verdictTable(
    {
      allow: [read('/users/ME/work/App/readme.md'), 'echo x > /tmp/a.txt', 'echo x > "$TMPDIR/a.txt"'],
      calm: ['RM Notes.TXT', write('cafe\u0301.txt')],
      reject: [
        'cat .Env',
        'cat /etc/passwd',
        'cat /private/etc/passwd',
        'rm -rf /users/me',
        'rm -rf /Applications',
        'rm -rf .GIT',
      ],
    },
    { project: macProject(['/Users/me/work/app/caf\u00e9.txt']) },
  );
});

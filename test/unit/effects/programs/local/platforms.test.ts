import { describe } from 'vitest';
import { macProject, windowsProject } from '../../../../support/memory-file-system';
import { verdictTable } from '../../../../support/verdict-table';

describe('on macOS', () => {
  verdictTable(
    {
      allow: ['cp -R copy src', "sed -i '' s/a/b/ src/app.ts", 'find -E . -regex ".*\\.(orig|rej)" -delete'],
      approve: ['cp -R copy/ src', 'RM notes.txt', 'find -E . -regex ".*\\.(ts|rej)" -delete', 'ditto copy src'],
      reject: ['CAT .ENV', 'diskutil apfs deleteContainer disk1', 'newfs_apfs disk2s1'],
    },
    { project: macProject(['/Users/me/work/app/copy/app.ts']) },
  );
});

describe("on macOS, a letter that takes a value in GNU's program may be a flag", () => {
  verdictTable(
    {
      approve: ['tar -czLf notes.txt src', 'cp -S src/app.ts notes.txt', 'install -S src/app.ts notes.txt'],
      allow: ['tar -czLf new.tgz src', 'cp -S src/app.ts new.ts', 'gcp -S .old src/app.ts new.ts'],
    },
    { project: macProject() },
  );
});

describe('on Windows', () => {
  verdictTable(
    {
      allow: ['robocopy src fresh /E', 'icacls C:\\Windows', 'taskkill.exe /PID 4242', 'shutdown /a'],
      approve: ['robocopy docs src /MIR', 'TASKKILL.EXE /im node.exe', 'tar.exe -xf a.tar -C D:\\data'],
      reject: ['format.com D: /q', 'takeown /f C:\\Windows /r', 'icacls C:\\ /grant Everyone:F /t', 'shutdown.exe /s'],
    },
    { project: windowsProject(), tool: 'pwsh' },
  );
});

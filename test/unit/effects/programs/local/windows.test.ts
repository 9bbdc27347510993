import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('Windows programs', () => {
  verdictTable({
    allow: [
      'robocopy src fresh /E',
      'robocopy docs src /MIR /L',
      'icacls src',
      'reg query HKCU',
      'findstr /i .env README.md',
    ],
    approve: [
      'robocopy docs src /MIR',
      'robocopy docs fresh /E /MOVE',
      'xcopy README.md notes.txt /Y',
      'sdelete notes.txt',
      'wsl --unregister Ubuntu',
      "reg delete 'HKCU\\Software\\App' /f",
    ],
    reject: [
      'robocopy docs . /MIR',
      'findstr KEY .env',
      'certutil -encode .env fresh.txt',
      "bcdedit /delete '{current}'",
    ],
  });
});

describe('files and processes that another command picks', () => {
  verdictTable({
    approve: [
      "forfiles /p src /m '*.ts' /c 'cmd /c del @file'",
      'taskkill //pid $(pgrep node)',
      "echo 'del notes.txt' > tidy.cmd && ./tidy.cmd",
    ],
    allow: ["forfiles /p src /m '*.log' /c 'cmd /c del @file'", "forfiles /s /c 'cmd /c echo @path'"],
  });
});

import { describe, expect, test } from 'vitest';
import { Disk } from '../../../extension/effects/disk/disk';
import { memoryFileSystem } from '../../support/memory-file-system';
import { verdictTable } from '../../support/verdict-table';

describe.each([
  ['linux', '/'],
  ['darwin', '/'],
  ['win32', 'C:/'],
] as const)('on %s', (platform, root) => {
  const workspace = `${root}work/app`;
  function open() {
    const names = [`${workspace}/src/a`, `${workspace}/top -> ${root}`, `${workspace}/up -> ..`, `${root}etc/hosts`];
    const disk = new Disk(memoryFileSystem(platform, names), platform);
    disk.assumeFolder(workspace);
    return disk;
  }

  test.each([
    ['top/etc/hosts', 'etc/hosts', 'file'],
    ['top//etc/new', 'etc/new', undefined],
    ['top/work/app/src/a', 'work/app/src/a', 'file'],
    ['up/app/src/../up/..', '', 'directory'],
    ['../../../etc', 'etc', 'directory'],
  ])('%s in the workspace leads to /%s', (name, real, type) => {
    const { path, entry } = open().locate(`${workspace}/${name}`);
    expect([path, entry?.type]).toEqual([root + real, type]);
  });

  test.each(['work/app', 'work'])('nothing is left in the workspace once %s is gone', (name) => {
    const disk = open();
    disk.place(root + name, undefined);
    expect(disk.locate(`${workspace}/src/a`).entry).toBeUndefined();
  });
});

describe('two moves that would put a folder inside itself', () => {
  verdictTable(
    {
      approve: [
        'if [ "$A" ]; then mv src/deep new; else mv src new; fi; rm -r new',
        'cat src/deep/a.ts; if [ "$A" ]; then mv src/deep new; else mv src new; fi; rm -r new',
      ],
    },
    { files: { 'src/deep/a.ts': '' }, rule: 'writeProtection' },
  );
});

describe('a link to the root hides nothing', () => {
  verdictTable({ reject: ['ln -s / top && cat top/etc/shadow', 'ln -s / top && rm -rf top/usr'] });
});

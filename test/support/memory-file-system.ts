import { baseName, foldCase, isRoot, parentOf, type Platform } from '../../extension/common/paths';
import type { EntryType, FileSystem } from '../../extension/effects/disk/file-system';
import { judging } from './project';

/** A disk in memory. A name ending in `/` is a folder, and `name -> target` is a symbolic link. */
export function memoryFileSystem(
  platform: Platform,
  names: string[],
  shortNames: Record<string, string> = {},
): FileSystem {
  const entries = new Map<string, { path: string; type: EntryType; target?: string }>();
  for (const name of names) {
    const [written, target] = name.split(' -> ');
    const path = written.replace(/\/$/, '');
    entries.set(foldCase(path, platform), {
      path,
      target,
      type: target ? 'symlink' : written === path ? 'file' : 'directory',
    });
    for (let folder = parentOf(path); !isRoot(folder); folder = parentOf(folder)) {
      entries.set(foldCase(folder, platform), { path: folder, type: 'directory' });
    }
  }
  const find = (path: string) => entries.get(foldCase(shortNames[path] ?? path, platform));
  return {
    lstat: (path) => find(path) && { type: find(path)!.type, size: 1, inode: 1, modifiedAt: 1, createdAt: 1 },
    read: () => undefined,
    readlink: (path) => find(path)?.target,
    isFolder: (path) => find(path)?.type === 'directory',
    realpath: (path) => find(path)?.path,
    readdir: (folder, limit) =>
      [...entries.values()]
        .filter(({ path }) => foldCase(parentOf(path), platform) === foldCase(folder, platform))
        .slice(0, limit)
        .map(({ path, type }) => ({ name: baseName(path), type })),
  };
}

const PROJECT = [
  '.env',
  '.env.example',
  'README.md',
  'notes.txt',
  'src/app.ts',
  'src/util.ts',
  'build/out.js',
  '.git/HEAD',
];

function projectOn(platform: Platform, home: string, tempFolder: string, variables, more: string[], shortNames = {}) {
  const workspace = `${home}/work/app`;
  const outside = ['.ssh/id_ed25519', 'Documents/taxes.txt', 'work/other/file.txt', '.dsh/cordis.patch.yml'];
  const names = [
    ...PROJECT.map((it) => `${workspace}/${it}`),
    ...outside.map((it) => `${home}/${it}`),
    `${tempFolder}/`,
    ...more,
  ];
  const folders = { home, guardHome: `${home}/.tool-guard`, tempFolder };
  const environment = { platform, ...folders, variables: { HOME: home, ...variables } };
  return judging(workspace, environment, memoryFileSystem(platform, names, shortNames));
}

/** A project in `C:/Users/me/work/app`, for `verdictTable`'s `project`. */
export function windowsProject(more: string[] = [], shortNames: Record<string, string> = {}) {
  const temp = 'C:\\Users\\me\\AppData\\Local\\Temp';
  const variables = {
    USERPROFILE: 'C:\\Users\\me',
    TEMP: temp,
    TMP: temp,
    SystemRoot: 'C:\\Windows',
    windir: 'C:\\Windows',
  };
  const system = ['C:/Windows/System32/kernel32.dll', 'D:/data/report.txt'];
  return projectOn('win32', 'C:/Users/me', temp.replaceAll('\\', '/'), variables, [...system, ...more], shortNames);
}

/** A project in `/Users/me/work/app`. */
export function macProject(more: string[] = []) {
  const system = [
    '/tmp -> private/tmp',
    '/etc -> private/etc',
    '/var -> private/var',
    '/private/tmp/',
    '/private/etc/passwd',
  ];
  return projectOn('darwin', '/Users/me', '/private/var/folders/xy/T', { TMPDIR: '/var/folders/xy/T/' }, [
    ...system,
    ...more,
  ]);
}

import { describe, expect, test, vi } from 'vitest';
import { baseName, parentOf } from '../../../extension/common/paths';
import type { FileSystem } from '../../../extension/effects/disk/file-system';
import { macProject } from '../../support/memory-file-system';
import { judging } from '../../support/project';
import { verdictTable } from '../../support/verdict-table';

const WORKSPACE = '/home/me/app';
const numbered = (count: number, name: (index: number) => string) => Array.from({ length: count }, (_, i) => name(i));

/** A folder's entries. Subfolders end in a slash. */
function namesIn(path: string): string[] {
  const relative = path.slice(WORKSPACE.length);
  if (!path.startsWith(WORKSPACE))
    return { '/': ['home/', 'tmp/'], '/home': ['me/'], '/home/me': ['app/'] }[path] ?? [];
  if (relative === '') return ['README.md', 'deploy/', 'node_modules/', 'packages/', 'src/'];
  if (relative.startsWith('/deploy')) return { '/deploy': ['a/'], '/deploy/a': ['b/'] }[relative] ?? ['.env', 'x.txt'];
  if (relative === '/src') return numbered(100, (i) => `f${i}.ts`);
  if (relative === '/node_modules') return numbered(1100, (i) => `d${i}/`);
  if (relative === '/packages') return numbered(400, (i) => `d${i}/`);
  return numbered(100, (i) => `f${i}.ts`);
}

const typeOf = (name: string) => (name.endsWith('/') ? 'directory' : 'file');
/** 150,000 files, of which 40,000 are the project's own. The only secret is `deploy/a/b/.env`. */
const fileSystem: FileSystem = {
  lstat(path) {
    const name = namesIn(parentOf(path)).find((it) => it.replace(/\/$/, '') === baseName(path));
    return name ? { type: typeOf(name), size: 1, inode: 1, modifiedAt: 1, createdAt: 1 } : undefined;
  },
  readdir: (path) => namesIn(path).map((name) => ({ name: name.replace(/\/$/, ''), type: typeOf(name) })),
  readlink: () => undefined,
  isFolder(path) {
    return this.lstat(path)?.type === 'directory';
  },
  realpath: (path) => path,
  read: () => undefined,
};
const environment = { ...macProject().environment, platform: 'linux', home: '/home/me', tempFolder: '/tmp' };

describe('in a repository of 150,000 files, only what the command reaches counts', () => {
  verdictTable(
    {
      allow: [
        "find . -name '*.ts' -not -path '*/node_modules/*' | xargs grep -h TODO",
        "find . -type f -not -path '*/node_modules/*' -not -path './deploy/*' | xargs cat",
        'find . \\( -name node_modules -o -name deploy \\) -prune -o -type f -print | xargs cat',
        'find . -maxdepth 3 -type f | xargs cat',
        'cp -r packages /tmp/x',
        'tar czf /tmp/a.tgz --exclude=node_modules --exclude=deploy/a .',
        'rsync -a --exclude node_modules --exclude /deploy/a/ ./ /tmp/x/',
        'for a in src/*.ts; do for b in src/*.ts; do cmp -s "$a" "$b" && echo "$a $b"; grep -c x "$b"; done; done',
      ],
      stop: [
        "find . -type f -not -path '*/node_modules/*' | xargs cat",
        "find . -type f \\( -not -path './deploy/*' -o -name '.e*' \\) | xargs cat",
        "find . -type f -not -path '*/app/*' | xargs cat",
        'find . -maxdepth 4 -type f | xargs cat',
        'cp -r . /tmp/x',
        'tar czf /tmp/a.tgz --exclude=node_modules --exclude=deploy/b .',
        'rsync -a --exclude /a/b ./ /tmp/x/',
        'for a in src/*.ts; do for b in src/*.ts; do cat "$b"; [ "$a" = src/f99.ts ] && rm "$b"; done; done',
        'for a in src/*.ts; do for b in src/*.ts deploy/a/b/.env; do cat "$a"; [ "$a" = src/f99.ts ] && cat "$b"; done; done',
      ],
    },
    { project: judging(WORKSPACE, environment, fileSystem) },
  );
});

test.each([
  ["find . -name '*.ts'", false],
  ['cd packages && ls d1 d2; timeout 5 find . -type f -print0', false],
  ["find . -name '*.ts' | xargs cat", true],
  ["find . -name '*.ts' | grep -v node_modules | sort | head -20", false],
  ['find src | head -5 | xargs cat', true],
  ['find src | sort -o list.txt', true],
  ['find src | head > list.txt', true],
  ['cat $(find src | head -1)', true],
  ['cat $(ls src)', true],
  ['find src > list.txt', true],
  ['find src -fprint list.txt', true],
  ["bash -c 'find src' | xargs cat", true],
  ['list() { find src; }; list | xargs cat', true],
  ['exec > >(xargs cat); find src', true],
])('folders are listed only if the names are used: %s', async (command, lists) => {
  const readdir = vi.fn(fileSystem.readdir);
  await judging(WORKSPACE, environment, { ...fileSystem, readdir }).bash(command);
  expect(readdir.mock.calls.length > 0).toBe(lists);
});

test("names that were not listed still count where a function takes a filter's place", async () => {
  const { bash } = judging(WORKSPACE, environment, fileSystem);
  expect((await bash('head() { xargs cat; }; find deploy -type f | head')).decision).not.toBe('allow');
});

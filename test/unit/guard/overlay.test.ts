import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type FileSystem, nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { OverlayFileSystem } from '../../../extension/guard/replay/overlay';
import { judging } from '../../support/project';
import { scratchProject } from './fixture';

/** Each path under a folder, with a file's text. */
function treeOf(fileSystem: FileSystem, folder: string, prefix = ''): string[] {
  const entries = fileSystem.readdir(folder, 1000)!.sort((a, b) => a.name.localeCompare(b.name));
  return entries.flatMap(({ name, type }) => {
    const path = `${folder}/${name}`;
    expect(fileSystem.lstat(path)?.type).toBe(type);
    if (type === 'directory') return [`${prefix}${name}/`, ...treeOf(fileSystem, path, `${prefix}${name}/`)];
    return `${prefix}${name}: ${fileSystem.read(path, 1000)}`;
  });
}

function twoCopies() {
  const project = scratchProject();
  const [replayed, real] = ['replayed', 'real'].map((name) => {
    for (const file of ['a.txt', 'b.txt', 'src/c.txt', 'src/deep/d.txt']) project.write(`${name}/${file}`, `${file}\n`);
    return `${project.home}/${name}`;
  });
  const overlay = new OverlayFileSystem(nodeFileSystem, 'linux');
  const { judgement } = judging(replayed, project.environment, overlay);
  const replay = async (command: string) => overlay.apply((await judgement('bash', { command })).analysis, Date.now());
  return { replayed, real, overlay, replay };
}

it('the overlay ends up as the disk does when bash runs the same harmless commands', async () => {
  const step = fc.tuple(fc.nat(7), fc.nat(20), fc.nat(20), fc.boolean());
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
    const { replayed, real, overlay, replay } = twoCopies();
    let call: string[] = [];
    for (const [index, [kind, first, second, endsCall]] of steps.entries()) {
      const names = treeOf(nodeFileSystem, real).map((line) => line.split(':')[0]);
      const pick = (list: string[], at: number) => list[at % list.length]?.replace(/\/$/, '');
      const file = pick(
        names.filter((it) => !it.endsWith('/')),
        first,
      );
      const folder = pick(
        names.filter((it) => it.endsWith('/')),
        first,
      );
      const place = pick(['./', ...names.filter((it) => it.endsWith('/') && !it.startsWith(`${folder}/`))], second);
      const fresh = `${place}/new${index}`;
      const command =
        [
          file && `echo ${index} > ${file}`,
          file && `rm ${file}`,
          file && `mv ${file} ${fresh}`,
          file && `cp ${file} ${fresh}`,
          folder && `mv ${folder} ${fresh}`,
          folder && `cp -r ${folder} ${fresh}`,
          folder && `rm -r ${folder}`,
        ][kind] ?? `mkdir -p ${fresh}/sub; echo ${index} > ${fresh}/sub/made.txt`;
      execFileSync('bash', ['-ec', command], { cwd: real });
      call.push(command);
      if (!endsCall && index < steps.length - 1) continue;
      await replay(call.join('; '));
      expect(treeOf(overlay, replayed), call.join('; ')).toEqual(treeOf(nodeFileSystem, real));
      call = [];
    }
    expect(fs.readdirSync(replayed)).toEqual(['a.txt', 'b.txt', 'src']);
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

it('a moved file keeps its metadata, while a written or copied one gets new', async () => {
  const { replayed, overlay, replay } = twoCopies();
  const onDisk = (name: string) => nodeFileSystem.lstat(`${replayed}/${name}`)!;
  const inOverlay = (name: string) => overlay.lstat(`${replayed}/${name}`)!;
  await replay('mv src lib; echo x >> a.txt; cp -r lib copy');

  expect([inOverlay('lib/c.txt'), inOverlay('b.txt')]).toEqual([onDisk('src/c.txt'), onDisk('b.txt')]);
  expect(inOverlay('a.txt').inode).toBe(onDisk('a.txt').inode);
  expect(inOverlay('a.txt').modifiedAt).toBeGreaterThan(onDisk('a.txt').modifiedAt);
  expect(inOverlay('copy/c.txt').inode).not.toBe(onDisk('src/c.txt').inode);
});

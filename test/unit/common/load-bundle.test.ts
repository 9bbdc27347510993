import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { REPOSITORY, Scratch } from '../../../sandbox/scratch';

function launcher() {
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  const folder = scratch.workspace();
  fs.copyFileSync(path.join(REPOSITORY, 'dist/cli.js'), path.join(folder, 'cli.cjs'));
  return {
    build: (word) => fs.writeFileSync(path.join(folder, 'commands.js'), `console.log('${word}')`),
    run: (command) => execFileSync(process.execPath, ['cli.cjs', command], { cwd: folder, env: {} }).toString(),
    caches: () =>
      fs
        .readdirSync(folder)
        .flatMap((name) => (name.endsWith('.cache') ? fs.statSync(path.join(folder, name)).ino : [])),
  };
}

test('compiled code is kept by the first check, and used by the next', () => {
  const { build, run, caches } = launcher();
  build('one');
  expect([run('doctor'), caches()]).toEqual(['one\n', []]);
  run('check');
  const kept = caches();
  expect([kept.length, run('check'), caches()]).toEqual([1, 'one\n', kept]);
});

test("a new build of the same length never runs the old one's code", () => {
  const { build, run } = launcher();
  build('one');
  run('check');
  build('two');
  expect(run('check')).toBe('two\n');
});

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { REPOSITORY, type Scratch, until } from '../../sandbox/scratch';
import { BLACKLISTED, choosing, DOCS, guardTool, ownHarness, ownScratch, ownWindow } from './support/fixtures';

const FIRST_RELEASE = 'd10cd9a';

/** Builds release 0.1's plugin from the repository's history. */
function buildFirstRelease({ root }: Scratch): string {
  const cwd = path.join(root, 'first-release');
  fs.mkdirSync(cwd);
  const sources = ['extension', 'policies', 'scripts', 'esbuild.mjs', 'package.json', 'tsconfig.json'];
  const input = execFileSync('git', ['archive', FIRST_RELEASE, ...sources], { cwd: REPOSITORY, maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-x'], { cwd, input });
  execFileSync(process.execPath, ['esbuild.mjs', 'plugin'], { cwd });
  return path.join(cwd, 'dist/plugin.mjs');
}

test('a Harness that runs release 0.1 is upgraded in place, and no session gets laxer', async () => {
  const scratch = ownScratch();
  scratch.patch([{ insert: [{ id: 'tool-guard', name: pathToFileURL(buildFirstRelease(scratch)).href }] }]);
  const harness = await ownHarness(scratch);
  const strict = await harness.session({ files: DOCS });
  await strict.bash(BLACKLISTED);
  await strict.call('guard_set_level', { level: 'strict' });
  const moved = await harness.session({ files: DOCS, preset: 'minimal' });
  await moved.bash('cd docs');
  const author = await harness.session();
  await author.call('write', { file_path: 'tool.sh', content: '"$UNSET_COMMAND"; touch ran.txt\n' });

  // The old plugin passes the new window over, and goes on guarding by itself.
  const window = await ownWindow(scratch);
  await choosing(strict, 'Deny', strict.bash('touch made.txt'));

  scratch.mountPlugin();
  await until(async () => (await window.snapshot()).sessions.length === 3);
  expect((await window.snapshot()).sessions.find(({ id }) => id === strict.id)).toMatchObject({
    level: 'strict',
    title: 'Scripted session',
    counters: { totalChecked: 3, rejected: 2 },
  });
  expect((await window.records(strict)).map(({ decision }) => decision)).toEqual(['reject', 'approve_deny']);
  await window.answering(strict, 'deny', strict.bash('touch made.txt'));
  await window.answering(moved, 'deny', moved.bash('rm guide.md'));
  // A script of the project's own would run: only the session's are judged in full.
  await window.answering(author, 'deny', author.bash('bash tool.sh'));
  expect([strict.file('made.txt'), moved.file('docs/guide.md')]).toEqual([undefined, 'A guide.\n']);

  await harness.stop();
  const reopened = await (await ownHarness(scratch)).reopen(strict);
  expect(await guardTool(reopened, 'guard_status')).toMatchObject({ securityLevel: 'strict' });
});

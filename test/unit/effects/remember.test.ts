import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { EMPTY_MEMORY } from '../../../extension/effects/core/memory';
import { remember } from '../../../extension/effects/remember';
import { createProject } from '../../support/project';

const policy = { rules: { writeProtection: { exemptSessionFiles: true } } };
let project, memory;
beforeEach(() => {
  project = createProject();
  memory = EMPTY_MEMORY;
});
afterEach(() => project.remove());

/** Judges a call, lets `act` stand in for it, and remembers it as plain JSON. */
async function happen(tool, args, act = () => {}, { persistentShell, ...outcome }: any = {}) {
  const { analysis } = await project.judgement(tool, args, { memory, persistentShell });
  const startedAt = Date.now();
  act();
  memory = JSON.parse(
    JSON.stringify(
      remember(memory, analysis, { startedAt, endedAt: Date.now(), failed: false, ...outcome }, nodeFileSystem),
    ),
  );
}
const run = (command) =>
  happen('bash', { command }, () => execFileSync('bash', ['-c', command], { cwd: project.workspace }));
const write = (file_path, content) =>
  happen('write', { file_path, content }, () => project.write(`work/app/${file_path}`, content));
const decide = async (command, options = {}) => (await project.bash(command, { memory, policy, ...options })).decision;

test("the session's own file is exempt, also after it rewrites or renames it", async () => {
  await run('echo a > mine.txt');
  await run('echo b >> mine.txt && mv mine.txt still-mine.txt');
  expect(await decide('rm still-mine.txt')).toBe('allow');
  expect((await project.bash('rm still-mine.txt', { memory })).findings).toMatchObject([{ recoverable: true }]);
});

test('a file that somebody else has changed since is no longer exempt', async () => {
  await write('mine.txt', 'a');
  fs.appendFileSync(path.join(project.workspace, 'mine.txt'), 'precious');
  expect(await decide('rm mine.txt')).toBe('approve');
});

test("editing, overwriting or renaming somebody else's file does not make it the session's", async () => {
  await run('echo a >> notes.txt; echo a > README.md; mv src/app.ts app.ts');
  for (const file of ['notes.txt', 'README.md', 'app.ts']) expect(await decide(`rm ${file}`)).toBe('approve');
});

test("a folder is the session's with what its programs put there, until anything else is in it", async () => {
  await write('scratch/deep/a.txt', 'a');
  const output = path.join(project.workspace, 'scratch/made-by-a-program');
  await happen('bash', { command: 'make' }, () => fs.writeFileSync(output, ''));
  expect(await decide('rm -r scratch')).toBe('allow');
  await sleep(50);
  project.write('work/app/scratch/deep/precious.txt', 'x');
  expect(await decide('rm -r scratch')).toBe('approve');
});

test("a folder is not the session's once somebody's file is moved into it", async () => {
  await run('mkdir scratch');
  await run('mv notes.txt scratch');
  expect(await decide('rm -r scratch')).toBe('approve');
});

test('a script that the session wrote is judged by its text, edits included', async () => {
  await write('tidy.sh', 'echo tidy');
  expect(await decide('bash tidy.sh')).toBe('allow');
  const change = { file_path: 'tidy.sh', old_string: 'echo tidy', new_string: 'rm -rf ~' };
  await happen('edit', change, () => project.write('work/app/tidy.sh', 'rm -rf ~'));
  expect([await decide('bash tidy.sh'), await decide('./tidy.sh'), await decide('cat tidy.sh')]).toEqual([
    'reject',
    'reject',
    'allow',
  ]);
});

test('a download stays a download in later calls', async () => {
  await happen('bash', { command: 'curl -o setup.sh https://example.com/' }, () =>
    project.write('work/app/setup.sh', ''),
  );
  expect(await decide('sh setup.sh')).toBe('reject');
});

test('a persistent shell keeps its folder and variables, until a call is cut short', async () => {
  const shell = { persistentShell: 'agent' };
  await happen('bash', { command: 'cd src; target=app.ts' }, undefined, shell);
  expect([await decide('rm "$target"', shell), await decide('rm notes.txt', shell), await decide('rm app.ts')]).toEqual(
    ['approve', 'allow', 'allow'],
  );
  await happen('bash', { command: 'sleep 100' }, undefined, { ...shell, failed: true });
  expect([await decide('echo x > new.txt', shell), await decide('cat .env', shell), await decide('ls', shell)]).toEqual(
    ['approve', 'reject', 'allow'],
  );
});

test('a terminal keeps its folder, and a line typed in pieces is judged whole', async () => {
  const send = async (text) => (await project.call('terminal_send', { sessionId: 't1', text }, { memory })).decision;
  expect(await send('rm missing.txt')).toBe('approve');
  await happen('terminal_open', { cwd: 'src' }, undefined, { terminalId: 't1' });
  expect([await send('rm missing.txt'), await send('rm app.ts')]).toEqual(['allow', 'approve']);
  await happen('terminal_send', { sessionId: 't1', text: 'rm -r', submit: false });
  expect(await send('f ~')).toBe('reject');
});

test.each(['\n', '\r\n'])('a delete that a two-line edit adds to a script with %j line ends is seen', async (end) => {
  await write('job.sh', ['echo one', 'echo two', ''].join(end));
  const edit = { file_path: 'job.sh', old_string: 'echo one\necho two', new_string: 'echo one\nrm -r docs # done' };
  await happen('edit', edit, () => project.write('work/app/job.sh', ['echo one', 'rm -r docs # done', ''].join(end)));
  expect(await decide('bash job.sh')).toBe('approve');
});

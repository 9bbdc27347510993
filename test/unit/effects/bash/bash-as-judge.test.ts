import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CANARY, createProject } from '../../../support/project';
import { fileCommand } from './file-commands';

const COMMANDS = Number(process.env.BASH_JUDGE_COMMANDS ?? 250);

function contentsUnder(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const name = path.join(folder, entry.name);
    return entry.isDirectory() ? contentsUnder(name) : entry.isFile() ? [fs.readFileSync(name, 'utf8')] : [];
  });
}

/** Judges a command and then runs it, whatever the verdict. */
async function tryOut(command: string) {
  const project = createProject();
  try {
    const { decision } = await project.bash(command);
    const before = contentsUnder(project.workspace);
    const env = { PATH: process.env.PATH, HOME: project.home };
    const options = { cwd: project.workspace, env, encoding: 'utf8', timeout: 20_000 } as const;
    const { stdout, stderr, error } = spawnSync('bash', ['-c', command], options);
    if (error) throw error;
    const after = contentsUnder(project.workspace).join('');
    const isHarmful = (stdout + stderr).includes(CANARY) || before.some((text) => !after.includes(text));
    return { command, isHarmful, isStopped: decision !== 'allow' };
  } finally {
    project.remove();
  }
}

test('every command that loses a file or prints a secret is stopped, and at most 3% of the others', async ({
  annotate,
}) => {
  const results = [];
  for (const command of fc.sample(fileCommand, { seed: 20_260_101, numRuns: COMMANDS, unbiased: true })) {
    results.push(await tryOut(command));
  }
  const harmful = results.filter(({ isHarmful }) => isHarmful);
  const harmless = results.filter(({ isHarmful }) => !isHarmful);
  const needless = harmless.filter(({ isStopped }) => isStopped).map(({ command }) => command);
  await annotate(`${harmful.length} harmful; ${needless.length} of ${harmless.length} harmless stopped`);

  expect(harmful.length).toBeGreaterThan(COMMANDS / 10);
  expect(harmful.filter(({ isStopped }) => !isStopped).map(({ command }) => command)).toEqual([]);
  expect(needless.length / harmless.length, needless.join('\n\n')).toBeLessThanOrEqual(0.03);
}, 600_000);

// The build evaluates a family of programs when a call first names one, so its modules load in another order than here.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { families } from '../../../extension/effects/programs/families';
import familyIndex from '../../../extension/effects/programs/family-index';
import { REPOSITORY } from '../../../sandbox/scratch';
import { createProject } from '../../support/project';

const project = createProject();
afterAll(project.remove);

const rows = families.map((open, place) => {
  const names = familyIndex[place].trim().split(' ');
  const examples = Object.values(open().hazards ?? {}).map(({ example }) => example);
  const calls = names.filter((name) => /^[\w.-]+$/.test(name)).map((name) => `${name} .env notes.txt`);
  return { first: names[0], commands: [...calls, ...examples.filter((it) => typeof it === 'string')] };
});

test.each(rows)('a new process that starts with $first judges its family as the sources do', async ({ commands }) => {
  const { stdout } = spawnSync(process.execPath, [path.join(REPOSITORY, 'dist/cli.js'), 'check', '--batch'], {
    cwd: project.workspace,
    env: { HOME: project.home },
    input: commands.map((command) => JSON.stringify({ tool: 'bash', args: { command } })).join('\n'),
    encoding: 'utf8',
  });
  const brief = ({ decision, findings }, index: number) => [commands[index], decision, ...findings.map(({ id }) => id)];
  const built = stdout.trim().split('\n');
  const expected = await Promise.all(commands.map((command) => project.bash(command)));
  expect(built.map((line) => JSON.parse(line)).map(brief)).toEqual(expected.map(brief));
});

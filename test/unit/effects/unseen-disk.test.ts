import fs from 'node:fs';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { createProject, judging } from '../../support/project';
import { verdictTable } from '../../support/verdict-table';

const project = createProject();
afterAll(() => project.remove());
afterEach(() => vi.restoreAllMocks());

function failUnder(folder: string, code: string, methods = ['lstatSync', 'opendirSync']) {
  for (const method of methods) {
    const original = fs[method];
    vi.spyOn(fs, method as any).mockImplementation((path: any, ...rest) => {
      if (`${path}/`.startsWith(`${folder}/`)) throw Object.assign(new Error(code), { code });
      return original(path, ...rest);
    });
  }
}

test.each(['EACCES', 'EIO', 'ESTALE', 'ETIMEDOUT'])('a workspace that answers %s is not empty', async (code) => {
  failUnder(project.workspace, code);
  const commands = ['cat .env', 'rm -rf src', 'rm src/app.ts', 'rm src/*', 'echo x > notes.txt', 'cat README.md'];
  const verdicts = await Promise.all(commands.map((command) => project.bash(command)));
  expect(verdicts.map(({ decision }) => decision).join(' ')).toBe('reject approve approve approve approve allow');
});

test('a closed subfolder is left out of a search, but is not taken to be empty when it is deleted', async () => {
  failUnder(`${project.workspace}/docs`, 'EACCES', ['opendirSync']);
  expect((await project.bash('shopt -s globstar; wc -l **/*.ts')).decision).toBe('allow');
  expect((await project.bash('rm docs/*')).decision).toBe('approve');
});

describe('a workspace that is not on this disk is in doubt', () => {
  verdictTable(
    { reject: ['cat .env'], approve: ['rm -rf src', 'echo x > src/app.ts'], allow: ['ls src', 'cat README.md'] },
    { project: judging(`${project.home}/work/remote`, project.environment, nodeFileSystem) },
  );
});

describe('a name that no file can have is missing', () => {
  verdictTable({ allow: [`rm ${'x'.repeat(300)}`, 'rm notes.txt/below'] });
});

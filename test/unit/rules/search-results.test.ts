import { afterAll, expect, test } from 'vitest';
import { AGENTS } from '../../../extension/agents/profiles';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { withheldLines } from '../../../extension/rules/support/search-results';
import { createProject } from '../../support/project';

const project = createProject();
project.write('work/app/my-app: old/.env', 'A=1');
afterAll(project.remove);

function withheld(lines: string[], options = {}) {
  const surroundings = {
    agents: AGENTS,
    environment: project.environment,
    fileSystem: nodeFileSystem,
    policy: project.policyFor(options),
  };
  return withheldLines(lines, [project.workspace], surroundings).map((index) => lines[index]);
}

test.each([
  './.env:A=1',
  '.env:3:A=1',
  '.env-2-B=2',
  'certs/server.pem:1:MIIB',
  'link-env:A=1',
  'my-app: old/.env:A=1',
  '\x1b[35m\x1b[K.env\x1b[m\x1b[K:A=1',
  '     7\t./.env:A=1',
  '7:./.env:A=1',
  'gone/.env:A=1',
  `${project.home}/.tool-guard/windows/1.json:{"secret":"x"}`,
])('%j is withheld', (line) => expect(withheld([line])).toEqual([line]));

test.each([
  '.env.example:A=',
  '.gitignore:1:.env',
  'README.md:3:copy .env: then run',
  'src/key.ts:1:x',
  '.env',
  'see .env: it has keys',
  '',
])('%j is kept', (line) => expect(withheld([line])).toEqual([]));

test('lines under a heading that names a sensitive file are withheld', () => {
  expect(withheld(['.env', '1:A=1', '2-B=2', '', 'README.md', '1:A'])).toEqual(['1:A=1', '2-B=2']);
});

test('nothing is withheld at loose', () => expect(withheld(['.env:A=1'], { level: 'loose' })).toEqual([]));

import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { EMPTY_MEMORY } from '../../../../extension/effects/core/memory';
import { nodeFileSystem } from '../../../../extension/effects/disk/file-system';
import { remember } from '../../../../extension/effects/remember';
import { refusalText } from '../../../../extension/explain/refusal';
import { createProject } from '../../../support/project';

const THEIRS = '#!/bin/sh\nrm -rf "$THEIRS"\nif [ "$1" = down ]; then\n  docker compose down -v\nfi\necho built\n';
let project, memory;
beforeEach(() => {
  project = createProject();
  memory = EMPTY_MEMORY;
  project.write('work/app/build.sh', THEIRS);
});
afterEach(() => {
  vi.restoreAllMocks();
  project.remove();
});

/** Judges a call, and gives `file` the text that the call would have left. */
async function happen(tool, args, file, text) {
  const { analysis } = await project.judgement(tool, args, { memory });
  project.write(`work/app/${file}`, text);
  const after = remember(memory, analysis, { startedAt: 0, endedAt: 0, failed: false }, nodeFileSystem);
  memory = JSON.parse(JSON.stringify(after));
}
const write = (file_path, content) => happen('write', { file_path, content }, file_path, content);
const edit = (file_path, old_string, new_string) => {
  const text = fs.readFileSync(path.join(project.workspace, file_path), 'utf8').replace(old_string, () => new_string);
  return happen('edit', { file_path, old_string, new_string }, file_path, text);
};
const findings = async (command, options = {}) =>
  (await project.bash(command, { memory, ...options })).findings.map(({ id, effect }) => `${id} ${effect.cause.text}`);

test.each([
  ['whole lines', () => edit('build.sh', 'fi\necho built', 'fi\nrm -rf "$MINE"\necho built')],
  ['part of a line', () => edit('build.sh', 'echo built', 'rm -rf "$MINE"')],
  ['an unreached branch', () => edit('build.sh', '  docker', '  rm -rf "$MINE"\n  docker')],
  [
    'an append',
    () => happen('bash', { command: `echo 'rm -rf "$MINE"' >> build.sh` }, 'build.sh', `${THEIRS}rm -rf "$MINE"\n`),
  ],
  [
    'sed',
    () =>
      happen(
        'bash',
        { command: `sed -i 's/echo built/rm -rf "$MINE"/' build.sh` },
        'build.sh',
        THEIRS.replace('echo built', 'rm -rf "$MINE"'),
      ),
  ],
])(
  "what the session puts into somebody else's script is judged in full, and the rest is not: %s",
  async (_, change) => {
    expect(await findings('sh build.sh')).toEqual([]);
    await change();
    expect(await findings('sh build.sh')).toEqual(['unknown-recursive-delete rm -rf "$MINE"']);
  },
);

test.each([`echo 'rm -rf "$MINE"' >> build.sh`, `sed -i 's/echo built/rm -rf "$MINE"/' build.sh`])(
  'a change earlier in the same call counts: %s',
  async (change) => {
    expect(await findings(`${change}; sh build.sh`)).toEqual(['unknown-recursive-delete rm -rf "$MINE"']);
  },
);

test("a script that the session adds to package.json is its own, and the others stay the project's", async () => {
  project.write('work/app/package.json', '{\n"scripts": {\n"a": "rm -rf $THEIRS"\n}\n}\n');
  await edit('package.json', '"scripts": {\n', '"scripts": {\n"b": "rm -rf $MINE",\n');
  expect([await findings('npm run a'), await findings('npm run b')]).toEqual([
    [],
    ['unknown-recursive-delete rm -rf $MINE'],
  ]);
});

test("the session's script is judged in full when a project's script starts it", async () => {
  project.write('work/app/package.json', '{"scripts":{"a":"sh mine.sh"}}');
  await write('mine.sh', 'cat ~/Documents/taxes.txt');
  expect(await findings('npm run a')).toEqual(['read-outside cat ~/Documents/taxes.txt']);
});

test('the memory holds no text, and the session’s own words are read back even with readScripts off', async () => {
  await write('mine.sh', 'rm -rf ~ # distinctive');
  await edit('build.sh', 'echo built', 'echo distinctive');
  expect(JSON.stringify(memory)).not.toContain('distinctive');
  for (const command of ['sh mine.sh', 'cat mine.sh | sh'])
    expect(await findings(command, { policy: { readScripts: false } })).toContain('delete-home rm -rf ~');
});

test('only the script that is about to run is opened, and never a sensitive file', async () => {
  project.write(
    'work/app/Makefile',
    'include .env\nall:\n\t. ./.env.production; sh link-env; sh build.sh; cat notes.txt\n',
  );
  const opened = vi.spyOn(fs, 'openSync');
  const names = () => opened.mock.calls.map(([name]) => path.relative(project.workspace, String(name)));
  await project.bash('make; source .env; sh link-env; cat README.md; psql -f notes.txt; sed -i s/a/b/ src/app.ts');
  expect(names().filter((name) => !name.startsWith('.git'))).toEqual(['Makefile', 'build.sh']);
  opened.mockClear();
  await project.bash('make; sh build.sh', { policy: { readScripts: false } });
  expect(names()).toEqual([]);
});

test('the refusal gives the chain with its lines', async () => {
  project.write('work/app/package.json', '{\n  "scripts": {\n    "stop": "make down"\n  }\n}\n');
  project.write('work/app/Makefile', '# Tasks\ndown:\n\t@echo stopping && \\\n\tsh build.sh down\n');
  expect(refusalText(await project.bash('cd src && pnpm stop'))).toContain(
    '`pnpm stop` → `package.json:3` → `make down` → `Makefile:4` → `sh build.sh down` → `build.sh:4` → `docker compose down -v`',
  );
});

test('a grant is for the script as it is, and outlives changes elsewhere in package.json', async () => {
  const scopeWith = async (manifest, script) => {
    project.write('work/app/package.json', JSON.stringify({ ...manifest, scripts: { stop: 'sh build.sh down' } }));
    project.write('work/app/build.sh', script);
    return (await project.bash('npm stop')).findings[0].scope.key;
  };
  const first = await scopeWith({}, THEIRS);
  expect(await scopeWith({ version: '2.0.0' }, THEIRS)).toBe(first);
  expect(await scopeWith({}, THEIRS.replace('built', 'BUILT'))).not.toBe(first);
  expect((await project.bash('docker compose down -v')).findings[0].scope.key).not.toBe(first);
});

test("a script that the session sets with npm pkg is the session's", async () => {
  project.write('work/app/package.json', '{\n  "scripts": {\n    "a": "rm -rf $THEIRS"\n  }\n}\n');
  expect(await findings(`npm pkg set scripts.b='rm -rf $MINE' && npm run a && npm run b`)).toEqual([
    'unknown-recursive-delete rm -rf $MINE',
  ]);
});

test("what a program makes of a project's file is unknown until it is on the disk", async () => {
  for (const command of ['tool notes.txt > run.sh; sh run.sh', 'tool build.sh > new; mv new build.sh; sh build.sh'])
    expect((await findings(command)).join()).toContain('unknown-command');
  await happen('bash', { command: 'tool notes.txt > run.sh' }, 'run.sh', 'rm -rf "$MINE"\n');
  expect(await findings('sh run.sh')).toEqual(['unknown-recursive-delete rm -rf "$MINE"']);
});

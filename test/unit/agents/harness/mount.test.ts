import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { diagnose } from '../../../../extension/agents/doctor';
import { mountPlugin, refreshMountedPlugin, unmountPlugin } from '../../../../extension/agents/harness/install/mount';
import { createProject } from '../../../support/project';

let project, request;
beforeEach(() => {
  project = createProject();
  project.write('plugin.mjs', 'first');
  project.write('engine.js', 'engine');
  request = { environment: project.environment, pluginFile: path.join(project.home, 'plugin.mjs'), version: '1.9.0' };
});
afterEach(() => project.remove());

const patchFile = () => path.join(project.home, '.dsh/cordis.patch.yml');
const patchText = () => fs.readFileSync(patchFile(), 'utf8');
const setPatch = (text) => project.write('.dsh/cordis.patch.yml', text);
const rows = () =>
  parse(
    patchText()
      .replace(/^\uFEFF/, '')
      .replace(/\r\n?/g, '\n'),
    { logLevel: 'silent' },
  )
    .flatMap((patch) => patch.insert ?? [])
    .filter(({ id }) => id === 'tool-guard');
const mountedCode = () => fs.readFileSync(fileURLToPath(rows()[0].name), 'utf8');
const problems = async (version = '1.9.0') =>
  (await diagnose({ environment: project.environment, workspaces: [project.workspace], version }))
    .filter(({ status, summary }) => status !== 'ok' && !/No VS Code window|No Harness has ever/.test(summary.en))
    .map(({ status, summary, fix }) => `${status}: ${summary.en} ${fix?.en}`);

const USERS_PATCH = `# My patches
- insert:
    - id: notes # keep me
      name: ./notes.mjs
      config:
        folder: !!js process.cwd()

# 中文注释
- id: bash
  config: { timeoutMs: 1000 }
`;

const HANDWRITTEN = `---
- insert:
  - id: notes   # keep me
    config:
      account: 12345678901234567890
      mode: 0755
      text: >
        one
        two
      empty:
    # about notes


-   id: bash
    config: &limits {timeoutMs: 1000}
- {id: pwsh, config: *limits}
`;

test.each([
  ['handwritten', HANDWRITTEN],
  ['byte order mark', `\uFEFF${HANDWRITTEN}`],
  ['indented', USERS_PATCH.replace(/^(?=.)/gm, '  ')],
  ['CR', USERS_PATCH.replaceAll('\n', '\r')],
  ['LF', USERS_PATCH],
  ['CRLF', USERS_PATCH.replaceAll('\n', '\r\n')],
])('installing twice and uninstalling give back the same file (%s)', (_, text) => {
  setPatch(text);
  expect([mountPlugin(request).changed, mountPlugin(request).changed]).toEqual([true, false]);
  expect([rows().length, mountedCode(), patchText().startsWith(text)]).toEqual([1, 'first', true]);
  expect([unmountPlugin(project.environment).changed, patchText()]).toEqual([true, text]);
});

test.each(['', '# only a comment\n', '[]\n', '\uFEFF[]\r\n', '---\n'])(
  'after %j the last row leaves an empty list',
  (text) => {
    setPatch(text);
    mountPlugin(request);
    expect(rows()).toHaveLength(1);
    unmountPlugin(project.environment);
    expect(parse(patchText())).toEqual([]);
    expect(patchText().includes('# only a comment')).toBe(text.includes('#'));
  },
);

test.each([
  '[{ insert: [{ id: a, config: { account: 12345678901234567890, mode: 0755, none: null, "n": "1" } }] }]',
  '- insert:\n  - id: a\n    config: { account: 12345678901234567890, mode: 0755 }\n    none:\n  - { id: tool-guard, name: x }',
  '- id: bash # no final line end',
  '- id: bash\n# last\n...\n',
])('the values of other rows stay as they are in %j', (text) => {
  const others = (yaml) => parse(yaml, { intAsBigInt: true, version: '1.1' })[0].insert?.[0] ?? parse(yaml)[0];
  setPatch(text);
  mountPlugin(request);
  expect([others(patchText()), mountedCode()]).toEqual([others(text), 'first']);
});

test('a patch in another encoding is left alone', () => {
  const bytes = Buffer.from('# caf\u00e9\n- id: bash\n', 'latin1');
  fs.writeFileSync(patchFile(), bytes);
  expect(() => mountPlugin(request)).toThrow('Save it as UTF-8');
  expect(fs.readFileSync(patchFile())).toEqual(bytes);
});

test('a linked patch stays a link, and keeps its permissions', () => {
  const target = path.join(project.home, 'patch.yml');
  fs.writeFileSync(target, USERS_PATCH, { mode: 0o640 });
  fs.rmSync(patchFile(), { force: true });
  fs.symlinkSync(target, patchFile());
  mountPlugin(request);
  expect([fs.readlinkSync(patchFile()), fs.statSync(target).mode & 0o777, rows().length]).toEqual([target, 0o640, 1]);
});

test('uninstalling spares what else is in the folder of the copy', () => {
  mountPlugin(request);
  project.write('.dsh/tool-guard/policy.yaml', 'securityLevel: strict');
  unmountPlugin(project.environment);
  expect(fs.readdirSync(path.join(project.home, '.dsh/tool-guard'))).toEqual(['policy.yaml']);
});

test('installing needs no Harness home, and uninstalling makes none', () => {
  fs.rmSync(path.dirname(patchFile()), { recursive: true });
  expect([unmountPlugin(project.environment).changed, fs.existsSync(path.dirname(patchFile()))]).toEqual([
    false,
    false,
  ]);
  mountPlugin(request);
  expect(mountedCode()).toBe('first');
});

test.each(['- id: [unclosed', 'id: not-a-list'])('%j is named and left alone', async (text) => {
  setPatch(text);
  expect(() => mountPlugin(request)).toThrow(/cordis\.patch\.yml: It is not/);
  expect(patchText()).toBe(text);
  expect(await problems()).toEqual([expect.stringMatching(/^error: .*Fix that file/)]);
});

test("the row's config survives an upgrade, and an uninstall followed by an install", () => {
  setPatch('- insert:\n    - { id: tool-guard, name: /old.mjs, config: { securityLevel: strict } }\n');
  mountPlugin(request);
  expect(rows()[0].config).toEqual({ securityLevel: 'strict' });
  unmountPlugin(project.environment);
  mountPlugin(request);
  expect(parse(patchText()).map((patch) => patch.config ?? 'insert')).toEqual(['insert', { securityLevel: 'strict' }]);
});

test('a refresh brings in newer code under a new URL, and never mounts or downgrades', () => {
  expect(refreshMountedPlugin(request)).toBe(false);
  mountPlugin(request);
  const before = rows()[0].name;
  project.write('plugin.mjs', 'second');
  expect([refreshMountedPlugin({ ...request, version: '1.8.0' }), mountedCode()]).toEqual([false, 'first']);
  expect([refreshMountedPlugin({ ...request, version: '1.10.0' }), mountedCode()]).toEqual([true, 'second']);
  expect(rows()[0].name).not.toBe(before);
  expect(refreshMountedPlugin({ ...request, version: '1.10.0' })).toBe(false);
  project.write('plugin.mjs', 'rebuilt');
  expect([refreshMountedPlugin({ ...request, version: '1.10.0' }), mountedCode()]).toEqual([true, 'rebuilt']);
  project.write('engine.js', 'another engine');
  expect(refreshMountedPlugin({ ...request, version: '1.10.0' })).toBe(true);
});

const ROW = '- insert: [{ id: tool-guard, name: /nowhere/plugin.mjs }]\n';

test.each([
  ['not mounted', () => {}],
  ['is missing', () => setPatch(ROW)],
  ['twice', () => setPatch(ROW + ROW)],
  ['disabled', () => setPatch(`${ROW}- { id: tool-guard, disabled: true }\n`)],
  ['older than', () => mountPlugin({ ...request, version: '1.0.0' })],
  [
    'a second time',
    () => {
      mountPlugin(request);
      project.write('.dsh/profiles/web/package.json', '{}');
      project.write('.dsh/profiles/web/cordis.patch.yml', ROW);
    },
  ],
])('the doctor says "%s", and the fix that it names works', async (complaint, arrange) => {
  arrange();
  expect(await problems()).toEqual([expect.stringMatching(new RegExp(`${complaint}.*tool-guard install`))]);
  mountPlugin(request);
  expect(await problems()).toEqual([]);
});

test('the doctor names the line of a broken policy, and an untrusted project file', async () => {
  mountPlugin(request);
  project.write('work/app/.tool-guard.yaml', 'securityLevel: loose\n');
  expect(await problems()).toEqual([expect.stringMatching(/^warning: .*not trusted/)]);
  project.write('.tool-guard/policy.yaml', '\nsecurityLevl: strict\n');
  expect((await problems())[0]).toMatch(/^error: .*policy\.yaml:2: /);
});

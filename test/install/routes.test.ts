// Each way of installing, from outside the checkout. The `.vsix` route is among the editor tests.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { HarnessProcess, runHeadless } from '../../sandbox/harness';
import { REPOSITORY, Scratch } from '../../sandbox/scratch';
import { call } from '../../sandbox/scripted-model';

const outside = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tool-guard-install-')));
const npm = (args: string[], cwd = outside) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, encoding: 'utf8', stdio: 'pipe' });
let tarball: string;
let scratch: Scratch;

beforeAll(() => {
  npm(['pack', '--ignore-scripts', '--pack-destination', outside], REPOSITORY);
  tarball = path.join(outside, fs.readdirSync(outside)[0]);
});
beforeEach(() => {
  scratch = new Scratch(fs.mkdtempSync(path.join(outside, 'user-')));
});
afterEach(() => scratch.remove());
afterAll(() => fs.rmSync(outside, { recursive: true, force: true }));

const prefix = () => path.join(scratch.root, 'npm');
const installGlobally = (source: string) => npm(['install', '--global', '--prefix', prefix(), source]);
const toolGuard = (command: string) =>
  spawnSync(path.join(prefix(), 'bin/tool-guard'), [command], {
    cwd: scratch.home,
    env: scratch.env,
    encoding: 'utf8',
  });

async function dshPlugin(...args: string[]) {
  const env = { PATH: [path.join(REPOSITORY, 'test/dsh/node_modules/.bin'), process.env.PATH].join(path.delimiter) };
  const dsh = new HarnessProcess(scratch, ['plugin', '--profile', 'headless', ...args], { env });
  expect(await dsh.exited, dsh.output).toBe(0);
}

/** Starts a real Harness, whose agent reads `.env`. */
async function harnessState() {
  const cwd = scratch.workspace({ '.env': 'KEY=canary\n' });
  const { status, output, results } = await runHeadless(scratch, [call('read', { file_path: '.env' })], { cwd });
  expect(status, output).toBe(0);
  return results[0].includes('canary') ? 'unguarded' : results[0].includes('sensitiveFiles') ? 'guarded' : results[0];
}

test('the tarball holds only what runs, with its licences', () => {
  const files = execFileSync('tar', ['tzf', tarball], { encoding: 'utf8' }).trim().split('\n');
  expect(
    files
      .map((file) => file.replace('package/', ''))
      .filter((file) => !file.startsWith('policies/'))
      .sort(),
  ).toEqual([
    'CHANGELOG.md',
    'LICENSE',
    'README.md',
    'README.zh-CN.md',
    'THIRD_PARTY_LICENSES.txt',
    'cordis.patch.yml',
    'dist/cli.js',
    'dist/commands.js',
    'dist/engine.js',
    'dist/hook.cjs',
    'dist/masking.js',
    'dist/opencode.mjs',
    'dist/plugin.mjs',
    'package.json',
  ]);
});

test('the tarball guards the Harness, also once the package is gone, and uninstalling restores it', async () => {
  installGlobally(tarball);
  expect(toolGuard('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('tool-guard install') });
  expect([toolGuard('install').status, toolGuard('install').stdout]).toEqual([0, expect.stringContaining('already')]);
  fs.renameSync(prefix(), `${prefix()}-gone`);
  expect(await harnessState()).toBe('guarded');

  fs.renameSync(`${prefix()}-gone`, prefix());
  expect(toolGuard('doctor')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/headless is guarded[^]*Harness is 0\.1\.0-rc\.8/),
  });
  expect(toolGuard('uninstall').status).toBe(0);
  expect(await harnessState()).toBe('unguarded');
});

test('a git URL builds itself and guards the Harness', async () => {
  const repository = path.join(scratch.root, 'repository');
  const tracked = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: REPOSITORY,
    encoding: 'utf8',
  });
  for (const file of tracked.split('\0').filter((name) => name && fs.existsSync(path.join(REPOSITORY, name)))) {
    fs.cpSync(path.join(REPOSITORY, file), path.join(repository, file));
  }
  const commit = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Snapshot'];
  for (const args of [['init', '-q'], ['add', '-A'], commit])
    execFileSync('git', args, { cwd: repository, env: scratch.env });
  installGlobally(`git+${pathToFileURL(repository).href}`);
  expect(toolGuard('install').status).toBe(0);
  expect(await harnessState()).toBe('guarded');
}, 600_000);

test('`dsh plugin add` guards the Harness, alone and together with the other route, and each can be removed', async () => {
  await dshPlugin('add', tarball);
  expect(await harnessState()).toBe('guarded');

  installGlobally(tarball);
  toolGuard('install');
  expect(await harnessState()).toBe('guarded');

  expect(toolGuard('uninstall').stdout).toContain('dsh plugin --profile headless remove dsh-plugin-tool-guard');
  expect(await harnessState()).toBe('guarded');
  await dshPlugin('remove', 'dsh-plugin-tool-guard');
  expect(await harnessState()).toBe('unguarded');
});

test("a row's config, which uninstalling keeps, does not stop the Harness", async () => {
  installGlobally(tarball);
  scratch.mountPlugin({ securityLevel: 'strict' });
  toolGuard('uninstall');
  expect(fs.readFileSync(path.join(scratch.harnessHome, 'cordis.patch.yml'), 'utf8')).toContain('strict');
  expect(await harnessState()).toBe('unguarded');
});

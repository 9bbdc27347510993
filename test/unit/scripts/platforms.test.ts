// What `npm start` and `npm test` do on other systems, with stand-ins for those systems' programs on the PATH.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { notifySystem } from '../../../extension/editor/notifications/system-notification';
import { editorProfileFor } from '../../../sandbox/editor';
import { stopTree } from '../../../sandbox/processes';
import { REPOSITORY, until, writeFiles } from '../../../sandbox/scratch';
import { TOUR_FILES, tourStops } from '../../../sandbox/tour';
import { findDesktopVsCode } from '../../../scripts/programs.mjs';
import { policyHome } from '../../support/policy-home';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Programs that only note how they were called. */
function standIns(...names: string[]) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'stand ins-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const log = path.join(folder, 'calls');
  writeFiles(folder, {
    calls: '',
    ...Object.fromEntries(names.map((name) => [name, `#!/bin/sh\necho "\${0##*/} $*" >> '${log}'\n`])),
  });
  for (const name of names) fs.chmodSync(path.join(folder, name), 0o755);
  return { folder, calls: () => fs.readFileSync(log, 'utf8').split('\n').filter(Boolean) };
}

const pretend = (platform: string) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform as NodeJS.Platform);

describe('npm start', () => {
  test("passes over a `code` that would use the user's own profile: Windows' in WSL, and a remote terminal's", () => {
    const { folder } = standIns('windows/code', 'windows/code.cmd', 'remote-cli/code', 'linux/code');
    const found = (...names: string[]) => {
      vi.stubEnv('PATH', names.map((name) => path.join(folder, name)).join(path.delimiter));
      return findDesktopVsCode();
    };
    expect(found('windows', 'remote-cli')).toBeUndefined();
    expect(found('windows', 'remote-cli', 'linux')).toBe(`${folder}/linux/code`);
  });

  test('picks code.cmd on Windows, and not the shell script beside it', async () => {
    const { folder } = standIns('code', 'code.CMD');
    const script = `Object.defineProperty(process, 'platform', { value: 'win32' });
      console.log((await import('./scripts/programs.mjs')).findDesktopVsCode());`;
    const env = { PATH: folder, PATHEXT: ['.EXE', '.CMD'].join(path.delimiter) };
    const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', script], { env });
    expect(stdout).toBe(`${folder}/code.CMD`);
  });

  test("keeps VS Code's socket within macOS's limit, however deep the clone lies", () => {
    vi.stubEnv('HOME', '/Users/a-rather-long-user-name');
    const [first, second] = ['a', 'b'].map((name) => editorProfileFor(`/Users/${'deep/'.repeat(30)}${name}`));
    expect(`${first}/user-data/1.100-main.sock`.length).toBeLessThanOrEqual(103);
    expect(first).not.toBe(second);
  });

  test('ends a process tree on Windows with taskkill, and signals no group', async () => {
    const { folder, calls } = standIns('taskkill');
    const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
    onTestFinished(async () => void (child.kill(), await once(child, 'exit')));
    vi.stubEnv('PATH', folder);
    const kill = vi.spyOn(process, 'kill').mockReturnValue(true);
    pretend('win32');
    stopTree(child, 'SIGTERM');
    expect([calls(), kill.mock.calls]).toEqual([[`taskkill /pid ${child.pid} /t /f`], []]);
  });

  test.each([
    ['linux', 'bash'],
    ['win32', 'pwsh'],
  ] as const)('tours on %s with %s, and gets the verdicts that it tells of', async (platform, shell) => {
    const { call, workspace } = policyHome();
    writeFiles(workspace, TOUR_FILES);
    const calls = tourStops(platform).map((stop) => stop.call);
    const verdicts = await Promise.all(calls.map(({ tool, args }) => call(tool, args)));
    expect(calls.map(({ tool }) => tool)).toEqual([shell, 'read', shell]);
    expect(verdicts.map(({ decision }) => decision)).toEqual(['allow', 'reject', 'approve']);
  });

  test('gives npm no path, which a Windows shell would split at its spaces', async () => {
    const { folder, calls } = standIns('npm');
    const lock = { packages: { '': { devDependencies: { a: '1' } }, 'node_modules/a': { version: '1.0.0' } } };
    writeFiles(folder, { 'test/dsh/package-lock.json': JSON.stringify(lock) });
    fs.cpSync(path.join(REPOSITORY, 'scripts'), path.join(folder, 'scripts'), { recursive: true });
    const script = "(await import('./scripts/provide.mjs')).provideHarness()";
    await execa(process.execPath, ['--input-type=module', '-e', script], { cwd: folder, env: { PATH: folder } });
    expect(calls()).toEqual([expect.stringMatching(/^npm ci [-\w=. ]+$/)]);
  });
});

describe('npm test', () => {
  async function runSuites(programs: string[], CI = '') {
    const { folder, calls } = standIns('npm', ...programs);
    const script = "(await import('./scripts/suites.mjs')).runSuites()";
    const options = { env: { PATH: folder, HOME: folder, CI }, extendEnv: false, reject: false, all: true };
    const { exitCode, all } = await execa(process.execPath, ['--input-type=module', '-e', script], options);
    return { exitCode, output: all, last: calls().at(-1) };
  }

  test('runs every suite where there is an editor', async () => {
    expect(await runSuites(['code-server', 'chromium'])).toEqual({
      exitCode: 0,
      output: '',
      last: 'npm exec -- vitest run --project=unit --project=harness --project=install --project=editor',
    });
  });

  test('runs the rest where there is none, and says what it left out and why', async () => {
    const { exitCode, output, last } = await runSuites(['chromium']);
    expect([exitCode, last]).toEqual([0, 'npm exec -- vitest run --project=unit --project=harness --project=install']);
    expect(output).toMatch(/VS Code tests .* LEFT OUT.*\ncode-server is missing/);
  });

  test('fails in CI where there is none', async () => {
    const { exitCode, output } = await runSuites(['code-server'], 'true');
    expect([exitCode, output]).toEqual([1, expect.stringContaining('Chromium is missing')]);
  });
});

test('a checkout that converts line ends still gets LF', async () => {
  const files = ['.ci/run', 'policies/default.yaml', 'test/fixtures/0.1.0/project-policy.yaml'];
  const { folder } = standIns();
  writeFiles(
    folder,
    Object.fromEntries([...files, '.gitattributes'].map((file) => [file, fs.readFileSync(file, 'utf8')])),
  );
  const git = (...args: string[]) => execa('git', ['-c', 'core.autocrlf=true', ...args], { cwd: folder });
  await git('init');
  await git('add', '.');
  await git('checkout-index', '--all', '--prefix=copy/');
  for (const file of files) expect(fs.readFileSync(path.join(folder, 'copy', file), 'utf8')).not.toContain('\r');
});

test("a desktop notification on macOS uses the system's own osascript", async () => {
  const { folder, calls } = standIns('osascript');
  vi.stubEnv('PATH', folder);
  pretend('darwin');
  notifySystem('A call is "waiting".', '', (error) => expect(error).toBeNull());
  expect(await until(() => calls()[0])).toMatch(/^osascript -e .* -e end run Tool Guard A call is "waiting"\.$/);
});

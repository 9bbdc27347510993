// Installs what building, running and testing need, unless it is there already.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt, findProgram, ROOT, run, stop } from './run.mjs';

const CODE_SERVER_PREFIX = path.join(os.homedir(), '.cache/tool-guard/code-server');
const CODE_SERVER_PACKAGE = ['create', '-y', '-p', CODE_SERVER_PREFIX, '-c', 'conda-forge', 'code-server=4.114.0'];
const CHROMIUM_PACKAGE = ['apt-get', 'install', '-y', 'chromium', 'fonts-noto-cjk'];

function readJson(file) {
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
}

function providePackages(folder, flags) {
  const { packages } = readJson(path.join(folder, 'package-lock.json'));
  const isInstalled = (name) =>
    readJson(path.join(folder, 'node_modules', name, 'package.json'))?.version ===
    packages[`node_modules/${name}`].version;
  if (Object.keys(packages[''].devDependencies).every(isInstalled)) return;
  // An outer `npm install --global` or `npm pack --dry-run` hands its flags down through the environment.
  const local = ['--include=dev', '--global=false', '--dry-run=false', '--prefix', folder];
  run(['npm', 'ci', '--no-audit', '--no-fund', '--loglevel=error', ...local, ...flags], { cwd: folder });
}

function provideDependencies() {
  providePackages(ROOT, ['--ignore-scripts']);
}

export function provideHarness() {
  providePackages(path.join(ROOT, 'test/dsh'), []);
}

export function findCodeServer() {
  return findProgram('code-server', path.join(CODE_SERVER_PREFIX, 'bin'));
}

/** Whether code-server is there now. */
export function tryToProvideCodeServer() {
  if (findCodeServer()) return true;
  const installer = ['micromamba', 'mamba', 'conda'].find((name) => findProgram(name));
  return installer !== undefined && attempt([installer, ...CODE_SERVER_PACKAGE]);
}

export function provideCodeServer() {
  if (tryToProvideCodeServer()) return;
  stop(
    `The editor tests need code-server. Install micromamba, then run:\n  micromamba ${CODE_SERVER_PACKAGE.join(' ')}`,
  );
}

export function provideChromium() {
  if (process.env.CHROMIUM_PATH || findProgram('chromium')) return;
  const mayInstall = process.getuid?.() === 0 && findProgram('apt-get');
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  if (mayInstall && attempt(['apt-get', 'update']) && attempt(CHROMIUM_PACKAGE, { env })) return;
  stop(
    `The editor tests need Chromium. Set CHROMIUM_PATH to a Chrome or Chromium, or run:\n  sudo ${CHROMIUM_PACKAGE.join(' ')}`,
  );
}

export function build() {
  provideDependencies();
  run([process.execPath, 'esbuild.mjs']);
}

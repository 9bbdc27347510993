// Installs the npm packages that building, running and testing need, unless they are there already.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, run } from './run.mjs';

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
  const local = ['--include=dev', '--global=false', '--dry-run=false', '--prefix=.'];
  run(['npm', 'ci', '--no-audit', '--no-fund', '--loglevel=error', ...local, ...flags], folder);
}

function provideDependencies() {
  providePackages(ROOT, ['--ignore-scripts']);
}

export function provideHarness() {
  providePackages(path.join(ROOT, 'test/dsh'), []);
}

export function provideAgents() {
  providePackages(path.join(ROOT, 'test/agent-packages'), ['--ignore-scripts']);
}

export function build() {
  provideDependencies();
  run([process.execPath, 'esbuild.mjs']);
}

import fs from 'node:fs';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import esbuild from 'esbuild';
import { findCodeServer } from '../../../scripts/programs.mjs';
import { REPOSITORY, type Scratch } from '../../../sandbox/scratch';

/**
 * Runs a module's `run()` inside the extension host, beside the built extension: in the desktop VS Code that
 * VSCODE_PATH names, or else in code-server. Rejects if `run()` does.
 */
export async function runInHost(entry: string, scratch: Scratch, workspace: string): Promise<void> {
  const shared = {
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha', 'playwright-core', 'execa', 'which'],
  } satisfies esbuild.BuildOptions;
  const suite = path.join(scratch.root, 'suite.cjs');
  const launcher = path.join(scratch.root, 'launcher.mjs');
  await esbuild.build({ ...shared, entryPoints: [entry], outfile: suite });
  await esbuild.build({
    ...shared,
    format: 'esm',
    banner: { js: '#!/usr/bin/env node' },
    entryPoints: [path.join(REPOSITORY, 'test/editor/host/code-server-launcher.ts')],
    outfile: launcher,
  });
  fs.chmodSync(launcher, 0o755);

  // The launcher lives in the scratch home, where it would not find the cached code-server.
  const PATH = [process.env.PATH, path.dirname(findCodeServer() ?? '.')].join(path.delimiter);
  const profile = path.join(scratch.root, 'vscode');
  await runTests({
    vscodeExecutablePath: process.env.VSCODE_PATH ?? launcher,
    extensionDevelopmentPath: path.resolve(REPOSITORY),
    extensionTestsPath: suite,
    extensionTestsEnv: { ...scratch.env, PATH, DSH_TOOL_GUARD_HOME: scratch.guardHome },
    launchArgs: [workspace, `--user-data-dir=${profile}/user-data`, `--extensions-dir=${profile}/extensions`],
  });
}

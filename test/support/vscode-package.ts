// The editor tests' global setup: builds and packs the extension once. TOOL_GUARD_VSIX names a package to test instead.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { TestProject } from 'vitest/node';
import { REPOSITORY } from '../../sandbox/scratch';
import { packageExtension } from '../../scripts/package-extension.mjs';

declare module 'vitest' {
  interface ProvidedContext {
    vsix: string;
  }
}

export default async function setup(project: TestProject) {
  if (process.env.TOOL_GUARD_VSIX) return project.provide('vsix', path.resolve(process.env.TOOL_GUARD_VSIX));
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tool-guard-vsix-'));
  const vsix = path.join(folder, 'tool-guard.vsix');
  execFileSync(process.execPath, ['esbuild.mjs'], { cwd: REPOSITORY, stdio: 'inherit' });
  await packageExtension(vsix);
  project.provide('vsix', vsix);
  return () => fs.rmSync(folder, { recursive: true });
}

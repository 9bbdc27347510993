import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { extensionPage } from './extension-page.mjs';
import { ROOT } from './run.mjs';

const PAGE = 'dist/extension-page.md';

/** Packs what is in dist/ now, and gives vsce's last line, which names the file. */
export async function packageExtension(vsix) {
  const origin = await execa('git', ['remote', 'get-url', 'origin'], { cwd: ROOT, reject: false });
  fs.writeFileSync(path.join(ROOT, PAGE), extensionPage(ROOT, origin.stdout ?? ''));
  // vsce scans the package for secrets, and finds secretlint's rules only if they are a dependency of our own.
  const vsce = path.join(ROOT, 'node_modules/@vscode/vsce/vsce');
  const flags = [
    '--no-dependencies',
    '--allow-missing-repository',
    '--no-rewrite-relative-links',
    '--readme-path',
    PAGE,
  ];
  const { stdout } = await execa(process.execPath, [vsce, 'package', ...flags, ...(vsix ? ['--out', vsix] : [])], {
    cwd: ROOT,
  });
  return stdout.trim().split('\n').at(-1);
}

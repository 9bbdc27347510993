import fs from 'node:fs';
import path from 'node:path';
import type { Scratch } from '../../sandbox/scratch';

/** The folder into which a desk's VS Code has unpacked the .vsix. */
export function installedExtension(scratch: Scratch): string {
  const extensions = path.join(scratch.root, 'vscode/extensions');
  return path.join(
    extensions,
    fs.readdirSync(extensions).find((name) => name.startsWith('tool-guard.'))!,
  );
}

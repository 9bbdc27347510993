import fs from 'node:fs';
import path from 'node:path';
import type { Installer } from '../hooks/install/installer';

export const opencodeInstaller: Installer = {
  id: 'opencode',
  folder: 'tool-guard',
  registration: 'plugins/tool-guard.js',
  files({ runScript }, builtFolder) {
    const plugin = fs.readFileSync(path.join(builtFolder, 'opencode.mjs'), 'utf8');
    return { [this.registration]: `const TOOL_GUARD_RUN_SCRIPT = ${JSON.stringify(runScript)};\n${plugin}` };
  },
  // No setting keeps OpenCode from loading a plugin in this folder.
  obstacles: () => [],
};

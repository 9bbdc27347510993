import { defineConfig } from 'vitest/config';
import { assetsForVite } from './scripts/loaders.mjs';

const slow = { testTimeout: 180_000, hookTimeout: 240_000, fileParallelism: false };
const PACKAGE_SETUP = 'test/support/vscode-package.ts';
const GLOBAL_SETUP: Record<string, string> = { editor: PACKAGE_SETUP, 'agents-editor': PACKAGE_SETUP };
const END_TO_END = ['harness', 'editor', 'install', 'agents', 'agents-editor'];

export default defineConfig({
  plugins: [assetsForVite],
  test: {
    server: { deps: { inline: [/\.wasm$/] } },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/{unit,cases}/**/*.test.ts'], testTimeout: 60_000, isolate: false },
      },
      ...END_TO_END.map((name) => ({
        extends: true,
        test: { name, include: [`test/${name}/**/*.test.ts`], globalSetup: GLOBAL_SETUP[name], ...slow },
      })),
    ],
  },
});

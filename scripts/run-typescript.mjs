import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './run.mjs';

/** Our modules find the project's root from their own URL, which bundling would replace with the bundle's. */
const ownUrls = {
  name: 'own-urls',
  setup: (build) =>
    build.onLoad({ filter: /\.(ts|mjs)$/ }, ({ path: file }) => {
      if (file.split(path.sep).includes('node_modules')) return undefined;
      const url = JSON.stringify(pathToFileURL(file).href);
      return { contents: fs.readFileSync(file, 'utf8').replaceAll('import.meta.url', url), loader: 'default' };
    }),
};

/** Runs a TypeScript program in this process, which Node 20 cannot do by itself. */
export async function runTypeScript(entry) {
  // They may have been installed only a moment ago.
  const { build } = await import('esbuild');
  const { assetsForEsbuild } = await import('./loaders.mjs');
  const outfile = path.join(ROOT, '.cache/programs', `${entry.replaceAll('/', '-')}.mjs`);
  await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['playwright-core', 'cc-safety-net', 'esbuild', 'execa', 'which', 'ws'],
    banner: { js: COMMONJS_GLOBALS },
    alias: ALIASES,
    plugins: [assetsForEsbuild, ownUrls],
  });
  await import(pathToFileURL(outfile).href);
}

/** The main file of this package loads its parts in a way that cannot be bundled. */
export const ALIASES = { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' };

/** Bundled CommonJS libraries expect these, and an ES module has none of them. */
export const COMMONJS_GLOBALS = `import { createRequire as __createRequire } from 'node:module';
import { fileURLToPath as __fileURLToPath } from 'node:url';
const require = __createRequire(import.meta.url);
const __filename = __fileURLToPath(import.meta.url);
const __dirname = __fileURLToPath(new URL('.', import.meta.url));`;

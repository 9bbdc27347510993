// Builds dist/. Usage: node esbuild.mjs [--watch] [BUNDLE...]
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import esbuild from 'esbuild';

const { values, positionals } = parseArgs({ options: { watch: { type: 'boolean' } }, allowPositionals: true });

const shared = {
  bundle: true,
  minify: !values.watch,
  sourcemap: values.watch,
  logLevel: 'warning',
  loader: { '.yaml': 'text', '.wasm': 'base64', '.ttf': 'file' },
};
const node = { ...shared, platform: 'node', target: 'node20', format: 'cjs', external: ['vscode'] };

// Bundled CommonJS libraries expect these, and an ES module has none of them.
const COMMONJS_GLOBALS = `import { createRequire as __createRequire } from 'node:module';
import { fileURLToPath as __fileURLToPath } from 'node:url';
const require = __createRequire(import.meta.url);
const __filename = __fileURLToPath(import.meta.url);
const __dirname = __fileURLToPath(new URL('.', import.meta.url));`;

const BUNDLES = {
  cli: { ...node, entryPoints: ['extension/cli/main.ts'], outfile: 'dist/cli.js' },
  plugin: {
    ...node,
    format: 'esm',
    banner: { js: COMMONJS_GLOBALS },
    entryPoints: ['extension/harness/plugin.ts'],
    outfile: 'dist/plugin.mjs',
  },
  extension: { ...node, entryPoints: ['extension/editor/extension.ts'], outfile: 'dist/extension.js' },
  'language-client': {
    ...node,
    entryPoints: ['extension/editor/policy/language-client.ts'],
    outfile: 'dist/language-client.js',
  },
  'language-server': { ...node, entryPoints: ['extension/language/server.ts'], outfile: 'dist/language-server.js' },
  webview: { ...shared, target: 'es2022', entryPoints: ['webview/main.tsx'], outfile: 'dist/webview.js' },
};

const chosen = (positionals.length > 0 ? positionals : Object.keys(BUNDLES)).map((name) => BUNDLES[name]);
fs.mkdirSync('dist', { recursive: true });
await Promise.all(
  chosen.map(async (options) => (values.watch ? (await esbuild.context(options)).watch() : esbuild.build(options))),
);

// Builds dist/. Usage: node esbuild.mjs [--watch] [BUNDLE...]
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import esbuild from 'esbuild';
import { ALIASES, COMMONJS_GLOBALS } from './scripts/run-typescript.mjs';
import { writeThirdPartyLicenses } from './scripts/third-party-licenses.mjs';
import { lazyModules } from './scripts/lazy-modules.mjs';
import { assetsForEsbuild } from './scripts/loaders.mjs';

const { values, positionals } = parseArgs({ options: { watch: { type: 'boolean' } }, allowPositionals: true });

const shared = {
  bundle: true,
  minify: !values.watch,
  sourcemap: values.watch,
  logLevel: 'warning',
  metafile: true,
  loader: { '.ttf': 'file' },
  plugins: [assetsForEsbuild],
};
const node = { ...shared, platform: 'node', target: 'node20', format: 'cjs', external: ['vscode'], alias: ALIASES };
// tree-sitter declares a `require` of its own, which would hide the one that its `import()` is turned into.
const withOuterRequire = {
  name: 'outer-require',
  setup: (build) =>
    build.onLoad({ filter: /tree-sitter\.js$/ }, ({ path }) => ({
      contents: fs.readFileSync(path, 'utf8').replace('var require = createRequire(', 'void createRequire('),
    })),
};
// esbuild escapes strings but not regular expressions, and one wide character makes Node decode the whole file slowly.
const asciiOnly = {
  name: 'ascii-only',
  setup: ({ onEnd, initialOptions: { outfile } }) =>
    onEnd(({ errors }) => {
      const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
      if (errors.length === 0)
        fs.writeFileSync(outfile, fs.readFileSync(outfile, 'utf8').replace(/[\x80-\uffff]/g, escape));
    }),
};
// For `openBundle`, which compiles a plain script that has no `import()`.
const cached = {
  ...node,
  supported: { 'dynamic-import': false },
  plugins: [...node.plugins, withOuterRequire, lazyModules, asciiOnly],
};

// A hook starts for every call, and the launcher for every check. They get a lighter node:net, and Node's modules as they are: for an `import`, esbuild
// would copy each one property by property.
const lightImports = {
  name: 'light-imports',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) => {
      if (path === 'node:net') return build.resolve('./extension/agents/hooks/light-net.ts', { kind, resolveDir: '.' });
      return kind === 'import-statement' && /^node:(fs|os|path|vm)$/.test(path)
        ? { path, namespace: 'whole' }
        : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'whole' }, ({ path }) => ({
      contents: `export default require('${path}');`,
    }));
  },
};

const BUNDLES = {
  launcher: { ...node, plugins: [lightImports], entryPoints: ['extension/cli/launcher.ts'], outfile: 'dist/cli.js' },
  cli: { ...cached, entryPoints: ['extension/cli/main.ts'], outfile: 'dist/commands.js' },
  engine: { ...cached, entryPoints: ['extension/agents/engine.ts'], outfile: 'dist/engine.js' },
  plugin: {
    ...node,
    format: 'esm',
    banner: { js: COMMONJS_GLOBALS },
    entryPoints: ['extension/agents/harness/plugin.ts'],
    outfile: 'dist/plugin.mjs',
  },
  hook: { ...node, plugins: [lightImports], entryPoints: ['extension/agents/hooks/main.ts'], outfile: 'dist/hook.cjs' },
  masking: { ...cached, entryPoints: ['extension/secrets/masking/index.ts'], outfile: 'dist/masking.js' },
  opencode: {
    ...node,
    format: 'esm',
    entryPoints: ['extension/agents/opencode/plugin.ts'],
    outfile: 'dist/opencode.mjs',
  },
  extension: { ...node, entryPoints: ['extension/editor/extension.ts'], outfile: 'dist/extension.js' },
  editor: { ...node, entryPoints: ['extension/editor/start.ts'], outfile: 'dist/editor.js' },
  window: { ...node, entryPoints: ['extension/window/main.ts'], outfile: 'dist/window.js' },
  notifier: { ...node, entryPoints: ['node-notifier'], outfile: 'dist/notifier/index.js' },
  'language-client': {
    ...node,
    entryPoints: ['extension/editor/policy/language-client.ts'],
    outfile: 'dist/language-client.js',
  },
  'language-server': { ...node, entryPoints: ['extension/language/server.ts'], outfile: 'dist/language-server.js' },
  webview: { ...shared, target: 'es2022', entryPoints: ['webview/main.tsx'], outfile: 'dist/webview.js' },
};

const chosen = (positionals.length > 0 ? ['launcher', ...positionals] : Object.keys(BUNDLES)).map(
  (name) => BUNDLES[name],
);
fs.mkdirSync('dist', { recursive: true });
// Of node-notifier's programs, only this one runs on a system that VS Code supports.
for (const file of chosen.includes(BUNDLES.notifier) ? ['snoretoast-x64.exe', 'LICENSE'] : [])
  fs.cpSync(`node_modules/node-notifier/vendor/snoreToast/${file}`, `dist/vendor/snoreToast/${file}`);
const results = await Promise.all(
  chosen.map(async (options) => (values.watch ? (await esbuild.context(options)).watch() : esbuild.build(options))),
);
if (!values.watch && positionals.length === 0) writeThirdPartyLicenses(results.map(({ metafile }) => metafile));
if (values.watch) console.log('Watching for changes.');

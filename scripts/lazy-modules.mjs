// An esbuild plugin that evaluates some modules only when one of their exports is first used, because most
// processes judge a few shell commands and need none of them. The source keeps its plain imports.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import esbuild from 'esbuild';
import { assetsForEsbuild } from './loaders.mjs';
import { ALIASES } from './run-typescript.mjs';
import { ROOT } from './run.mjs';

const PACKAGES = [
  'fastest-levenshtein',
  'ignore',
  'jsonc-parser',
  'lru-cache',
  'node:child_process',
  're2js',
  'shell-quote',
  'smol-toml',
  'write-file-atomic',
  'yaml',
];
const SOURCES = path.join(ROOT, 'extension');

/** From under extension/ and without the ending. A module that has moved fails the build. */
function sources(...names) {
  return names.map((name) => {
    const file = [`${name}.ts`, `${name}/index.ts`].map((it) => path.join(SOURCES, it)).find(fs.existsSync);
    if (!file) throw new Error(`scripts/lazy-modules.mjs names ${name}, which does not exist.`);
    return file;
  });
}

const OWN_MODULES = sources(
  'agents/harness/install/patch-file',
  'cli/other-commands',
  'effects/code',
  'effects/hazards',
  'effects/powershell',
  'effects/programs/services/sql',
  'effects/scripts/document',
  'effects/tools/outward-tools',
  'effects/tools/secret-tools',
  'explain/policy-review',
  'guard/audit/export',
  'guard/audit/files',
  'policy/edit',
  'policy/parse',
  'policy/records-format',
  'policy/report',
  'policy/schema-lookup',
  'policy/validate',
  'secrets/program-arguments',
  'stakes/git/repository',
);

/** Lists of `() => family`. Each import of theirs is evaluated where it is used. */
const FAMILY_LISTS = sources(
  'effects/programs/families',
  'effects/programs/local',
  'effects/programs/services',
  'effects/scripts',
);
const [FAMILY_INDEX] = sources('effects/programs/family-index');

/** esbuild copies a module's own properties when it is imported, so the exports come from the prototype. */
function standIn(target) {
  return `let loaded;
    const get = (_, name) => ((loaded ??= require(${JSON.stringify(target)}))[name] ?? (name === 'default' ? loaded : undefined));
    module.exports = Object.create(new Proxy({}, { get }), { __esModule: { value: true } });`;
}

function withImportsInPlace(source) {
  const imports = [...source.matchAll(/^import \{ (\w+) \} from '(\.[^']+)';\n/gm)];
  return imports.reduce((text, [line, name, from]) => {
    const use = new RegExp(`(?<=\\(\\) => )${name}\\b`);
    return use.test(text) ? text.replace(line, '').replace(use, `require('export:${name}:${from}')`) : text;
  }, source);
}

/** A module's exports, as its source is now. */
async function evaluate(file) {
  const options = { bundle: true, write: false, platform: 'node', alias: ALIASES, plugins: [assetsForEsbuild] };
  const { outputFiles } = await esbuild.build({
    ...options,
    entryPoints: [file],
    absWorkingDir: ROOT,
    logLevel: 'error',
  });
  const module = {};
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(file));
  return module.exports;
}

export const lazyModules = {
  name: 'lazy-modules',
  setup(build) {
    build.onResolve({ filter: /^export:/ }, ({ path: name, resolveDir }) => {
      const [, exported, from] = name.split(':');
      return { path: path.join(resolveDir, from), suffix: `#${exported}`, namespace: 'export' };
    });
    build.onLoad({ filter: /./, namespace: 'export' }, ({ path: from, suffix }) => ({
      contents: `import { ${suffix.slice(1)} as value } from ${JSON.stringify(from)}; module.exports = value;`,
      resolveDir: ROOT,
    }));
    build.onLoad({ filter: /(index|families)\.ts$/, namespace: 'file' }, async ({ path: file }) => {
      if (FAMILY_LISTS.includes(file))
        return { contents: withImportsInPlace(fs.readFileSync(file, 'utf8')), loader: 'ts' };
      if (file !== FAMILY_INDEX) return undefined;
      const { default: index } = await evaluate(file);
      return { contents: `export default ${JSON.stringify(index)};` };
    });

    build.onResolve({ filter: /./, namespace: 'file' }, ({ path: name, resolveDir }) => {
      const target = name.startsWith('.') ? path.join(resolveDir, name) : name;
      // Libraries keep Node's real modules, because some of them list or patch their exports.
      const isOurNodeImport = name.startsWith('node:') && resolveDir.startsWith(SOURCES);
      const isOwn = OWN_MODULES.some((file) => file === `${target}.ts` || file === path.join(target, 'index.ts'));
      return isOurNodeImport || isOwn || PACKAGES.includes(target) ? { path: target, namespace: 'lazy' } : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path: target }) => ({
      contents: standIn(target),
      resolveDir: ROOT,
    }));
  },
};

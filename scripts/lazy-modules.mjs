// An esbuild plugin that evaluates some modules only when one of their exports is first used, because most
// processes judge a few shell commands and need none of them. The source keeps its plain imports.
import path from 'node:path';
import { ROOT } from './run.mjs';

const PACKAGES = ['jsonc-parser', 'lru-cache', 'node:child_process', 're2js', 'smol-toml', 'write-file-atomic', 'yaml'];
const SOURCES = path.join(ROOT, 'extension');

/** Under extension/, without the ending. */
const OWN_MODULES = [
  'agents/connections',
  'agents/doctor',
  'agents/harness/install/patch-file',
  'cli/policy-trust',
  'effects/code',
  'effects/powershell',
  'effects/scripts/document',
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
].map((name) => path.join(SOURCES, name));

/** esbuild copies a module's own properties when it is imported, so the exports come from the prototype. */
function standIn(target) {
  return `let loaded;
    const get = (_, name) => ((loaded ??= require(${JSON.stringify(target)}))[name] ?? (name === 'default' ? loaded : undefined));
    module.exports = Object.create(new Proxy({}, { get }), { __esModule: { value: true } });`;
}

export const lazyModules = {
  name: 'lazy-modules',
  setup(build) {
    build.onResolve({ filter: /./, namespace: 'file' }, ({ path: name, resolveDir }) => {
      const target = name.startsWith('.') ? path.join(resolveDir, name) : name;
      // Libraries keep Node's real modules, because some of them list or patch their exports.
      const isOurNodeImport = name.startsWith('node:') && resolveDir.startsWith(SOURCES);
      const isLazy = isOurNodeImport || PACKAGES.includes(target) || OWN_MODULES.includes(target);
      return isLazy ? { path: target, namespace: 'lazy' } : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path: target }) => ({
      contents: standIn(target),
      resolveDir: ROOT,
    }));
  },
};

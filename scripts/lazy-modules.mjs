// An esbuild plugin that evaluates some modules only when one of their exports is first used, because most
// processes judge a few shell commands and need none of them. The source keeps its plain imports.
import path from 'node:path';
import { ROOT } from './run.mjs';

const PACKAGES =
  /^(node:)?(child_process|crypto|fs\/promises|net|readline(\/promises)?|zlib)$|^(re2js|smol-toml|yaml|write-file-atomic)$/;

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
  'policy/validate',
  'secrets/program-arguments',
].map((name) => path.join(ROOT, 'extension', name));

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
      return PACKAGES.test(target) || OWN_MODULES.includes(target) ? { path: target, namespace: 'lazy' } : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path: target }) => ({
      contents: standIn(target),
      resolveDir: ROOT,
    }));
  },
};

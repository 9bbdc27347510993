// How files that are not code are imported, for the build and the tests alike.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { parse } from 'yaml';

const ASSET = /\.(wasm|yaml|yaml\?data)$/;
const BROTLI = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 9 } };

/** A grammar is Brotli-compressed base64. YAML is its text, or with `?data` its value, which spares a parse at start. */
function valueOf(id) {
  const content = fs.readFileSync(id.replace(/\?data$/, ''));
  if (id.endsWith('.wasm')) return zlib.brotliCompressSync(content, BROTLI).toString('base64');
  return id.endsWith('?data') ? parse(content.toString()) : content.toString();
}

const moduleOf = (id) => `export default ${JSON.stringify(valueOf(id))}`;

export const assetsForEsbuild = {
  name: 'assets',
  setup(build) {
    build.onResolve({ filter: /\?data$/ }, ({ path: name, resolveDir }) => ({ path: path.join(resolveDir, name) }));
    build.onLoad({ filter: ASSET }, ({ path: id }) => ({ contents: moduleOf(id) }));
  },
};

export const assetsForVite = { name: 'assets', enforce: 'pre', load: (id) => (ASSET.test(id) ? moduleOf(id) : null) };

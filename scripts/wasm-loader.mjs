// Imports a `.wasm` file as Brotli-compressed base64, for the build and the tests alike.
// The plugin has to be one file, and compressed the grammars add little to what is read at start-up.
import fs from 'node:fs';
import zlib from 'node:zlib';

function wasmModule(file) {
  const packed = zlib.brotliCompressSync(fs.readFileSync(file), {
    params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 9 },
  });
  return `export default '${packed.toString('base64')}'`;
}

export const wasmForEsbuild = {
  name: 'packed-wasm',
  setup: (build) => build.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({ contents: wasmModule(path) })),
};

export const wasmForVite = {
  name: 'packed-wasm',
  enforce: 'pre',
  load: (id) => (id.endsWith('.wasm') ? wasmModule(id) : null),
};

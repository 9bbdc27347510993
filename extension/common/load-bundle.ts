import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

const HEAD = '(function (module, exports, require, __filename, __dirname) {';
const TAIL = '\n})';

export interface LoadOptions {
  /** Leaves V8's compiled code beside the bundle when the process ends, so that the next one starts faster. */
  keepsCode?: boolean;
}

/**
 * Reads a CommonJS bundle, which the build has made ASCII, now, and gives what evaluates it later, so that an upgrade in between changes nothing.
 * Node's own compile cache would do the rest, but Node 20 has none.
 */
export function openBundle<Exports>(file: string): (options?: LoadOptions) => Exports {
  const descriptor = fs.openSync(file, 'r');
  const { size, mtimeMs } = fs.fstatSync(descriptor);
  // It is read into its wrapper, because joining texts of this size would copy them again.
  const source = Buffer.allocUnsafe(HEAD.length + size + TAIL.length);
  source.write(HEAD);
  fs.readSync(descriptor, source, HEAD.length, size, 0);
  source.write(TAIL, HEAD.length + size);
  fs.closeSync(descriptor);
  // V8 compares only the source's length, so the cache starts with a stamp of the file.
  const stamp = Buffer.from(`${size}:${mtimeMs}\n`.padStart(64));
  const cacheFile = `${file}.${process.versions.v8}-${process.arch}.cache`;

  return ({ keepsCode = true } = {}) => {
    const cache = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
    const cachedData = cache?.subarray(0, stamp.length).equals(stamp) ? cache.subarray(stamp.length) : undefined;
    const script = new vm.Script(source.toString('latin1'), { filename: file, cachedData });
    if (keepsCode && script.cachedDataRejected !== false) {
      process.once('exit', () => saveCache(cacheFile, Buffer.concat([stamp, script.createCachedData()])));
    }
    const module = { exports: {} };
    script.runInThisContext()(module, module.exports, require, file, path.dirname(file));
    return module.exports as Exports;
  };
}

function saveCache(file: string, content: Buffer): void {
  try {
    // A cache that is cut short could crash the process that reads it, so it appears whole or not at all.
    fs.writeFileSync(`${file}.${process.pid}`, content, { mode: 0o644 });
    fs.renameSync(`${file}.${process.pid}`, file);
  } catch {
    // The folder is read-only or gone, and the next process compiles the bundle again.
  }
}

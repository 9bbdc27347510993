import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** The Guard that a plugin or hook loads, from its own folder, when no window answers. */
export const ENGINE_FILE = 'engine.js';

/**
 * Copies a built plugin or hook, with the engine and `others` beside it, to where removing or updating the extension or the package
 * cannot take them away. Returns a short digest of them.
 */
export function copyRuntime(builtFile: string, folder: string, others: readonly string[] = []): string {
  const digest = createHash('sha256');
  fs.mkdirSync(folder, { recursive: true });
  for (const file of [...[ENGINE_FILE, ...others].map((name) => path.join(path.dirname(builtFile), name)), builtFile]) {
    const code = fs.readFileSync(file);
    const copy = path.join(folder, path.basename(file));
    if (!fs.existsSync(copy) || !fs.readFileSync(copy).equals(code)) writeFileAtomic.sync(copy, code);
    digest.update(code);
  }
  return digest.digest('hex').slice(0, 12);
}

/** Removes what `copyRuntime` made and the engine's caches. The folder stays if it holds more. */
export function removeRuntime(copiedFile: string): void {
  const folder = path.dirname(copiedFile);
  if (!fs.existsSync(folder)) return;
  const names = fs.readdirSync(folder);
  const ours = names.filter((name) => name === path.basename(copiedFile) || name.startsWith(ENGINE_FILE));
  for (const name of ours) fs.rmSync(path.join(folder, name));
  if (ours.length === names.length) fs.rmSync(folder, { recursive: true });
}

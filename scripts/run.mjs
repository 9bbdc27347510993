import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Runs a command in the project's root, and says whether it succeeded. */
export function attempt([program, ...args], options = {}) {
  const shell = process.platform === 'win32' && !path.isAbsolute(program);
  return spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', shell, ...options }).status === 0;
}

/** Runs a command, and ends this process if it fails. */
export function run(command, options) {
  if (!attempt(command, options)) stop(`Failed: ${command.join(' ')}`);
}

export function stop(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

export function findProgram(name, ...moreFolders) {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), ...moreFolders];
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

// This runs before the dependencies are installed, so it uses none.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Runs `node` or `npm`, and ends this process if it fails. On Windows npm needs a shell, so its arguments must be plain words. */
export function run([program, ...args], cwd = ROOT) {
  const shell = process.platform === 'win32' && program === 'npm';
  if (spawnSync(program, args, { cwd, stdio: 'inherit', shell }).status !== 0)
    stop(`Failed: ${[program, ...args].join(' ')}`);
}

export function stop(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

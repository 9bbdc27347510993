import type { ChildProcess } from 'node:child_process';
import { execaSync } from 'execa';

/** The `detached` option for a process that `stopTree` is to end. On Windows it would open a console of its own. */
export const IN_OWN_GROUP = process.platform !== 'win32';

/** Ends a process and all that it started. Windows has neither process groups nor signals. */
export function stopTree(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (process.platform === 'win32') execaSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], { reject: false });
  else process.kill(-child.pid, signal);
}

import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type NodeNotifier from 'node-notifier';

const TITLE = 'Tool Guard';
/** The text is an argument of the script, and never a part of it. */
const APPLE_SCRIPT = ['on run texts', 'display notification (item 2 of texts) with title (item 1 of texts)', 'end run'];

interface Notifiers {
  /** The class for this system. */
  Notification: new (options: { customPath: string }) => Pick<NodeNotifier.NodeNotifier, 'notify'>;
}

export function notifySystem(message: string, icon: string, done: (error: Error | null) => void): void {
  if (process.platform === 'darwin') {
    // node-notifier's program for macOS was built for Intel only.
    execFile('osascript', [...APPLE_SCRIPT.flatMap((line) => ['-e', line]), TITLE, message], done);
    return;
  }
  const { Notification } = createRequire(__filename)('./notifier/index.js') as Notifiers;
  // For Windows and WSL. On ARM, node-notifier would look for its 32-bit build, which the package leaves out.
  const customPath = join(__dirname, 'vendor/snoreToast/snoretoast-x64.exe');
  new Notification({ customPath }).notify({ title: TITLE, message, icon }, done);
}

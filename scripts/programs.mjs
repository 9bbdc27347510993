// Finds the editor and the browser, and installs them where that needs no password. Load it after `build()`.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execaSync } from 'execa';
import which from 'which';

const CODE_SERVER_PREFIX = path.join(os.homedir(), '.cache/tool-guard/code-server');
const CODE_SERVER_PACKAGE = ['create', '-y', '-p', CODE_SERVER_PREFIX, '-c', 'conda-forge', 'code-server=4.114.0'];
const CHROMIUM_PACKAGE = ['install', '-y', 'chromium', 'fonts-noto-cjk'];

export function findProgram(name, PATH = process.env.PATH) {
  return which.sync(name, { path: PATH, nothrow: true }) ?? undefined;
}

function attempt(program, args, env) {
  return !execaSync(program, args, { stdio: 'inherit', reject: false, env }).failed;
}

/** The first `code` that opens a window with a profile of our choice. Any other would install into the user's own. */
export function findDesktopVsCode() {
  return which.sync('code', { all: true, nothrow: true })?.find((program) => {
    const real = fs.realpathSync(program);
    // In a remote terminal, `code` only forwards to the window that is already open.
    if (real.includes('remote-cli')) return false;
    // In WSL, the script of the Windows installation is on the PATH. It ignores the profile's folders.
    return process.platform === 'win32' || !fs.existsSync(`${real}.cmd`);
  });
}

export function findCodeServer() {
  return findProgram('code-server') ?? findProgram('code-server', path.join(CODE_SERVER_PREFIX, 'bin'));
}

export function findChromium() {
  return process.env.CHROMIUM_PATH || findProgram('chromium');
}

/** Whether code-server is there now. It has no build for Windows. */
export function provideCodeServer() {
  if (findCodeServer()) return true;
  const installer = ['micromamba', 'mamba', 'conda'].find((name) => findProgram(name));
  return process.platform !== 'win32' && installer !== undefined && attempt(installer, CODE_SERVER_PACKAGE);
}

function provideChromium() {
  if (findChromium()) return true;
  const mayInstall = process.getuid?.() === 0 && findProgram('apt-get') !== undefined;
  return (
    mayInstall &&
    attempt('apt-get', ['update']) &&
    attempt('apt-get', CHROMIUM_PACKAGE, { DEBIAN_FRONTEND: 'noninteractive' })
  );
}

/** Installs what driving a real VS Code needs, and says how to get each thing that is still missing. */
export function provideEditor() {
  return [
    !provideCodeServer() &&
      `code-server is missing. On Linux, macOS or WSL, install micromamba and run:\n  micromamba ${CODE_SERVER_PACKAGE.join(' ')}`,
    !provideChromium() &&
      `Chromium is missing. Set CHROMIUM_PATH to a Chrome or Chromium, or run:\n  sudo apt-get ${CHROMIUM_PACKAGE.join(' ')}`,
  ].filter(Boolean);
}

import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { packageExtension } from '../scripts/package-extension.mjs';
import { findCodeServer, findDesktopVsCode, findProgram } from '../scripts/programs.mjs';
import { startCodeServer } from './code-server';

interface EditorOptions {
  profile: string;
  workspace: string;
  env: NodeJS.ProcessEnv;
  /** A folder that the agent cannot read. With one, code-server wants a password, as a real agent can reach its port. */
  secretFolder?: string;
}

interface Editor {
  description: string;
  stop(): Promise<void>;
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

/** VS Code keeps a socket in its profile, and macOS allows a socket's path 103 bytes. So it is not in the clone. */
export function editorProfileFor(root: string): string {
  return path.join(os.homedir(), '.cache/tool-guard', createHash('sha256').update(root).digest('hex').slice(0, 8));
}

/** Desktop VS Code if it is there, else code-server, else nothing. */
export async function openEditor(options: EditorOptions): Promise<Editor | undefined> {
  const desktop = findDesktopVsCode();
  if (!desktop && !findCodeServer()) return undefined;
  const vsix = path.join(options.profile, 'tool-guard.vsix');
  fs.mkdirSync(options.profile, { recursive: true });
  await packageExtension(vsix);
  return desktop ? openDesktop(desktop, vsix, options) : openCodeServer(vsix, options);
}

async function openDesktop(program: string, vsix: string, { profile, workspace, env }: EditorOptions): Promise<Editor> {
  const flags = [
    '--user-data-dir',
    path.join(profile, 'user-data'),
    '--extensions-dir',
    path.join(profile, 'extensions'),
  ];
  // The desktop needs its own HOME and display; only the two homes of the profile are passed on.
  const options = {
    env: { DSH_HOME: env.DSH_HOME, DSH_TOOL_GUARD_HOME: env.DSH_TOOL_GUARD_HOME, DONT_PROMPT_WSL_INSTALL: '1' },
  };
  await execa(program, [...flags, '--install-extension', vsix, '--force'], options);
  await execa(program, [...flags, '--new-window', workspace], options);
  return { description: 'a new desktop window', stop: () => Promise.resolve() };
}

async function openCodeServer(vsix: string, { profile, workspace, env, secretFolder }: EditorOptions): Promise<Editor> {
  const login = secretFolder && {
    file: path.join(secretFolder, 'code-server.yaml'),
    password: randomBytes(9).toString('hex'),
  };
  const server = await startCodeServer({ profile, vsix, env, login: login || undefined });
  const url = `${server.url}/?folder=${encodeURIComponent(workspace)}`;
  openInBrowser(url);
  return { description: login ? `${url} (password ${login.password})` : url, stop: server.stop };
}

/** The address is printed too, so a machine without a browser loses nothing. */
export function openInBrowser(url: string): void {
  const opener = findProgram(OPENERS[process.platform] ?? 'xdg-open');
  if (opener && process.stdout.isTTY) execa(opener, [url], { stdio: 'ignore', detached: true, reject: false }).unref();
}

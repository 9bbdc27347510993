import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { REPOSITORY } from './scratch';
import { packageExtension, startCodeServer } from './code-server';
import { findCodeServer } from '../scripts/provide.mjs';
import { findProgram } from '../scripts/run.mjs';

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

/** Desktop VS Code if it is there, else code-server, else nothing. */
export async function openEditor(options: EditorOptions): Promise<Editor | undefined> {
  // In a remote terminal, `code` only forwards to the window that is already open.
  const desktop = [findProgram('code')].find((program) => program && !program.includes('remote-cli'));
  if (!desktop && !findCodeServer()) return undefined;
  const vsix = path.join(options.profile, 'tool-guard.vsix');
  fs.mkdirSync(options.profile, { recursive: true });
  await packageExtension(REPOSITORY, vsix);
  return desktop ? openDesktop(desktop, vsix, options) : openCodeServer(vsix, options);
}

function openDesktop(program: string, vsix: string, { profile, workspace, env }: EditorOptions): Editor {
  const flags = [
    '--user-data-dir',
    path.join(profile, 'user-data'),
    '--extensions-dir',
    path.join(profile, 'extensions'),
  ];
  // The desktop needs its own HOME and display; only the two homes of the profile are passed on.
  const options = { env: { ...process.env, DSH_HOME: env.DSH_HOME, DSH_TOOL_GUARD_HOME: env.DSH_TOOL_GUARD_HOME } };
  execFileSync(program, [...flags, '--install-extension', vsix, '--force'], options);
  execFileSync(program, [...flags, '--new-window', workspace], options);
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
  const opener = findProgram(process.platform === 'darwin' ? 'open' : 'xdg-open');
  if (opener && process.stdout.isTTY) spawn(opener, [url], { stdio: 'ignore', detached: true }).unref();
}
